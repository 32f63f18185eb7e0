"""Tells the moments of a run apart, with no knowledge of the game."""

from __future__ import annotations

import dataclasses
import enum
import math
import zlib
from typing import NamedTuple

from hoptick.physics import Body
from hoptick.world import Journey, World

_JOURNEY_FIELDS = {each.name for each in dataclasses.fields(Journey)}


class Situation(NamedTuple):
    """What has changed in a world, apart from the hero's place."""

    gains: int
    """How many changes are likely to open a way: items carried, and classes that lost an entity."""
    taken: int
    """How many of the level's entities and tiles are gone."""
    changes: int
    """A checksum of those gains, of the tiles, and of where blocks have been moved to."""
    details: int
    """A checksum of the properties of the hero and the world, and of the carry."""
    worth: float
    """This grows with the numbers among those details, since more hearts or keys seldom hurt."""


class Observer:
    """Compares a world with how it began."""

    def __init__(self, world: World, block_px: float) -> None:
        self._world, self._block_px = world, block_px
        self._first = {n: type(each).__name__ for n, each in world.entities.items()}

    def situation(self) -> Situation:
        world, hero, size = self._world, self._world.hero, self._block_px
        if world.rooms:  # Entities end whenever the hero leaves their room.
            gone, taken = [], len(world.journey.gone)
        else:
            gone = [kind for n, kind in self._first.items() if n not in world.entities]
            taken = len(gone)
        properties = [*world._hasher._world_properties().values()]
        properties += hero._watched_properties().values() if hero else ()
        values = [*(each._value for each in properties), *_fields_of(world.carry)]
        gains = sorted({*gone, *(each for value in values for each in _items_in(value))})
        blocks = [
            (body._x // size, body._y // size)
            for body in world.space._bodies
            if type(body) is Body and body.solid and body is not (hero and hero._anchor)
        ]
        switches = [
            each._value
            for entity in world.entities.values()
            if entity is not hero
            for each in entity._watched_properties().values()
            if isinstance(each._value, int | str | enum.Enum)
        ]
        changes = gains, blocks, world._tiles.checksum, world.room and world.room.depth, switches
        details = [each for each in values if isinstance(each, int | str | enum.Enum)]
        worth = sum(math.log(each) for each in details if type(each) is int and each > 1)
        return Situation(len(gains), taken, _checksum(changes), _checksum(details), worth)


def _checksum(value: object) -> int:
    return zlib.crc32(ascii(value).encode())  # `hash` differs from process to process.


def _fields_of(carry: object) -> list[object]:
    """Return the values of a carry, but for those of `Journey`, which change at every turn."""
    fields = dataclasses.fields(carry) if dataclasses.is_dataclass(carry) else ()
    return [getattr(carry, each.name) for each in fields if each.name not in _JOURNEY_FIELDS]


def _items_in(value: object) -> list[str]:
    """Return the names in a collection, such as an inventory."""
    if not isinstance(value, list | tuple | set | frozenset | dict):
        return []
    return [str(each) for each in value if isinstance(each, str | enum.Enum)]
