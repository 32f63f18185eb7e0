"""The hash by which two runs are compared."""

import enum
import hashlib
from array import array
from typing import Any

from hoptick.physics import Space
from hoptick.waits import Property
from hoptick.world.entity import Entity, Spot

_PLAIN = frozenset({bool, int, str, type(None)})


def plain(value: object) -> object:
    """What of a value is the same in every process: no address, and no order of a set."""
    if type(value) in _PLAIN:
        return value
    if type(value) is float:  # a compiled body gives 3.0 back for the 3 that it was given
        return int(value) if value.is_integer() else value
    if isinstance(value, tuple | list):
        return [plain(each) for each in value]
    return str(value) if isinstance(value, Entity | enum.Enum) else type(value).__name__


class Hasher:
    """Keeps lists of what must be hashed, so that a tick's hash need not search for it."""

    def __init__(self, space: Space, *own: Property[Any]) -> None:
        self._space = space
        self.properties: dict[int, tuple[Property[Any], ...]] = {0: own}
        self._spots: dict[int, Spot] = {}

    def add(self, entity: Entity) -> None:
        if properties := entity.properties():
            self.properties[entity._id] = tuple(properties.values())
        if isinstance(entity._anchor, Spot):
            self._spots[entity._id] = entity._anchor

    def remove(self, entity: Entity) -> None:
        self.properties.pop(entity._id, None)
        self._spots.pop(entity._id, None)

    def digest(self, *counts: int) -> bytes:
        values = [each.value for group in self.properties.values() for each in group]
        if not _PLAIN.issuperset(map(type, values)):
            values = [plain(value) for value in values]
        spots = self._spots.values()
        places = array("d", [*counts, *[spot.x for spot in spots], *[spot.y for spot in spots]])
        data = self._space.digest() + places.tobytes() + ascii(values).encode()
        return hashlib.blake2b(data, digest_size=8).digest()
