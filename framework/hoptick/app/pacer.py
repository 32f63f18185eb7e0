"""Turns real time into a number of ticks."""

import time
from collections import deque
from collections.abc import Callable

from hoptick.world import World

MAX_CATCH_UP_SECONDS = 0.25
"""After a longer stall the game goes on from where it was, and does not race to catch up."""
MAX_FRAME_SECONDS = 1 / 40
"""An overloaded game stops ticking after this long in one frame, and so slows down."""
_OVERLOAD = 0.25
"""Below this `load`, ticks are cheap enough to catch up within a few frames."""
_TICKS_TIMED = 16
_HICCUPS = 2
"""How many slow ticks, such as one that loads a room, do not count towards the `load`."""
_SPEED_SECONDS = 0.5
_NEARLY_ONE = 0.999


class Pacer:
    """Steps one world as often as its time scale, pause, hit pause and the machine allow."""

    def __init__(self, world: World, step: Callable[[], None]) -> None:
        self.world, self._step = world, step
        self.speed = 1.0
        """The share of the ticks that were due lately that it had the time to run."""
        self._ticks_due = 0.0
        self._tick_seconds: deque[float] = deque(maxlen=_TICKS_TIMED)

    @property
    def load(self) -> float:
        """The share of real time that the ticks would take at full speed."""
        usual = sorted(self._tick_seconds)[:-_HICCUPS]
        return sum(usual) / max(len(usual), 1) * self.world.time_scale / self.world.dt

    @property
    def between(self) -> float:
        """Where to draw the world, from its previous tick (0) to its latest (1)."""
        return min(max(self._ticks_due, 0.0), 1.0)

    def advance(self, seconds: float) -> None:
        world = self.world
        seconds = min(seconds, MAX_CATCH_UP_SECONDS)
        if world.paused:
            return
        frozen = min(seconds, world._frozen_seconds)
        world._frozen_seconds -= frozen
        new_ticks = (seconds - frozen) * world.time_scale / world.dt
        self._ticks_due += new_ticks
        dropped = self._run_due_ticks()
        if new_ticks:
            kept = 1 - dropped / new_ticks
            self.speed += (kept - self.speed) * min(seconds / _SPEED_SECONDS, 1)

    def _run_due_ticks(self) -> float:
        """Run them, and return how many were given up for lack of time."""
        world, spent = self.world, 0.0
        while self._ticks_due >= 1 - 1e-9:
            if world.paused or world._frozen_seconds or world._scheduler.closed:
                self._ticks_due = min(self._ticks_due, 1.0)
                break
            if (
                spent
                and spent + self._tick_seconds[-1] > MAX_FRAME_SECONDS
                and self.load > _OVERLOAD
            ):
                # Catching up would make the next frame later still. Just under one tick stays
                # due, so that the picture shows the latest tick and the next frame runs one.
                dropped, self._ticks_due = self._ticks_due - _NEARLY_ONE, _NEARLY_ONE
                return dropped
            self._ticks_due -= 1
            start = time.perf_counter()
            self._step()
            self._tick_seconds.append(time.perf_counter() - start)
            spent += self._tick_seconds[-1]
        return 0
