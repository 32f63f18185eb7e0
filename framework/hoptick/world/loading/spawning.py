"""Making the entities that a map calls for, and putting each in its place."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from hoptick.errors import GameError
from hoptick.levels import Box, Map, MapObject, Point, limits
from hoptick.levels.files import Flaw, blame, reporting
from hoptick.levels.shapes import around, corners, placed
from hoptick.physics import Body
from hoptick.scene import Sprite
from hoptick.world.core.entity import Entity, placing_origin
from hoptick.world.core.world import World
from hoptick.world.loading.arguments import EMPTY, arguments, title
from hoptick.world.loading.classify import Spawn
from hoptick.world.loading.values import Converter, label
from hoptick.world.rules.player import Player


class Spawner:
    """Makes each entity once, when its turn comes or when another one's property refers to it."""

    def __init__(self, world: World, level: Map, spawns: Sequence[Spawn]) -> None:
        self._world, self._level, self._spawns = world, level, spawns
        self._where = level.source or level.name
        self._by_object = {id(each.thing): each for each in spawns}
        self._made: dict[int, Entity | None] = {}
        self._under_way: set[int] = set()
        self._convert = Converter(level, self._entity_of)

    def spawn_all(self) -> None:
        """In the file's order."""
        for spawn in self._spawns:
            entity = self._entity_of(spawn.thing)
            if entity is not None and not entity._id:
                self._place(entity, spawn)

    def _entity_of(self, thing: MapObject) -> Entity | None:
        number = id(thing)
        if number in self._under_way:
            raise self._tangle(thing, "go in a circle")
        if len(self._under_way) > limits.NESTING:
            raise self._tangle(thing, f"make a chain of more than {limits.NESTING}")
        if number not in self._made and (spawn := self._by_object.get(number)):
            self._under_way.add(number)
            self._made[number] = self._make(spawn)
            self._under_way.remove(number)
        return self._made.get(number)

    def _tangle(self, thing: MapObject, how: str) -> GameError:
        advice = "give such a parameter the type MapObject"
        return GameError(f"{self._where}: {label(thing)}: references to entities {how}; {advice}")

    def _make(self, spawn: Spawn) -> Entity | None:
        if spawn.found.usual:  # someone else's properties are not meant for our classes
            return spawn.make()
        thing = spawn.thing

        def supply(hint: Any) -> object:
            if hint in (Sprite, "Sprite") and thing.tile:
                return Sprite(thing.tile, angle=thing.rotation)
            if hint in (type(self._world), "World"):
                return self._world
            return thing if hint in (MapObject, "MapObject") else EMPTY

        with reporting(self._where), blame(label(thing)):
            made = spawn.make(**arguments(spawn.make, thing.properties, self._convert, supply))
            if made is not None and not isinstance(made, Entity):
                raise Flaw(f"{title(spawn.make)} must give an Entity or None, not {made!r}")
        return made

    def _place(self, entity: Entity, spawn: Spawn) -> None:
        """Spawn it with its `origin` on the same point of its object's box."""
        thing, anchor, (across, down) = spawn.thing, entity._anchor, placing_origin(entity)
        box = thing.bounds
        if isinstance(anchor, Body):
            anchor.width = anchor.width or box.width or self._level.tile_width
            anchor.height = anchor.height or box.height or self._level.tile_height
        x = box.left + box.width * across + anchor.width * (0.5 - across)
        y = box.top + box.height * down + anchor.height * (0.5 - down)
        self._world.spawn(entity, (x, y))
        is_bare = not (entity._visuals or spawn.found.usual or isinstance(entity, Player))
        if is_bare and thing.tile and thing.visible:
            centre = _centre_of_picture(thing, thing.tile.box(thing.size.y))
            entity.sprite = Sprite(
                thing.tile,
                x=centre.x - x,
                y=centre.y - y,
                angle=thing.rotation,
                alpha=thing.opacity,
            )


def _centre_of_picture(thing: MapObject, box: Box) -> Point:
    return around(placed(corners(box), thing.points[0], thing.rotation)).centre
