"""The hash by which two runs are compared, in each version that a recording may hold.

Version 1 covers where each entity is, each body's velocity and contacts, and the outside of the
properties that an entity had when it was spawned. Old recordings rely on its exact bytes.
Version 2 adds what is inside values, all other properties, bodies' settings, the stock moves'
state, each entity's class, and `world.random`.
"""

from __future__ import annotations

import enum
import hashlib
import struct
import zlib
from array import array
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from hoptick.physics import Body
from hoptick.waits import Property
from hoptick.waits.fingerprints import fingerprint
from hoptick.world.core.entity import Entity, Spot

if TYPE_CHECKING:
    from hoptick.world.core.world import World

VERSION = 2

_MOTION = struct.Struct("<dddd")


class Hashed:
    """A part of an entity, kept in one of its attributes, whose state the hash covers."""

    def _fingerprint(self) -> str:
        raise NotImplementedError


def attach_hashed(entity: Entity, name: str, part: Hashed) -> None:
    """Keep `part` in an attribute of `entity`, and hash it from now on."""
    vars(entity)[name] = part
    if entity._id:
        entity.world._hasher.refresh(entity)


class _Members(NamedTuple):
    """What to hash of one entity, beside its place and its body."""

    names: str
    """The name of its class, and those of its properties."""
    properties: tuple[Property[Any], ...]
    parts: tuple[Hashed, ...]
    first_properties: tuple[Property[Any], ...]
    """Those that it had when it was spawned, which are all that version 1 covers."""


class _Everyone(NamedTuple):
    """The members of all entities together."""

    names: bytes
    properties: list[Property[Any]]
    parts: list[tuple[int, Hashed]]


class Hasher:
    """Keeps lists of what must be hashed, so that a tick's hash need not search for it."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._members: dict[int, _Members] = {}
        self._spots: dict[int, Spot] = {}
        self._everyone: _Everyone | None = None
        self._last_settings = b"", b""
        self._declared = [
            k for k in dir(type(world)) if isinstance(getattr(type(world), k), Property)
        ]

    def add(self, entity: Entity) -> None:
        self._note(entity, None)
        if isinstance(entity._anchor, Spot):
            self._spots[entity._id] = entity._anchor

    def refresh(self, entity: Entity) -> None:
        """Take note that an entity has gained a property or a `Hashed` part."""
        if known := self._members.get(entity._id):
            self._note(entity, known.first_properties)

    def remove(self, entity: Entity) -> None:
        self._members.pop(entity._id, None)
        self._spots.pop(entity._id, None)
        self._everyone = None

    def _note(self, entity: Entity, first: tuple[Property[Any], ...] | None) -> None:
        named = entity._watched_properties()
        properties = tuple(named.values())
        self._members[entity._id] = _Members(
            " ".join((type(entity).__name__, *named)),
            properties,
            tuple([each for each in vars(entity).values() if isinstance(each, Hashed)]),
            properties if first is None else first,
        )
        self._everyone = None

    def digest(self, version: int = VERSION) -> bytes:
        """Eight bytes that stand for the state of the whole world."""
        world, spots = self._world, self._spots.values()
        counts = world.tick, world._spawn_count, len(world.entities)
        places = array("d", [*counts, *[spot.x for spot in spots], *[spot.y for spot in spots]])
        data = [world.space._digest(), places.tobytes()]
        if version == 1:
            groups = [each.first_properties for each in self._members.values()]
            data.append(_version_1_text(chain((world.deaths, world.finished), *groups)))
        else:
            everyone = self._everyone or self._gather()
            parts = [(n, text) for n, part in everyone.parts if (text := part._fingerprint())]
            values = [*self._own_values(), *[each._value for each in everyone.properties]]
            text = f"{fingerprint(values)}{parts!a}"
            data += self._settings(), everyone.names, text.encode()
        return hashlib.blake2b(b"".join(data), digest_size=8).digest()

    def checksums(self, version: int = VERSION) -> Iterator[tuple[int, int]]:
        """Each entity's id, with a checksum of its own share of the state."""
        world = self._world
        for number, members in self._members.items():
            at = world.entities[number]._anchor
            if version > 1 and isinstance(at, Body):
                data = world.space._body_digest(at)
            elif isinstance(at, Body):  # adding 0.0 turns -0.0 into 0.0
                data = _MOTION.pack(at._x + 0.0, at._y + 0.0, at.vx + 0.0, at.vy + 0.0)
            else:
                data = _MOTION.pack(at.x + 0.0, at.y + 0.0, 0.0, 0.0)
            if version == 1:
                data += _version_1_text(members.first_properties)
            else:
                text = members.names
                if members.properties:
                    text += fingerprint([each._value for each in members.properties])
                for part in members.parts:
                    text += part._fingerprint()
                data += text.encode()
            yield number, zlib.crc32(data)

    def _settings(self) -> bytes:
        """A hash of the bodies' settings. They seldom change, and comparing is the quicker."""
        settings = self._world.space._settings_digest()
        if settings != self._last_settings[0]:
            self._last_settings = settings, hashlib.blake2b(settings, digest_size=8).digest()
        return self._last_settings[1]

    def _gather(self) -> _Everyone:
        members = self._members.items()
        names = "\n".join([f"{number} {each.names}" for number, each in members])
        self._everyone = _Everyone(
            hashlib.blake2b(names.encode(), digest_size=8).digest(),
            [each for _, group in members for each in group.properties],
            [(number, part) for number, group in members for part in group.parts],
        )
        return self._everyone

    def _own_values(self) -> list[object]:
        """The world's chance, and the names and values of its properties."""
        world = self._world
        # Each draw moves the generator's last word on, and each seed or refill changes them all.
        _, words, next_gauss = world.random.getstate()
        values: list[object] = [*words[-4:], next_gauss]
        own = {name: getattr(world, name) for name in self._declared}
        own |= {k: v for k, v in vars(world).items() if isinstance(v, Property)}
        del own["paused"]  # Menus set it, and a replay has none.
        for name, each in own.items():
            values += name, each._value
        return values


def _version_1_text(properties: Iterable[Property[Any]]) -> bytes:
    return ascii([_version_1_value(each.value) for each in properties]).encode()


def _version_1_value(value: object) -> object:
    if type(value) in (bool, int, str, type(None)):
        return value
    if type(value) is float:
        return int(value) if value.is_integer() else value
    if isinstance(value, tuple | list):
        return [_version_1_value(each) for each in value]
    return str(value) if isinstance(value, Entity | enum.Enum) else type(value).__name__


attach = attach_hashed
