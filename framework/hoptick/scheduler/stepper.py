"""Real Trio tasks, resumed oldest first, in line. The only module that uses Trio's private names.

When Trio schedules one of our tasks, the switchboard takes it off Trio's run queue and its
stepper later resumes it. Work goes in rounds: a round resumes every ready task once, oldest
first, and those it wakes form the next round.

`Stepper._round` and `Stepper._serve` mirror the inner loop of `trio._core._run.unrolled_run`.
docs/architecture.md says what to check when Trio is upgraded.
"""

from __future__ import annotations

import contextlib
import itertools
import math
import sys
import threading
from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Protocol, cast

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
from hoptick.scheduler.cleanups import WaitingErrors, lost_errors, waiting_errors
from hoptick.scheduler.reports import ASYNCIO_HINT, OUTSIDE_HINT

if TYPE_CHECKING:
    from hoptick.scheduler.scheduler import Scheduler


class _Trap:
    def __repr__(self) -> str:
        return f"<{OUTSIDE_HINT}>"  # Trio quotes this to a task that is not ours


TICK = _Trap()
"""Yielded to sleep until the next tick."""
PARK = _Trap()
"""Yielded to sleep until `Fiber.wake` is called."""

_ORDER = attrgetter("order")


class Described(Protocol):
    def describe(self) -> str: ...


class _Thread(threading.local):
    stepper: Stepper | None = None


_thread = _Thread()


def running() -> Fiber | None:
    """The behaviour's task that is running now, if any."""
    stepper = _thread.stepper
    return None if stepper is None else stepper.running


class Fiber:
    """One Trio task of a behaviour. `label` says whose it is, `wait` what it last awaited."""

    __slots__ = ("label", "order", "resume", "run", "scheduler", "since", "task", "wait")

    def __init__(self, stepper: Stepper, task: Task, order: int, label: object) -> None:
        self.scheduler = cast("Scheduler", stepper)
        self.task, self.order, self.label = task, order, label
        self.run: Callable[..., object] = task.context.run
        self.resume: Callable[[Any], object] = task.coro.send
        self.wait: Described | None = None
        self.since = stepper.tick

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
        """Leave these innermost scopes open. The task that calls the result is then in them."""
        task, innermost, outermost = self.task, scopes[0]._cancel_status, scopes[-1]._cancel_status
        assert outermost is not None
        nurseries = [each for each in task._child_nurseries if each.cancel_scope in scopes]
        task._child_nurseries = [each for each in task._child_nurseries if each not in nurseries]
        task._activate_cancel_status(outermost.parent)

        def take() -> None:
            heir = trio.lowlevel.current_task()
            outermost.parent = heir._cancel_status
            heir._activate_cancel_status(innermost)
            heir._child_nurseries += nurseries
            for nursery in nurseries:
                nursery._parent_task = heir

        return take

    def wake(self) -> None:
        """Make a parked task ready. It looks again at what it waits for, and may park again."""
        scheduler = self.scheduler
        if scheduler.running is not self:
            scheduler.ready[self] = None

    def interrupt(self, error: BaseException) -> bool:
        """Raise `error` where the task waits, through any shield. False if it cannot be."""

        def throw() -> Any:
            raise error

        if self.task._abort_func is not None:
            self.task._attempt_abort(throw)
        return self in self.scheduler.ready

    def _abort(self, raise_cancel: Callable[[], object]) -> Abort:
        # This stays installed while the task runs, which saves two writes a wake-up. Trio
        # clears it after any call, and the stepper takes that as the sign to look again.
        if self.scheduler.running is not self:

            def throw(_: None) -> object:
                self.resume = self.task.coro.send
                self.scheduler.at_risk = waiting_errors(self.task, self.scheduler._nursery)
                return self.task.coro.throw(_error_of(raise_cancel))

            self.resume = throw
            self.scheduler.parked.pop(self, None)
            self.scheduler.ready[self] = None
        return Abort.FAILED  # to Trio this means "I will deliver it myself"

    def _resume_from_trio(self, _: None) -> object:
        task = self.task
        send, task._next_send_fn = task._next_send_fn, None
        values, task._next_send = [task._next_send], None  # popped, so this frame holds no error
        self.resume = task.coro.send
        assert send is not None
        if isinstance(values[0], outcome.Error) or self.cancelled:
            self.scheduler.at_risk = waiting_errors(task, self.scheduler._nursery)
        return send(values.pop())


