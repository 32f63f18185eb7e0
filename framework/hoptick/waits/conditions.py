"""Conditions: waits that are true or false at any time, and return at once if true."""

from __future__ import annotations

import inspect
import math
from collections.abc import AsyncIterator, Callable, Iterable
from typing import TYPE_CHECKING, Any, NoReturn

from hoptick.errors import MistakeError
from hoptick.scheduler import PARK, Scheduler, Waker, Watchers, notify
from hoptick.waits.base import UNWATCHED, NextEvent, Repeat, Steps, Wait, parked, refuse
from hoptick.waits.time import Duration, to_ticks

Sources = tuple[Watchers, ...]

_NEVER = -math.inf  # Named once, so that all states share one float object.


class Condition(Wait[None]):
    """Something that is true or false at any time. Test it with `if`, or `await` it.

        if not body.grounded:
            await (body.grounded | body.left_wall)

    Combine conditions with `|` (or), `&` (and) and `~` (not). Awaiting one returns at once if it
    holds, and it always holds when the `await` returns. `async for` takes a turn if it holds now,
    and another each time it becomes true again.
    """

    __slots__ = ()

    def __bool__(self) -> bool:
        raise NotImplementedError

    def _sources(self, scheduler: Scheduler) -> Sources:
        """Return the watcher lists to join in order to hear of every change."""
        raise NotImplementedError

    def _watch(self, waker: Waker) -> Steps[None]:
        if not self:
            yield from parked(self._sources(waker.scheduler), waker, self.__bool__)

    def rises(self) -> Wait[None]:
        """Return an event for the next time that it turns from false to true."""

        def steps(waker: Waker) -> Steps[None]:
            yield from (~self)._watch(waker)
            yield from self._watch(waker)

        return NextEvent(f"{self.describe()} to come true", steps)

    def falls(self) -> Wait[None]:
        """Return an event for the next time that it turns from true to false."""
        return (~self).rises()

    def within(self, duration: Duration) -> Condition:
        """Return a condition that holds while this one does, and for `duration` afterwards.

        `duration` is in seconds, or `ticks(n)`. This works for contacts, zones and buttons, alone
        or joined by `|`. Any other condition raises `MistakeError`.
        """
        raise MistakeError(
            f"`{self.describe()}` does not remember when it held: `within` is for contacts, zones "
            "and buttons, alone or joined by `|`, as in `body.grounded.within(0.1) & other`"
        )

    def __aiter__(self) -> AsyncIterator[None]:
        is_first_turn = True

        def next_wait() -> Wait[None]:
            nonlocal is_first_turn
            wait = self if is_first_turn else self.rises()
            is_first_turn = False
            return wait

        return Repeat(next_wait)

    def __or__(self, other: Condition) -> Condition:
        return Derived(lambda: self or other, "{} or {}", self, require_condition(other, "`|`"))

    def __and__(self, other: Condition) -> Condition:
        return Derived(lambda: self and other, "{} and {}", self, require_condition(other, "`&`"))

    if not TYPE_CHECKING:  # A type checker should still refuse these.

        def __ror__(self, other):
            refuse_left_operand(other)

        __rand__ = __ror__

    def __invert__(self) -> Condition:
        return Derived(lambda: not self, "not {}", self)

    def __repr__(self) -> str:
        return f"<{self.describe()}: {bool(self)}>"


class Derived(Condition):
    """A condition computed from others. `template` is a format string that names it."""

    __slots__ = ("_parts", "_template", "_test")

    def __init__(self, test: Callable[[], object], template: str, *parts: object) -> None:
        self._test, self._template, self._parts = test, template, parts

    def __bool__(self) -> bool:
        return bool(self._test())

    def _watch(self, waker: Waker) -> Steps[None]:
        if not self._test():
            yield from parked(self._sources(waker.scheduler), waker, self._test)

    def _sources(self, scheduler: Scheduler) -> Sources:
        return sources_of(self._parts, scheduler)

    def within(self, duration: Duration) -> Condition:
        match self._template, self._parts:
            case "{} or {}", (Condition() as first, Condition() as second):
                return first.within(duration) | second.within(duration)
        return super().within(duration)

    def __str__(self) -> str:
        return self._template.format(*map(self._bracket, self._parts))

    def _bracket(self, part: object) -> str:
        if not isinstance(part, Condition):
            return repr(part)
        words = part._template if isinstance(part, Derived) else ""
        mixed = words in ("{} or {}", "{} and {}") and words != self._template
        return f"({part.describe()})" if mixed else part.describe()


