"""Rectangles that someone waits for a box to enter or leave."""

from __future__ import annotations

from typing import Any

from hoptick.physics.kernel.boxes import Box
from hoptick.physics.kernel.broadphase import Broadphase
from hoptick.physics.kernel.paths import legs, span_within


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

    def holds(self, index: Broadphase | None) -> bool:
        """Whether the box is in the rectangle, or went right through it in the last step."""
        box = self.box
        x, y, hw, hh = box._x, box._y, box._half_width, box._half_height
        if x + hw < self.left:
            same_side = box._previous_x + hw < self.left
        elif x - hw > self.right:
            same_side = box._previous_x - hw > self.right
        elif y + hh < self.top:
            same_side = box._previous_y + hh < self.top
        elif y - hh > self.bottom:
            same_side = box._previous_y - hh > self.bottom
        else:
            return True
        if index is None or (same_side and box not in index.trails):
            return False
        return box not in index.placed and self._was_crossed(index)

    def _was_crossed(self, index: Broadphase) -> bool:
        box = self.box
        x, y, hw, hh = box._previous_x, box._previous_y, box._half_width, box._half_height
        across = x + hw >= self.left and x - hw <= self.right
        if across and y + hh >= self.top and y - hh <= self.bottom:
            return False  # it has only left
        left, top, right, bottom = self.left - hw, self.top - hh, self.right + hw, self.bottom + hh
        for leg in legs(index, box):
            start, end = span_within(leg, left, top, right, bottom)
            if start < end:
                return True
        return False


def crossed(index: Broadphase, fences: dict[Trigger, None]) -> list[Trigger]:
    """At least the watched ones that have changed. Those that nobody watches are dropped."""
    found = [each for each in fences if not each.watchers or each.holds(index) != each.held]
    for fence in found:
        fence.held = fence.holds(index)
        if not fence.watchers:
            del fences[fence]
    return found
