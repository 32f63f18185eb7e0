"""Combines waits: `race`, `all_of`, and the `until` and `during` blocks."""

from __future__ import annotations

import contextlib
from collections.abc import Awaitable, Sequence
from typing import Any, NamedTuple, overload

import trio

from hoptick.errors import MistakeError
from hoptick.scheduler import PARK, Scheduler, Waker, running
from hoptick.scheduler.shortcuts import ScopeBlock, cancel, enter, leave
from hoptick.waits.base import NextEvent, Steps, Wait, current_fiber, refuse
from hoptick.waits.conditions import Condition, require_condition


class Winner(NamedTuple):
    """The result of a `race`: which wait finished first, and its value."""

    place: int
    """The position of the winning wait among the arguments, counted from 0."""
    value: Any
    """What awaiting the winner gave."""


@overload
def race(*waits: Wait[Any]) -> Wait[Winner]: ...
@overload
def race(*waits: Awaitable[Any]) -> Awaitable[Winner]: ...
def race(*waits: Awaitable[Any]) -> Awaitable[Winner]:
    """Wait for the first of these waits or coroutines to finish, and cancel the rest.

        winner = await race(button.press(), seconds(2))
        if winner.place == 1:
            print("too slow")

    The result has `place`, the winner's position counted from 0, and `value`, what the winner gave.
    If two finish together, the first listed wins. It raises `MistakeError` if given nothing.
    """
    if not waits:
        raise MistakeError("a race needs at least one thing to wait for")
    if (plain := _plain_waits(waits)) is None:
        return _race_tasks(waits)

    def steps(waker: Waker) -> Steps[Winner]:
        values = yield from _follow(plain, waker, 1)
        return Winner(*values.popitem())

    return _Combined(" or ", plain, steps)


@overload
def all_of(*waits: Wait[Any]) -> Wait[list[Any]]: ...
@overload
def all_of(*waits: Awaitable[Any]) -> Awaitable[list[Any]]: ...
def all_of(*waits: Awaitable[Any]) -> Awaitable[list[Any]]:
    """Wait until each of these waits or coroutines has finished once.

    The result is a list of their values, in the order of the arguments. They need not all hold at
    the same time: for that, join conditions with `&`.
    """
    if (plain := _plain_waits(waits)) is None:
        return _all_tasks(waits)

    def steps(waker: Waker) -> Steps[list[Any]]:
        return _in_order((yield from _follow(plain, waker, len(plain))))

    return _Combined(", and ", plain, steps)


def until(wait: Wait[Any]) -> contextlib.AbstractContextManager[trio.CancelScope]:
    """Run a `with` block, but leave it at its current `await` as soon as `wait` is over.

        with until(seconds(3)) as scope:
            await body.grounded
        if scope.cancelled_caught:
            print("still in the air")

    It gives a Trio cancel scope, whose `cancelled_caught` tells whether the block was left early.
    It raises `MistakeError` outside a behaviour, or if `wait` is not a wait.
    """
    return _Until(wait)


def during(condition: Condition) -> contextlib.AbstractContextManager[trio.CancelScope]:
    """Run a `with` block, but leave it at its current `await` as soon as `condition` is false.

        with during(body.grounded):
            await seconds(1)

    It gives a cancel scope, as `until` does. It raises `MistakeError` if given anything but a
    condition.
    """
    return until(~require_condition(condition, "`during`"))


class _Until(ScopeBlock):
    __slots__ = ("_guard", "_wait")

    def __init__(self, wait: Wait[Any]) -> None:
        self.scope, self._wait = trio.CancelScope(), wait

    def __enter__(self) -> trio.CancelScope:
        self._guard = Guard(self._wait, current_fiber().scheduler, self.scope)
        enter(self.scope)
        return self.scope

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        try:
            self._guard.close()
        except BaseException as failure:  # The test of the wait has raised it.
            if not leave(self.scope, failure):
                raise
            return True
        return leave(self.scope, error)


class Guard:
    """Follows a wait without a task of its own, and cancels `scope` as soon as the wait is over.

    The wait is tested by whichever code wakes it. If that test raises, `scope` is cancelled too,
    and `close` raises the error in the code that asked for the wait.
    """

    __slots__ = ("_error", "_fiber", "_scope", "_steps", "scheduler", "value")

    def __init__(self, wait: Wait[Any], scheduler: Scheduler, scope: trio.CancelScope) -> None:
        if not isinstance(wait, Wait):
            refuse(wait, "`until`")
        self.scheduler, self._scope = scheduler, scope
        self._fiber = running()
        self.value: Any = None
        self._steps: Steps[Any] | None = wait._watch(self)
        self._error: Exception | None = None
        self.wake()
        if self._error is not None:
            self.close()

    @property
    def lag(self) -> int:
        return 0 if self._fiber is None else self._fiber.lag

    def wake(self) -> None:
        if (held := self.scheduler.stepper.held) and self._fiber in held:
            held[self._fiber][self] = None
            return
        steps, self._steps = self._steps, None
        if steps is not None:
            try:
                next(steps)
                self._steps = steps
            except StopIteration as stop:
                self.value = stop.value
                cancel(self._scope)
            except Exception as error:
                self._error = error
                cancel(self._scope)

    def close(self) -> None:
        if self._steps is not None:
            self._steps.close()
            self._steps = None
        if self._error is not None:
            error, self._error = self._error, None
            raise error


class _Combined(NextEvent[Any]):
    __slots__ = ("_waits",)

    def __init__(self, separator: str, waits: Sequence[Wait[Any]], steps: Any) -> None:
        super().__init__(separator, steps)
        self._waits = waits

    def __str__(self) -> str:
        return self._name.join(wait.describe() for wait in self._waits)


def _plain_waits(waits: Sequence[Awaitable[Any]]) -> list[Wait[Any]] | None:
    """Return the waits, or None if any is a coroutine and so needs a task of its own."""
    plain = [wait for wait in waits if isinstance(wait, Wait)]
    for wait in plain:
        if isinstance(wait, NextEvent):
            wait._used = True
    return plain if len(plain) == len(waits) else None


def _follow(waits: Sequence[Wait[Any]], waker: Waker, needed: int) -> Steps[dict[int, Any]]:
    """Follow waits in one task until `needed` are over. Return their values by position."""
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
    """Do as `_follow` does, but with a task for each wait or coroutine."""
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
        # Remove only this nursery's group. One that the game's own code raised stays a group.
        if len(group.exceptions) == 1:
            raise group.exceptions[0] from group.exceptions[0].__cause__
        raise
    return values


async def _race_tasks(waits: Sequence[Awaitable[Any]]) -> Winner:
    values = await _run_tasks(waits, 1)
    return Winner(*values.popitem())


async def _all_tasks(waits: Sequence[Awaitable[Any]]) -> list[Any]:
    return _in_order(await _run_tasks(waits, len(waits)))


def _in_order(values: dict[int, Any]) -> list[Any]:
    return [values[place] for place in sorted(values)]