class Polled(Derived):
    """A condition that nothing announces, so it is tested as each tick starts and after physics."""

    __slots__ = ()

    def _sources(self, scheduler: Scheduler) -> Sources:
        return (scheduler.polled, *sources_of(self._parts, scheduler))


def require_condition(thing: Condition, taker: str) -> Condition:
    """Return `thing` if it is a condition, or else raise `MistakeError`.

    A plain bool would never change, and an event has no truth value.
    """
    return thing if isinstance(thing, Condition) else refuse(thing, taker)


def refuse_left_operand(thing: object) -> NoReturn:
    """Raise the `MistakeError` for a `|` or `&` that has no condition on its left."""
    if thing is None:  # Python reads `await a | b` as `(await a) | b`.
        raise MistakeError("after `await`, `|` and `&` need brackets: `await (a | b)`")
    refuse(thing, "`|` or `&`")


def sources_of(parts: Iterable[object], scheduler: Scheduler) -> Sources:
    return tuple(
        [each for part in parts if isinstance(part, Condition) for each in part._sources(scheduler)]
    )


def condition(test: Callable[[], object], name: str | None = None) -> Condition:
    """Make a condition from a function that takes no arguments.

        await condition(lambda: body.vy > 0)

    While a behaviour waits for it, `test` is called at the start of each tick and after physics.
    `name` is what messages and the inspector call it. It raises `MistakeError` if `test` is not a
    function, or is an `async` one.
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
    """A condition that the engine sets, such as `body.grounded`. It remembers when it last held."""

    __slots__ = ("_clock", "_fell_at", "_watchers", "name", "value")

    def __init__(self, name: str, value: bool = False, clock: Scheduler | None = None) -> None:
        self.name = name
        """What messages and the inspector call it."""
        self.value = value
        """Whether it holds now. Change it with `set`, which also wakes those who wait."""
        self._clock = clock
        self._fell_at = _NEVER
        self._watchers = UNWATCHED

    def __bool__(self) -> bool:
        return self.value

    def _sources(self, scheduler: Scheduler) -> Sources:
        return (self.watched(),)

    def watched(self) -> dict[Any, int]:
        """Return the dict of those who wait for this state, creating it on first use.

        It is only needed to implement a new kind of wait.
        """
        if self._watchers is UNWATCHED:
            self._watchers = {}
        return self._watchers

    def _watch(self, waker: Waker) -> Steps[None]:
        # This repeats `parked` in line. Most idle behaviours wait here, and it halves their memory.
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
                    self._watchers = UNWATCHED  # An emptied dict would keep its memory.

    def _set_silently(self, value: bool) -> None:
        """Change it without waking anyone, so that several states can change as one."""
        if self.value and not value and self._clock is not None:
            self._fell_at = self._clock.half_tick
        self.value = value

    def set(self, value: bool) -> None:
        """Set the value. If that changes it, wake the behaviours that wait for it."""
        if value != self.value:
            self._set_silently(value)
            notify(self._watchers)

    def within(self, duration: Duration) -> Condition:
        """Return a condition that holds while this one does, and for `duration` afterwards.

        `duration` is in seconds, or `ticks(n)`, and a negative one raises `MistakeError`. At 60
        ticks a second, `body.grounded.within(0.1)` holds on the first 6 ticks that begin in the
        air.
        """

        to_ticks(duration, 1)  # Refuse a bad duration now, rather than when it is first needed.

        def recently() -> bool:
            if self.value or (clock := self._clock) is None:
                return self.value
            return clock.half_tick < self._fell_at + 2 * to_ticks(duration, clock.rate)

        span = f"{duration:g} s" if isinstance(duration, int | float) else duration
        return Polled(recently, f"{{}} within {span}", self)

    def __str__(self) -> str:
        return self.name
