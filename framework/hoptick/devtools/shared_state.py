"""Tells whether a game keeps state in its modules, which two of its worlds would share."""

import collections
import dataclasses
import functools
import gc
import operator
from collections.abc import Iterable
from types import CellType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

from hoptick.physics import Body
from hoptick.scene import Visual
from hoptick.waits import Property, Signal
from hoptick.world import Entity, Game, Level, World

_CONTAINERS = (list, dict, set, tuple, collections.deque, SimpleNamespace)
_WRAPPERS = (CellType, MethodType, functools.partial)
_MAX_OBJECTS = 50_000
"""Looking through more than this would delay a frame, so the game is taken to keep state."""


class SharedState:
    """Remembers all that a game's globals, class attributes and closures refer to now."""

    def __init__(self, modules: Iterable[ModuleType]) -> None:
        self._modules = list(modules)
        self._names = {module.__name__ for module in self._modules}
        self._contents = self._read()

    def is_untouched(self) -> bool:
        """Whether all of it is as it was, and none of it is a part of a world."""
        before, now = self._contents, self._read()
        if before is None or now is None or len(before) != len(now):
            return False
        return all(map(operator.is_, before, now))

    def _read(self) -> list[object] | None:
        found = [each for module in self._modules for each in _public(vars(module), "__")]
        seen: set[int] = set()
        for thing in found:  # The list grows as it is read.
            if len(found) > _MAX_OBJECTS or _is_in_a_world(thing):
                return None
            if id(thing) not in seen:
                seen.add(id(thing))
                found += self._members(thing)
        return found

    def _members(self, thing: Any) -> Iterable[object]:
        if isinstance(thing, Property):
            return [thing._value, *thing._watchers]
        if isinstance(thing, Signal):
            return [thing._end, *thing._watchers]
        if isinstance(thing, Game | Level):
            return [getattr(thing, field.name) for field in dataclasses.fields(thing)]
        if isinstance(thing, type):  # The engine writes private names into entities' classes.
            return _public(vars(thing), "_") if thing.__module__ in self._names else ()
        if isinstance(thing, FunctionType):
            is_own = thing.__module__ in self._names
            return [*(thing.__closure__ or ()), thing.__defaults__] if is_own else ()
        if isinstance(thing, _CONTAINERS + _WRAPPERS) or type(thing).__module__ in self._names:
            return gc.get_referents(thing)
        return ()


def _public(names: Any, private: str) -> list[object]:
    return [value for name, value in names.items() if not name.startswith(private)]


def _is_in_a_world(thing: object) -> bool:
    if isinstance(thing, Visual):
        return thing.scene is not None
    if isinstance(thing, Body):
        return thing.owner is not None
    return isinstance(thing, World | Entity)
