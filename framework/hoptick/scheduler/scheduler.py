"""The scheduler: it counts a world's ticks, runs their phases, and starts and ends behaviours."""

from __future__ import annotations

import enum
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

import trio

from hoptick.errors import BehaviourError, MistakeError
from hoptick.scheduler.generators import Generators
from hoptick.scheduler.inspection import endless_loop_error
from hoptick.scheduler.shortcuts import cancel, enter, leave
from hoptick.scheduler.stepper import Fiber, PhaseTrap, Stepper, running_fiber
from hoptick.scheduler.tracebacks import YIELD_HINT, WorldClosed, blame

L = TypeVar("L")
_OnEnd = Callable[[L, bool, object], None]

MAX_CLEANUP_SECONDS = 10
"""How much game time the cleanup of a closing world may take before it is cut off."""
_MAX_WAKEUPS = 50_000
_MAX_WAKEUPS_PER_TASK = 20


class Phase(enum.IntEnum):
    """The parts of a tick in which behaviours run. Input comes before them all."""

    TICK = 0
    BEFORE_PHYSICS = 1
    AFTER_PHYSICS = 2
    PAINT = 3


_POLLED_PHASES = Phase.TICK, Phase.AFTER_PHYSICS
PHASE_TRAPS = tuple(PhaseTrap(phase.name.lower().replace("_", " ")) for phase in Phase)


class Waker(Protocol):
    """A task or an `until` block that is woken to check again whether its wait is over."""

    @property
    def scheduler(self) -> Scheduler: ...

    @property
    def lag(self) -> int: ...

    def wake(self) -> None: ...


class Holds(Protocol):
    """Decides which tasks stand still, while a world is held."""

    def begin_tick(self) -> None: ...

    def admit(self, thing: object) -> None: ...


Watchers = dict[Waker, int]
"""The wakers that watch one thing, each with the number of its waits that watch it."""


def notify(watchers: Watchers) -> None:
    """Wake everything that watches one thing."""
    if watchers:
        for waker in tuple(watchers):
            waker.wake()


running: Callable[[], Fiber[Scheduler] | None] = running_fiber
"""Return the behaviour's task that is running now, or None outside any behaviour."""


@dataclass(frozen=True, slots=True)
class Stage:
    """The place in a Trio program where worlds run. Get one from `open_stage`.

    It holds any number of worlds, and each keeps its own time.
    """

    _nursery: trio.Nursery
    _schedulers: dict[Scheduler, None] = field(default_factory=dict)
    _missing_awaits: list[str] = field(default_factory=list)
    """Messages about each `await` forgotten by the code that steps the worlds, such as a test."""


def _is_cancelled() -> bool:
    fiber = running()
    return fiber is None or fiber.cancelled


