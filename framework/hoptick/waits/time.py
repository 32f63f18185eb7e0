"""Waits for the next tick, a span of game time or a phase."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TypeAlias

from hoptick.errors import MistakeError
from hoptick.scheduler import PARK, TICK, Phase, Scheduler, Waker
from hoptick.waits.base import NextEvent, Steps, Wait, parked


class Span(NextEvent[None]):
    """A length of game time: await it, or pass it wherever seconds are accepted."""

    __slots__ = ("_amount", "_in_ticks")

    def __init__(self, amount: float, in_ticks: bool) -> None:
        if isinstance(amount, Wait):  # A property counts as the value that it has now.
            amount = float(amount)
        if isinstance(amount, str) or not 0 <= amount < math.inf or (in_ticks and amount % 1):
            kind = "a whole number of ticks" if in_ticks else "a finite number of seconds"
            raise MistakeError(f"a duration must be {kind}, 0 or more, not {amount!r}")
        self._amount, self._in_ticks, self._used = amount, in_ticks, False

    def count(self, rate: int) -> int:
        """How many ticks it lasts. Part of a tick counts as a whole one."""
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
"""Seconds as a plain number, or `ticks(n)`."""


def ticks(count: int) -> Span:
    """`await ticks(9)` resumes exactly 9 ticks later. Also a duration: `buffer=ticks(9)`."""
    return Span(count, True)


def seconds(amount: float) -> Span:
    """`await seconds(0.5)` resumes after that much game time, rounded up to whole ticks."""
    return Span(amount, False)


def span(duration: Duration) -> Span:
    """Either form of a duration, as something to await."""
    return duration if isinstance(duration, Span) else seconds(duration)


def to_ticks(duration: Duration, rate: int) -> int:
    return span(duration).count(rate)


def until_tick(scheduler: Scheduler, due: int, waker: Waker) -> Steps[None]:
    if due > scheduler.tick:
        bucket = scheduler.timers.setdefault(due, {})
        try:
            yield from parked((bucket,), waker, lambda: scheduler.tick >= due)
        finally:
            if not bucket:
                scheduler.timers.pop(due, None)


class _NextTick(Wait[None]):
    __slots__ = ()
    # The hottest wait of all runs no Python code: a tuple's iterator yields the trap.
    __await__ = (TICK,).__iter__  # type: ignore[assignment]

    def _watch(self, waker: Waker) -> Steps[None]:
        return until_tick(waker.scheduler, waker.scheduler.tick + 1, waker)

    def __str__(self) -> str:
        return "the next tick"


_NEXT_TICK = _NextTick()


def tick() -> Wait[None]:
    """`await tick()` resumes on the next tick, after its input and before its physics."""
    return _NEXT_TICK


def _phase(phase: Phase) -> Callable[[Waker], Steps[None]]:
    # Many behaviours come here on every tick, so it does the work of `parked` itself.
    def steps(waker: Waker) -> Steps[None]:
        scheduler = waker.scheduler
        due, watchers = scheduler.tick + (scheduler.phase >= phase), scheduler.phases[phase]
        watchers[waker] = watchers.get(waker, 0) + 1
        try:
            yield PARK
            while scheduler.tick < due + (scheduler.phase < phase):
                yield PARK
        finally:
            if (count := watchers.pop(waker)) > 1:
                watchers[waker] = count - 1

    return steps


_BEFORE_PHYSICS = _phase(Phase.BEFORE_PHYSICS)
_AFTER_PHYSICS = _phase(Phase.AFTER_PHYSICS)
_PAINT = _phase(Phase.PAINT)


def before_physics() -> Wait[None]:
    """Resume just before bodies next move, once input, timers and `tick()` have had their turn."""
    return NextEvent("before physics", _BEFORE_PHYSICS)


def after_physics() -> Wait[None]:
    """Resume just after bodies next move."""
    return NextEvent("after physics", _AFTER_PHYSICS)


def paint() -> Wait[None]:
    """Resume at the next end of a tick, the place for looks. It comes with or without a window."""
    return NextEvent("paint", _PAINT)
