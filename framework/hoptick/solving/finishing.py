"""Guesses where a level's goal is, by reading the code that sets `world.finished`."""

from __future__ import annotations

import contextlib
import dis
import functools
import inspect
import itertools
import re
from collections.abc import Iterable, Iterator
from types import CodeType, FunctionType
from typing import Any, TypeGuard

from hoptick.world import Entity

_GOAL_NAMES = re.compile("(Goal|Finish|Exit|Flag)$")
_FINISH = object()
"""Stands for a line that sets `finished`, among the things that a function names."""


@functools.lru_cache(256)
def is_a_goal(kind: type[Entity]) -> bool:
    """Return whether a class is named like a goal, or its own code finishes the level."""
    return bool(_GOAL_NAMES.search(kind.__name__)) or any(
        _FINISH in _named_by(each, kind) for each in _functions_of(kind)
    )


@functools.lru_cache(256)
def goals_named_by(source: Any) -> tuple[type[Entity], ...]:
    """Return the classes that a class or a function names just before it finishes the level.

    A hero that waits to touch a `Treasure`, and then sets `finished`, thus gives `Treasure`.
    """
    owner = source if isinstance(source, type) else None
    goals: list[type[Entity]] = []
    for function in _functions_of(owner) if owner else [source]:
        named = _named_by(function, owner)
        for at in (n for n, each in enumerate(named) if each is _FINISH):
            # A handler is often defined before the line that says what it handles.
            nearest_first = [*reversed(named[:at]), *named[at:]]
            goals += [each for each in nearest_first if each not in (_FINISH, owner)][:1]
    return tuple(goals)


def _functions_of(kind: type[Entity]) -> list[FunctionType]:
    own = [base for base in kind.__mro__ if base not in Entity.__mro__]
    members = [each for base in own for each in vars(base).values()]
    return functions_in([*getattr(kind, "behaviours", ()), *members])


def functions_in(things: Iterable[object]) -> list[FunctionType]:
    bare = (each.func if isinstance(each, functools.partial) else each for each in things)
    return [each for each in bare if isinstance(each, FunctionType)]


def _named_by(function: FunctionType, owner: type | None) -> list[Any]:
    """List the entity classes and the finishes in a function and in those it names, in order."""
    seen = {function}

    def read(code: CodeType, scope: dict[str, Any]) -> Iterator[Any]:
        for step, following in itertools.pairwise(dis.get_instructions(code)):
            name = step.argval
            if isinstance(name, CodeType):
                yield from read(name, scope)
            elif name == "finished":
                if step.opname in ("STORE_ATTR", "LOAD_CONST") or following.opname == "STORE_ATTR":
                    yield _FINISH
            elif isinstance(name, str) and step.opname.startswith("LOAD_"):
                is_member = step.opname in ("LOAD_ATTR", "LOAD_METHOD")
                thing = inspect.getattr_static(owner, name, None) if is_member else scope.get(name)
                if step.opname == "LOAD_CONST" or step.opname.startswith("LOAD_FAST"):
                    continue
                if isinstance(thing, type) and issubclass(thing, Entity) and thing is not Entity:
                    yield thing
                elif _is_the_games(thing) and thing not in seen:
                    seen.add(thing)
                    yield from read(thing.__code__, _scope_of(thing))

    return list(read(function.__code__, _scope_of(function)))


def _is_the_games(thing: object) -> TypeGuard[FunctionType]:
    return isinstance(thing, FunctionType) and not f"{thing.__module__}.".startswith("hoptick.")


def _scope_of(function: FunctionType) -> dict[str, Any]:
    scope = dict(function.__globals__)
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with contextlib.suppress(ValueError):  # The variable has no value yet.
            scope[name] = cell.cell_contents
    return scope
