"""Ticks, phases and timers on top of the stepper."""

from __future__ import annotations

import enum
import functools
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

import trio

from hoptick.errors import BehaviourError, MistakeError
from hoptick.scheduler import reports
from hoptick.scheduler.generators import Generators
from hoptick.scheduler.stepper import Stepper, running

if TYPE_CHECKING:
    from hoptick.scheduler.stage import Stage

L = TypeVar("L")
_OnEnd = Callable[[L, bool, object], None]

MAX_CLEANUP_SECONDS = 10
"""How much game time the cleanup of a closing world may take before it is cut off."""
_SPARE_WAKEUPS = 50_000
_WAKEUPS_EACH = 20


class Phase(enum.IntEnum):
    """The parts of a tick in which behaviours run. Input comes before them all."""

    TICK = 0
    BEFORE_PHYSICS = 1
    AFTER_PHYSICS = 2
    PAINT = 3


class Waker(Protocol):
    """Whoever must look again when something it waits for may have happened."""

    @property
    def scheduler(self) -> Scheduler: ...

    def wake(self) -> None: ...


Watchers = dict[Waker, int]
"""Those who watch one thing, each with how many of its waits do."""


def notify(watchers: Watchers) -> None:
    if watchers:
        for waker in tuple(watchers):
            waker.wake()


def _is_cancelled() -> bool:
    fiber = running()
    return fiber is None or fiber.cancelled


class Scheduler(Stepper):
    """The time and the tasks of one world."""

    def __init__(self, stage: Stage, rate: int = 60) -> None:
        super().__init__(stage._nursery, rate)
        self.rate = rate
        self.phase = Phase.PAINT
        self.moment = 1
        """Time in half ticks: even before a tick's physics, odd after it."""
        self.timers: dict[int, Watchers] = {}
        self.phases: tuple[Watchers, ...] = tuple({} for _ in Phase)
        self.polled: Watchers = {}
        """Those who are asked to look again at the start of each tick and after physics."""
        self.closed = False
        self.generators = Generators(self)
        self._stage = stage
        self._scopes: dict[trio.CancelScope, _OnEnd[Any] | None] = {}
        self._failure: BaseException | None = None
        stage._schedulers[self] = None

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
            self.adopt(functools.partial(self._live, scope, script, label), label)
        return scope

    async def _live(self, scope: trio.CancelScope, script: Any, label: object) -> None:
        # Each behaviour keeps this frame, and Trio a second of its size, so it has few names.
        completed, result = False, None
        try:
            with scope:
                if not scope.cancel_called:
                    script = script()
                    try:
                        result = await script
                        completed = True
                    finally:
                        if self.generators.started:
                            self.generators.end_behaviour(label, completed)
        except trio.Cancelled as error:
            if _is_cancelled():
                raise
            self.fail(MistakeError(reports.YIELD_HINT).with_traceback(error.__traceback__), label)
        except BaseException as error:
            self.fail(error, label)
        finally:
            self._end(scope, label, completed, result)

    def _end(self, scope: trio.CancelScope, label: object, completed: bool, result: object) -> None:
        if (on_end := self._scopes.pop(scope)) is not None:
            on_end(label, completed, result)

    def fail(self, error: BaseException, label: object, place: str | None = None) -> None:
        """Have the step that is under way raise `error`, blamed on `label`. The first one wins."""
        if self._failure is None:
            blamed = reports.blame(error, label, self.tick, place)
            self._failure = None if isinstance(blamed, reports.WorldClosed) else blamed

    def begin_tick(self) -> None:
        """Move time on and make ready whoever waits for this tick. Nothing runs yet."""
        self.tick += 1
        self.moment = 2 * self.tick
        self.phase = Phase.TICK
        if self.parked:
            self.ready.update(self.parked)
            self.parked.clear()
        if self.tick in self.timers:
            notify(self.timers.pop(self.tick))

    def enter(self, phase: Phase) -> None:
        """Run a phase: those who wait for it, those already woken, and those they wake."""
        self.phase = phase
        if watchers := self.phases[phase]:
            notify(watchers)
        if self.polled and not phase & 1:
            notify(self.polled)
        if self.ready or self.deadlines:
            self.settle()

    def step(self) -> None:
        """Run one whole tick that has no input and no physics."""
        self.begin_tick()
        for phase in Phase:
            self.moment = 2 * self.tick + (phase >= Phase.AFTER_PHYSICS)
            self.enter(phase)

    def settle(self) -> None:
        """Run the behaviours that are ready, without moving time on."""
        settled = self.run(_SPARE_WAKEUPS + _WAKEUPS_EACH * len(self.fibers))
        while settled and self.generators.suspects:
            self.generators.close_garbage()
            settled = self.run(_SPARE_WAKEUPS + _WAKEUPS_EACH * len(self.fibers))
        if not settled:
            suspects = dict(self.ready)
            for _ in range(20):
                self.run(1)
                suspects |= self.ready
            self._failure = self._failure or reports.endless(list(suspects), self.tick)
        if self._failure is not None:
            failure, self._failure = self._failure, None
            raise failure

    def close(self) -> None:
        """Cancel every behaviour and run its cleanup, with time moving on if it waits."""
        if self.closed:
            return
        self.closed = True
        del self._stage._schedulers[self]
        for scope in tuple(self._scopes):
            scope.cancel()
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
                if not self._interrupt():
                    break
                self._settle_closing(failures)
            self._interrupt()
            self.abandon()
            self.generators.forget_all()
        if failures:
            raise failures[0]

    def _settle_closing(self, failures: list[BehaviourError]) -> None:
        """Let the behaviours clean up, and then the generators that they leave."""
        self._settle_noting(failures)
        self.generators.close_all()
        self._settle_noting(failures)

    def _settle_noting(self, failures: list[BehaviourError]) -> None:
        try:
            self.settle()
        except BehaviourError as failure:
            failures.append(failure)

    def _interrupt(self) -> bool:
        leaves = [
            fiber
            for fiber in self.fibers
            if not any(nursery.child_tasks for nursery in fiber.task.child_nurseries)
        ]
        woken = [fiber.interrupt(reports.WorldClosed()) for fiber in leaves]
        return any(woken)
