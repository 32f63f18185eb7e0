"""Lets Trio run in Pyodide, unmodified and by its public names.

Pyodide has no sockets, threads or `select.epoll`, and Trio needs a socket pair and an epoll to wake
itself. It gets a pair that carries nothing, and an epoll that always reports Trio's own socket.
So a guest run never starts its I/O thread, and hands each turn of its loop to the page.
"""

import importlib
import itertools
import os
import select
import socket
import sys
from collections import deque
from collections.abc import Callable

_TURNS_A_FRAME = 3
_numbers = itertools.count(1000)
_readable: set[int] = set()


class _Socket:
    """One end of a pair. Both ends have one number."""

    def __init__(self, number: int) -> None:
        self._number = number

    def fileno(self) -> int:
        return self._number

    def send(self, _data: bytes) -> None:
        _readable.add(self._number)

    def recv(self, _size: int) -> bytes:
        _readable.discard(self._number)
        raise BlockingIOError

    def _ignore(self, *_arguments: object) -> None:
        pass

    setblocking = setsockopt = close = _ignore


class _Epoll:
    def __init__(self) -> None:
        self._own: int | None = None
        self._watched: set[int] = set()

    def register(self, watched: int | _Socket, _flags: int) -> None:
        number = watched if isinstance(watched, int) else watched.fileno()
        if self._own is None:
            self._own = number
        else:
            self._watched.add(number)

    modify = register

    def unregister(self, number: int) -> None:
        self._watched.discard(number)

    def poll(self, _timeout: float, _most: int) -> list[tuple[int | None, int]]:
        ready = self._watched & _readable
        self._watched -= ready
        return [(number, select.EPOLLIN) for number in (self._own, *ready)]

    def close(self) -> None:
        pass


def _import_trio() -> None:
    """Import Trio as on Linux, which is the only way to make it choose epoll."""
    vars(select).update(epoll=_Epoll, EPOLLIN=1, EPOLLOUT=4, EPOLLONESHOT=1 << 30)
    vars(socket)["socketpair"] = lambda: (_Socket(number := next(_numbers)), _Socket(number))
    vars(os)["pidfd_open"] = None  # or Trio looks for the C library's `syscall`
    for name in "ctypes.util", "ssl", "subprocess":  # These must see the true platform.
        importlib.import_module(name)
    platform, sys.platform = sys.platform, "linux"
    try:
        importlib.import_module("trio")
    finally:
        sys.platform = platform


if sys.platform == "emscripten":
    _import_trio()

import trio  # noqa: E402

from hoptick.scheduler import Stage, open_stage  # noqa: E402


class GuestRun:
    """A Trio run with an open stage. It lasts as long as the page, and moves only when asked to."""

    stage: Stage

    def __init__(self) -> None:
        self._turns = deque[Callable[[], object]]()
        trio.lowlevel.start_guest_run(
            self._main,
            run_sync_soon_threadsafe=self._turns.append,
            done_callback=lambda result: self._turns.append(result.unwrap),
            host_uses_signal_set_wakeup_fd=True,
        )
        while not hasattr(self, "stage"):
            self._turns.popleft()()

    def advance(self) -> None:
        """Let outside work run. Raises the error of the run, if that has failed."""
        for _ in range(_TURNS_A_FRAME):
            self._turns.popleft()()

    async def _main(self) -> None:
        async with open_stage() as self.stage:
            await trio.sleep_forever()
