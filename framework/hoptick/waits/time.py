"""Waits for the next tick, for a length of game time, or for a phase of the tick."""

from __future__ import annotations

import math
from typing import TypeAlias

from hoptick.errors import MistakeError
from hoptick.scheduler import PARK, TICK, Phase, Scheduler, Waker
from hoptick.scheduler.scheduler import PHASE_TRAPS
from hoptick.scheduler.stepper import thread
from hoptick.scheduler.tracebacks import OUTSIDE_HINT
from hoptick.waits.base import NextEvent, Steps, Wait, parked


class Span(NextEvent[None]):
    """A length of game time, made by `seconds` or `ticks`. Await it, or pass it as a duration."""

    __slots__ = ("_amount", "_in_ticks")

    def __init__(self, amount: float, in_ticks: bool) -> None:
        if type(amount) is not int or amount < 0:
            amount = _checked(amount, in_ticks)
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


def _checked(amount: float, in_ticks: bool) -> float:
    if isinstance(amount, Wait):  # A property counts as the value that it has now.
        amount = float(amount)
    if isinstance(amount, str) or not 0 <= amount < math.inf or (in_ticks and amount % 1):
        kind = "a whole number of ticks" if in_ticks else "a finite number of seconds"
        raise MistakeError(f"a duration must be {kind}, 0 or more, not {amount!r}")
    return amount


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
    timers = scheduler.timers
    while due > scheduler.tick:
        bucket, lag = timers.setdefault(due, {}), waker.lag
        bucket[waker] = bucket.get(waker, 0) + 1
        try:
            while due > scheduler.tick:
                yield PARK
        finally:
            if (count := bucket.pop(waker)) > 1:
                bucket[waker] = count - 1
            elif not bucket:
                timers.pop(due, None)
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


class _NextPhase(NextEvent[None]):
    __slots__ = ("_phase",)

    def __init__(self, phase: Phase) -> None:
        self._phase, self._used = phase, False

    def __await__(self) -> Steps[None]:
        # Many behaviours come here on every tick, so the stepper wakes them with no generator.
        self._used = True
        if (stepper := thread.stepper) is None or stepper.running is None:
            raise MistakeError(OUTSIDE_HINT)
        return iter(_PHASE_STEPS[self._phase])  # type: ignore[return-value]

    def _watch(self, waker: Waker) -> Steps[None]:
        self._used = True
        return _until_phase(self._phase, waker)

    def __str__(self) -> str:
        return PHASE_TRAPS[self._phase].name


def _until_phase(phase: Phase, waker: Waker) -> Steps[None]:
    scheduler = waker.scheduler
    due = scheduler.tick if scheduler.phase < phase else scheduler.tick + 1
    yield from parked(
        (scheduler.phases[phase],),
        waker,
        lambda: scheduler.tick >= due and scheduler.phase >= phase,
    )


_PHASE_STEPS = [(trap,) for trap in PHASE_TRAPS]
_BEFORE_PHYSICS, _AFTER_PHYSICS, _PAINT = Phase.BEFORE_PHYSICS, Phase.AFTER_PHYSICS, Phase.PAINT


def before_physics() -> Wait[None]:
    """Wait until just before bodies next move.

    By then, the behaviours that waited for input, a timer or `tick()` have had their turn.
    """
    return _NextPhase(_BEFORE_PHYSICS)


def after_physics() -> Wait[None]:
    """Wait until just after bodies next move."""
    return _NextPhase(_AFTER_PHYSICS)


def paint() -> Wait[None]:
    """Wait for the next end of a tick, which is the place to update what things look like.

    It happens on every tick, with or without a window.
    """
    return _NextPhase(_PAINT)