def _error_of(raiser: Callable[[], object]) -> BaseException:
    try:
        raiser()
    except BaseException as error:
        return error.with_traceback(None)
    raise AssertionError("nothing was raised")


class _Deadline(float):
    """A time in one world. A cancel from elsewhere makes Trio compare it with another clock's."""

    stepper: Stepper

    def __le__(self, now: float) -> bool:
        return float(self) <= (now if _thread.stepper is self.stepper else -math.inf)


class _Switchboard(trio.abc.Instrument):
    """One for each Trio run: routes wake-ups and deadlines to the stepper they belong to.

    It stands in for the runner's `deadlines`, so that a time-out made inside a behaviour
    counts that world's ticks and every other one counts real time.
    """

    def __init__(self) -> None:
        self.runner: Any = GLOBAL_RUN_CONTEXT.runner
        self.fibers: dict[Task, Fiber] = {}
        self.adopting: tuple[Stepper, object] | None = None
        self._due: dict[trio.CancelScope, tuple[Stepper, int]] = {}
        self.stages = 0
        self._real = self.runner.deadlines
        self.next_deadline, self.expire = self._real.next_deadline, self._real.expire

    def install(self) -> None:
        self.runner.deadlines = self
        trio.lowlevel.add_instrument(self)

    def uninstall(self) -> None:
        self.runner.deadlines = self._real
        self.runner.instruments.remove_instrument(self)

    def add(self, deadline: float, scope: trio.CancelScope) -> None:
        if (stepper := _thread.stepper) is None:
            self._real.add(deadline, scope)
        else:
            due = math.ceil(max(deadline / stepper.period, stepper.tick))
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

    # Trio logs and then disables an instrument that raises: no user code in these three.
    def task_spawned(self, task: Task) -> None:
        if self.adopting is not None:
            stepper, label = self.adopting
        elif task.parent_nursery and (parent := self.fibers.get(task.parent_nursery.parent_task)):
            stepper, label = parent.scheduler, parent.label
        else:
            return
        fiber = self.fibers[task] = Fiber(stepper, task, next(stepper.births), label)
        stepper.fibers[fiber] = None

    def task_scheduled(self, task: Task) -> None:
        if fiber := self.fibers.get(task):
            queue = self.runner.runq
            if queue[-1] is task:
                queue.pop()
            else:  # an earlier instrument scheduled something too
                queue.remove(task)
            fiber.resume = fiber._resume_from_trio
            fiber.scheduler.ready[fiber] = None

    def task_exited(self, task: Task) -> None:
        if fiber := self.fibers.pop(task, None):
            del fiber.scheduler.fibers[fiber]
            task._abort_func = fiber.wait = None  # or the task and its fiber form a cycle


_switchboard = trio.lowlevel.RunVar[_Switchboard | None]("hoptick", default=None)


@contextlib.contextmanager
def switchboard_installed() -> Iterator[None]:
    """Hook into this Trio run for a stage's life. The last stage leaves the run as it was."""
    board = _switchboard.get() or _Switchboard()
    _switchboard.set(board)
    if not board.stages:
        board.install()
    board.stages += 1
    try:
        yield
    finally:
        board.stages -= 1
        if not board.stages:
            board.uninstall()


