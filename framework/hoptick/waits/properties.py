"""`Property`, a value that behaviours can wait on, and `whenever`, which follows several."""

from __future__ import annotations

import copy
import math
import operator
import sys
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

from hoptick.errors import MistakeError
from hoptick.scheduler import Scheduler, Waker, Watchers, notify
from hoptick.scheduler.guards import check_not_compared
from hoptick.waits.base import NextEvent, PerInstance, Repeat, Steps, T, Wait, parked, refuse
from hoptick.waits.conditions import Condition, Derived, Sources, refuse_left_operand, sources_of
from hoptick.waits.copies import own_copy
from hoptick.waits.fingerprints import fingerprint, is_mutable
from hoptick.waits.overrides import override
from hoptick.waits.signals import Listener, Signal

_Operation = Callable[[Any, Any], Any]
_Method = Callable[["Property[Any]", Any], Any]
_R = TypeVar("_R")

_SCALARS = frozenset({bool, int, float, str, type(None)})


class _Edits:
    __slots__ = ("count",)

    def __init__(self) -> None:
        self.count = 0


class Memo:
    """Text that was worked out from some properties. A change to any of them sets it to None."""

    __slots__ = ("text",)

    def __init__(self) -> None:
        self.text: str | None = None


_NO_MEMO = Memo()
edits = _Edits()
"""Counts the changes to all properties. A hash reads them only after one."""


def _comparison(test: _Operation, sign: str) -> Callable[[Property[Any], object], Condition]:
    def compare(self: Property[Any], other: object) -> Condition:
        return Derived(lambda: test(self._value, _read(other)), f"{{}} {sign} {{}}", self, other)

    return compare


def _of_value(function: Callable[[Any], _R]) -> Callable[[Property[Any]], _R]:
    return lambda self: function(self._value)


def _arithmetic(plain: _Operation, in_place: _Operation) -> tuple[_Method, _Method, _Method]:
    """The three methods of one operator: for `prop + 1`, `1 + prop` and `prop += 1`."""
    return (
        lambda self, other: plain(self._value, _read(other)),
        lambda self, other: plain(other, self._value),
        lambda self, other: self._update(in_place, _read(other)),
    )


def _logic(
    join: _Operation, plain: _Operation, in_place: _Operation
) -> tuple[_Method, _Method, _Method]:
    """The methods of `|` or `&`, which join conditions but also combine sets, dicts and bits."""
    on_values, reflected, update = _arithmetic(plain, in_place)

    def forward(self: Property[Any], other: Any) -> Any:
        is_logic = isinstance(other, Wait | bool) or isinstance(self._value, bool)
        return join(self, other) if is_logic else on_values(self, other)

    def augmented(self: Property[Any], other: Any) -> Any:
        is_logic = isinstance(other, Wait) and isinstance(self._value, bool)
        return join(self, other) if is_logic else update(self, other)

    def backward(self: Property[Any], other: Any) -> Any:
        if other is None:
            refuse_left_operand(other)
        return join(self, other) if isinstance(other, bool) else reflected(self, other)

    return forward, backward, augmented


