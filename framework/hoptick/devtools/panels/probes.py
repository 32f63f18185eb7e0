"""Measures the time that behaviours take, and finds the observers that are attached to a run."""

import time
from collections import Counter
from collections.abc import Callable
from typing import TypeVar

from hoptick.replay import Playthrough
from hoptick.scheduler import Fiber
from hoptick.world import World

T = TypeVar("T")

_TICKS_PER_PERIOD = 60


def attached(run: Playthrough, kind: type[T]) -> T | None:
    """Return the run's observer of this class, if it has one."""
    return next((each for each in run._observers if isinstance(each, kind)), None)


class Stopwatch:
    """Times behaviours by wrapping each task. Call it with the world after each tick."""

    def __init__(self) -> None:
        # Nanoseconds and ticks are counted for the current period and for the one before it.
        self._spent, self._spent_before = Counter[object](), Counter[object]()
        self._ticks = self._ticks_before = 0
        self._originals: dict[Fiber, Callable[..., object]] = {}

    def __call__(self, world: World) -> None:
        if self._originals:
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

    def stop(self) -> None:
        for fiber, run in self._originals.items():
            fiber.run = run
        self._originals.clear()

    def _wrap(self, fiber: Fiber) -> Callable[..., object]:
        """Make a task time itself, and return its original resume function."""
        run, label, spent = fiber.run, fiber.label, self._spent

        def timed(*arguments: object) -> object:
            start = time.perf_counter_ns()
            try:
                return run(*arguments)
            finally:
                spent[label] += time.perf_counter_ns() - start

        fiber.run = timed
        return run
