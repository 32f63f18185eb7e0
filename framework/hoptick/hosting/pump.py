"""Runs Trio a little at a time, to give a stage to a program that has no event loop."""

from __future__ import annotations

import contextlib
import queue
import signal
import threading
from collections.abc import Callable, Iterator

import outcome
import trio

from hoptick.errors import MistakeError, unwrap_group
from hoptick.scheduler import Stage, open_stage

_MAX_TURNS = 100  # in one pump, so that busy outside work cannot hold up a frame for long

_pumps: dict[threading.Thread, Pump] = {}


class Pump:
    """A Trio run that advances only when asked to.

    Trio allows one run per thread, so all the games embedded in a thread share one pump.
    """

    stage: Stage

    def __init__(self) -> None:
        if trio.lowlevel.in_trio_run():
            raise MistakeError("in a Trio program, write `async with Embedded(...)`")
        self.users = 0
        self._turns = queue.SimpleQueue[Callable[[], object]]()
        self._stop = trio.Event()
        self._result: outcome.Outcome[None] | None = None
        self._hosts_handler = signal.getsignal(signal.SIGINT)
        trio.lowlevel.start_guest_run(
            self._main,
            run_sync_soon_threadsafe=self._turns.put,
            done_callback=self._finish,
            host_uses_signal_set_wakeup_fd=True,
        )
        self._trios_handler = signal.getsignal(signal.SIGINT)
        with self.working():
            while not hasattr(self, "stage") and self._result is None:
                self._turns.get()()

    @contextlib.contextmanager
    def working(self) -> Iterator[None]:
        """Wrap a block that steps worlds, and let Trio run afterwards.

        Trio's Ctrl-C handler is installed only during the block. Outside it the host's handler
        applies, because the host may never call the pump again.
        """
        current = signal.getsignal(signal.SIGINT)
        swap = self._trios_handler is not self._hosts_handler and (
            current in (self._hosts_handler, self._trios_handler)
        )
        if swap:
            signal.signal(signal.SIGINT, self._trios_handler)
        try:
            yield
            for _ in range(_MAX_TURNS):
                if self._turns.empty():
                    break
                self._turns.get()()
        finally:
            if swap:
                signal.signal(signal.SIGINT, self._hosts_handler)
        if isinstance(self._result, outcome.Error):
            error, self._result = self._result.error, outcome.Value(None)
            if isinstance(unwrap_group(error), KeyboardInterrupt):
                raise KeyboardInterrupt
            raise error

    def close(self) -> None:
        with self.working():
            if self._result is None:
                self._stop.set()
            while self._result is None:
                self._turns.get()()

    async def _main(self) -> None:
        async with open_stage() as self.stage:
            await self._stop.wait()

    def _finish(self, result: outcome.Outcome[None]) -> None:
        self._result = result


@contextlib.contextmanager
def open_pump() -> Iterator[Pump]:
    """Share this thread's pump for a `with` block. The last user to leave closes it."""
    thread = threading.current_thread()
    pump = _pumps[thread] = _pumps.get(thread) or Pump()
    pump.users += 1
    try:
        yield pump
    finally:
        pump.users -= 1
        if not pump.users:
            _pumps.pop(thread).close()
