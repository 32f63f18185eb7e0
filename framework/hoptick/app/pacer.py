"""Turns real time into a number of ticks."""

from collections.abc import Callable

from hoptick.world import World

MAX_CATCH_UP_SECONDS = 0.25
"""After a longer stall the game goes on from where it was, and does not race to catch up."""


class Pacer:
    """Steps one world as often as its time scale, pause and hit pause allow."""

    def __init__(self, world: World, step: Callable[[], None]) -> None:
        self.world, self._step = world, step
        self._ticks_due = 0.0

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
        self._ticks_due += (seconds - frozen) * world.time_scale / world.dt
        while self._ticks_due >= 1 - 1e-9:
            if world.paused or world._frozen_seconds or world._scheduler.closed:
                self._ticks_due = min(self._ticks_due, 1.0)
                break
            self._ticks_due -= 1
            self._step()
