"""The condition that a body is in a rectangle."""

from __future__ import annotations

from hoptick.physics.blocks import Rect
from hoptick.physics.kernel.triggers import Trigger
from hoptick.physics.placed import Placed
from hoptick.physics.queries import clamped
from hoptick.scheduler import Scheduler, notify
from hoptick.waits.conditions import Condition, Sources


class InArea(Condition):
    __slots__ = ("_area", "_body", "_fence")

    def __init__(self, body: Placed, area: Rect) -> None:
        self._body, self._area = body, area
        self._fence = Trigger(body, *map(float, clamped(*area)))

    def __bool__(self) -> bool:
        space = self._body.space
        return self._fence.holds(None if space is None else space.index)

    def _sources(self, scheduler: Scheduler) -> Sources:
        fence, space = self._fence, self._body.space
        if space is None:
            return (scheduler.polled,)
        if fence.held != fence.holds(space.index):
            fence.held = not fence.held
            notify(fence.watchers)
        space._triggers[fence] = None
        return (fence.watchers,)

    def __str__(self) -> str:
        return "in the area from ({:g}, {:g}) to ({:g}, {:g})".format(*self._area)