class Property(PerInstance, Condition, Generic[T]):
    """A value that behaviours can wait on. Read and write it as `.value`.

        class Hero(Entity):
            lives = Property(3)

        hero.lives -= 1
        await (hero.lives <= 0)

    In a class body it gives each entity a property of its own, with its own copy of a list or any
    other object, and assigning to the attribute sets the value. A property is a condition that
    holds while its value is true, and comparing it makes another condition.

    Arithmetic, `int`, `range`, `len`, `in`, `for` and indexing act on the value. A change made
    inside the value, as by `hero.bag.value.append(key)`, is noticed after physics or at the start
    of the next tick, whichever comes first. Using the property itself as a key of a dict or a
    member of a set raises `MistakeError`.
    """

    __slots__ = ("_changes", "_memo", "_value", "_watchers", "name")

    def __init__(self, value: T, name: str = "a property") -> None:
        self._value: T = _read(value)
        self.name = name
        """What messages and the inspector call it. In a class body, the attribute's name."""
        self._watchers: Watchers = {}
        self._changes: _Changes[T] | None = None
        self._memo = _NO_MEMO

    def __copy__(self) -> Property[T]:
        is_scalar = type(self._value) in _SCALARS
        return Property(self._value if is_scalar else own_copy(self), self.name)

    def __set__(self, instance: object, value: T | Property[T]) -> None:
        self.__get__(instance).value = _read(value)

    @property
    def value(self) -> T:
        """The current value. Assigning a different one wakes the behaviours that wait for it."""
        return self._value

    @value.setter
    def value(self, value: T) -> None:
        if type(value) not in _SCALARS:
            value = _read(value)
            if value is self._value or (is_mutable(value) and value == self._value):
                self._value, self._memo.text = value, None
                edits.count += 1
                notify(self._watchers)  # It may have changed in place, so let watchers check.
                return
        if value != self._value:
            self._value, self._memo.text = value, None
            edits.count += 1
            if self._watchers:
                notify(self._watchers)
            if self._changes is not None:
                self._changes.emit(value)

    def _update(self, change: _Operation, operand: Any) -> Property[T]:
        """Apply an operator such as `+=`, which may change the value in place or make a new one."""
        value = self._value
        before = None if self._changes is None else _contents(value)
        self.value = change(value, operand)
        # Listeners get a copy, because the value may change again before they have their turn.
        if before and self._value is value and _contents(value) != before:
            cast("Signal[T]", self._changes).emit(copy.copy(value))
        return self

    def __await__(self) -> Steps[Any]:
        check_not_compared(sys._getframe(1))
        return super().__await__()

    def changes(self) -> Wait[T]:
        """Return an event that gives the next new value, or with `async for` every new value."""
        if self._changes is None:
            self._changes = _Changes(self)
        return self._changes

    def override(self, value: T) -> AbstractContextManager[None]:
        """Set the value for the length of a `with` block, and restore it afterwards."""
        return override(self, value=value)

    def _sources(self, scheduler: Scheduler) -> Sources:
        if is_mutable(self._value):
            return self._watchers, scheduler.polled
        return (self._watchers,)

    def __bool__(self) -> bool:
        return bool(self._value)

    __add__, __radd__, __iadd__ = _arithmetic(operator.add, operator.iadd)
    __sub__, __rsub__, __isub__ = _arithmetic(operator.sub, operator.isub)
    __mul__, __rmul__, __imul__ = _arithmetic(operator.mul, operator.imul)
    __truediv__, __rtruediv__, __itruediv__ = _arithmetic(operator.truediv, operator.itruediv)
    __floordiv__, __rfloordiv__, __ifloordiv__ = _arithmetic(operator.floordiv, operator.ifloordiv)
    __mod__, __rmod__, __imod__ = _arithmetic(operator.mod, operator.imod)
    __pow__, __rpow__, __ipow__ = _arithmetic(operator.pow, operator.ipow)
    __matmul__, __rmatmul__, __imatmul__ = _arithmetic(operator.matmul, operator.imatmul)
    __lshift__, __rlshift__, __ilshift__ = _arithmetic(operator.lshift, operator.ilshift)
    __rshift__, __rrshift__, __irshift__ = _arithmetic(operator.rshift, operator.irshift)
    __xor__, __rxor__, __ixor__ = _arithmetic(operator.xor, operator.ixor)
    __divmod__, __rdivmod__ = _arithmetic(divmod, divmod)[:2]
    __or__, __ror__, __ior__ = _logic(Condition.__or__, operator.or_, operator.ior)
    __and__, __rand__, __iand__ = _logic(Condition.__and__, operator.and_, operator.iand)

    __neg__ = _of_value(operator.neg)
    __pos__ = _of_value(operator.pos)
    __abs__ = _of_value(operator.abs)
    __int__ = _of_value(int)
    __float__ = _of_value(float)
    __index__ = _of_value(operator.index)
    __floor__ = _of_value(math.floor)
    __ceil__ = _of_value(math.ceil)
    __trunc__ = _of_value(math.trunc)
    __len__ = _of_value(len)

    def __round__(self, digits: int | None = None) -> Any:
        return round(cast("float", self._value), digits)

    def __iter__(self) -> Iterator[Any]:
        return iter(cast("list[Any]", self._value))

    def __reversed__(self) -> Iterator[Any]:
        return reversed(cast("list[object]", self._value))

    def __contains__(self, item: object) -> bool:
        return _read(item) in cast("list[Any]", self._value)

    def __getitem__(self, key: Any) -> Any:
        return cast("Any", self._value)[_read(key)]

    def __setitem__(self, key: Any, item: Any) -> None:
        def assign(container: Any, key: Any) -> Any:
            container[key] = _read(item)
            return container

        self._update(assign, _read(key))

    def __delitem__(self, key: Any) -> None:
        def delete(container: Any, key: Any) -> Any:
            del container[key]
            return container

        self._update(delete, _read(key))

    __eq__ = _comparison(operator.eq, "==")  # type: ignore[assignment]
    __ne__ = _comparison(operator.ne, "!=")  # type: ignore[assignment]
    __lt__ = _comparison(operator.lt, "<")
    __le__ = _comparison(operator.le, "<=")
    __gt__ = _comparison(operator.gt, ">")
    __ge__ = _comparison(operator.ge, ">=")

    def __hash__(self) -> int:
        raise MistakeError(
            f"`{self.name}` is a Property, which cannot be a key or be looked for in a set: "
            "add `.value`"
        )

    if not TYPE_CHECKING:  # so that a type checker still finds the mistake

        def __getattr__(self, name):
            hint = ""
            if not name.startswith("_") and hasattr(self._value, name):
                hint = f", but its value has: write `.value.{name}`"
            raise AttributeError(f"a Property has no `{name}`{hint}")

    def __format__(self, spec: str) -> str:
        return format(self._value, spec)

    def __str__(self) -> str:
        return str(self._value)

    def describe(self) -> str:
        """Return the property's name, as error messages and the inspector show it."""
        return self.name

    def __repr__(self) -> str:
        return f"<{self.name}: {self._value!r}>"


