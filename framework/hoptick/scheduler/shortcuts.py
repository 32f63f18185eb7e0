"""Starts and ends Trio's tasks and cancel scopes in a fifth of the time that Trio's own calls take.

Every behaviour is a task in a cancel scope, and a game may start thousands a second. Trio's calls
prepare for deadlines, misnesting and other event loops, which few of those meet. So each function
here makes only the changes that Trio would make in the plain case, and leaves any other to Trio.

This module and `stepper.py` use Trio's private names. docs/architecture.md says what to check when
Trio is upgraded.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Coroutine
from contextvars import copy_context
from typing import Any, NoReturn

from trio import Cancelled, CancelScope, Nursery
from trio._core._parking_lot import GLOBAL_PARKING_LOT_BREAKER
from trio._core._run import GLOBAL_RUN_CONTEXT, CancelReason, CancelStatus
from trio.lowlevel import Task, enable_ki_protection

_NEVER = math.inf
_ON_PURPOSE = CancelReason(source="explicit")
_construct = type.__call__  # Trio's metaclass refuses `Task(...)`.


def add_task(runner: Any, nursery: Nursery, coroutine: Coroutine[Any, Any, None]) -> Task:
    """Do as `nursery.start_soon` does, but neither schedule the task nor tell instruments of it."""
    if nursery._closed:
        coroutine.close()
        raise RuntimeError("Nursery is closed to new arrivals")
    task: Task = _construct(Task, nursery, coroutine, runner, "behaviour", copy_context(), False)
    runner.tasks.add(task)
    nursery._children.add(task)
    task._cancel_status = status = nursery._cancel_status
    status._tasks.add(task)
    return task


def remove_task(runner: Any, nursery: Nursery, task: Task) -> bool:
    """Forget a task that has returned. Return False if it leaves anything for Trio to tidy."""
    status = task._cancel_status
    if (
        status is not nursery._cancel_status
        or task._child_nurseries
        or not nursery._nested_child_running
        or task in GLOBAL_PARKING_LOT_BREAKER
    ):
        return False
    status._tasks.remove(task)
    task._cancel_status = None  # type: ignore[assignment]
    runner.tasks.remove(task)
    nursery._children.remove(task)
    return True


@enable_ki_protection
def cancel(scope: CancelScope) -> None:
    """Do as `scope.cancel()` does."""
    if scope._registered_deadline != _NEVER:
        scope.cancel()
    elif not scope._cancel_called:
        scope._cancel_called = True
        scope._cancel_reason = scope._cancel_reason or _ON_PURPOSE
        if (status := scope._cancel_status) is None or status.effectively_cancelled:
            return
        if status._children or scope._cancel_reason is not _ON_PURPOSE:
            status.recalculate()
        else:
            status.effectively_cancelled = True
            for task in status._tasks:
                if task._abort_func is not None:
                    task._attempt_abort(_raise_cancelled)


def _raise_cancelled() -> NoReturn:
    raise error_of(_raise_cancelled)


def error_of(raise_cancel: Callable[[], object]) -> BaseException:
    """Return the error that a function given to a task's abort function would raise."""
    if raise_cancel is _raise_cancelled:  # Raising and catching it would take three times as long.
        cancelled: Cancelled = _construct(Cancelled, source=_ON_PURPOSE.source)
        return cancelled
    try:
        raise_cancel()
    except BaseException as error:
        return error.with_traceback(None)
    raise AssertionError("nothing was raised")


@enable_ki_protection
def enter(scope: CancelScope) -> None:
    """Do as `scope.__enter__` does, for a scope that has no deadline yet."""
    task = GLOBAL_RUN_CONTEXT.task
    outer = task._cancel_status
    if outer.effectively_cancelled or scope._cancel_called or scope._has_been_entered:
        scope.__enter__()
        return
    scope._has_been_entered = True
    scope._cancel_status = task._cancel_status = status = CancelStatus(scope)
    status._parent = outer
    outer._children.add(status)
    outer._tasks.remove(task)
    status._tasks.add(task)


@enable_ki_protection
def leave(scope: CancelScope, error: BaseException | None) -> bool:
    """Do as `scope.__exit__` does, and return whether the scope has caught `error`."""
    task = GLOBAL_RUN_CONTEXT.task
    status = task._cancel_status
    outer = status._parent
    if (
        status is not scope._cancel_status
        or (error is not None and type(error) is not Cancelled)
        or outer is None
        or outer.effectively_cancelled
        or status._children
        or status.abandoned_by_misnesting
        or len(status._tasks) > 1
        or scope._registered_deadline != _NEVER
    ):
        return scope.__exit__(None if error is None else type(error), error, None)
    task._cancel_status = outer
    outer._tasks.add(task)
    outer._children.remove(status)
    scope._cancel_status = None
    scope.cancelled_caught = error is not None and status.effectively_cancelled
    return scope.cancelled_caught


class ScopeBlock:
    """The base class of a `with` block that stands in a cancel scope of its own."""

    __slots__ = ("scope",)
    scope: CancelScope
