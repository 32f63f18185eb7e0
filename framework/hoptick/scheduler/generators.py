"""Closes the async generators that behaviours leave unfinished, at a repeatable point in a tick.

Left to Trio, a dropped generator would clean up whenever Trio's own loop next had a turn. Here its
cleanup starts as soon as it is dropped, in a task of its own in case it has to wait. Python's cycle
collector runs at unpredictable times, so a generator that it finds is held back until its behaviour
or entity ends.
"""

from __future__ import annotations

import gc
import itertools
import sys
import threading
import traceback
import weakref
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from types import AsyncGeneratorType, FrameType, FunctionType, ModuleType
from typing import Any

import trio
from trio.lowlevel import Task, enable_ki_protection

from hoptick.scheduler.collecting import collect_all
from hoptick.scheduler.shortcuts import ScopeBlock
from hoptick.scheduler.stepper import Stepper, running_fiber

_Generator = AsyncGeneratorType[Any, Any]
_SHARED = type, ModuleType, FunctionType, FrameType, Task, trio.Nursery, trio.CancelScope


@dataclass(slots=True, eq=False)
class _Started:
    """A generator that a behaviour has begun to iterate."""

    key: int
    reference: weakref.ref[_Generator]
    label: object
    scope: trio.CancelScope
    """The scope in which it began. Any that it opens lie inside this one."""
    garbage: _Generator | None = None
    """The generator, once the cycle collector has found that nothing else refers to it."""
    owner_ended: bool = False

    @property
    def generator(self) -> _Generator | None:
        """The generator, if it stands at a `yield` and so can be closed."""
        generator = self.garbage or self.reference()
        return generator if generator and generator.ag_frame and not generator.ag_running else None


