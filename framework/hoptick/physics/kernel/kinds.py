"""The bodies of one kind: who has begun or ceased to touch them, and which are at a place."""

from __future__ import annotations

import math
from typing import Any, Final

from hoptick.physics.kernel.box_sets import BoxSet
from hoptick.physics.kernel.boxes import EPS, INF, Box, Shape, by_order
from hoptick.physics.kernel.broadphase import Broadphase
from hoptick.physics.kernel.outlines import gap, reaches_into
from hoptick.physics.kernel.overlaps import find_overlaps, time_of_impact, touching

Touch = tuple[Box, Box, Any]
"""A body, another that it has newly touched, and the kind of that other."""

_FIRST_RADIUS: Final = 24.0
_FEW: Final = 16
"""With no more members than this, `nearest` tries them all."""


class KindGroup:
    """The bodies of one kind, and the bodies that listen for touches of that kind."""

    def __init__(self, broadphase: Broadphase, kind: Any) -> None:
        self.kind = kind
        self.members = BoxSet(broadphase)
        self.listeners = BoxSet(broadphase)
        self._is_category = isinstance(kind, str)
        self._broadphase = broadphase
        # For each listener that touches a member, the members whose touches it has been told of.
        self._against: dict[Box, dict[Box, None]] = {}

    def classify(self, box: Box) -> None:
        """Make a box a member if it is of the kind, and otherwise not."""
        if box._category == self.kind if self._is_category else isinstance(box.owner, self.kind):
            self.members.add(box)
        else:
            self.members.discard(box)

    def listen(self, box: Box) -> bool:
        """Start to detect the touches of `box`, and return whether it touches a member already."""
        self.listeners.add(box)
        for other in self.members.along(box):
            if other is not box and touching(box, other):
                self._against[box] = {}
                return True
        return False

    def forget(self, box: Box) -> None:
        self.members.discard(box)
        self.listeners.discard(box)
        if box in self._against:
            del self._against[box]

    def detect_touches(self, new_touches: list[Touch]) -> list[tuple[Box, bool]]:
        """Add the touches that began in the last step to `new_touches`.

        Return each listener that has begun or ceased to touch any member, with whether it does.
        """
        broadphase, before = self._broadphase, self._against
        now: dict[Box, dict[Box, None]] = {}
        changes: list[tuple[Box, bool]] = []
        listeners_are_fewer = len(self.listeners.boxes) <= len(self.members.boxes)
        if listeners_are_fewer:
            pairs = find_overlaps(broadphase, list(self.listeners.boxes), self.members)
        else:
            pairs = find_overlaps(broadphase, list(self.members.boxes), self.listeners)
        for a, b, is_in_contact in pairs:
            box, other = (a, b) if listeners_are_fewer else (b, a)
            known = before.get(box)
            if known is None or other not in known:
                new_touches.append((box, other, self.kind))
            if is_in_contact:
                against = now.get(box)
                if against is None:
                    against = now[box] = {}
                    if known is None:
                        changes.append((box, True))
                against[other] = None
        for box in before:
            if box not in now:
                changes.append((box, False))
        self._against = now
        return changes

    def overlapping(self, left: float, top: float, right: float, bottom: float) -> list[Any]:
        """Return the owners of the members that reach into a rectangle, oldest first."""
        near = self.members.near(
            min(left, right), min(top, bottom), max(left, right), max(top, bottom)
        )
        found = [
            box
            for box in near
            if left + EPS - box._half_width < box._x < right - EPS + box._half_width
            and top + EPS - box._half_height < box._y < bottom - EPS + box._half_height
            and (box._outline is None or reaches_into(box, left, top, right, bottom))
        ]
        if len(found) > 1:
            found.sort(key=by_order)
        return [box.owner for box in found]

    def nearest(self, x: float, y: float, within: float) -> Any:
        """Return the owner of the nearest member, or None if none is within that distance."""
        radius, count = _FIRST_RADIUS, len(self.members.boxes)
        # Past this radius, a search reads more cells than there are members.
        while count > _FEW + (radius / _FIRST_RADIUS) * (radius / _FIRST_RADIUS):
            near = self.members.near(x - radius, y - radius, x + radius, y + radius)
            best, distance = _nearest(near, x, y)
            if radius >= within or distance < radius:
                break
            radius *= 2.0
        else:
            best, distance = _nearest(list(self.members.boxes), x, y)
        return best.owner if best is not None and distance <= within else None


def _nearest(boxes: list[Box], x: float, y: float) -> tuple[Box | None, float]:
    best: Box | None = None
    least = INF
    for box in boxes:
        dx, dy = abs(box._x - x) - box._half_width, abs(box._y - y) - box._half_height
        if dx <= least and dy <= least:
            distance = math.sqrt((dx * dx if dx > 0.0 else 0.0) + (dy * dy if dy > 0.0 else 0.0))
            if box._outline is not None:
                distance = gap(box, Shape(x, y, x, y))
            if best is None or distance < least or (distance == least and box._order < best._order):
                best, least = box, distance
    return best, least


def in_rounds(broadphase: Broadphase, touches: list[Touch]) -> list[list[Touch]]:
    """Sort touches by when they came, and those that came together by the age of the bodies.

    A touch goes in a later round than any earlier touch of either body. Behaviours run between
    two rounds, so a bullet that a shield has ended never reaches what stands behind it.
    """
    if len(touches) == 1:
        return [touches]
    timed = [
        (time_of_impact(broadphase, touch[0], touch[1]), touch[0]._order, touch[1]._order, place)
        for place, touch in enumerate(touches)
    ]
    timed.sort()
    rounds: list[list[Touch]] = []
    latest: dict[Box, tuple[float, int]] = {}
    for time, _, _, place in timed:
        touch, number = touches[place], 0
        for body in (touch[0], touch[1]):
            if body in latest:
                last_time, last_round = latest[body]
                number = max(number, last_round + 1 if last_time < time else last_round)
        latest[touch[0]] = latest[touch[1]] = time, number
        if number == len(rounds):
            rounds.append([])
        rounds[number].append(touch)
    return rounds
