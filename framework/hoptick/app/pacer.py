"""Turns real time into a number of ticks."""

from collections.abc import Callable

from hoptick.world import World

MAX_CATCH_UP_SECONDS = 0.25
"""After a longer stall the game goes on from where it was, and does not race to catch up."""


class Pacer:
    """Steps one world as often as its time scale, pause and hit pause allow."""

    def __init__(self, world: World, step: Callable[[], None]) -> None:
        self.world, self._step = world, step
        self._owed = 0.0  # ticks

    @property
    def between(self) -> float:
        """How far drawing is from the last tick but one (0) to the last (1)."""
        return min(max(self._owed, 0.0), 1.0)

    def advance(self, seconds: float) -> None:
        world = self.world
        seconds = min(seconds, MAX_CATCH_UP_SECONDS)
        if world.paused:
            return
        frozen = min(seconds, world._frozen_seconds)
        world._frozen_seconds -= frozen
        self._owed += (seconds - frozen) * world.time_scale / world.dt
        while self._owed >= 1 - 1e-9:
            if world.paused or world._frozen_seconds or world._scheduler.closed:
                self._owed = min(self._owed, 1.0)
                break
            self._owed -= 1
            self._step()
