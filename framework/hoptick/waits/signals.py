"""`Signal`, an event that game code emits, with an optional value."""

from __future__ import annotations

from collections.abc import AsyncIterator, Callable
from typing import Any, Generic, overload

from hoptick.scheduler import Waker, Watchers, notify
from hoptick.waits.base import Event, NextEvent, PerInstance, Repeat, Steps, T, Wait, parked

# Emissions form a chain of [value, next link] lists, of which the signal keeps only the empty
# last one. A listener holds its own place in the chain, so it misses nothing while it is busy,
# and one that goes away leaves nothing to clean up.
_Link = list[Any]


class Signal(PerInstance, Event[T]):
    """An event that your own code sends with `emit`, to every behaviour that waits for it.

        class Hero(Entity):
            hit = Signal[int]()

        hero.hit.emit(2)  # in one behaviour
        damage = await hero.hit  # in another

    `await signal` gives the next value. `async for` gives every value, even if several are emitted
    in one tick. In a class body it gives each entity a signal of its own.
    """

    __slots__ = ("_end", "_watchers", "name")

    def __init__(self, name: str = "a signal") -> None:
        self.name = name
        """What messages and the inspector call it. In a class body, the attribute's name."""
        self._watchers: Watchers = {}
        self._end: _Link = []

    def __copy__(self) -> Signal[T]:
        return Signal(self.name)

    @overload
    def emit(self: Signal[None]) -> None: ...
    @overload
    def emit(self, value: T) -> None: ...
    def emit(self, value: Any = None) -> None:
        """Send a value to all who are waiting. They resume later in the same phase of the tick."""
        link, self._end = self._end, []
        link += value, self._end
        notify(self._watchers)

    def where(self, test: Callable[[T], object]) -> Wait[T]:
        """Return an event that gives only the values for which `test(value)` is true.

        Each value is tested when it is received, not when it is emitted.
        """
        return _Filtered(self, test)

    def _watch(self, waker: Waker) -> Steps[T]:
        return self._listen(None).steps(waker)

    def __aiter__(self) -> AsyncIterator[T]:
        return self._listen(None).repeat()

    def _listen(self, test: Callable[[T], object] | None) -> Listener[T]:
        return Listener(self, test)

    def __str__(self) -> str:
        return self.name


class _Filtered(NextEvent[T]):
    __slots__ = ("_signal", "_test")

    def __init__(self, signal: Signal[T], test: Callable[[T], object]) -> None:
        super().__init__(str(signal), lambda waker: signal._listen(test).steps(waker))
        self._signal, self._test = signal, test

    def __aiter__(self) -> AsyncIterator[T]:
        self._used = True
        return self._signal._listen(self._test).repeat()


class Listener(Generic[T]):
    """One receiver's position in the chain of a signal's emissions."""

    __slots__ = ("_link", "_signal", "_test")

    def __init__(self, signal: Signal[T], test: Callable[[T], object] | None) -> None:
        self._signal, self._test, self._link = signal, test, signal._end

    def steps(self, waker: Waker) -> Steps[T]:
        while True:
            if not self._link:
                yield from parked((self._signal._watchers,), waker, self._link.__len__)
            value: T
            value, self._link = self._link
            if self._test is None or self._test(value):
                return value

    def repeat(self) -> AsyncIterator[T]:
        return Repeat(lambda: NextEvent(self._signal.name, self.steps))