class _Changes(Signal[T]):
    """The new values of a property."""

    __slots__ = ("source",)

    def __init__(self, source: Property[T]) -> None:
        super().__init__(f"a change of {source.name}")
        self.source = source

    def _listen(self, test: Callable[[T], object] | None) -> Listener[T]:
        return _ChangeListener(self, test)


class _ChangeListener(Listener[T]):
    """Also looks for changes made inside the value, which nothing announces.

    Each listener keeps its own record of the value, so that a menu that watches a level's property
    cannot change the tick on which the level's behaviours hear of a change.
    """

    __slots__ = ("_seen", "_source")

    def __init__(self, changes: _Changes[T], test: Callable[[T], object] | None) -> None:
        super().__init__(changes, test)
        self._source = changes.source
        self._seen = _contents(self._source.value)

    def _has_changed(self) -> bool:
        return bool(self._link) or _contents(self._source.value) != self._seen

    def steps(self, waker: Waker) -> Steps[T]:
        while True:
            if not self._has_changed():
                sources = self._signal._watchers, *self._source._sources(waker.scheduler)
                yield from parked(sources, waker, self._has_changed)
            value = self._source.value
            if self._link:
                value, self._link = self._link
            self._seen = _contents(value)
            if self._test is None or self._test(value):
                return value


def _contents(value: object) -> str:
    """What to compare to notice a change inside `value`. It is "" if there can be none."""
    return fingerprint([value]) if is_mutable(value) else ""


def _read(thing: Any) -> Any:
    if isinstance(thing, Property):
        return thing._value
    if type(thing) in _SCALARS:
        return thing
    return bool(thing) if isinstance(thing, Condition) else thing


def whenever(*watched: Condition) -> AsyncIterator[None]:
    """Loop once now, and again whenever any of these properties or conditions has changed.

        async for _ in whenever(hero.lives, hero.coins):
            label.text = f"{hero.lives} lives, {hero.coins} coins"

    Changes that come before the loop's next turn count as one. It raises `MistakeError` if given
    anything but properties and conditions.
    """
    for each in watched:
        if not isinstance(each, Condition):
            refuse(each, "`whenever`")
    seen: list[object] | None = None

    def snapshot() -> list[object]:
        values = [*map(_read, watched)]
        if _SCALARS.issuperset(map(type, values)):
            return values
        return [*values, *map(_contents, values)]

    def changed() -> bool:
        return seen != snapshot()

    def steps(waker: Waker) -> Steps[None]:
        nonlocal seen
        if not changed():
            yield from parked(sources_of(watched, waker.scheduler), waker, changed)
        seen = snapshot()

    name = f"a change of {' or '.join(each.describe() for each in watched)}"
    return Repeat(lambda: NextEvent(name, steps))
