"""Detects a forgotten `await` or `with`, and other mistakes that raise no error by themselves."""

import contextlib
import dis
import functools
import opcode
import sys
import warnings
from collections.abc import Iterator
from types import CodeType, FrameType
from typing import Any

from hoptick.errors import MistakeError
from hoptick.scheduler.stepper import running_fiber

_POP_TOP = opcode.opmap["POP_TOP"]
_UNAWAITED = "coroutine '.*' was never awaited"


def check_awaited(frame: FrameType | None, what: str, elsewhere: list[str] | None = None) -> bool:
    """Fail the running behaviour if `frame` is discarding an awaitable that it just made."""
    return check_used(frame, f"nothing waited for {what}: put `await` before it", elsewhere)


def check_used(frame: FrameType | None, message: str, elsewhere: list[str] | None = None) -> bool:
    """Fail the running behaviour with `message` if `frame` is discarding a value it just made.

    Call this from `__del__`. It returns whether a behaviour was failed. Outside any behaviour, the
    message is appended to `elsewhere`.
    """
    if frame is None or frame.f_code.co_code[frame.f_lasti] != _POP_TOP:
        return False
    place = f"{frame.f_code.co_filename}:{frame.f_lineno}"
    if fiber := running_fiber():
        fiber.scheduler.fail(MistakeError(message), fiber.label, place)
    elif elsewhere is not None:
        elsewhere.append(f"{place}: {message}")
    return fiber is not None


def check_not_compared(frame: FrameType) -> None:
    """Raise `MistakeError` for `await lives == 0`, which Python reads as `(await lives) == 0`."""
    if frame.f_lasti in _compared_awaits(frame.f_code):
        raise MistakeError("after `await`, a comparison needs brackets: `await (hero.lives == 0)`")


@functools.lru_cache(maxsize=1024)
def _compared_awaits(code: CodeType) -> set[int]:
    """The offset of each `await` whose result is at once compared with a name or a constant."""
    found = set()
    start, depth = None, None  # the latest `await`, and how many values lie above its result
    for each in dis.get_instructions(code):
        if each.opname == "GET_AWAITABLE":
            start, depth = each.offset, None
        elif each.opname == "JUMP_BACKWARD_NO_INTERRUPT" and start is not None:
            depth = 0  # this ends the loop that an `await` is compiled to
        elif depth is not None and each.opname.startswith("LOAD_"):
            depth += dis.stack_effect(each.opcode, each.arg)
        elif depth is not None and each.opname != "END_SEND":
            if each.opname == "COMPARE_OP" and depth == 1 and start is not None:
                found.add(start)
            start, depth = None, None
    return found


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
        if not (name and check_awaited(frame, f"{name}()", elsewhere)):
            show(message, category, file, line, *rest)

    with warnings.catch_warnings():
        warnings.filterwarnings("always", _UNAWAITED, RuntimeWarning)
        warnings.showwarning = intercept  # type: ignore[assignment]
        yield
