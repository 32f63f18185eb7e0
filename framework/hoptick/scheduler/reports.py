"""Turns what went wrong in a behaviour into a message that names the user's own code."""

from __future__ import annotations

import linecache
import re
import traceback
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from types import FrameType, TracebackType
from typing import TYPE_CHECKING

from hoptick.errors import BehaviourError, GameError

if TYPE_CHECKING:
    from hoptick.scheduler.stepper import Fiber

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

# Python's own words for common slips, which differ between its versions, and the cure for each.
_AWAITED = r"TypeError: (object )?'?({})'? (can't be used in 'await'|object can't be awaited)"
_HINTS = {
    "event loop": ASYNCIO_HINT,
    "Cancel scope stack corrupted": YIELD_HINT,
    "generator ignored GeneratorExit": "a generator cannot `yield` while it cleans up",
    _AWAITED.format("bool"): (
        "write `~a` for `not a`, and `condition(lambda: body.vy > 0)` for a plain comparison"
    ),
    _AWAITED.format("function|method"): "call it, as in `await tick()`",
    "_GeneratorContextManager.*(await|asynchronous)": "use it in a plain `with` block",
    "'(tuple|list|bool|int|float)' object is not callable": (
        "this is a value, so it takes no brackets, unless it hides a method of the same name"
    ),
    "not supported between instances of 'NoneType'": (
        "if this follows `await`, it needs brackets: `await (hero.lives <= 0)`"
    ),
    "'(TouchListener|Signal|Span|Edge|Repeat|Tick)' object is not iterable": "write `async for`",
    "'Signal' object is not callable": "send it with `.emit(value)`",
    "'Property' object is not callable": "a property takes no brackets: read or set its `.value`",
    "Span' object does not support the context": "for a time-out, write `with until(seconds(1)):`",
    _AWAITED.format("int|float"): "to wait for a time, write `await seconds(1)`",
    _AWAITED.format("NoneType"): "that call does not wait, so leave out the `await`",
    _AWAITED.format("list|tuple"): "give `race` and `all_of` their waits one by one, not in a list",
    "'State' object is not callable": "a state takes no brackets: `await body.grounded`",
}

ATTRIBUTE_HINTS: dict[str, Callable[[str], str]] = {}
"""By the name of a class, what gives the likely fix for an attribute that it lacks."""

_MACHINERY = ("trio", "outcome", "asyncio", "contextlib", "hoptick")
_MAX_NAMED = 6


class WorldClosed(BaseException):
    """Raised in cleanup that still waits when its world can wait no longer."""


class Stalled(BaseException):
    """Raised in a behaviour that has run for seconds without waiting."""

    def __str__(self) -> str:
        return LOOP_HINT


@dataclass(frozen=True, slots=True)
class TaskLocation:
    """Where a task stands, and what it awaits there."""

    file: str
    line: int
    function: str
    awaits: str
    since: int
    """The tick on which it began to wait."""

    @property
    def source(self) -> str:
        return linecache.getline(self.file, self.line).strip()


def locate_task(fiber: Fiber) -> TaskLocation:
    """Look at a suspended task."""
    frames = [frame for frame, _ in fiber.task.iter_await_frames()]
    own = next((f for f in reversed(frames) if is_users(f)), frames[min(1, len(frames) - 1)])
    scheduler, since = fiber.scheduler, fiber.since
    if fiber in scheduler.parked:
        awaits, since = "the next tick", scheduler.tick
    elif fiber.wait is not None:
        awaits = fiber.wait.describe()
    elif inner := frames[frames.index(own) + 1 :]:
        names = [frame.f_code.co_qualname for frame in inner]
        joins = "NurseryManager.__aexit__" in names  # as `race` and `all_of` of coroutines do
        awaits = "its nursery's tasks" if joins else f"trio's {names[0]}"
    else:
        awaits = "its first turn"
    return TaskLocation(own.f_code.co_filename, own.f_lineno, own.f_code.co_name, awaits, since)


def blame(error: BaseException, label: object, tick: int, place: str | None) -> BaseException:
    """The error to raise from a step in which the behaviour `label` raised `error`."""
    while isinstance(error, BaseExceptionGroup):
        first, *others = sorted(error.exceptions, key=lambda each: not _is_failure(each))
        for other in filter(_is_failure, others):
            first.add_note(f"another task of the same nursery raised {other!r}")
        error = first
    if not isinstance(error, Exception | Stalled):
        return error  # Ctrl-C, an exit or a test's own outcome
    # The jump at the end of a loop may have no line, and a stall is often stopped there.
    steps = [
        (frame, line or frame.f_code.co_firstlineno)
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    if own := [step for step in steps if is_users(step[0])]:
        frame, line = own[-1]
        place = f"{frame.f_code.co_filename}:{line}"
        error.__traceback__ = _traceback(own)
    cause = str(error)
    if not isinstance(error, GameError | Stalled):
        cause = f"{type(error).__name__}: {cause}"
    cause += "".join(f"; {hint}" for sign, hint in _HINTS.items() if re.search(sign, cause))
    if isinstance(error, AttributeError) and (advice := _attribute_advice(error)):
        cause += f"; {advice}"
    blamed = BehaviourError(f"{label} on tick {tick}{f' at {place}' if place else ''}: {cause}")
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
    if isinstance(error, BaseExceptionGroup):
        return any(map(_is_failure, error.exceptions))
    return not isinstance(error, WorldClosed | GeneratorExit)


def endless(fibers: Sequence[Fiber], tick: int) -> BehaviourError:
    """The error for tasks that keep waking in one phase."""
    places = [
        (fiber.label, locate_task(fiber)) for fiber in fibers if fiber in fiber.scheduler.fibers
    ]
    names = list(dict.fromkeys(f"{label} at {at.file}:{at.line}" for label, at in places))
    listed = " and ".join(names[:_MAX_NAMED]) + (" and more" * (len(names) > _MAX_NAMED))
    return BehaviourError(f"on tick {tick}, {listed} kept waking without end: {LOOP_HINT}")


def is_users(frame: FrameType) -> bool:
    module: str = frame.f_globals.get("__name__", "")
    return module.partition(".")[0] not in _MACHINERY or module.startswith("hoptick.moves")


def _traceback(steps: Iterable[tuple[FrameType, int]]) -> TracebackType | None:
    result = None
    for frame, line in reversed(list(steps)):
        result = TracebackType(result, frame, -1, line)
    return result
