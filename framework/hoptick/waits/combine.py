"""Waiting for several things at once."""

from __future__ import annotations

import contextlib
from collections.abc import Awaitable, Iterator, Sequence
from typing import Any, NamedTuple, overload

import trio

from hoptick.errors import MistakeError
from hoptick.scheduler import PARK, Scheduler, Waker
from hoptick.waits.base import NextEvent, Steps, Wait, current, refuse
from hoptick.waits.conditions import Condition, checked


class Winner(NamedTuple):
    """Which wait won a race, counted from 0, and what it gave."""

    place: int
    value: Any


@overload
def race(*waits: Wait[Any]) -> Wait[Winner]: ...
@overload
def race(*waits: Awaitable[Any]) -> Awaitable[Winner]: ...
def race(*waits: Awaitable[Any]) -> Awaitable[Winner]:
    """Wait for the first of these waits or coroutines, and cancel the rest.

    Of two that come together, the first listed wins. A time-out is a race with `seconds(2)`.
    """
    if not waits:
        raise MistakeError("a race needs at least one thing to wait for")
    if (plain := _plain(waits)) is None:
        return _race_tasks(waits)

    def steps(waker: Waker) -> Steps[Winner]:
        return Winner(*(yield from _follow(plain, waker, 1)).popitem())

    return _Combined(" or ", plain, steps)


@overload
def all_of(*waits: Wait[Any]) -> Wait[list[Any]]: ...
@overload
def all_of(*waits: Awaitable[Any]) -> Awaitable[list[Any]]: ...
def all_of(*waits: Awaitable[Any]) -> Awaitable[list[Any]]:
    """Wait until each of these waits or coroutines has come once, and give their values."""
    if (plain := _plain(waits)) is None:
        return _all_tasks(waits)

    def steps(waker: Waker) -> Steps[list[Any]]:
        return _in_order((yield from _follow(plain, waker, len(plain))))

    return _Combined(", and ", plain, steps)


@contextlib.contextmanager
def until(wait: Wait[Any]) -> Iterator[trio.CancelScope]:
    """Run a `with` block, but leave it at its current `await` as soon as `wait` comes.

    The scope's `cancelled_caught` tells afterwards whether it was cut short.
    """
    with trio.CancelScope() as scope:
        guard = Guard(wait, current().scheduler, scope)
        try:
            yield scope
        finally:
            guard.close()


def during(condition: Condition) -> contextlib.AbstractContextManager[trio.CancelScope]:
    """Run a `with` block for as long as `condition` holds."""
    return until(~checked(condition, "`during`"))


class Guard:
    """Follows a wait with no task of its own, and cancels `scope` the instant it comes.

    The wait is tested by whoever wakes it. So if the test raises, that too cancels `scope`, and
    `close` raises the error in the code that asked for the wait.
    """

    __slots__ = ("_error", "_scope", "_steps", "scheduler", "value")

    def __init__(self, wait: Wait[Any], scheduler: Scheduler, scope: trio.CancelScope) -> None:
        if not isinstance(wait, Wait):
            refuse(wait, "`until`")
        self.scheduler, self._scope = scheduler, scope
        self.value: Any = None
        self._steps: Steps[Any] | None = wait._watch(self)
        self._error: Exception | None = None
        self.wake()
        if self._error is not None:
            self.close()

    def wake(self) -> None:
        steps, self._steps = self._steps, None
        if steps is not None:
            try:
                next(steps)
                self._steps = steps
            except StopIteration as stop:
                self.value = stop.value
                self._scope.cancel()
            except Exception as error:
                self._error = error
                self._scope.cancel()

    def close(self) -> None:
        if self._steps is not None:
            self._steps.close()
            self._steps = None
        if self._error is not None:
            error, self._error = self._error, None
            raise error


class _Combined(NextEvent[Any]):
    __slots__ = ("_waits",)

    def __init__(self, joint: str, waits: Sequence[Wait[Any]], steps: Any) -> None:
        super().__init__(joint, steps)
        self._waits = waits

    def __str__(self) -> str:
        return self._name.join(wait.describe() for wait in self._waits)


def _plain(waits: Sequence[Awaitable[Any]]) -> list[Wait[Any]] | None:
    plain = [wait for wait in waits if isinstance(wait, Wait)]
    for wait in plain:
        if isinstance(wait, NextEvent):
            wait._used = True
    return plain if len(plain) == len(waits) else None


def _follow(waits: Sequence[Wait[Any]], waker: Waker, needed: int) -> Steps[dict[int, Any]]:
    watches = [wait._watch(waker) for wait in waits]
    values: dict[int, Any] = {}
    try:
        while len(values) < needed:
            for place, watch in enumerate(watches):
                if place not in values:
                    try:
                        next(watch)
                    except StopIteration as stop:
                        values[place] = stop.value
                        if len(values) == needed:
                            return values
            yield PARK
        return values
    finally:
        for watch in watches:
            watch.close()


async def _run_tasks(waits: Sequence[Awaitable[Any]], needed: int) -> dict[int, Any]:
    values: dict[int, Any] = {}

    async def run(place: int) -> None:
        if len(values) < needed:
            value = await waits[place]
            if len(values) < needed:
                values[place] = value
            if len(values) == needed:
                nursery.cancel_scope.cancel()
        elif close := getattr(waits[place], "close", None):
            close()

    try:
        async with trio.open_nursery() as nursery:
            for place in range(len(waits)):
                nursery.start_soon(run, place)
    except ExceptionGroup as group:
        if len(group.exceptions) == 1:
            raise group.exceptions[0] from group.exceptions[0].__cause__
        raise
    return values


async def _race_tasks(waits: Sequence[Awaitable[Any]]) -> Winner:
    return Winner(*(await _run_tasks(waits, 1)).popitem())


async def _all_tasks(waits: Sequence[Awaitable[Any]]) -> list[Any]:
    return _in_order(await _run_tasks(waits, len(waits)))


def _in_order(values: dict[int, Any]) -> list[Any]:
    return [values[place] for place in sorted(values)]
