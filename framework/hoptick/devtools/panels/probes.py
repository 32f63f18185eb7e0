"""Measures the time that behaviours take, and finds the observers that are attached to a run."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from hoptick.replay import Playthrough
from hoptick.scheduler import Fiber
from hoptick.world import World

T = TypeVar("T")

COSTLIEST = 3
"""How many behaviours `Costs` names."""
_TICKS_PER_PERIOD = 60
_SECONDS_PER_SUM = 0.25
_TICK, _PHYSICS = "tick", "physics"


class Costs(NamedTuple):
    """The seconds that the parts of an average tick take."""

    behaviours: float = 0
    physics: float = 0
    rest: float = 0
    costliest: Sequence[tuple[str, float]] = ()
    """The behaviours that take most, with those of one name and class added together."""


def attached(run: Playthrough, kind: type[T]) -> T | None:
    """Return the run's observer of this class, if it has one."""
    return next((each for each in run._observers if isinstance(each, kind)), None)


class Stopwatch:
    """Times ticks, physics and tasks by wrapping them. Call it with the world after each tick."""

    def __init__(self) -> None:
        # Nanoseconds and ticks are counted for the current period and for the one before it.
        self._spent, self._spent_before = Counter[object](), Counter[object]()
        self._ticks = self._ticks_before = 0
        self._originals: dict[Fiber, Callable[..., object]] = {}
        self._world: World | None = None
        self._costs, self._summed_at = Costs(), 0.0

    def __call__(self, world: World) -> None:
        if self._world is None:
            self._world = world
            vars(world)["_run_tick"] = self._timed(world._run_tick, _TICK)
            vars(world.space)["_step"] = self._timed(world.space._step, _PHYSICS)
        else:
            self._ticks += 1
        if self._ticks == _TICKS_PER_PERIOD:
            self._spent_before, self._ticks_before, self._ticks = self._spent.copy(), self._ticks, 0
            self._spent.clear()
        fibers = world._scheduler.fibers
        if fibers.keys() != self._originals.keys():
            self._originals = {
                fiber: self._originals.get(fiber) or self._wrap(fiber) for fiber in fibers
            }

    def microseconds(self, behaviour: object) -> float:
        """Return the time that a behaviour took in an average tick of the last second or two."""
        spent = self._spent[behaviour] + self._spent_before[behaviour]
        return spent / 1000 / max(self._ticks + self._ticks_before, 1)

    def costs(self) -> Costs:
        """Add up the times of the last second or two. A crowd makes that slow, so it is cached."""
        if (now := time.perf_counter()) - self._summed_at > _SECONDS_PER_SUM:
            self._costs, self._summed_at = self._sum(), now
        return self._costs

    def _sum(self) -> Costs:
        seconds = 1e-9 / max(self._ticks + self._ticks_before, 1)
        spent: Counter[Any] = self._spent + self._spent_before
        tick, physics = spent.pop(_TICK, 0) * seconds, spent.pop(_PHYSICS, 0) * seconds
        by_name, alive = Counter[str](), Counter[str]()
        for behaviour, nanoseconds in spent.items():
            name = f"{behaviour.name} of {str(behaviour.owner).partition('#')[0]}"
            by_name[name] += nanoseconds
            alive[name] += behaviour.running
        costliest = [
            (f"{name} x {alive[name]:,}" if alive[name] > 1 else name, nanoseconds * seconds)
            for name, nanoseconds in by_name.most_common(COSTLIEST)
        ]
        behaviours = spent.total() * seconds
        return Costs(behaviours, physics, max(tick - physics - behaviours, 0), costliest)

    def stop(self) -> None:
        if self._world is not None:
            del vars(self._world)["_run_tick"], vars(self._world.space)["_step"]
            self._world = None
        for fiber, run in self._originals.items():
            fiber.run = run
        self._originals.clear()

    def _wrap(self, fiber: Fiber) -> Callable[..., object]:
        """Make a task time itself, and return its original resume function."""
        run, fiber.run = fiber.run, self._timed(fiber.run, fiber.label)
        return run

    def _timed(self, run: Callable[..., object], label: object) -> Callable[..., object]:
        spent = self._spent

        def timed(*arguments: object) -> object:
            start = time.perf_counter_ns()
            try:
                return run(*arguments)
            finally:
                spent[label] += time.perf_counter_ns() - start

        return timed
