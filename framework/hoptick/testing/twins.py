"""Turns a test's goal, which speaks of the real world, into one that speaks of a copy of it."""

from __future__ import annotations

import contextlib
import functools
import inspect
import types
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from hoptick.errors import MistakeError
from hoptick.physics import Body
from hoptick.replay import Playthrough
from hoptick.solving.goals import is_a_place
from hoptick.waits import Condition, Wait
from hoptick.waits.conditions import Derived
from hoptick.world import Entity, World

if TYPE_CHECKING:
    from hoptick.testing.sim import Sim

_BODY_STATES = "grounded", "standing", "left_wall", "right_wall", "ceiling", "at_wall"
_ADVICE = (
    "`solve` tries many copies of the world, and cannot follow {} into them. Give a function of "
    "the world, such as `lambda world: world.hero.x > 300`"
)


class Twins:
    def __init__(self, sim: Sim, real: World, copy: Playthrough) -> None:
        self._sim, self._real, self._run, self._copy = sim, real, copy, copy.world
        self._functions: dict[object, Any] = {}
        self._entities: list[Entity] = []

    def with_a_place(self, goal: Any) -> Any:
        """If a condition is about one entity besides the hero, have the search head for that."""
        if not (isinstance(goal, Condition) or inspect.isfunction(goal)):
            return goal
        self._twin(goal)
        others = {each._id: each for each in self._entities if is_a_place(each)}
        return (*others.values(), goal) if len(others) == 1 else goal

    def goal(self, given: Any) -> Any:
        """Return the twin of a goal, a waypoint or a measure of progress."""
        if isinstance(given, tuple | list):
            return tuple(self.goal(each) for each in given)
        twin = self._twin(given)
        if isinstance(twin, Condition):
            return self._ask(lambda: bool(twin))
        if isinstance(given, Wait):
            raise MistakeError(_ADVICE.format(f"the event `{given.describe()}`"))
        if isinstance(given, type | Entity) or not callable(given):
            return twin
        return given if inspect.iscoroutinefunction(given) else self._ask(twin)

    def _ask(self, function: Callable[..., Any]) -> Callable[[World], Any]:
        parameters = inspect.signature(function).parameters.values()
        takes_world = any(each.default is each.empty for each in parameters)

        def ask(world: World) -> Any:
            run, self._sim._run = self._sim._run, self._run  # Now `sim.hero` is the copy's.
            try:
                return function(world) if takes_world else function()
            finally:
                self._sim._run = run

        return ask

    def _twin(self, given: Any) -> Any:
        real, copy = self._real, self._copy
        if given is real or (given is real.carry and given is not None):
            return copy if given is real else copy.carry
        if isinstance(given, Entity):
            self._entities.append(given)
            return copy.entities.get(given._id, given)
        if type(given) in (list, tuple, set) and any(isinstance(it, Entity) for it in given):
            return type(given)(map(self._twin, given))
        if isinstance(given, Derived):
            return Derived(self._twin(given._test), "a condition")
        if isinstance(given, Body) and given.owner is not None:
            return self._twin(given.owner).body
        if isinstance(given, Condition):
            return self._twin_state(given)
        if isinstance(given, types.MethodType):
            return types.MethodType(given.__func__, self._twin(given.__self__))
        if isinstance(given, functools.partial):
            named = {name: self._twin(each) for name, each in given.keywords.items()}
            return functools.partial(self._twin(given.func), *map(self._twin, given.args), **named)
        return self._twin_function(given) if inspect.isfunction(given) else given

    def _twin_function(self, given: types.FunctionType) -> Any:
        """Copy a function, with twins for the variables that it has captured."""
        if given not in self._functions:
            old = given.__closure__ or ()
            cells = tuple(types.CellType() for _ in old)
            twin = types.FunctionType(given.__code__, given.__globals__, None, None, cells)
            self._functions[given] = twin
            twin.__defaults__ = given.__defaults__ and tuple(map(self._twin, given.__defaults__))
            twin.__kwdefaults__ = given.__kwdefaults__
            for cell, first in zip(cells, old, strict=True):
                with contextlib.suppress(ValueError):  # The variable has no value yet.
                    cell.cell_contents = self._twin(first.cell_contents)
        return self._functions[given]

    def _twin_state(self, given: Condition) -> Any:
        """Find whose property or state a condition is, and return the same one of the twin."""
        for owner in self._real, *self._real.entities.values():
            for name, value in vars(owner).items():
                if value is given:
                    return getattr(self._twin(owner), name)
            if isinstance(owner, Entity) and isinstance(body := owner._anchor, Body):
                for name in _BODY_STATES:
                    if getattr(body, name) is given:
                        return getattr(self._twin(body), name)
                for kind, listener in body._touch_listeners.items():
                    if listener._state is given:
                        return self._twin(body).touching(kind)
                for zone, state in body._zones.items():
                    if state is given:
                        return self._twin(body).in_zone(zone)
        raise MistakeError(_ADVICE.format(f"`{given.describe()}`"))
