"""Touch detection: which bodies have touched each other, or entered an area.

After each step, `Space._step` calls `kernel.kinds.KindGroup.detect_touches` for every kind that
some body has asked about, and puts the new touches in order. Each `TouchListener` then wakes the
behaviours that wait.
"""

from __future__ import annotations

from collections.abc import AsyncIterator, Callable
from typing import Any, Protocol

from hoptick.errors import MistakeError
from hoptick.physics.blocks import Rect
from hoptick.physics.kernel.boxes import Box
from hoptick.physics.kernel.broadphase import Broadphase
from hoptick.physics.kernel.triggers import Trigger
from hoptick.physics.mistakes import clamped
from hoptick.scheduler import Scheduler, Waker, notify
from hoptick.waits import Event, Signal, State, Steps
from hoptick.waits.base import Repeat
from hoptick.waits.conditions import Condition, Sources

Kind = type | str
"""An entity class, or the name of a category."""
KINDS = (type, str)
"""The same for `isinstance`, which is several times faster with a tuple."""


def kind_name(kind: Kind) -> str:
    if not isinstance(kind, KINDS):
        raise MistakeError(f"a kind is a class or the name of a category, not {kind!r}")
    return kind if isinstance(kind, str) else kind.__name__


class TouchListener(Event[Any]):
    """The wait that `Body.touches` returns. It gives the owner of each body newly touched."""

    __slots__ = ("_signal", "_state")

    def __init__(self, kind: Kind) -> None:
        name = kind_name(kind)
        self._signal: Signal[Box] = Signal(f"a touch of {name}")
        self._state = State(f"touching {name}")

    def _watch(self, waker: Waker) -> Steps[Any]:
        return (yield from self._signal._listen(_is_present).steps(waker)).owner

    def __aiter__(self) -> AsyncIterator[Any]:
        bodies = aiter(self._signal.where(_is_present))

        async def next_owner() -> Any:
            return (await anext(bodies)).owner

        return Repeat(next_owner)

    def __str__(self) -> str:
        return self._signal.name


def _is_present(body: Box) -> bool:
    return bool(body._cells)  # only a body in a space is in any cell of a broadphase


class _Space(Protocol):
    """The part of a `Space` that an area needs."""

    _broadphase: Broadphase
    _triggers: dict[Trigger, None]


class InArea(Condition):
    """The condition that `Body.in_area` returns. It is checked only while someone waits for it."""

    __slots__ = ("_area", "_get_space", "_trigger")

    def __init__(self, body: Box, area: Rect, get_space: Callable[[], _Space | None]) -> None:
        self._area, self._get_space = area, get_space
        self._trigger = Trigger(body, *map(float, clamped(*area)))

    def __bool__(self) -> bool:
        space = self._get_space()
        return self._trigger.holds(None if space is None else space._broadphase)

    def _sources(self, scheduler: Scheduler) -> Sources:
        trigger, space = self._trigger, self._get_space()
        if space is None:
            return (scheduler.polled,)
        if trigger.held != trigger.holds(space._broadphase):
            trigger.held = not trigger.held
            notify(trigger.watchers)
        space._triggers[trigger] = None
        return (trigger.watchers,)

    def __str__(self) -> str:
        return "in the area from ({:g}, {:g}) to ({:g}, {:g})".format(*self._area)
