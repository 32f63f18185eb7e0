"""Opening a simulation, with a guard against tests that wait and never step."""

import contextlib
import math
from collections.abc import AsyncIterator
from pathlib import Path

import trio
import trio.testing

from hoptick.errors import MistakeError
from hoptick.scheduler import open_stage
from hoptick.testing.sim import Sim
from hoptick.world import Game

_DEADLOCK_SECONDS = 0.5


class _Deadlock(trio.abc.Instrument):
    """Notices a test that waits for something which nothing is going to do.

    It waits for the run to be idle only when that seems so, since Trio's autojump clock does
    not jump while any task waits for idleness.
    """

    def __init__(self) -> None:
        self.found = False
        self._suspected = trio.Event()

    def before_io_wait(self, timeout: float) -> None:
        if not self._suspected.is_set() and _nothing_is_coming():
            trio.lowlevel.current_trio_token().run_sync_soon(self._suspected.set)

    async def cancel_when_found(self, scope: trio.CancelScope) -> None:
        trio.lowlevel.add_instrument(self)
        try:
            while not self.found:
                await self._suspected.wait()
                await trio.testing.wait_all_tasks_blocked(_DEADLOCK_SECONDS)
                self.found, self._suspected = _nothing_is_coming(), trio.Event()
        finally:
            trio.lowlevel.remove_instrument(self)
        scope.cancel()


def _nothing_is_coming() -> bool:
    now = trio.lowlevel.current_statistics()
    if now.tasks_runnable or now.seconds_to_next_deadline < math.inf:
        return False
    io = now.io_statistics
    waiting = sum(getattr(io, name) for name in dir(io) if name.startswith("tasks_"))
    waits_for_io = waiting > 1  # one is Trio's own wake-up socket
    return not (waits_for_io or trio.testing.active_thread_count())


@contextlib.asynccontextmanager
async def open_sim(game: Game | None = None, folder: Path | None = None) -> AsyncIterator[Sim]:
    """What the `sim` fixture gives, for use without pytest."""
    deadlock = _Deadlock()
    with trio.CancelScope() as scope:
        async with open_stage() as stage:
            stage._nursery.start_soon(deadlock.cancel_when_found, scope)
            sim = Sim(stage, game, folder)
            try:
                yield sim
            finally:
                sim._last_state = sim._last_run.world.state() if sim._last_run else b""
    if stage._missing_awaits:
        raise MistakeError(stage._missing_awaits[0])
    if deadlock.found:
        raise MistakeError(
            "the test waits for something that needs ticks, but nothing steps the world: "
            "use `await sim.until(event.is_set)` or `await sim.step()`"
        )
