"""Catches two mistakes that raise nothing by themselves: a missing `await` and an endless loop."""

import contextlib
import ctypes
import opcode
import sys
import threading
import time
import warnings
from collections.abc import Collection, Iterator
from types import FrameType
from typing import Any

from hoptick.scheduler.reports import MistakeError, Stalled
from hoptick.scheduler.stepper import Stepper, running

_POP_TOP = opcode.opmap["POP_TOP"]
_UNAWAITED = "coroutine '.*' was never awaited"


def dropped(frame: FrameType | None, what: str, elsewhere: list[str] | None = None) -> bool:
    """Fail the running behaviour if `frame` is throwing away an awaitable it has just made."""
    return unused(frame, f"nothing waited for {what}: put `await` before it", elsewhere)


def unused(frame: FrameType | None, message: str, elsewhere: list[str] | None = None) -> bool:
    """Fail the running behaviour if `frame` is throwing away what it has just made.

    If that happens outside any behaviour, the message goes in `elsewhere`.
    """
    if frame is None or frame.f_code.co_code[frame.f_lasti] != _POP_TOP:
        return False
    place = f"{frame.f_code.co_filename}:{frame.f_lineno}"
    if fiber := running():
        fiber.scheduler.fail(MistakeError(message), fiber.label, place)
    elif elsewhere is not None:
        elsewhere.append(f"{place}: {message}")
    return fiber is not None


@contextlib.contextmanager
def catch_missing_awaits(elsewhere: list[str]) -> Iterator[None]:
    """Turn Python's warning about a coroutine that a behaviour dropped into a failure."""
    show = warnings.showwarning

    def intercept(message: Any, category: Any, file: str, line: int, *rest: Any) -> None:
        frame: FrameType | None = sys._getframe()
        while frame and (frame.f_code.co_filename, frame.f_lineno) != (file, line):
            frame = frame.f_back
        text = str(message)
        name = text.split("'")[1] if "was never awaited" in text else None
        if not (name and dropped(frame, f"{name}()", elsewhere)):
            show(message, category, file, line, *rest)

    with warnings.catch_warnings():
        warnings.filterwarnings("always", _UNAWAITED, RuntimeWarning)
        warnings.showwarning = intercept  # type: ignore[assignment]
        yield


@contextlib.contextmanager
def catch_stalls(steppers: Collection[Stepper], seconds: float) -> Iterator[None]:
    """Interrupt a behaviour that uses `seconds` of processor time without waiting.

    Processor time does not pass at a debugger's prompt or while the machine sleeps.
    """
    thread, done = threading.get_ident(), threading.Event()

    def watch() -> None:
        last, start = None, 0.0
        while not done.wait(seconds / 4):
            now = [(each.rounds, each.running) for each in list(steppers) if each.running]
            if now != last or not now:
                last, start = now, time.process_time()
            elif time.process_time() - start >= seconds:
                last = None
                interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
                interrupt(ctypes.c_ulong(thread), ctypes.py_object(Stalled))

    threading.Thread(target=watch, name="hoptick watchdog", daemon=True).start()
    try:
        yield
    finally:
        done.set()
