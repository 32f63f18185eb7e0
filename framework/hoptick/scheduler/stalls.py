"""A watchdog that stops a behaviour which runs for seconds without waiting, freezing the game."""

import contextlib
import ctypes
import linecache
import math
import re
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any

from hoptick.scheduler.stepper import Fiber, Stepper, running_fiber
from hoptick.scheduler.tracebacks import Stalled

_CHECKS = 8
"""How many times the watchdog checks a stalled behaviour before it stops it."""
_IDLE_SHARE = 0.1
"""A program that uses less of a processor than this is taken to be asleep."""
_DEBUGGERS = {"bdb", "code", "debugpy", "pdb", "pydevd", "_pydevd_bundle"}
"""Debuggers and consoles. A behaviour that is paused in one of these has not stalled."""

_Check = Callable[[FrameType | None], bool]

_allowed_to_be_slow: list[Fiber[Any] | None] = []


@contextlib.contextmanager
def may_be_slow() -> Iterator[None]:
    """Let the running behaviour take as long as it needs over a block, such as loading a level."""
    _allowed_to_be_slow.append(fiber := running_fiber())
    try:
        yield
    finally:
        _allowed_to_be_slow.remove(fiber)


@contextlib.contextmanager
def catch_stalls(steppers: Callable[[], list[Stepper[Any]]], seconds: float) -> Iterator[None]:
    """Interrupt a behaviour that computes or sleeps for `seconds` without waiting.

    A bundled game is never interrupted: on a player's slow machine it might have gone on.
    """
    interval = seconds / _CHECKS
    last, stalled_for, clock = None, 0.0, time.process_time()

    def is_stalled(frame: FrameType | None) -> bool:
        nonlocal last, stalled_for, clock
        used, clock = time.process_time() - clock, time.process_time()
        now = _turns(steppers())
        if now != last or not now or _is_at_prompt(frame):
            last, stalled_for = now, 0.0
            return False
        # One check counts for one interval at most, however long the machine was suspended.
        # Busy code is charged for processor time only, so that a loaded machine stops nothing.
        stalled_for += interval if used < interval * _IDLE_SHARE else min(used, interval)
        if stalled_for >= seconds:
            last = None
        return stalled_for >= seconds

    if seconds == math.inf or getattr(sys, "frozen", False):
        yield
    else:
        with _checking(is_stalled, interval):
            yield


if sys.platform == "emscripten":

    @contextlib.contextmanager
    def _checking(is_stalled: _Check, interval: float) -> Iterator[None]:
        """A browser has no threads. Its page sends an alarm each `interval` of a long frame."""

        def check(_signal: int, frame: FrameType | None) -> None:
            if is_stalled(frame):
                raise Stalled

        before = signal.signal(signal.SIGALRM, check)
        try:
            yield
        finally:
            signal.signal(signal.SIGALRM, before)

else:

    @contextlib.contextmanager
    def _checking(is_stalled: _Check, interval: float) -> Iterator[None]:
        thread, done = threading.get_ident(), threading.Event()

        def watch() -> None:
            while not done.wait(interval):
                if is_stalled(sys._current_frames().get(thread)):
                    interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
                    interrupt(ctypes.c_ulong(thread), ctypes.py_object(Stalled))

        threading.Thread(target=watch, name="hoptick watchdog", daemon=True).start()
        try:
            yield
        finally:
            done.set()


def _turns(steppers: list[Stepper[Any]]) -> list[tuple[int, int]]:
    """Identify the turns that are running now, without keeping their tasks alive."""
    fibers = [(each.rounds, each.running) for each in steppers]
    return [
        (rounds, id(fiber))
        for rounds, fiber in fibers
        if fiber and fiber not in _allowed_to_be_slow
    ]


def _is_at_prompt(frame: FrameType | None) -> bool:
    """Return whether the behaviour in `frame` is paused in a debugger or in `input()`."""
    if frame and re.search(
        r"(?<![\w.])input\(", linecache.getline(frame.f_code.co_filename, frame.f_lineno or 0)
    ):
        return True
    # A debugger that only launched the game is below the stepper on the stack, so stop there.
    while frame is not None and frame.f_code is not Stepper._round.__code__:
        if frame.f_globals.get("__name__", "").partition(".")[0] in _DEBUGGERS:
            return True
        frame = frame.f_back
    return False
