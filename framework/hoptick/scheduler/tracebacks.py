"""Turns an error in a behaviour into a message and a traceback that show the user's own code."""

from __future__ import annotations

import linecache
import re
import traceback
from collections.abc import Callable, Iterable
from types import FrameType, TracebackType

from hoptick.errors import BehaviourError, GameError, errors_in

ASYNCIO_HINT = (
    "behaviours run on Trio and cannot call asyncio: wait with `await seconds(...)`, "
    "or run the call with `await world.outside(...)`"
)
OUTSIDE_HINT = (
    "only a behaviour can await this: start one with `entity.start(...)`, "
    "or in a test use `await sim.until(...)`"
)
LOOP_HINT = "this loop never waits for a tick: put `await tick()` in it, or add a missing `await`"
YIELD_HINT = (
    "an async generator must not `yield` inside `until`, `during` or a cancel scope, which "
    "would cancel the loop that uses it: put that block around the `async for`"
)

# Patterns for Python's messages about common mistakes, which differ between its versions, and
# the advice to add to each.
_AWAITED = r"TypeError: (object )?'?({})'? (can't be used in 'await'|object can't be awaited)"
_NONE_LACKS = r"^AttributeError: 'NoneType' object has no attribute '(\w+)'"
_HINTS = {
    "event loop": ASYNCIO_HINT,
    "Cancel scope stack corrupted": YIELD_HINT,
    "generator ignored GeneratorExit": "a generator cannot `yield` while it cleans up",
    _AWAITED.format("bool"): (
        "write `~a` for `not a`, and `condition(lambda: body.vy > 0)` for a plain comparison"
    ),
    _AWAITED.format("function|method"): "call it, as in `await tick()`",
    "(_GeneratorContextManager|_Until).*(await|asynchronous)": (
        "use it in a plain `with` block, or else write `await condition(lambda: ...)`"
    ),
    "'(tuple|list|bool|int|float)' object is not callable": (
        "this is a value, so it takes no brackets, unless it hides a method of the same name"
    ),
    "not supported between instances of 'NoneType'": (
        "if this follows `await`, it needs brackets: `await (hero.lives <= 0)`"
    ),
    "'(TouchListener|Signal|Span|NextEvent|_NextPhase|Repeat|Tick)' object is not iterable": (
        "write `async for`"
    ),
    "'Signal' object is not callable": "send it with `.emit(value)`",
    "'Property' object is not callable": "a property takes no brackets: read or set its `.value`",
    "Span' object does not support the context": "for a time-out, write `with until(seconds(1)):`",
    _AWAITED.format("int|float"): "to wait for a time, write `await seconds(1)`",
    _AWAITED.format("NoneType"): "that call does not wait, so leave out the `await`",
    _AWAITED.format("list|tuple"): "give `race` and `all_of` their waits one by one, not in a list",
    "'State' object is not callable": "a state takes no brackets: `await body.grounded`",
}

ATTRIBUTE_HINTS: dict[str, Callable[[str], str]] = {}
"""For the name of a class, a function that suggests a fix when an attribute of it is missing."""

_LIBRARY_PACKAGES = ("trio", "outcome", "asyncio", "contextlib", "hoptick", "pyodide")


class WorldClosed(BaseException):
    """Interrupts cleanup code that is still waiting when a closing world runs out of time."""


class Stalled(BaseException):
    """Raised in a behaviour that has run for seconds without waiting."""

    def __str__(self) -> str:
        return LOOP_HINT


def blame(error: BaseException, label: object, tick: int, place: str | None) -> BaseException:
    """Wrap an error of the behaviour `label` in the `BehaviourError` that the step will raise.

    The traceback is cut down to the user's frames. `place` is the `file:line` to name if there are
    none.
    """
    while isinstance(error, BaseExceptionGroup):
        first, *others = sorted(error.exceptions, key=lambda each: not _is_failure(each))
        for other in filter(_is_failure, others):
            first.add_note(f"another task of the same nursery raised {other!r}")
        error = first
    if not isinstance(error, Exception | Stalled):
        return error  # Ctrl-C, `sys.exit` and pytest's outcomes pass through unchanged.
    # The jump at the end of a loop may have no line, and a stall is often stopped there.
    steps = [
        (frame, line or frame.f_code.co_firstlineno)
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    source = ""
    if own := [step for step in steps if is_user_code(step[0])]:
        # What a stock move refuses is reported at the line of the game that called it.
        callers = [step for step in own if not _is_stock_move(step[0])]
        frame, line = (callers if callers and isinstance(error, GameError) else own)[-1]
        place = f"{frame.f_code.co_filename}:{line}"
        source = linecache.getline(frame.f_code.co_filename, line)
        error.__traceback__ = _traceback(own)
    cause = str(error)
    if not isinstance(error, GameError | Stalled):
        cause = f"{type(error).__name__}: {cause}"
    hints = [hint for pattern, hint in _HINTS.items() if re.search(pattern, cause)]
    # The error of a level is blamed again on the flow that plays it, with its hints in place.
    cause += "".join(f"; {hint}" for hint in hints if hint not in cause)
    if isinstance(error, AttributeError) and (advice := _attribute_advice(error)):
        cause += f"; {advice}"
    if (missing := re.search(_NONE_LACKS, cause)) and f".carry.{missing[1]}" in source:
        cause += "; to carry a dataclass into levels, name it, as in `Game(..., carry=Bag)`"
    where = f" at {place}" if place else ""
    blamed = BehaviourError(f"{label} on tick {tick}{where}: {cause}")
    blamed.__cause__ = error
    return blamed


def _attribute_advice(error: AttributeError) -> str | None:
    if hasattr(type(error.obj), "_advice_about"):
        return error.obj._advice_about(error.name or "")  # type: ignore[attr-defined, no-any-return]
    # A failed assignment names its object and attribute only in the message.
    lacking = re.match(r"'(?:\w+\.)*(\w+)' object has no attribute '(\w+)'", str(error))
    if lacking and lacking[1] in ATTRIBUTE_HINTS:
        return ATTRIBUTE_HINTS[lacking[1]](lacking[2])
    return None


def _is_failure(error: BaseException) -> bool:
    return any(not isinstance(each, WorldClosed | GeneratorExit) for each in errors_in(error))


def is_user_code(frame: FrameType) -> bool:
    """Return whether a frame belongs to the game or a stock move, rather than to a library."""
    module: str = frame.f_globals.get("__name__", "")
    return module.partition(".")[0] not in _LIBRARY_PACKAGES or _is_stock_move(frame)


def _is_stock_move(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__", "")).startswith("hoptick.moves")


def _traceback(steps: Iterable[tuple[FrameType, int]]) -> TracebackType | None:
    result = None
    for frame, line in reversed(list(steps)):
        result = TracebackType(result, frame, -1, line)
    return result
