"""Frees an ended entity as soon as nothing refers to it, without the cycle collector's help.

An entity and its parts refer to each other. Left so, every ended bullet would wait for a full
garbage collection, which takes several frames. So once its cleanup is over, each part's reference
to it is swapped for a weak one.
"""

import weakref
from typing import Any

from hoptick.errors import MistakeError
from hoptick.physics import Body
from hoptick.scene import Visual
from hoptick.waits import State

_ENDED = State("the end of an entity", True)


class Part:
    """The base class of the engine's own objects that an entity holds, such as its `Motion`."""

    entity: Any


_PARTS = Body, Visual, Part


class Remains:
    """Stands for an ended entity in its parts, and acts as it while anything else keeps it."""

    __slots__ = ("_entity", "_id", "_kind")
    ended, _has_ended = _ENDED, True

    def __init__(self, entity: Any) -> None:
        _set_entity(self, weakref.ref(entity))
        _set_id(self, entity._id)
        _set_kind(self, type(entity))

    @property  # type: ignore[misc]
    def __class__(self) -> Any:  # `isinstance` reads this.
        return self._kind

    def _living(self, name: str) -> Any:
        if (entity := self._entity()) is None:
            raise Gone(f"{self} has ended and is gone: to use its `{name}`, keep the entity itself")
        return entity

    def __getattr__(self, name: str) -> Any:
        return getattr(self._living(name), name)

    def __setattr__(self, name: str, value: object) -> None:
        setattr(self._living(name), name, value)

    def __eq__(self, other: object) -> bool:
        entity = self._entity()
        return other is self or (entity is not None and other is entity)

    def __hash__(self) -> int:
        return hash(self._living("__hash__"))

    def __repr__(self) -> str:
        return f"{self._kind.__name__}#{self._id}"


class Gone(MistakeError, AttributeError):
    """An attribute of an entity that has been freed was asked for."""


_set_entity, _set_id, _set_kind = (vars(Remains)[name].__set__ for name in Remains.__slots__)


class Graveyard(list[tuple[Any, tuple[Visual, ...]]]):
    """The entities that have lately ended, each with the visuals that it showed."""

    def add(self, entity: Any) -> None:
        self.append((entity, tuple(entity._visuals or ())))

    def release(self) -> None:
        """Have the parts of each entity refer to it weakly, unless its cleanup is still running."""
        ended, self[:] = self[:], ()
        for entity, visuals in ended:
            if entity._running:
                self.append((entity, visuals))
            else:
                _release(entity, visuals)


def _release(entity: Any, visuals: tuple[Visual, ...]) -> None:
    remains = Remains(entity)
    parts = [each for each in entity.__dict__.values() if isinstance(each, _PARTS)]
    parts += visuals
    for part in parts:
        if isinstance(part, Part):
            part.entity = remains
        elif part.owner is entity:
            part.owner = remains
            if isinstance(part, Visual):
                parts += part._members()
