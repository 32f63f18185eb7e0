"""Who touches whom, kept only for the kinds that someone has asked about."""

from __future__ import annotations

from collections.abc import AsyncIterator, Iterable
from typing import TYPE_CHECKING, Any, cast

from hoptick.errors import MistakeError
from hoptick.physics.kernel.boxes import Box
from hoptick.physics.kernel.broadphase import Broadphase
from hoptick.physics.kernel.overlaps import find_overlaps, in_contact, meeting_time, touching
from hoptick.scheduler import Waker
from hoptick.waits import Signal, State, Steps
from hoptick.waits.base import Moment, Repeat

if TYPE_CHECKING:
    from hoptick.physics.body import Body

Kind = type | str
"""A class of owner, or a category."""


def kind_name(kind: Kind) -> str:
    if not isinstance(kind, type | str):
        raise MistakeError(f"a kind is a class or the name of a category, not {kind!r}")
    return kind if isinstance(kind, str) else kind.__name__


def is_kind(body: Body, kind: Kind) -> bool:
    return body._category == kind if isinstance(kind, str) else isinstance(body.owner, kind)


class TouchListener(Moment[Any]):
    """The touches of one body with one kind. As a wait, it gives the other's owner."""

    __slots__ = ("against", "signal", "state")

    def __init__(self, kind: Kind) -> None:
        self.signal: Signal[Body] = Signal(f"a touch of {kind_name(kind)}")
        self.state = State(f"touching {kind_name(kind)}")
        self.against: tuple[Box, ...] = ()

    def _watch(self, waker: Waker) -> Steps[Any]:
        return (yield from self.signal.where(_is_present)._watch(waker)).owner

    def __aiter__(self) -> AsyncIterator[Any]:
        bodies = aiter(self.signal.where(_is_present))

        async def next_owner() -> Any:
            return (await anext(bodies)).owner

        return Repeat(next_owner)

    def __str__(self) -> str:
        return self.signal.name


def _is_present(body: Body) -> bool:
    return body.space is not None


Touch = tuple["Body", "Body", TouchListener]
"""A body, another that it has newly touched, and the feeler that is to tell of it."""


def in_rounds(index: Broadphase, touches: list[Touch]) -> list[list[Touch]]:
    """Sort touches by when they came, and those that came together by the age of the bodies.

    A touch goes in a later round than any earlier touch of either body. Behaviours run between
    two rounds, so a bullet that a shield has ended never reaches what stands behind it.
    """
    if len(touches) == 1:
        return [touches]
    timed = [(meeting_time(index, touch[0], touch[1]), touch) for touch in touches]
    timed.sort(key=lambda each: (each[0], each[1][0]._order, each[1][1]._order))
    rounds: list[list[Touch]] = []
    latest: dict[Body, tuple[float, int]] = {}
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


class Group:
    """The bodies of one kind, and those that listen for it."""

    def __init__(self, kind: Kind, bodies: Iterable[Body]) -> None:
        self.kind = kind
        self.members: dict[Box, None] = {body: None for body in bodies if is_kind(body, kind)}
        self.listeners: dict[Box, None] = {}
        self._engaged: dict[Box, None] = {}

    def listen(self, index: Broadphase, body: Body) -> None:
        self.listeners[body] = None
        others = index.along(body) if self.members else ()
        if any(
            each in self.members and each is not body and touching(body, each) for each in others
        ):
            body._touch_listeners[self.kind].state.set(True)
            self._engaged[body] = None

    def forget(self, body: Body) -> None:
        for home in (self.members, self.listeners, self._engaged):
            home.pop(body, None)

    def feel(self, index: Broadphase, states: list[State], news: list[Touch]) -> None:
        """Bring the feelers up to date, and list the states that changed and the new touches."""
        if len(self.listeners) <= len(self.members):
            pairs = find_overlaps(index, self.listeners, self.members)
        else:
            pairs = [(b, a) for a, b in find_overlaps(index, self.members, self.listeners)]
        if not pairs and not self._engaged:
            return
        met: dict[Box, list[Box]] = {box: [] for box in self._engaged}
        for box, other in pairs:
            met.setdefault(box, []).append(other)
        self._engaged = {}
        for box, others in met.items():
            body = cast("Body", box)
            feeler = body._touch_listeners[self.kind]
            before = set(feeler.against)
            news += [(body, cast("Body", each), feeler) for each in others if each not in before]
            feeler.against = tuple(each for each in others if in_contact(index, box, each))
            if feeler.against:
                self._engaged[box] = None
            if feeler.state.value != bool(feeler.against):
                feeler.state._set_silently(bool(feeler.against))
                states.append(feeler.state)
