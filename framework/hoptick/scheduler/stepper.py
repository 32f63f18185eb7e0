"""Resumes Trio tasks in a fixed order. Only this and `shortcuts.py` use Trio's private names.

Trio shuffles its ready tasks, but a game must repeat exactly. So when Trio schedules a behaviour's
task, the router takes it off Trio's run queue and hands it to its world's stepper. The stepper
works in rounds: a round resumes every ready task once, oldest first, and the tasks that they wake
form the next round.

`Stepper._round` and `Stepper._serve` mirror the inner loop of `trio._core._run.unrolled_run`.
docs/architecture.md says what to check when Trio is upgraded.
"""

from __future__ import annotations

import contextlib
import functools
import itertools
import math
import sys
import threading
from collections import defaultdict
from collections.abc import Callable, Coroutine, Iterable, Iterator
from operator import attrgetter
from typing import Any, Generic, Protocol, TypeVar, cast

import outcome
import trio
from trio._core._run import GLOBAL_RUN_CONTEXT
from trio._core._traps import (
    CancelShieldedCheckpoint,
    PermanentlyDetachCoroutineObject,
    WaitTaskRescheduled,
)
from trio.lowlevel import Abort, Task, enable_ki_protection

from hoptick.errors import MistakeError
from hoptick.scheduler.lost_errors import WaitingErrors, lost_errors, waiting_errors
from hoptick.scheduler.shortcuts import add_task, error_of, remove_task
from hoptick.scheduler.tracebacks import ASYNCIO_HINT, OUTSIDE_HINT


class _Trap:
    def __repr__(self) -> str:
        return f"<{OUTSIDE_HINT}>"  # Trio shows this if an ordinary task yields the trap.


TICK = _Trap()
"""A task yields this to sleep until the next tick."""
PARK = _Trap()
"""A task yields this to sleep until `Fiber.wake` is called."""


class PhaseTrap(_Trap):
    """A task yields one of these to sleep until a phase of the tick next begins."""

    def __init__(self, name: str) -> None:
        self.name = name

    def describe(self) -> str:
        return self.name


_RETURNED = _Trap()
_ORDER = attrgetter("order")

Outside = tuple[Any, Any, Any]
"""The clock, stepper and generator hooks that a stepper has set aside."""


class Described(Protocol):
    def describe(self) -> str: ...


class Driver(Protocol):
    """All that a stepper needs from the scheduler that drives it."""

    tick: int

    def fail(self, error: BaseException, label: object, place: str | None = None) -> None: ...


D = TypeVar("D", bound=Driver)


class _Thread(threading.local):
    stepper: Stepper[Any] | None = None


thread = _Thread()
"""Its `stepper` is the one that is running tasks on this thread, or None."""


def running_fiber() -> Fiber[Any] | None:
    """Return the behaviour's task that is running now, or None outside any behaviour."""
    stepper = thread.stepper
    return None if stepper is None else stepper.running


