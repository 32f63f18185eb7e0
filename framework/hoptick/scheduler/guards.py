"""Catches a missing `await`, which raises nothing by itself."""

import contextlib
import opcode
import sys
import warnings
from collections.abc import Iterator
from types import FrameType
from typing import Any

from hoptick.scheduler.reports import MistakeError
from hoptick.scheduler.stepper import running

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
