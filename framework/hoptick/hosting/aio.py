"""Both ways across the border with asyncio."""

import asyncio
import contextlib
import functools
import threading
from collections.abc import Awaitable, Callable, Coroutine
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import outcome
import trio

from hoptick.errors import MistakeError
from hoptick.launch import play_on
from hoptick.scheduler import open_stage, running
from hoptick.world import Game

T = TypeVar("T")
P = ParamSpec("P")

CLEANUP_SECONDS = 1.0
"""How long cancelled asyncio work may hold up the game's exit."""

# Not `asyncio.get_running_loop`: that may be a loop which a plain `trio.run` is blocking.
_host = trio.lowlevel.RunVar[asyncio.AbstractEventLoop | None]("asyncio host", default=None)


async def play_in_asyncio(
    game: Game, level: str | Path | None = None, hero: str | None = None
) -> None:
    """Like `hoptick.play`, as an asyncio coroutine. Other tasks run between frames."""

    async def main() -> None:
        async with open_stage() as stage:
            await play_on(stage, game, level, hero)

    await run_in_asyncio(main)


async def run_in_asyncio(main: Callable[[], Awaitable[T]]) -> T:
    """Run a Trio function as a guest of the running asyncio loop, in the same thread.

    Cancelling this cancels `main`, and returns once it has cleaned up.
    """
    if trio.lowlevel.in_trio_run():
        raise MistakeError(
            "Trio is running in this thread already: open every game inside that run"
        )
    loop = asyncio.get_running_loop()
    done: asyncio.Future[outcome.Outcome[T | None]] = loop.create_future()
    scope = trio.CancelScope()

    async def guest() -> T | None:
        _host.set(loop)
        with scope:
            return await main()
        return None

    trio.lowlevel.start_guest_run(
        guest,
        run_sync_soon_threadsafe=loop.call_soon_threadsafe,
        run_sync_soon_not_threadsafe=loop.call_soon,
        done_callback=done.set_result,
        host_uses_signal_set_wakeup_fd=True,
    )
    cancelled = None
    while not done.done():  # a guest that is left half run can never be replaced in this thread
        try:
            await asyncio.shield(done)
        except asyncio.CancelledError as error:
            cancelled = error
            scope.cancel()
    result = done.result().unwrap()
    if cancelled is not None:
        raise cancelled
    return result  # type: ignore[return-value]


def on_asyncio(work: Callable[P, Awaitable[T]]) -> Callable[P, Coroutine[Any, Any, T]]:
    """Make an asyncio function fit for `world.outside`. It serves as a decorator too.

    It runs on the loop that hosts the game, or if there is none, on one that hoptick keeps in a
    thread. Cancelling the behaviour cancels it.
    """

    @functools.wraps(work)
    async def from_trio(*args: P.args, **kwargs: P.kwargs) -> T:
        if running():
            name = getattr(work, "__name__", "work")
            raise MistakeError(f"{name} takes real time: write `await world.outside({name}, ...)`")
        return await _await_on(_host.get() or _spare_loop(), lambda: work(*args, **kwargs))

    return from_trio


async def _await_on(loop: asyncio.AbstractEventLoop, work: Callable[[], Awaitable[T]]) -> T:
    token, ended = trio.lowlevel.current_trio_token(), trio.Event()
    tasks: list[asyncio.Task[T]] = []

    async def call() -> T:
        return await work()

    def report(_: object) -> None:
        with contextlib.suppress(trio.RunFinishedError):
            token.run_sync_soon(ended.set)

    def start() -> None:
        tasks.append(loop.create_task(call()))
        tasks[0].add_done_callback(report)

    loop.call_soon_threadsafe(start)
    try:
        await ended.wait()
    except BaseException:
        loop.call_soon_threadsafe(lambda: tasks[0].cancel())
        with trio.move_on_after(CLEANUP_SECONDS, shield=True):
            await ended.wait()
        raise
    if tasks[0].cancelled():
        raise RuntimeError("its asyncio task was cancelled")
    return tasks[0].result()


@functools.cache
def _spare_loop() -> asyncio.AbstractEventLoop:
    """One for the process, so that a connection made by one call still works in the next."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="hoptick asyncio", daemon=True).start()
    return loop
