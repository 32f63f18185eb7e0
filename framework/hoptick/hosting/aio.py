"""Runs a game inside an asyncio program, and asyncio functions inside a game."""

import asyncio
import contextlib
import functools
import threading
from collections.abc import Awaitable, Callable, Coroutine
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import outcome
import trio

from hoptick.errors import MistakeError, callable_name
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
    """Play a game as `hoptick.play` does, inside a running asyncio loop.

        asyncio.run(play_in_asyncio(game))

    Other asyncio tasks run between frames. It raises `MistakeError` if Trio is already running in
    this thread.
    """

    async def main() -> None:
        async with open_stage() as stage:
            await play_on(stage, game, level, hero)

    await run_in_asyncio(main)


async def run_in_asyncio(main: Callable[[], Awaitable[T]]) -> T:
    """Run the Trio function `main` on the running asyncio loop, and return its result.

    Cancelling this cancels `main`, and waits for its cleanup. It raises `MistakeError` if Trio is
    already running in this thread.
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
    while not done.done():  # An unfinished guest would block every later Trio run in this thread.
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
    """Wrap an asyncio function so that `world.outside` can run it.

        @on_asyncio
        async def fetch_score():
            await asyncio.sleep(1)
            return 100

        score = await world.outside(fetch_score)

    It runs on the asyncio loop that hosts the game or, if there is none, on one in a background
    thread. Cancelling the behaviour cancels it. Awaiting it directly in a behaviour raises
    `MistakeError`.
    """

    @functools.wraps(work)
    async def from_trio(*args: P.args, **kwargs: P.kwargs) -> T:
        if running():
            name = callable_name(work)
            raise MistakeError(f"{name} takes real time: write `await world.outside({name}, ...)`")
        return await _await_on(_host.get() or _background_loop(), lambda: work(*args, **kwargs))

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
def _background_loop() -> asyncio.AbstractEventLoop:
    """Return the one loop of the process, so that a connection outlives the call that made it."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="hoptick asyncio", daemon=True).start()
    return loop