class Generators:
    """The open async generators of one world, grouped by the entity that began each."""

    def __init__(self, stepper: Stepper[Any]) -> None:
        self._stepper, self._thread = stepper, threading.get_ident()
        stepper.generator_hooks = self._begin, self._drop
        self.started: dict[int, _Started] = {}
        """The open generators by their `id`, oldest first."""
        self.suspects: list[_Started] = []
        """The generators whose behaviour or entity ended in this phase, which may need closing."""
        self._by_owner: dict[int, dict[_Started, None]] = {}
        self._cleanups: dict[int, dict[trio.CancelScope, None]] = {}  # also by the owner's id
        self._freed: list[_Started] = []
        self._collecting_thread: int | None = None

    def end_behaviour(self, label: object, completed: bool) -> None:
        """Close the generators that a behaviour leaves open. Its task calls this as it ends."""
        left = [each for each in self._of(_owner(label)) if each.label is label]
        error, fiber = None if completed else sys.exception(), running_fiber()
        if left and isinstance(error, trio.Cancelled):
            # This drops the generators that only local variables refer to.
            traceback.clear_frames(error.__traceback__)
        failed = isinstance(error, Exception)
        for each in left:
            if fiber and (each.garbage or failed or self._scopes_of(each)):
                self._close(each)
        self.suspects += left

    def end_owner(self, owner: object) -> None:
        """Cancel an ended entity's waiting cleanups, and mark its generators as suspects."""
        if not (self._by_owner or self._cleanups):
            return
        for scope in tuple(self._cleanups.get(id(owner), ())):
            scope.cancel()
        if own := self._of(owner):
            for each in own:
                each.owner_ended = True
            self.suspects += own
            # Suspects are checked only after tasks have run, so make sure that one does.
            self._stepper.start_task(_nothing(), own[0].label)

    def close_garbage(self) -> None:
        """Close those suspects that only a reference cycle or an ended entity keeps alive."""
        suspects, self.suspects = self.suspects, []
        suspects = [each for each in suspects if self._is_open(each) and each.generator]
        owners = {id(_owner(each.label)): _owner(each.label) for each in suspects}
        kept = _held_by(value for owner in owners.values() for value in _attributes(owner))
        if any(each.key not in kept and not each.garbage for each in suspects):
            collect_all()
        for each in suspects:
            if each.garbage or (each.owner_ended and each.key in kept):
                self._close(each)

    def close_all(self) -> None:
        """Start the cleanup of every generator that is left, as the world closes."""
        for each in list(self.started.values()):
            each.owner_ended = True
            self._close(each)
        for scopes in self._cleanups.values():
            for scope in scopes:
                scope.cancel()

    def forget_all(self) -> None:
        self.started.clear()
        self._by_owner.clear()
        if self._note_collection in gc.callbacks:
            gc.callbacks.remove(self._note_collection)

    def _begin(self, generator: _Generator) -> None:
        while self._freed:
            if not (freed := self._freed.pop()).garbage:
                self._forget(freed)
        if (fiber := self._stepper.running) is None:
            return
        if self._note_collection not in gc.callbacks:
            gc.callbacks.append(self._note_collection)
        # Python clears weak references before it calls `_drop`, so the record has to stay a while.
        key = id(generator)
        reference = weakref.ref(generator, lambda _: self._note_freed(key))
        each = self.started[key] = _Started(key, reference, fiber.label, fiber.scope)
        self._by_owner.setdefault(id(_owner(fiber.label)), {})[each] = None

    def _note_freed(self, key: int) -> None:
        if key in self.started:
            self._freed.append(self.started[key])

    def _note_collection(self, phase: str, _: object) -> None:
        self._collecting_thread = threading.get_ident() if phase == "start" else None

    @enable_ki_protection
    def _drop(self, generator: _Generator) -> None:
        if (each := self.started.get(id(generator))) is not None:
            each.garbage = generator
            thread = threading.get_ident()
            if thread == self._thread and thread != self._collecting_thread:
                self._close(each)

    def _close(self, each: _Started) -> None:
        if not self._is_open(each) or (generator := each.generator) is None:
            return
        scope, fiber = trio.CancelScope(), self._stepper.running
        at_once = fiber is not None and fiber is running_fiber()
        if each.owner_ended or (fiber and at_once and fiber.cancelled):
            scope.cancel()
        scopes = self._scopes_of(each)
        take_scopes = fiber.hand_over(scopes) if fiber and scopes else None
        self._forget(each)
        self._cleanups.setdefault(id(_owner(each.label)), {})[scope] = None
        cleanup = self._stepper.start_task(
            self._clean_up(generator, each.label, scope, take_scopes), each.label
        )
        if at_once:
            self._stepper.run_at_once(cleanup)

    async def _clean_up(
        self,
        generator: _Generator,
        label: object,
        scope: trio.CancelScope,
        take_scopes: Callable[[], None] | None,
    ) -> None:
        frame = generator.ag_frame
        place = frame and f"{frame.f_code.co_filename}:{frame.f_lineno}"
        del frame  # Holding it would keep alive the generators in its local variables.
        try:
            with scope:
                if take_scopes is not None:
                    take_scopes()
                try:
                    await generator.aclose()
                except* GeneratorExit:  # A nursery inside the generator wraps it in a group.
                    pass
        except trio.Cancelled:
            raise
        except BaseException as error:
            self._stepper.driver.fail(error, label, place)
        finally:
            _discard(self._cleanups, id(_owner(label)), scope)

    def _scopes_of(self, each: _Started) -> list[trio.CancelScope]:
        """Return the running task's innermost cancel scopes that this generator opened."""
        fiber = running_fiber()
        if fiber and fiber is self._stepper.running and (inner := fiber.scopes_inside(each.scope)):
            held = _held_by([each.generator])
            return list(itertools.takewhile(lambda scope: id(scope) in held, inner))
        return []

    def _is_open(self, each: _Started) -> bool:
        return self.started.get(each.key) is each

    def _of(self, owner: object) -> list[_Started]:
        own = list(self._by_owner.get(id(owner), ()))
        return [each for each in own if each.garbage or each.reference()]

    def _forget(self, each: _Started) -> None:
        if self._is_open(each):
            del self.started[each.key]
            _discard(self._by_owner, id(_owner(each.label)), each)


async def _nothing() -> None:
    pass


def _owner(label: object) -> object:
    return getattr(label, "owner", label)


def _attributes(owner: object) -> Iterable[object]:
    return getattr(owner, "__dict__", {}).values()


def _discard(groups: dict[int, dict[Any, None]], key: int, member: object) -> None:
    del groups[key][member]
    if not groups[key]:
        del groups[key]


def _held_by(things: Iterable[object]) -> set[int]:
    """Return the ids of these objects and all they refer to, stopping at the engine's objects."""
    found: set[int] = set()
    waiting = list(things)
    while waiting:
        if id(thing := waiting.pop()) not in found:
            found.add(id(thing))
            if isinstance(thing, ScopeBlock):
                waiting.append(thing.scope)
            kinds = type(thing).__mro__
            if not any(kind in _SHARED or kind.__module__.startswith("hoptick.") for kind in kinds):
                waiting += filter(gc.is_tracked, gc.get_referents(thing))
    return found