class Scheduler:
    """The clock and the behaviours of one world, at `rate` ticks a second.

    It decides which tasks are ready in each phase of a tick, and its `stepper` resumes them.
    """

    def __init__(self, stage: Stage, rate: int = 60) -> None:
        self.tick = 0
        self.stepper = Stepper(self, stage._nursery, rate)
        self.fibers = self.stepper.fibers
        """Every live task, oldest first."""
        self.ready = self.stepper.ready
        """The tasks that will run in the next round."""
        self.rate = rate
        self.phase = Phase.PAINT
        self.half_tick = 1
        """Time in half ticks: even before a tick's physics, odd after it."""
        self.timers: dict[int, Watchers] = {}
        """The watchers to wake at the start of each future tick."""
        self.phases: tuple[Watchers, ...] = tuple({} for _ in Phase)
        self._parked_until = [self.stepper.parked_until[trap] for trap in PHASE_TRAPS]
        self.polled: Watchers = {}
        """The watchers to wake at the start of every tick and again after physics."""
        self.holds: Holds | None = None
        """The world's holds, or None while it has none."""
        self.closed = False
        self.generators = Generators(self.stepper)
        self._stage = stage
        self._scopes: dict[trio.CancelScope, _OnEnd[Any] | None] = {}
        self._failure: BaseException | None = None
        stage._schedulers[self] = None

    @property
    def rounds(self) -> int:
        """How many rounds of tasks have run. While it stays the same, no behaviour has run."""
        return self.stepper.rounds

    def spawn(
        self,
        script: Callable[[], Awaitable[object]],
        label: L,
        on_end: _OnEnd[L] | None = None,
    ) -> trio.CancelScope:
        """Run `script()` as a behaviour until it returns or the returned scope is cancelled.

        `on_end(label, completed, result)` is called after its cleanup. If it is cancelled before
        its first turn, none of it runs.
        """
        scope = trio.CancelScope()
        if self.closed:
            scope.cancel()
            if on_end is not None:
                on_end(label, False, None)
        else:
            self._scopes[scope] = on_end
            if self.holds is not None:
                self.holds.admit(label)
            self.stepper.start_task(self._run_behaviour(scope, script, label), label)
        return scope

    def admit(self, thing: object) -> None:
        """Let a thing that the running behaviour starts or awaits go on in a hold, if that does."""
        if self.holds is not None:
            self.holds.admit(thing)

    async def _run_behaviour(self, scope: trio.CancelScope, script: Any, label: object) -> None:
        # Keep the locals few: every behaviour holds this frame, and Trio holds another as large.
        completed, result = False, None
        try:
            enter(scope)
            try:
                if not scope._cancel_called:
                    script = script()
                    try:
                        result = await script
                        completed = True
                    finally:
                        if self.generators.started:
                            self.generators.end_behaviour(label, completed)
            except BaseException as error:
                if not leave(scope, error):
                    raise
            else:
                leave(scope, None)
        except trio.Cancelled as error:
            if _is_cancelled():
                raise
            self.fail(MistakeError(YIELD_HINT).with_traceback(error.__traceback__), label)
        except BaseException as error:
            self.fail(error, label)
        finally:
            self._end(scope, label, completed, result)

    def _end(self, scope: trio.CancelScope, label: object, completed: bool, result: object) -> None:
        if (on_end := self._scopes.pop(scope)) is not None:
            on_end(label, completed, result)

    def fail(self, error: BaseException, label: object, place: str | None = None) -> None:
        """Make the current step raise `error`, blamed on `label`. Only the first is kept."""
        if self._failure is None:
            blamed = blame(error, label, self.tick, place)
            self._failure = None if isinstance(blamed, WorldClosed) else blamed

    def begin_tick(self) -> None:
        """Advance one tick, and mark the tasks that wait for it as ready. None runs yet."""
        self.tick += 1
        self.half_tick = 2 * self.tick
        self.phase = Phase.TICK
        stepper = self.stepper
        if self.holds is not None:
            self.holds.begin_tick()
        if stepper.parked:
            self.ready.update(stepper.parked)
            stepper.parked.clear()
        if self.tick in self.timers:
            notify(self.timers.pop(self.tick))

    def run_phase(self, phase: Phase) -> None:
        """Run a phase: the tasks that wait for it or are ready, and all that they wake."""
        self.phase = phase
        if watchers := self.phases[phase]:
            notify(watchers)
        if parked := self._parked_until[phase]:
            self._wake_parked(parked)
        if self.polled and phase in _POLLED_PHASES:
            notify(self.polled)
        if self.ready or self.stepper.deadlines:
            self.settle()

    def _wake_parked(self, parked: dict[Fiber[Scheduler], None]) -> None:
        if held := self.stepper.held:
            for fiber in [each for each in parked if each not in held]:
                self.ready[fiber] = parked.pop(fiber)
        else:
            self.ready.update(parked)
            parked.clear()

    def step(self) -> None:
        """Run one whole tick that has no input and no physics."""
        self.begin_tick()
        for phase in Phase:
            if phase is Phase.AFTER_PHYSICS:
                self.half_tick += 1
            self.run_phase(phase)

    def settle(self) -> None:
        """Run the behaviours that are ready, without moving time on."""
        settled = self.stepper.run(_MAX_WAKEUPS + _MAX_WAKEUPS_PER_TASK * len(self.fibers))
        while settled and self.generators.suspects:
            self.generators.close_garbage()
            settled = self.stepper.run(_MAX_WAKEUPS + _MAX_WAKEUPS_PER_TASK * len(self.fibers))
        if not settled:
            # Run a few more rounds, to name every task that takes part in the loop.
            suspects = dict(self.ready)
            for _ in range(20):
                self.stepper.run(1)
                suspects |= self.ready
            self._failure = self._failure or endless_loop_error(suspects, self.tick)
        if self._failure is not None:
            failure, self._failure = self._failure, None
            raise failure

    def close(self) -> None:
        """Cancel every behaviour and run its cleanup. Ticks go on while any cleanup waits."""
        if self.closed:
            return
        self.closed = True
        del self._stage._schedulers[self]
        for scope in tuple(self._scopes):
            cancel(scope)
        failures: list[BehaviourError] = []
        try:
            self._settle_closing(failures)
            for _ in range(MAX_CLEANUP_SECONDS * self.rate):
                if failures or not self.fibers:
                    break
                self.step()
                self._settle_closing(failures)
        finally:
            for _ in range(10):  # nested cleanups may each need their own interruption
                if not self._interrupt_innermost_tasks():
                    break
                self._settle_closing(failures)
            self._interrupt_innermost_tasks()
            self.stepper.abandon()
            self.generators.forget_all()
        if failures:
            raise failures[0]

    def _settle_closing(self, failures: list[BehaviourError]) -> None:
        """Let the behaviours clean up, and then the async generators that they left open."""
        self._settle_collecting(failures)
        self.generators.close_all()
        self._settle_collecting(failures)

    def _settle_collecting(self, failures: list[BehaviourError]) -> None:
        try:
            self.settle()
        except BehaviourError as failure:
            failures.append(failure)

    def _interrupt_innermost_tasks(self) -> bool:
        leaves = [
            fiber
            for fiber in self.fibers
            if not any(nursery.child_tasks for nursery in fiber.task.child_nurseries)
        ]
        woken = [fiber.interrupt(WorldClosed()) for fiber in leaves]
        return any(woken)