class Fiber(Generic[D]):
    """One Trio task of a behaviour, with what the stepper needs to know about it.

    `label` identifies the behaviour, and `order` is the task's place in every round. `wait` is what
    it last awaited, and `since` is the tick on which it began to. `lag` counts the ticks for which
    it has been held.
    """

    __slots__ = (
        "label",
        "lag",
        "order",
        "resume",
        "run",
        "scheduler",
        "since",
        "stepper",
        "task",
        "wait",
    )

    def __init__(self, stepper: Stepper[D], task: Task, order: int, label: object) -> None:
        self.stepper, self.scheduler = stepper, stepper.driver
        self.task, self.order, self.label = task, order, label
        self.run: Callable[..., object] = task.context.run
        self.resume: Callable[[Any], object] = task.coro.send
        self.wait: Described | None = None
        self.since = stepper.driver.tick
        self.lag = 0

    @property
    def cancelled(self) -> bool:
        return self.task._cancel_status.effectively_cancelled

    @property
    def scope(self) -> trio.CancelScope:
        """The innermost cancel scope that the task is in."""
        return self.task._cancel_status._scope

    def scopes_inside(self, outer: trio.CancelScope) -> list[trio.CancelScope]:
        """The scopes that the task has entered inside `outer`, innermost first."""
        scopes, status = [], self.task._cancel_status
        while status is not None and status._scope is not outer:
            scopes.append(status._scope)
            status = status.parent  # type: ignore[assignment]
        return [] if status is None else scopes

    def hand_over(self, scopes: list[trio.CancelScope]) -> Callable[[], None]:
        """Move these innermost cancel scopes out of this task, without closing them.

        The result is a function. The task that calls it becomes the one inside the scopes.
        """
        task, innermost, outermost = self.task, scopes[0]._cancel_status, scopes[-1]._cancel_status
        assert outermost is not None
        nurseries = [each for each in task._child_nurseries if each.cancel_scope in scopes]
        task._child_nurseries = [each for each in task._child_nurseries if each not in nurseries]
        task._activate_cancel_status(outermost.parent)

        def take() -> None:
            new_task = trio.lowlevel.current_task()
            outermost.parent = new_task._cancel_status
            new_task._activate_cancel_status(innermost)
            new_task._child_nurseries += nurseries
            for nursery in nurseries:
                nursery._parent_task = new_task

        return take

    def wake(self) -> None:
        """Make a parked task ready. It looks again at what it waits for, and may park again."""
        stepper = self.stepper
        if stepper.running is not self:
            stepper.ready[self] = None

    def interrupt(self, error: BaseException) -> bool:
        """Raise `error` where the task waits, even if shielded. Return whether that worked."""

        def throw() -> Any:
            raise error

        if self.task._abort_func is not None:
            self.task._attempt_abort(throw)
        return self in self.stepper.ready

    def _abort(self, raise_cancel: Callable[[], object]) -> Abort:
        # This stays installed while the task runs, which saves two writes a wake-up. Trio
        # clears it after any call, and the stepper takes that as the sign to look again.
        if self.stepper.running is not self:
            self.resume = functools.partial(self._throw, raise_cancel)
            self.stepper.parked.pop(self, None)
            if type(self.wait) is PhaseTrap:
                self.stepper.parked_until[self.wait].pop(self, None)
            self.stepper.ready[self] = None
        return Abort.FAILED  # This tells Trio that we deliver the cancellation ourselves.

    def _throw(self, raise_cancel: Callable[[], object], _: None) -> object:
        task = self.task
        self.resume = task.coro.send
        self.stepper.at_risk = waiting_errors(task, self.stepper._nursery)
        return task.coro.throw(error_of(raise_cancel))

    def _resume_from_trio(self, _: None) -> object:
        task = self.task
        send, task._next_send_fn = task._next_send_fn, None
        # The value is popped from a list so that this frame keeps no reference to an error.
        values, task._next_send = [task._next_send], None
        self.resume = task.coro.send
        assert send is not None
        if isinstance(values[0], outcome.Error) or self.cancelled:
            self.stepper.at_risk = waiting_errors(task, self.stepper._nursery)
        return send(values.pop())


class _Deadline(float):
    """A deadline in one world's game time, which is never due by any other clock.

    Trio compares a deadline with the current clock whenever its scope is cancelled, and that may
    happen outside the world.
    """

    stepper: Stepper[Any]

    def __le__(self, now: float) -> bool:
        return float(self) <= (now if thread.stepper is self.stepper else -math.inf)


