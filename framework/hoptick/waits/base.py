"""The base classes of all waits, and the helpers that they share."""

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
from hoptick.scheduler.stepper import thread
from hoptick.scheduler.tracebacks import LOOP_HINT, OUTSIDE_HINT

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)
Steps = Generator[object, None, T]

UNWATCHED = cast("Watchers", MappingProxyType({}))
"""A shared, empty stand-in for the watchers of something that has none yet. It saves a dict."""

_MAX_AWAITS_PER_ROUND = 100_000


class Wait(Generic[T_co]):
    """Something that a behaviour can `await` once, or loop over with `async for`.

        rest = seconds(0.5)
        await rest
        async for _ in rest:
            print("another half second has passed")

    A wait only describes what to wait for, so it can be kept and awaited any number of times, by
    any behaviour. Awaiting one outside a behaviour raises an error.
    """

    __slots__ = ()

    def _watch(self, waker: Waker) -> Steps[T_co]:
        """Yield `PARK` until the wait is over, then return its value.

        It must arrange for `waker` to be woken whenever the wait may be over, and must tolerate
        needless wake-ups. That rule lets one task follow several waits at once.
        """
        raise NotImplementedError

    def __await__(self) -> Steps[T_co]:
        stepper = thread.stepper
        if stepper is None or (fiber := stepper.running) is None:
            raise MistakeError(OUTSIDE_HINT)
        stepper.awaits += 1
        if stepper.awaits > _MAX_AWAITS_PER_ROUND and stepper.awaits > 100 * len(stepper.fibers):
            stepper.awaits = 0
            raise MistakeError(f"`{self.describe()}` holds already, so {LOOP_HINT}")
        fiber.wait, fiber.since = self, fiber.scheduler.tick
        if fiber.cancelled:  # Park, so that even a wait that is already over gets cancelled.
            if isinstance(self, NextEvent):
                self._used = True
            return parked((), fiber, bool)  # type: ignore[return-value]
        return self._watch(fiber)

    def __aiter__(self) -> AsyncIterator[T_co]:
        return Repeat(lambda: self)

    def describe(self) -> str:
        """Return what it waits for, as error messages and the inspector show it."""
        return str(self)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.describe()}>"

    def __str__(self) -> str:
        return type(self).__name__


class Event(Wait[T_co]):
    """A wait for something that happens, such as a press or a touch.

    Unlike a condition it is never true or false, so testing it raises `MistakeError`.
    """

    __slots__ = ()

    def __bool__(self) -> bool:
        raise MistakeError(f"`{self}` is an event to `await`, not a condition to test")

    if not TYPE_CHECKING:  # so that a type checker still finds the mistake

        def __or__(self, other):
            refuse(self, "`|` or `&`")

        __and__ = __or__


class NextEvent(Event[T_co]):
    """An event that a call has made for its caller to await, such as `button.press()`.

    Discarding one unused means that an `await` is missing, and that fails the behaviour.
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
        try:
            if self._used:
                return
        except AttributeError:  # Its `__init__` raised an error.
            return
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
    """A descriptor that gives each instance of a class its own copy, made on first use."""

    __slots__ = ()
    name: str
    """What messages and the inspector call it. In a class body, the attribute's name."""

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
    """Raise the `MistakeError` for giving `taker`, such as "`until`", something it cannot watch."""
    if isinstance(thing, Wait):
        problem = f"`{thing.describe()}`, an event: use a state, or `race` or `all_of`"
    elif callable(thing):
        problem = "a function: call it if it makes a wait, or else wrap it in `condition(...)`"
    elif inspect.iscoroutine(thing):
        thing.close()
        problem = "a coroutine: to stop at its end, use `race(...)`"
    elif isinstance(thing, bool):
        problem = f"a plain {thing}, which never changes: write `condition(lambda: ...)`"
    else:
        problem = f"{thing!r}: give it a wait, such as `seconds(1)` or `body.grounded`"
    raise MistakeError(f"{taker} cannot take {problem}")


def current_fiber() -> Fiber:
    """Return the running task, or raise `MistakeError` outside a behaviour."""
    fiber = running()
    if fiber is None:
        raise MistakeError(OUTSIDE_HINT)
    return fiber


def parked(sources: Iterable[Watchers], waker: Waker, done: Callable[[], Any]) -> Steps[None]:
    """Park until a wake-up finds `done()` true. `sources` is iterated twice."""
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
