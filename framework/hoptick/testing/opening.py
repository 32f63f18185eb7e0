"""Opening a simulation, with a guard against tests that wait and never step."""

import contextlib
import math
from collections.abc import AsyncIterator
from pathlib import Path

import trio
import trio.testing

from hoptick.scheduler import MistakeError, open_stage
from hoptick.testing.sim import Sim
from hoptick.world import Game

_DEADLOCK_SECONDS = 0.5


@contextlib.asynccontextmanager
async def open_sim(game: Game | None = None, folder: Path | None = None) -> AsyncIterator[Sim]:
    """What the `sim` fixture gives, for use without pytest."""
    stuck = False

    async def notice_deadlock() -> None:
        nonlocal stuck
        while not stuck:
            await trio.testing.wait_all_tasks_blocked(_DEADLOCK_SECONDS)
            now = trio.lowlevel.current_statistics()
            io = now.io_statistics
            waiting = sum(getattr(io, name) for name in dir(io) if name.startswith("tasks_"))
            waits_for_io = waiting > 1  # one is Trio's own wake-up socket
            stuck = now.seconds_to_next_deadline == math.inf and not (
                waits_for_io or trio.testing.active_thread_count()
            )
        scope.cancel()

    with trio.CancelScope() as scope:
        async with open_stage() as stage:
            stage.nursery.start_soon(notice_deadlock)
            sim = Sim(stage, game, folder)
            try:
                yield sim
            finally:
                sim.last_state = sim.last_run.world.state() if sim.last_run else b""
    if stage.missing_awaits:
        raise MistakeError(stage.missing_awaits[0])
    if stuck:
        raise MistakeError(
            "the test waits for something that needs ticks, but nothing steps the world: "
            "use `await sim.until(event.is_set)` or `await sim.step()`"
        )