class Stepper(trio.abc.Clock):
    """Runs its tasks only when told to, and is Trio's clock while it does."""

    def __init__(self, nursery: trio.Nursery, rate: int) -> None:
        board = _switchboard.get()
        assert board is not None, "a stage installs it"
        self._board = board
        self._nursery = nursery
        self.tick = 0
        # Rounded up to a binary fraction: times are exact, and no sleep is a tick late.
        self.period = math.ceil(2**30 / rate) / 2**30
        self.births = itertools.count()
        # Dicts as ordered sets: they stay nearly sorted, which makes each round's sort cheap.
        self.fibers: dict[Fiber, None] = {}
        self.ready: dict[Fiber, None] = {}
        self.parked: dict[Fiber, None] = {}
        self.deadlines: dict[int, dict[trio.CancelScope, None]] = {}
        self.running: Fiber | None = None
        self.at_risk: WaitingErrors = []
        """The errors that the running task may lose, because its wait is being cut short."""
        self.generator_hooks: tuple[Any, Any] = None, None
        self.rounds = 0
        self.awaits = 0  # in this round

    def start_clock(self) -> None:
        """Game time starts at zero."""

    def current_time(self) -> float:
        return self.tick * self.period

    def deadline_to_sleep_time(self, deadline: float) -> float:
        return 0

    def fail(self, error: BaseException, label: object, place: str | None = None) -> None:
        """Report an error of the behaviour `label`. `Scheduler` says how."""
        raise NotImplementedError

    def adopt(self, task: Callable[[], Any], label: object) -> Fiber:
        """Start `task()` in the nursery as the youngest of our tasks."""
        self._board.adopting = self, label
        try:
            self._nursery.start_soon(task, name="behaviour")
        finally:
            self._board.adopting = None
        return next(reversed(self.fibers))

    @enable_ki_protection
    def run(self, most_wakeups: int) -> bool:
        """Run rounds until every task waits. False if that takes over `most_wakeups`."""
        if self.running is not None:
            raise MistakeError("a behaviour cannot step or close its own world")
        runner, context = self._board.runner, GLOBAL_RUN_CONTEXT.__dict__
        outside = runner.clock, context.get("task"), _thread.stepper
        runner.clock, _thread.stepper = self, self
        hooks = sys.get_asyncgen_hooks()
        sys.set_asyncgen_hooks(*self.generator_hooks)
        try:
            while most_wakeups > 0:
                if self.tick in self.deadlines:
                    for scope in tuple(self.deadlines[self.tick]):
                        scope.cancel()
                if not self.ready:
                    return True
                most_wakeups -= len(self.ready)
                self.rounds += 1
                self.awaits = 0
                self._round(sorted(self.ready, key=_ORDER), context)
            return not self.ready
        finally:
            self.running = None
            runner.clock, context["task"], _thread.stepper = outside
            sys.set_asyncgen_hooks(*hooks)

    @enable_ki_protection
    def run_at_once(self, fiber: Fiber) -> None:
        """Give a new task its first turn in the middle of the running task's."""
        context = GLOBAL_RUN_CONTEXT.__dict__
        outer = self.running, self.at_risk, context["task"]
        self.at_risk = []
        try:
            self._round([fiber], context)
        finally:
            self.running, self.at_risk, context["task"] = outer

    def _round(self, fibers: list[Fiber], context: dict[str, Any]) -> None:
        ready, parked = self.ready, self.parked
        for fiber in fibers:
            del ready[fiber]
            self.running = fiber
            context["task"] = task = fiber.task
            try:
                trap = fiber.run(fiber.resume, None)
            except StopIteration as stop:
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
            self.running = None
            self._serve(fiber, trap)
            del trap  # it may hold a traceback, and so the task's locals
        self.running = None

    def _report_lost_errors(self, fiber: Fiber) -> None:
        before, self.at_risk = self.at_risk, []
        for error in lost_errors(before, fiber.task, self._nursery):
            self.fail(error, fiber.label)

    def _serve(self, fiber: Fiber, trap: object) -> None:
        """Do at once what Trio's loop would: a wake-up may come at any later moment."""
        task = fiber.task
        task._schedule_points += 1
        if trap is TICK or trap is PARK:
            task._abort_func = fiber._abort
            task._attempt_delivery_of_any_pending_cancel()
        elif trap is CancelShieldedCheckpoint:
            trio.lowlevel.reschedule(task)
        elif isinstance(trap, WaitTaskRescheduled):
            fiber.wait, fiber.since = None, self.tick
            task._cancel_points += 1
            task._abort_func = trap.abort_func
            task._attempt_delivery_of_any_pending_cancel()
        elif isinstance(trap, PermanentlyDetachCoroutineObject):
            self._board.runner.task_exited(task, trap.final_outcome)
        else:
            trio.lowlevel.reschedule(task, cast("Any", MistakeError(ASYNCIO_HINT)))
            task._next_send_fn = task.coro.throw

    def abandon(self) -> None:
        """Drop the tasks that will not end, and leave to Trio those that wait for a thread."""
        for fiber in reversed(list(self.fibers)):
            if fiber in self.ready and not fiber.task.child_nurseries:
                self._board.runner.task_exited(fiber.task, outcome.Value(None))
            else:
                self._board.task_exited(fiber.task)
                if fiber in self.ready and fiber.task._next_send_fn is not None:
                    self._board.runner.runq.append(fiber.task)
        self.ready.clear()
        self.parked.clear()
