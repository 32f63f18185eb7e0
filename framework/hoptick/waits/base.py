"""What every wait has in common."""

from __future__ import annotations

import copy
import inspect
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Generator, Iterable
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Generic, NoReturn, Self, TypeVar, cast

from hoptick.errors import MistakeError
from hoptick.scheduler import PARK, Fiber, Waker, Watchers, running
from hoptick.scheduler.guards import check_awaited
from hoptick.scheduler.tracebacks import LOOP_HINT, OUTSIDE_HINT

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)
Steps = Generator[object, None, T]

UNWATCHED = cast("Watchers", MappingProxyType({}))
"""Stands for the watchers of something until it has one, which saves a dict."""

_MAX_AWAITS_PER_ROUND = 100_000


class Wait(Generic[T_co]):
    """Something to `await` once, or to meet again and again with `async for`.

    A wait only describes: it can be kept, and awaited any number of times by anyone.
    """

    __slots__ = ()

    def _watch(self, waker: Waker) -> Steps[T_co]:
        """Yield `PARK` until the moment has come, then return its value.

        `waker` must be woken whenever it may have come; needless wake-ups do no harm. That
        rule is what lets one task follow several waits at once.
        """
        raise NotImplementedError

    def __await__(self) -> Steps[T_co]:
        fiber = running() or current()
        stepper = fiber.stepper
        stepper.awaits += 1
        if stepper.awaits > _MAX_AWAITS_PER_ROUND and stepper.awaits > 100 * len(stepper.fibers):
            stepper.awaits = 0
            raise MistakeError(f"`{self.describe()}` holds already, so {LOOP_HINT}")
        fiber.wait, fiber.since = self, fiber.scheduler.tick
        if fiber.cancelled:  # even a wait that would return at once must not let it run on
            if isinstance(self, NextEvent):
                self._used = True
            return parked((), fiber, bool)  # type: ignore[return-value]
        return self._watch(fiber)

    def __aiter__(self) -> AsyncIterator[T_co]:
        return Repeat(lambda: self)

    def describe(self) -> str:
        """What it waits for, in the words of messages and the inspector."""
        return str(self)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.describe()}>"

    def __str__(self) -> str:
        return type(self).__name__


class Event(Wait[T_co]):
    """A wait that comes but never holds, and says so to whoever takes it for a condition."""

    __slots__ = ()

    def __bool__(self) -> bool:
        raise MistakeError(f"`{self}` is an event to `await`, not a condition to test")

    if not TYPE_CHECKING:  # so that a type checker still finds the mistake

        def __or__(self, other):
            refuse(self, "`|` or `&`")

        __and__ = __or__


Moment = Event


class NextEvent(Event[T_co]):
    """A wait for something that has yet to happen, made afresh by a call.

    Making one and dropping it is a missing `await`, and fails the behaviour.
    """

    __slots__ = ("_name", "_steps", "_used")

    def __init__(self, name: str, steps: Callable[[Waker], Steps[T_co]]) -> None:
        self._name, self._steps, self._used = name, steps, False

    def _watch(self, waker: Waker) -> Steps[T_co]:
        self._used = True
        return self._steps(waker)

    def __bool__(self) -> bool:
        self._used = True
        return super().__bool__()

    def __str__(self) -> str:
        return self._name

    def __del__(self) -> None:
        if not getattr(self, "_used", True):
            check_awaited(sys._getframe().f_back, f"`{self}`")


class Repeat(AsyncIterator[T]):
    """Awaits `make()` for each turn of an `async for`.

    It is a plain class because leaving an async generator early costs a task for its cleanup.
    """

    __slots__ = ("_make",)

    def __init__(self, make: Callable[[], Awaitable[T]]) -> None:
        self._make = make

    def __anext__(self) -> Awaitable[T]:
        return self._make()


class PerInstance:
    """Written in a class body, it gives each instance a copy of its own."""

    __slots__ = ()
    name: str

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name  # type: ignore[misc]

    def __get__(self, instance: object, owner: type | None = None) -> Self:
        if instance is None:
            return self
        try:
            own: Self = instance.__dict__[self.name]
        except KeyError:
            own = instance.__dict__[self.name] = copy.copy(self)
        return own


def refuse(thing: object, taker: str) -> NoReturn:
    """Raise the error for giving `taker` something that it cannot watch."""
    if isinstance(thing, Wait):
        fault = f"`{thing.describe()}`, an event: use a state, or `race` or `all_of`"
    elif callable(thing):
        fault = "a function: call it if it makes a wait, or else wrap it in `condition(...)`"
    elif inspect.iscoroutine(thing):
        thing.close()
        fault = "a coroutine: to stop at its end, use `race(...)`"
    elif isinstance(thing, bool):
        fault = f"a plain {thing}, which never changes: write `condition(lambda: ...)`"
    else:
        fault = f"{thing!r}: give it a wait, such as `seconds(1)` or `body.grounded`"
    raise MistakeError(f"{taker} cannot take {fault}")


def current() -> Fiber:
    """The running task of a behaviour."""
    fiber = running()
    if fiber is None:
        raise MistakeError(OUTSIDE_HINT)
    return fiber


def parked(sources: Iterable[Watchers], waker: Waker, done: Callable[[], Any]) -> Steps[None]:
    """Watch `sources`, a collection, until a wake-up finds `done()` true."""
    for watchers in sources:
        watchers[waker] = watchers.get(waker, 0) + 1
    try:
        yield PARK
        while not done():
            yield PARK
    finally:
        for watchers in sources:
            if (count := watchers.pop(waker)) > 1:
                watchers[waker] = count - 1
