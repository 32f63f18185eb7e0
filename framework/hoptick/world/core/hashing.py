"""The state hash, by which two runs are compared, in each version that a recording may hold.

Version 1 covers each entity's position, each body's velocity and contacts, and the properties
that an entity had when it was spawned. Of a value that is not a number, text, a list, an entity
or an enum, it sees only the type. Old recordings rely on its exact bytes.

Version 2 adds the contents of all values, all other properties, the bodies' settings, the state
of the stock moves, the name of each entity's class, `world.random`, and `world.carry` unless that
is at its defaults.
"""

from __future__ import annotations

import copy
import enum
import functools
import hashlib
import struct
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain, compress, count, repeat
from operator import ne
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from hoptick.physics import Body
from hoptick.waits import Property
from hoptick.waits.fingerprints import any_mutable, fingerprint
from hoptick.waits.properties import Memo, edits
from hoptick.world.core.anchor import PointAnchor
from hoptick.world.core.carry import CarryHash, carry_fingerprint
from hoptick.world.core.chance import state_to_hash
from hoptick.world.core.entity import Entity
from hoptick.world.core.remains import Part
from hoptick.world.journey import Journey

if TYPE_CHECKING:
    from hoptick.world.core.world import World

VERSION = 2

_MOTION = struct.Struct("<dddd")


class Hashed(Part):
    """The base class of engine state, such as a stock move's, that the state hash must cover.

    Its fingerprint is kept until it is assigned to, a property in `_depend_on` changes, or it calls
    `_changed`.
    """

    _memo: Memo

    def __new__(cls, *args: Any, **options: Any) -> Self:
        self = super().__new__(cls)
        object.__setattr__(self, "_memo", Memo())
        return self

    if not TYPE_CHECKING:  # A type checker that saw this would accept any misspelt attribute.

        def __setattr__(self, name, value):
            self._memo.text = None
            object.__setattr__(self, name, value)

    def _changed(self) -> None:
        self._memo.text = None

    def _depend_on(self, *properties: Property[Any]) -> tuple[Property[Any], ...]:
        for each in properties:
            each._memo = self._memo
        return properties

    def _kept_fingerprint(self) -> str:
        if (text := self._memo.text) is None:
            text = self._memo.text = self._fingerprint()
        return text

    def _fingerprint(self) -> str:
        """Return text that differs whenever the state differs."""
        raise NotImplementedError


_HASHED = repeat((Property, Hashed))


def attach_hashed(entity: Entity, name: str, part: Hashed) -> None:
    """Keep `part` in an attribute of `entity`, and hash it from now on."""
    vars(entity)[name] = part
    if entity._id:
        entity.world._hasher.refresh(entity)


class _Members(NamedTuple):
    """What to hash of one entity, besides its position and its body."""

    names: str
    """The names of its class and of its properties."""
    properties: tuple[Property[Any], ...]
    parts: tuple[Hashed, ...]
    first_properties: tuple[Property[Any], ...]
    """The properties that it had when it was spawned, which are all that version 1 covers."""


class _PartsText:
    """The `ascii` of the list of (entity id, fingerprint), for the parts that have one."""

    def __init__(self, parts: list[tuple[int, Hashed]]) -> None:
        self._parts, self._memos = parts, [part._memo for _, part in parts]
        self._texts: list[str | None] = [""] * len(parts)
        self._items = [b""] * len(parts)
        self._whole = b"[]"

    def read(self) -> bytes:
        texts = [memo.text for memo in self._memos]
        if texts != self._texts:
            for place in compress(count(), map(ne, texts, self._texts)):
                number, part = self._parts[place]
                text = texts[place] = part._kept_fingerprint()
                self._items[place] = f"({number}, {text!a})".encode() if text else b""
            self._texts, self._whole = texts, b"[%b]" % b", ".join(filter(None, self._items))
        return self._whole


class _AllMembers(NamedTuple):
    """The members of all entities in flat lists, which are rebuilt after a spawn or an end."""

    names: bytes
    properties: list[Property[Any]]
    parts: _PartsText


@functools.lru_cache(256)
def _no_members(class_name: str) -> _Members:
    return _Members(class_name, (), (), ())


class _Reading(NamedTuple):
    """The values of all properties at one count of `edits`."""

    of_world: list[object]
    of_entities: list[object]
    is_mutable: bool
    """Whether a value, such as a list, can change without an edit being counted."""


