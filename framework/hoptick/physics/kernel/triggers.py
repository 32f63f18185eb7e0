"""Trigger areas: rectangles that a behaviour waits for a box to enter or leave."""

from __future__ import annotations

from typing import Any, Final

from hoptick.physics.kernel.boxes import Box
from hoptick.physics.kernel.broadphase import Broadphase
from hoptick.physics.kernel.outlines import area_near
from hoptick.physics.kernel.paths import Leg, legs, outline_crosses, span_within

_TICKS_PER_SWEEP: Final = 16
"""In a crowd, reading each trigger's watchers from memory costs as much as testing it."""


class Trigger:
    __slots__ = ("bottom", "box", "held", "left", "right", "top", "watchers")

    def __init__(self, box: Box, left: float, top: float, right: float, bottom: float) -> None:
        self.box = box
        box._traced = True
        self.left = left
        self.top = top
        self.right = right
        self.bottom = bottom
        self.watchers: dict[Any, int] = {}
        # What `holds` gave when the watchers were last told.
        self.held = False

    def holds(self, broadphase: Broadphase | None) -> bool:
        """Whether the box is in the rectangle, or went right through it in the last step."""
        box = self.box
        x, y, half_width, half_height = box._x, box._y, box._half_width, box._half_height
        if x + half_width < self.left:
            same_side = box._previous_x + half_width < self.left
        elif x - half_width > self.right:
            same_side = box._previous_x - half_width > self.right
        elif y + half_height < self.top:
            same_side = box._previous_y + half_height < self.top
        elif y - half_height > self.bottom:
            same_side = box._previous_y - half_height > self.bottom
        elif box._outline is None or self._outline_crosses((x, y, x, y)):
            return True
        else:
            same_side = False
        if broadphase is None or (same_side and box not in broadphase.trails):
            return False
        return box not in broadphase.repositioned and self._was_crossed(broadphase)

    def _was_crossed(self, broadphase: Broadphase) -> bool:
        box = self.box
        x, y = box._previous_x, box._previous_y
        half_width, half_height = box._half_width, box._half_height
        across = x + half_width >= self.left and x - half_width <= self.right
        began_inside = across and y + half_height >= self.top and y - half_height <= self.bottom
        if began_inside and self._outline_crosses((x, y, x, y)):
            return False  # it began inside, so it has left rather than crossed
        left, top = self.left - half_width, self.top - half_height
        right, bottom = self.right + half_width, self.bottom + half_height
        for leg in legs(broadphase, box):
            start, end = span_within(leg, left, top, right, bottom)
            if start < end and self._outline_crosses(leg):
                return True
        return False

    def _outline_crosses(self, leg: Leg) -> bool:
        box = self.box
        if box._outline is None:
            return True
        area = area_near(box, self.left, self.top, self.right, self.bottom)
        return outline_crosses(area, box, leg)


def crossed(broadphase: Broadphase, triggers: dict[Trigger, None], tick: int) -> list[Trigger]:
    """Return the triggers that have changed. Now and then, remove those that nobody watches."""
    if tick % _TICKS_PER_SWEEP == 0:
        for trigger in [each for each in triggers if not each.watchers]:
            del triggers[trigger]
    found = [each for each in triggers if each.holds(broadphase) != each.held]
    for trigger in found:
        trigger.held = not trigger.held
    return found
