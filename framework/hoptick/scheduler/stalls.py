"""Stops a behaviour that runs for seconds without waiting, which would freeze the game."""

import contextlib
import ctypes
import linecache
import math
import re
import sys
import threading
import time
from collections.abc import Collection, Iterator
from types import FrameType

from hoptick.scheduler.reports import Stalled
from hoptick.scheduler.stepper import Fiber, Stepper, running

_LOOKS = 8
"""How many times the watchdog looks at a stalled behaviour before it stops it."""
_IDLE_SHARE = 0.1
"""A program that uses less of a processor than this is taken to be asleep."""
_PROMPTS = {"bdb", "code", "debugpy", "pdb", "pydevd", "_pydevd_bundle"}
"""The packages in which a program stands while a person looks at it."""

_excused: list[Fiber | None] = []


@contextlib.contextmanager
def may_be_slow() -> Iterator[None]:
    """Let the running behaviour take as long as it needs over a block, such as loading a level."""
    _excused.append(fiber := running())
    try:
        yield
    finally:
        _excused.remove(fiber)


@contextlib.contextmanager
def catch_stalls(steppers: Collection[Stepper], seconds: float) -> Iterator[None]:
    """Interrupt a behaviour that computes or sleeps for `seconds` without waiting.

    A bundled game is never interrupted: on a player's slow machine it might have gone on.
    """
    thread, done, interval = threading.get_ident(), threading.Event(), seconds / _LOOKS

    def watch() -> None:
        last, stalled_for, clock = None, 0.0, time.process_time()
        while not done.wait(interval):
            used, clock = time.process_time() - clock, time.process_time()
            now = _turns(steppers)
            if now != last or not now or _is_at_prompt(sys._current_frames().get(thread)):
                last, stalled_for = now, 0.0
                continue
            # One look counts for one interval at most, however long the machine was suspended.
            # Busy code is charged for processor time only, so that a loaded machine stops nothing.
            stalled_for += interval if used < interval * _IDLE_SHARE else min(used, interval)
            if stalled_for >= seconds:
                last = None
                interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
                interrupt(ctypes.c_ulong(thread), ctypes.py_object(Stalled))

    if seconds < math.inf and not getattr(sys, "frozen", False):
        threading.Thread(target=watch, name="hoptick watchdog", daemon=True).start()
    try:
        yield
    finally:
        done.set()


def _turns(steppers: Collection[Stepper]) -> list[tuple[int, int]]:
    """What tells the turns under way from any others, without keeping their tasks alive."""
    fibers = [(each.rounds, each.running) for each in list(steppers)]
    return [(rounds, id(fiber)) for rounds, fiber in fibers if fiber and fiber not in _excused]


def _is_at_prompt(frame: FrameType | None) -> bool:
    """Whether the behaviour that runs in `frame` stands in a debugger or in `input()`."""
    if frame and re.search(
        r"(?<![\w.])input\(", linecache.getline(frame.f_code.co_filename, frame.f_lineno or 0)
    ):
        return True
    # A debugger that only launched the game lies further out than the stepper.
    while frame is not None and frame.f_code is not Stepper._round.__code__:
        if frame.f_globals.get("__name__", "").partition(".")[0] in _PROMPTS:
            return True
        frame = frame.f_back
    return False
