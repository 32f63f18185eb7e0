"""Observers of a run. Each is attached only while a tool needs it."""

import time
from collections import Counter, deque
from collections.abc import Callable
from typing import TypeVar

from hoptick.replay import Run
from hoptick.scheduler import Fiber
from hoptick.world import World

T = TypeVar("T")

TRAIL_POINTS = 600
_TICKS_A_STRETCH = 60


def attached(run: Run, kind: type[T]) -> T | None:
    return next((each for each in run._observers if isinstance(each, kind)), None)


class Trail:
    """Where the hero's feet have been. Standing still adds nothing, so a trail waits to be seen."""

    def __init__(self) -> None:
        self.points: deque[tuple[int, float, float]] = deque(maxlen=TRAIL_POINTS)
        """The id of the hero, which tells one life from the next, and its x and y."""

    def __call__(self, world: World) -> None:
        if (hero := world.hero) is not None:
            point = hero._id, *hero._anchor.feet
            if not self.points or point != self.points[-1]:
                self.points.append(point)


class Stopwatch:
    """Times behaviours, by standing between the stepper and each of their tasks."""

    def __init__(self) -> None:
        # Nanoseconds and ticks: of the stretch under way, and of the one before it.
        self._spent, self._spent_before = Counter[object](), Counter[object]()
        self._ticks = self._ticks_before = 0
        self._plain: dict[Fiber, Callable[..., object]] = {}

    def __call__(self, world: World) -> None:
        self._ticks += bool(self._plain)
        if self._ticks == _TICKS_A_STRETCH:
            self._spent_before, self._ticks_before, self._ticks = self._spent.copy(), self._ticks, 0
            self._spent.clear()
        fibers = world._scheduler.fibers
        if fibers.keys() != self._plain.keys():
            self._plain = {fiber: self._plain.get(fiber) or self._wrap(fiber) for fiber in fibers}

    def microseconds(self, behaviour: object) -> float:
        """What it took in an average tick of the last second or two."""
        spent = self._spent[behaviour] + self._spent_before[behaviour]
        return spent / 1000 / max(self._ticks + self._ticks_before, 1)

    def stop(self) -> None:
        for fiber, run in self._plain.items():
            fiber.run = run
        self._plain.clear()

    def _wrap(self, fiber: Fiber) -> Callable[..., object]:
        run, label, spent = fiber.run, fiber.label, self._spent

        def timed(*arguments: object) -> object:
            start = time.perf_counter_ns()
            try:
                return run(*arguments)
            finally:
                spent[label] += time.perf_counter_ns() - start

        fiber.run = timed
        return run