class _Router(trio.abc.Instrument):
    """Sends wake-ups and deadlines to the stepper they belong to. Each Trio run has one.

    It stands in for the runner's `deadlines`, so that a time-out made inside a behaviour counts
    that world's ticks, while every other one counts real time.
    """

    def __init__(self) -> None:
        self.runner: Any = GLOBAL_RUN_CONTEXT.runner
        self.fibers: dict[Task, Fiber[Any]] = {}
        self._due: dict[trio.CancelScope, tuple[Stepper[Any], int]] = {}
        self.stages = 0
        self._real = self.runner.deadlines
        self.next_deadline, self.expire = self._real.next_deadline, self._real.expire

    def install(self) -> None:
        self.runner.deadlines = self
        trio.lowlevel.add_instrument(self)
        self.instruments = self.runner.instruments["_all"]

    def uninstall(self) -> None:
        self.runner.deadlines = self._real
        self.runner.instruments.remove_instrument(self)

    def add(self, deadline: float, scope: trio.CancelScope) -> None:
        if (stepper := thread.stepper) is None:
            self._real.add(deadline, scope)
        else:
            due = math.ceil(max(deadline / stepper.period, stepper.driver.tick))
            scope._deadline = own = _Deadline(deadline)
            own.stepper = stepper
            self._due[scope] = stepper, due
            stepper.deadlines.setdefault(due, {})[scope] = None

    def remove(self, deadline: float, scope: trio.CancelScope) -> None:
        if (found := self._due.pop(scope, None)) is None:
            self._real.remove(deadline, scope)
        else:
            stepper, due = found
            del stepper.deadlines[due][scope]
            if not stepper.deadlines[due]:
                del stepper.deadlines[due]

    # Trio disables an instrument that raises, so these three hooks must run no user code.
    def task_spawned(self, task: Task) -> None:
        if task.parent_nursery and (parent := self.fibers.get(task.parent_nursery.parent_task)):
            parent.stepper.adopt(task, parent.label)

    def task_scheduled(self, task: Task) -> None:
        if fiber := self.fibers.get(task):
            queue = self.runner.runq
            if queue[-1] is task:
                queue.pop()
            else:  # an earlier instrument scheduled something too
                queue.remove(task)
            fiber.resume = fiber._resume_from_trio
            fiber.stepper.ready[fiber] = None

    def task_exited(self, task: Task) -> None:
        if fiber := self.fibers.pop(task, None):
            del fiber.stepper.fibers[fiber]
            task._abort_func = fiber.wait = None  # Break the cycles through the fiber.
            del fiber.resume


_router = trio.lowlevel.RunVar[_Router | None]("hoptick", default=None)


@contextlib.contextmanager
def router_installed() -> Iterator[None]:
    """Hook into this Trio run while a stage is open. The last stage to close undoes that."""
    router = _router.get() or _Router()
    _router.set(router)
    if not router.stages:
        router.install()
    router.stages += 1
    try:
        yield
    finally:
        router.stages -= 1
        if not router.stages:
            router.uninstall()


