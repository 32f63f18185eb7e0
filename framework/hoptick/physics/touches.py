"""Touch detection: which bodies have touched each other, or entered an area.

After each step, `Space._step` calls `KindGroup.detect_touches` for every kind that some body has
asked about. That gets the pairs from `kernel.overlaps.find_overlaps`, and keeps the new ones.
`in_rounds` puts them in order, and each `TouchListener` then wakes the behaviours that wait.
"""

from __future__ import annotations

from collections.abc import AsyncIterator, Callable, Iterable
from typing import Any, Protocol

from hoptick.errors import MistakeError
from hoptick.physics.blocks import Rect
from hoptick.physics.kernel.boxes import Box
from hoptick.physics.kernel.broadphase import Broadphase
from hoptick.physics.kernel.overlaps import find_overlaps, in_contact, time_of_impact, touching
from hoptick.physics.kernel.triggers import Trigger
from hoptick.physics.mistakes import clamped
from hoptick.scheduler import Scheduler, Waker, notify
from hoptick.waits import Event, Signal, State, Steps
from hoptick.waits.base import Repeat
from hoptick.waits.conditions import Condition, Sources

Kind = type | str
"""An entity class, or the name of a category."""


def kind_name(kind: Kind) -> str:
    if not isinstance(kind, type | str):
        raise MistakeError(f"a kind is a class or the name of a category, not {kind!r}")
    return kind if isinstance(kind, str) else kind.__name__


def is_kind(body: Box, kind: Kind) -> bool:
    return body._category == kind if isinstance(kind, str) else isinstance(body.owner, kind)


class TouchListener(Event[Any]):
    """The wait that `Body.touches` returns. It gives the owner of each body newly touched."""

    __slots__ = ("_against", "_signal", "_state")

    def __init__(self, kind: Kind) -> None:
        self._signal: Signal[Box] = Signal(f"a touch of {kind_name(kind)}")
        self._state = State(f"touching {kind_name(kind)}")
        self._against: tuple[Box, ...] = ()

    def _watch(self, waker: Waker) -> Steps[Any]:
        return (yield from self._signal.where(_is_present)._watch(waker)).owner

    def __aiter__(self) -> AsyncIterator[Any]:
        bodies = aiter(self._signal.where(_is_present))

        async def next_owner() -> Any:
            return (await anext(bodies)).owner

        return Repeat(next_owner)

    def __str__(self) -> str:
        return self._signal.name


def _is_present(body: Box) -> bool:
    return bool(body._cells)  # only a body in a space is in any cell of a broadphase


Touch = tuple[Box, Box, TouchListener]
"""A body, another that it has newly touched, and the listener that reports it."""


def in_rounds(broadphase: Broadphase, touches: list[Touch]) -> list[list[Touch]]:
    """Sort touches by when they came, and those that came together by the age of the bodies.

    A touch goes in a later round than any earlier touch of either body. Behaviours run between
    two rounds, so a bullet that a shield has ended never reaches what stands behind it.
    """
    if len(touches) == 1:
        return [touches]
    timed = [(time_of_impact(broadphase, touch[0], touch[1]), touch) for touch in touches]
    timed.sort(key=lambda each: (each[0], each[1][0]._order, each[1][1]._order))
    rounds: list[list[Touch]] = []
    latest: dict[Box, tuple[float, int]] = {}
    for time, touch in timed:
        number = 0
        for body in touch[:2]:
            last_time, last_round = latest.get(body, (time, 0))
            number = max(number, last_round + 1 if last_time < time else last_round)
        latest[touch[0]] = latest[touch[1]] = time, number
        if number == len(rounds):
            rounds.append([])
        rounds[number].append(touch)
    return rounds


class KindGroup:
    """The bodies of one kind, and the bodies that listen for touches of that kind."""

    def __init__(self, kind: Kind, bodies: Iterable[Box]) -> None:
        self.members: dict[Box, None] = {body: None for body in bodies if is_kind(body, kind)}
        self.listeners: dict[Box, TouchListener] = {}
        self._in_contact: dict[Box, None] = {}

    def listen(self, broadphase: Broadphase, body: Box, listener: TouchListener) -> None:
        """Start to detect the touches of `body`, and note whether it touches a member already."""
        self.listeners[body] = listener
        others = broadphase.along(body) if self.members else ()
        if any(
            each in self.members and each is not body and touching(body, each) for each in others
        ):
            listener._state.set(True)
            self._in_contact[body] = None

    def forget(self, body: Box) -> None:
        self.members.pop(body, None)
        self.listeners.pop(body, None)
        self._in_contact.pop(body, None)

    def detect_touches(
        self, broadphase: Broadphase, states: list[State], new_touches: list[Touch]
    ) -> None:
        """Find the touches of the last step.

        Those that have just begun are added to `new_touches`, and each `touching` state that has
        changed is added to `states`.
        """
        if len(self.listeners) <= len(self.members):
            pairs = find_overlaps(broadphase, self.listeners, self.members)
        else:
            pairs = [(b, a) for a, b in find_overlaps(broadphase, self.members, self.listeners)]
        if not pairs and not self._in_contact:
            return
        met: dict[Box, list[Box]] = {box: [] for box in self._in_contact}
        for box, other in pairs:
            met.setdefault(box, []).append(other)
        self._in_contact = {}
        for box, others in met.items():
            listener = self.listeners[box]
            before = set(listener._against)
            new_touches += [(box, each, listener) for each in others if each not in before]
            listener._against = tuple(each for each in others if in_contact(broadphase, box, each))
            if listener._against:
                self._in_contact[box] = None
            if listener._state.value != bool(listener._against):
                listener._state._set_silently(bool(listener._against))
                states.append(listener._state)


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