class Hasher:
    """Keeps lists of what must be hashed, so that a tick's hash need not search for it."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._members: dict[int, _Members] = {}
        self._points: dict[int, PointAnchor] = {}
        self._all_members: _AllMembers | None = None
        self._reading = _Reading([], [], False)
        self._read_at: tuple[int, int] | None = None
        self._last_text: tuple[list[object], list[object], bytes] | None = None
        self._last_settings = b"", b""
        self._carry: CarryHash | None = None
        self._last_journey: tuple[Journey, list[str]] = Journey(), []
        kind = type(world)
        self._declared = [name for name in dir(kind) if isinstance(getattr(kind, name), Property)]

    def add(self, entity: Entity) -> None:
        if entity._property_names or any(map(isinstance, entity.__dict__.values(), _HASHED)):
            self._list_members(entity, None)
        else:
            self._members[entity._id] = _no_members(type(entity).__name__)
            self._all_members = None
        if isinstance(entity._anchor, PointAnchor):
            self._points[entity._id] = entity._anchor

    def refresh(self, entity: Entity) -> None:
        """Take note that an entity has gained a property or a `Hashed` part."""
        if known := self._members.get(entity._id):
            self._list_members(entity, known.first_properties)

    def remove(self, entity: Entity) -> None:
        self._members.pop(entity._id, None)
        self._points.pop(entity._id, None)
        self._all_members = None

    def properties(self) -> dict[int, tuple[Property[Any], ...]]:
        """Return the hashed properties by entity id, with the world's own under 0."""
        found = {0: tuple(self._world_properties().values())}
        for number, members in self._members.items():
            if members.properties:
                found[number] = members.properties
        return found

    def _list_members(self, entity: Entity, first: tuple[Property[Any], ...] | None) -> None:
        named = entity._watched_properties()
        properties = tuple(named.values())
        self._members[entity._id] = _Members(
            " ".join((type(entity).__name__, *named)),
            properties,
            tuple([each for each in vars(entity).values() if isinstance(each, Hashed)]),
            properties if first is None else first,
        )
        self._all_members = None

    def digest(self, version: int = VERSION) -> bytes:
        """Return eight bytes that stand for the state of the whole world."""
        world, points = self._world, self._points.values()
        places: list[float] = [world._scheduler.tick, world._spawn_count, len(world.entities)]
        places += [point.x for point in points]
        places += [point.y for point in points]
        data = [world.space._digest(), struct.pack(f"{len(places)}d", *places)]
        if version == 1:
            groups = [each.first_properties for each in self._members.values()]
            data.append(_version_1_text(chain((world.deaths, world.finished), *groups)))
        else:
            members = self._all_members or self._gather()
            data += self._settings_hash(), members.names, self._text(members), members.parts.read()
        return hashlib.blake2b(b"".join(data), digest_size=8).digest()

    def checksums(self, version: int = VERSION) -> Iterator[tuple[int, int]]:
        """Yield each entity's id and a checksum of its state, to tell which one has diverged."""
        world = self._world
        for number, members in self._members.items():
            anchor = world.entities[number]._anchor
            # Adding 0.0 turns -0.0 into 0.0, which has other bytes.
            if not isinstance(anchor, Body):
                data = _MOTION.pack(anchor.x + 0.0, anchor.y + 0.0, 0.0, 0.0)
            elif version == 1:
                data = _MOTION.pack(
                    anchor._x + 0.0, anchor._y + 0.0, anchor.vx + 0.0, anchor.vy + 0.0
                )
            else:
                data = world.space._body_digest(anchor)
            if version == 1:
                data += _version_1_text(members.first_properties)
            else:
                text = members.names
                if members.properties:
                    text += fingerprint([each._value for each in members.properties])
                for part in members.parts:
                    text += part._kept_fingerprint()
                data += text.encode()
            yield number, zlib.crc32(data)

    def _text(self, members: _AllMembers) -> bytes:
        """Return all values as text. It is written anew only if one may have changed."""
        world = self._world
        if (now := (edits.count, len(world.__dict__))) != self._read_at:
            self._reading, self._read_at, self._last_text = self._read(members), now, None
        reading, last = self._reading, self._last_text
        chance, progress = state_to_hash(world.random), self._progress()
        if last is None or reading.is_mutable or chance != last[0] or progress != last[1]:
            values = [*chance, *reading.of_world, *progress, *reading.of_entities]
            last = self._last_text = chance, progress, fingerprint(values).encode()
        return last[2]

    def _read(self, members: _AllMembers) -> _Reading:
        of_world: list[object] = []
        for name, each in self._world_properties().items():
            of_world += name, each._value
        of_entities = [each._value for each in members.properties]
        return _Reading(of_world, of_entities, any_mutable(of_world + of_entities))

    def _settings_hash(self) -> bytes:
        """Hash the bodies' settings. They seldom change, so reuse the last hash if possible."""
        settings = self._world.space._settings_digest()
        if settings != self._last_settings[0]:
            self._last_settings = settings, hashlib.blake2b(settings, digest_size=8).digest()
        return self._last_settings[1]

    def _gather(self) -> _AllMembers:
        members = self._members.items()
        names = "\n".join([f"{number} {each.names}" for number, each in members])
        self._all_members = _AllMembers(
            hashlib.blake2b(names.encode(), digest_size=8).digest(),
            [each for _, group in members for each in group.properties],
            _PartsText([(number, part) for number, group in members for part in group.parts]),
        )
        self._read_at = None
        return self._all_members

    def _world_properties(self) -> dict[str, Property[Any]]:
        world = self._world
        found = {name: getattr(world, name) for name in self._declared}
        found |= {name: value for name, value in vars(world).items() if isinstance(value, Property)}
        del found["paused"]  # Menus set it, and a replay has no menus.
        return found

    def _progress(self) -> list[object]:
        """Return what stands for the carry, the room, the edited tiles and the journey."""
        values: list[object] = []
        if (kind := self._world.game.carry) is not None and self._world.carry is not None:
            self._carry = self._carry or CarryHash(kind)
            values += self._carry.values(self._world.carry)
        if self._world._rooms is not None:
            values.append(self._world._rooms.room.name)
        if self._world._tiles.checksum:
            values.append(self._world._tiles.checksum)
        if (journey := self._world._own_journey) != self._last_journey[0]:
            digest = hashlib.blake2b(carry_fingerprint(journey).encode(), digest_size=8).hexdigest()
            self._last_journey = copy.deepcopy(journey), [] if journey == Journey() else [digest]
        values += self._last_journey[1]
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