class Stepper(trio.abc.Clock, Generic[D]):
    """Runs a group of tasks only when asked to, and acts as Trio's clock while they run."""

    def __init__(self, driver: D, nursery: trio.Nursery, rate: int) -> None:
        router = _router.get()
        assert router is not None, "a stage installs it"
        self._router = router
        self._nursery = nursery
        self.driver = driver
        # Seconds per tick. Rounding up to a binary fraction makes every time exact, so that no
        # sleep ends a tick late.
        self.period = math.ceil(2**30 / rate) / 2**30
        self.task_numbers = itertools.count()
        # These dicts serve as ordered sets. They stay nearly sorted, so sorting a round is cheap.
        self.fibers: dict[Fiber[D], None] = {}
        self.ready: dict[Fiber[D], None] = {}
        self.parked: dict[Fiber[D], None] = {}
        """The tasks that sleep until the next tick."""
        self.parked_until: dict[PhaseTrap, dict[Fiber[D], None]] = defaultdict(dict)
        """The tasks that sleep until each of the later phases."""
        self.deadlines: dict[int, dict[trio.CancelScope, None]] = {}
        """The cancel scopes that time out on each tick."""
        self.held: dict[Fiber[D], dict[Any, None]] = {}
        """The tasks that stand still on this tick, each with the wakers to wake when it goes on."""
        self.running: Fiber[D] | None = None
        self.at_risk: WaitingErrors = []
        """The errors that the running task may lose, because its wait is being cut short."""
        self.generator_hooks: tuple[Any, Any] = None, None
        self.rounds = 0
        self.awaits = 0
        """How many waits were awaited in this round, to catch a loop that never suspends."""

    def start_clock(self) -> None:
        """Game time starts at zero."""

    def current_time(self) -> float:
        return self.driver.tick * self.period

    def deadline_to_sleep_time(self, deadline: float) -> float:
        return 0

    def start_task(self, coroutine: Coroutine[Any, Any, None], label: object) -> Fiber[D]:
        """Start a task in the nursery. It comes after all older tasks in every round."""
        router = self._router
        fiber = self.adopt(add_task(router.runner, self._nursery, coroutine), label)
        self.ready[fiber] = None
        if len(router.instruments) > 1:
            router.runner.instruments.call("task_spawned", fiber.task)
        return fiber

    def adopt(self, task: Task, label: object) -> Fiber[D]:
        """Resume a new task from now on, in place of Trio."""
        fiber = self._router.fibers[task] = Fiber(self, task, next(self.task_numbers), label)
        self.fibers[fiber] = None
        return fiber

    def take_over(self) -> Outside:
        """Become the thread's stepper and Trio's clock, until `hand_back` is given the result.

        `run` does this itself if need be. Doing it once for all the phases of a tick is quicker.
        """
        if self.running is not None:
            raise MistakeError("a behaviour cannot step or close its own world")
        runner = self._router.runner
        outside = runner.clock, thread.stepper, sys.get_asyncgen_hooks()
        runner.clock = thread.stepper = self
        sys.set_asyncgen_hooks(*self.generator_hooks)
        return outside

    def hand_back(self, outside: Outside) -> None:
        self._router.runner.clock, thread.stepper, hooks = outside
        sys.set_asyncgen_hooks(*hooks)

    @enable_ki_protection
    def run(self, max_wakeups: int) -> bool:
        """Run rounds until every task waits. Return False if that exceeds `max_wakeups`."""
        has_taken_over = thread.stepper is self and self.running is None
        outside = None if has_taken_over else self.take_over()
        ready, tick, context = self.ready, self.driver.tick, GLOBAL_RUN_CONTEXT.__dict__
        caller = context.get("task")
        try:
            while max_wakeups > 0:
                if tick in self.deadlines:
                    for scope in tuple(self.deadlines[tick]):
                        scope.cancel()
                if self.held:
                    self._set_held_aside()
                if not ready:
                    return True
                max_wakeups -= len(ready)
                self.rounds += 1
                self.awaits = 0
                self._round(sorted(ready, key=_ORDER) if len(ready) > 1 else [*ready], context)
            return not ready
        finally:
            self.running, context["task"] = None, caller
            if outside is not None:
                self.hand_back(outside)

    def hold(self, fibers: Iterable[Fiber[D]]) -> None:
        """Keep these tasks still for the tick that has just begun, and let all others go on.

        A task that is cancelled is never held, so that it can clean up.
        """
        before = self.held
        self.held = {each: before.pop(each, {}) for each in fibers if not each.cancelled}
        scopes: dict[trio.CancelScope, None] = {}
        for fiber in self.held:
            fiber.lag += 1
            if self.deadlines:
                scopes |= dict.fromkeys(fiber.scopes_inside(self._nursery.cancel_scope))
        outside, thread.stepper = thread.stepper, self  # The new deadlines are in game time.
        try:
            for scope in scopes:
                if scope in self._router._due:
                    scope.deadline += self.period
        finally:
            thread.stepper = outside
        for wakers in before.values():
            for waker in wakers:
                waker.wake()

    def _set_held_aside(self) -> None:
        for fiber in [each for each in self.ready if each in self.held]:
            if fiber.cancelled:
                for waker in self.held.pop(fiber):
                    waker.wake()
            else:
                del self.ready[fiber]
                self.held[fiber][fiber] = None

    @enable_ki_protection
    def run_at_once(self, fiber: Fiber[D]) -> None:
        """Give a new task its first turn in the middle of the running task's."""
        context = GLOBAL_RUN_CONTEXT.__dict__
        outer = self.running, self.at_risk, context["task"]
        self.at_risk = []
        try:
            self._round([fiber], context)
        finally:
            self.running, self.at_risk, context["task"] = outer

    def _round(self, fibers: list[Fiber[D]], context: dict[str, Any]) -> None:
        ready, parked = self.ready, self.parked
        for fiber in fibers:
            del ready[fiber]
            self.running = fiber
            context["task"] = task = fiber.task
            try:
                trap = fiber.run(fiber.resume, None)
            except StopIteration as stop:
                trap = _RETURNED
                if task._parent_nursery is not self._nursery:
                    trap = PermanentlyDetachCoroutineObject(outcome.Value(stop.value))
            except BaseException as error:
                trap = PermanentlyDetachCoroutineObject(outcome.Error(error))
            if self.at_risk:
                self._report_lost_errors(fiber)
            if trap is TICK:
                parked[fiber] = None
                if task._abort_func is not None:
                    continue
            elif trap is PARK and task._abort_func is not None:
                continue
            elif type(trap) is PhaseTrap:
                self.parked_until[trap][fiber] = None
                fiber.wait, fiber.since = trap, self.driver.tick
                if task._abort_func is not None:
                    continue
            self.running = None
            self._serve(fiber, trap)
            del trap  # It may hold a traceback, which keeps the task's locals alive.
        self.running = None

    def _report_lost_errors(self, fiber: Fiber[D]) -> None:
        before, self.at_risk = self.at_risk, []
        for error in lost_errors(before, fiber.task, self._nursery):
            self.driver.fail(error, fiber.label)

    def _serve(self, fiber: Fiber[D], trap: object) -> None:
        """Handle what a task has yielded, as Trio's loop would.

        This cannot be put off until the round ends, because the very next task may wake this one.
        """
        task = fiber.task
        task._schedule_points += 1
        if trap is _RETURNED:
            router = self._router
            if len(router.instruments) == 1 and remove_task(router.runner, self._nursery, task):
                router.task_exited(task)
            else:
                router.runner.task_exited(task, outcome.Value(None))
        elif isinstance(trap, _Trap):
            task._abort_func = fiber._abort
            if task._cancel_status.effectively_cancelled:
                task._attempt_delivery_of_any_pending_cancel()
        elif trap is CancelShieldedCheckpoint:
            trio.lowlevel.reschedule(task)
        elif isinstance(trap, WaitTaskRescheduled):
            fiber.wait, fiber.since = None, self.driver.tick
            task._cancel_points += 1
            task._abort_func = trap.abort_func
            task._attempt_delivery_of_any_pending_cancel()
        elif isinstance(trap, PermanentlyDetachCoroutineObject):
            self._router.runner.task_exited(task, trap.final_outcome)
        else:
            trio.lowlevel.reschedule(task, cast("Any", MistakeError(ASYNCIO_HINT)))
            task._next_send_fn = task.coro.throw

    def abandon(self) -> None:
        """Drop the tasks that will not end, and leave to Trio those that wait for a thread."""
        for fiber in reversed(list(self.fibers)):
            if fiber in self.ready and not fiber.task.child_nurseries:
                self._router.runner.task_exited(fiber.task, outcome.Value(None))
            else:
                self._router.task_exited(fiber.task)
                if fiber in self.ready and fiber.task._next_send_fn is not None:
                    self._router.runner.runq.append(fiber.task)
        self.ready.clear()
        for parked in self.parked, *self.parked_until.values():
            parked.clear()
