"""Values that can be watched."""

from __future__ import annotations

import operator
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractContextManager
from typing import Any, Generic, Self, cast

from hoptick.scheduler import Scheduler, Waker, Watchers, notify
from hoptick.waits.base import Edge, PerInstance, Repeat, Steps, T, Wait, parked
from hoptick.waits.conditions import Condition, Derived, Sources, sources_of
from hoptick.waits.overrides import override
from hoptick.waits.signals import Signal


def _comparison(
    test: Callable[[Any, Any], object], sign: str
) -> Callable[[Property[Any], object], Condition]:
    def compare(self: Property[Any], other: object) -> Condition:
        return Derived(lambda: test(self._value, _read(other)), f"{{}} {sign} {{}}", self, other)

    return compare


class Property(PerInstance, Condition, Generic[T]):
    """A value that wakes those who wait for it. Read and write it as `.value`.

    Written in a class body, `lives = Property(3)`, it gives each entity its own, and
    `hero.lives = 2` or `hero.lives -= 1` sets the value. It is a condition that holds while the
    value is true, and comparing it makes another: `await (hero.lives <= 0)`.
    """

    __slots__ = ("_changes", "_value", "_watchers", "name")

    def __init__(self, value: T, name: str = "a property") -> None:
        self._value, self.name = value, name
        self._watchers: Watchers = {}
        self._changes: Signal[T] | None = None

    def __copy__(self) -> Property[T]:
        return Property(self._value, self.name)

    def __set__(self, instance: object, value: T | Property[T]) -> None:
        self.__get__(instance).value = _read(value)

    @property
    def value(self) -> T:
        return self._value

    @value.setter
    def value(self, value: T) -> None:
        if isinstance(value, Condition):
            value = _read(value)
        if value != self._value:
            self._value = value
            notify(self._watchers)
            if self._changes is not None:
                self._changes.emit(value)

    def changes(self) -> Wait[T]:
        """The next new value, or with `async for` each of them."""
        if self._changes is None:
            self._changes = Signal(f"a change of {self.name}")
        return self._changes

    def override(self, value: T) -> AbstractContextManager[None]:
        """Hold `value` for the length of a `with` block."""
        return override(self, value=value)

    def sources(self, scheduler: Scheduler) -> Sources:
        return (self._watchers,)

    def __bool__(self) -> bool:
        return bool(self._value)

    def __add__(self, amount: Any) -> T:
        return cast("T", self._value + amount)

    def __sub__(self, amount: Any) -> T:
        return cast("T", self._value - amount)

    def __mul__(self, factor: Any) -> T:
        return cast("T", self._value * factor)

    def __rmul__(self, factor: Any) -> T:
        return cast("T", factor * self._value)

    def __truediv__(self, divisor: Any) -> float:
        return cast("float", self._value / divisor)

    def __imul__(self, factor: Any) -> Self:
        self.value *= factor
        return self

    def __itruediv__(self, divisor: Any) -> Self:
        self.value /= divisor
        return self

    def __iadd__(self, amount: Any) -> Self:
        self.value += amount
        return self

    def __isub__(self, amount: Any) -> Self:
        self.value -= amount
        return self

    __eq__ = _comparison(operator.eq, "==")  # type: ignore[assignment]
    __ne__ = _comparison(operator.ne, "!=")  # type: ignore[assignment]
    __lt__ = _comparison(operator.lt, "<")
    __le__ = _comparison(operator.le, "<=")
    __gt__ = _comparison(operator.gt, ">")
    __ge__ = _comparison(operator.ge, ">=")
    __hash__ = object.__hash__

    def __format__(self, spec: str) -> str:
        return format(self._value, spec)

    def __str__(self) -> str:
        return str(self._value)

    def describe(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<{self.name}: {self._value!r}>"


def _read(thing: Any) -> Any:
    if isinstance(thing, Property):
        return thing.value
    return bool(thing) if isinstance(thing, Condition) else thing


def whenever(*watched: Condition) -> AsyncIterator[None]:
    """Take a turn now, and whenever any of these properties or conditions has changed.

    async for _ in whenever(hero.facing, hero.walking):
        ...
    """
    seen: list[object] | None = None

    def changed() -> bool:
        return seen != [_read(each) for each in watched]

    def steps(waker: Waker) -> Steps[None]:
        nonlocal seen
        if not changed():
            yield from parked(sources_of(watched, waker.scheduler), waker, changed)
        seen = [_read(each) for each in watched]

    name = f"a change of {' or '.join(each.describe() for each in watched)}"
    return Repeat(lambda: Edge(name, steps))
