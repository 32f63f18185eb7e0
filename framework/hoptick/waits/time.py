"""Waits for the next tick, for a length of game time, or for a phase of the tick."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TypeAlias

from hoptick.errors import MistakeError
from hoptick.scheduler import PARK, TICK, Phase, Scheduler, Waker
from hoptick.waits.base import NextEvent, Steps, Wait, parked


class Span(NextEvent[None]):
    """A length of game time, made by `seconds` or `ticks`. Await it, or pass it as a duration."""

    __slots__ = ("_amount", "_in_ticks")

    def __init__(self, amount: float, in_ticks: bool) -> None:
        if isinstance(amount, Wait):  # A property counts as the value that it has now.
            amount = float(amount)
        if isinstance(amount, str) or not 0 <= amount < math.inf or (in_ticks and amount % 1):
            kind = "a whole number of ticks" if in_ticks else "a finite number of seconds"
            raise MistakeError(f"a duration must be {kind}, 0 or more, not {amount!r}")
        self._amount, self._in_ticks, self._used = amount, in_ticks, False

    def count(self, rate: int) -> int:
        """Return how many ticks it lasts at `rate` ticks a second, rounded up."""
        self._used = True
        return int(self._amount) if self._in_ticks else math.ceil(self._amount * rate - 1e-9)

    def _watch(self, waker: Waker) -> Steps[None]:
        scheduler = waker.scheduler
        return until_tick(scheduler, scheduler.tick + self.count(scheduler.rate), waker)

    def __bool__(self) -> bool:
        return self._amount > 0

    def __str__(self) -> str:
        return f"{self._amount:g} {'ticks' if self._in_ticks else 's'}"


Duration: TypeAlias = float | Span
"""A length of game time: a plain number of seconds, `seconds(n)` or `ticks(n)`."""


def ticks(count: int) -> Span:
    """Return a length of time in ticks: `await ticks(9)` resumes exactly 9 ticks later.

    It also serves wherever a duration is accepted, as in `buffer=ticks(9)`. It raises
    `MistakeError` unless `count` is a whole number, 0 or more.
    """
    return Span(count, True)


def seconds(amount: float) -> Span:
    """Return a length of game time: `await seconds(0.5)` resumes half a second later.

    The time is rounded up to whole ticks, and does not pass while the world is paused. It raises
    `MistakeError` unless `amount` is finite and 0 or more.
    """
    return Span(amount, False)


def span(duration: Duration) -> Span:
    """Turn a duration, in seconds or as `ticks(n)`, into something to await."""
    return duration if isinstance(duration, Span) else seconds(duration)


def to_ticks(duration: Duration, rate: int) -> int:
    """Return how many ticks a duration lasts at `rate` ticks a second, rounded up."""
    return span(duration).count(rate)


def until_tick(scheduler: Scheduler, due: int, waker: Waker) -> Steps[None]:
    """Wait for the tick `due`, and then for as many ticks as the waker was held meanwhile."""

    def is_due() -> bool:
        return scheduler.tick >= due

    while due > scheduler.tick:
        bucket, lag = scheduler.timers.setdefault(due, {}), waker.lag
        try:
            yield from parked((bucket,), waker, is_due)
        finally:
            if not bucket:
                scheduler.timers.pop(due, None)
        due += waker.lag - lag


class _NextTick(Wait[None]):
    __slots__ = ()
    # This is the most common wait, so it runs no Python code: a tuple's iterator yields `TICK`.
    __await__ = (TICK,).__iter__  # type: ignore[assignment]

    def _watch(self, waker: Waker) -> Steps[None]:
        return until_tick(waker.scheduler, waker.scheduler.tick + 1, waker)

    def __str__(self) -> str:
        return "the next tick"


_NEXT_TICK = _NextTick()


def tick() -> Wait[None]:
    """Wait for the next tick. `await tick()` resumes after its input and before its physics."""
    return _NEXT_TICK


def _phase(phase: Phase) -> Callable[[Waker], Steps[None]]:
    # This repeats `parked` in line for speed, as many behaviours come here on every tick.
    def steps(waker: Waker) -> Steps[None]:
        scheduler = waker.scheduler
        due = scheduler.tick if scheduler.phase < phase else scheduler.tick + 1
        watchers = scheduler.phases[phase]
        watchers[waker] = watchers.get(waker, 0) + 1
        try:
            yield PARK
            while scheduler.tick < due or scheduler.phase < phase:
                yield PARK
        finally:
            if (count := watchers.pop(waker)) > 1:
                watchers[waker] = count - 1

    return steps


_BEFORE_PHYSICS = _phase(Phase.BEFORE_PHYSICS)
_AFTER_PHYSICS = _phase(Phase.AFTER_PHYSICS)
_PAINT = _phase(Phase.PAINT)


def before_physics() -> Wait[None]:
    """Wait until just before bodies next move.

    By then, the behaviours that waited for input, a timer or `tick()` have had their turn.
    """
    return NextEvent("before physics", _BEFORE_PHYSICS)


def after_physics() -> Wait[None]:
    """Wait until just after bodies next move."""
    return NextEvent("after physics", _AFTER_PHYSICS)


def paint() -> Wait[None]:
    """Wait for the next end of a tick, which is the place to update what things look like.

    It happens on every tick, with or without a window.
    """
    return NextEvent("paint", _PAINT)
