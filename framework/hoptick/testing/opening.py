"""Opens a simulation, and fails a test that waits without ever stepping it."""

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


class _DeadlockDetector(trio.abc.Instrument):
    """Notices that a test is waiting for something that can never happen.

    It calls `wait_all_tasks_blocked` only once it suspects a deadlock, because Trio's autojump
    clock does not jump while any task is in that call.
    """

    def __init__(self) -> None:
        self.found = False
        self._suspected = trio.Event()

    def before_io_wait(self, timeout: float) -> None:
        if not self._suspected.is_set() and _nothing_can_wake():
            trio.lowlevel.current_trio_token().run_sync_soon(self._suspected.set)

    async def cancel_when_found(self, scope: trio.CancelScope) -> None:
        trio.lowlevel.add_instrument(self)
        try:
            while not self.found:
                await self._suspected.wait()
                await trio.testing.wait_all_tasks_blocked(_DEADLOCK_SECONDS)
                self.found, self._suspected = _nothing_can_wake(), trio.Event()
        finally:
            trio.lowlevel.remove_instrument(self)
        scope.cancel()


def _nothing_can_wake() -> bool:
    now = trio.lowlevel.current_statistics()
    if now.tasks_runnable or now.seconds_to_next_deadline < math.inf:
        return False
    io = now.io_statistics
    waiting = sum(getattr(io, name) for name in dir(io) if name.startswith("tasks_"))
    waits_for_io = waiting > 1  # Trio always waits on one socket of its own.
    return not (waits_for_io or trio.testing.active_thread_count())


@contextlib.asynccontextmanager
async def open_sim(game: Game | None = None, folder: Path | None = None) -> AsyncIterator[Sim]:
    """Open a `Sim` for an `async with` block, for use in Trio without pytest.

    `game` is by default the game of the project in `folder`. Raises `MistakeError` if the block
    forgets an `await`, or waits for something that needs ticks while nothing steps the world.

        async with open_sim() as sim:
            sim.load("#.P.#\\n#####")
            await sim.step(60)
    """
    deadlock = _DeadlockDetector()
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
