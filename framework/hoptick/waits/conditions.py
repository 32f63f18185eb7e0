"""Waits for a state of affairs. They return at once if it holds, and read as booleans."""

from __future__ import annotations

import inspect
import math
from collections.abc import AsyncIterator, Callable, Iterable

from hoptick.errors import MistakeError
from hoptick.scheduler import PARK, Scheduler, Waker, Watchers, notify
from hoptick.waits.base import UNWATCHED, NextEvent, Repeat, Steps, Wait, parked, refuse
from hoptick.waits.time import Duration, to_ticks

Sources = tuple[Watchers, ...]

_NEVER = -math.inf  # one float for all states


class Condition(Wait[None]):
    """True or false at any moment. Combine with `|`, `&` and `~`.

    When `await condition` returns, the condition holds. `async for` takes a turn if it holds
    now, and then each time it comes true again.
    """

    __slots__ = ()

    def __bool__(self) -> bool:
        raise NotImplementedError

    def _sources(self, scheduler: Scheduler) -> Sources:
        """What must be watched to learn of every change."""
        raise NotImplementedError

    def _watch(self, waker: Waker) -> Steps[None]:
        if not self:
            yield from parked(self._sources(waker.scheduler), waker, self.__bool__)

    def rises(self) -> Wait[None]:
        """The next time it turns from false to true."""

        def steps(waker: Waker) -> Steps[None]:
            yield from (~self)._watch(waker)
            yield from self._watch(waker)

        return NextEvent(f"{self.describe()} to come true", steps)

    def falls(self) -> Wait[None]:
        """The next time it turns from true to false."""
        return (~self).rises()

    def within(self, duration: Duration) -> Condition:
        """Holds while this does, and for `duration` more: for contacts, zones and buttons."""
        raise MistakeError(
            f"`{self.describe()}` does not remember when it held: `within` is for contacts, zones "
            "and buttons, alone or joined by `|`, as in `body.grounded.within(0.1) & other`"
        )

    def __aiter__(self) -> AsyncIterator[None]:
        first: list[Wait[None]] = [self]
        return Repeat(lambda: first.pop() if first else self.rises())

    def __or__(self, other: Condition) -> Condition:
        return Derived(lambda: self or other, "{} or {}", self, checked(other, "`|`"))

    def __and__(self, other: Condition) -> Condition:
        return Derived(lambda: self and other, "{} and {}", self, checked(other, "`&`"))

    def __invert__(self) -> Condition:
        return Derived(lambda: not self, "not {}", self)

    def __repr__(self) -> str:
        return f"<{self.describe()}: {bool(self)}>"


class Derived(Condition):
    """A test of other conditions or properties, named by a format string."""

    __slots__ = ("_parts", "_test", "_words")

    def __init__(self, test: Callable[[], object], words: str, *parts: object) -> None:
        self._test, self._words, self._parts = test, words, parts

    def __bool__(self) -> bool:
        return bool(self._test())

    def _watch(self, waker: Waker) -> Steps[None]:
        if not self._test():
            yield from parked(self._sources(waker.scheduler), waker, self._test)

    def _sources(self, scheduler: Scheduler) -> Sources:
        return sources_of(self._parts, scheduler)

    def within(self, duration: Duration) -> Condition:
        match self._words, self._parts:
            case "{} or {}", (Condition() as first, Condition() as second):
                return first.within(duration) | second.within(duration)
        return super().within(duration)

    def __str__(self) -> str:
        return self._words.format(*map(self._bracket, self._parts))

    def _bracket(self, part: object) -> str:
        if not isinstance(part, Condition):
            return repr(part)
        words = part._words if isinstance(part, Derived) else ""
        mixed = words in ("{} or {}", "{} and {}") and words != self._words
        return f"({part.describe()})" if mixed else part.describe()


class Polled(Derived):
    """A test of anything, made at the start of each tick and after physics."""

    __slots__ = ()

    def _sources(self, scheduler: Scheduler) -> Sources:
        return (scheduler.polled, *sources_of(self._parts, scheduler))


def checked(thing: Condition, taker: str) -> Condition:
    """`thing`, if it is a condition. A bool or a moment would be read once, or as always true."""
    return thing if isinstance(thing, Condition) else refuse(thing, taker)


def sources_of(parts: Iterable[object], scheduler: Scheduler) -> Sources:
    return tuple(
        [each for part in parts if isinstance(part, Condition) for each in part._sources(scheduler)]
    )


def condition(test: Callable[[], object], name: str | None = None) -> Condition:
    """Make a condition of any function: `await condition(lambda: body.vy > 0)`.

    While someone waits for it, it is tested at the start of each tick and after physics.
    """
    if not callable(test):
        raise MistakeError(
            f"`condition` needs a function to call again and again, not {test!r}: "
            "write `condition(lambda: ...)`"
        )
    if inspect.iscoroutinefunction(test):
        raise MistakeError("`condition` needs a plain function: define it without `async`")
    words = name or getattr(test, "__name__", "<lambda>").replace("<lambda>", "a condition")
    return Polled(test, words.replace("{", "{{").replace("}", "}}"))


class State(Condition):
    """A condition that the framework sets, and that remembers when it last held."""

    __slots__ = ("_fell_at", "_watchers", "clock", "name", "value")

    def __init__(self, name: str, value: bool = False, clock: Scheduler | None = None) -> None:
        self.name, self.value, self.clock = name, value, clock
        self._fell_at = _NEVER
        self._watchers = UNWATCHED

    def __bool__(self) -> bool:
        return self.value

    def _sources(self, scheduler: Scheduler) -> Sources:
        return (self.watched(),)

    def watched(self) -> Watchers:
        """Its `watchers`, for one to be added. Most states never have any."""
        if self._watchers is UNWATCHED:
            self._watchers = {}
        return self._watchers

    def _watch(self, waker: Waker) -> Steps[None]:
        # Most of a crowd stands here, so it does the work of `parked` in half the memory.
        if not self.value:
            watchers = self.watched()
            watchers[waker] = watchers.get(waker, 0) + 1
            try:
                while not self.value:
                    yield PARK
            finally:
                if (count := watchers.pop(waker)) > 1:
                    watchers[waker] = count - 1
                elif not watchers:
                    self._watchers = UNWATCHED  # an emptied dict would keep its table

    def _set_silently(self, value: bool) -> None:
        """Change it without waking anyone, so that several states can change as one."""
        if self.value and not value and self.clock is not None:
            self._fell_at = self.clock.moment
        self.value = value

    def set(self, value: bool) -> None:
        if value != self.value:
            self._set_silently(value)
            notify(self._watchers)

    def within(self, duration: Duration) -> Condition:
        """Holds while this does, and for `duration` more.

        `body.grounded.within(0.1)` holds on the first 6 ticks that begin in the air.
        """

        to_ticks(duration, 1)  # refuses a bad one now, not on the first tick in the air

        def recently() -> bool:
            if self.value or (clock := self.clock) is None:
                return self.value
            return clock.moment < self._fell_at + 2 * to_ticks(duration, clock.rate)

        span = f"{duration:g} s" if isinstance(duration, int | float) else duration
        return Polled(recently, f"{{}} within {span}", self)

    def __str__(self) -> str:
        return self.name
