"""Rectangles that someone waits for a box to enter or leave."""

from __future__ import annotations

from typing import Any

from hoptick.physics.kernel.boxes import Box


class Fence:
    __slots__ = ("bottom", "box", "held", "left", "right", "top", "watchers")

    def __init__(self, box: Box, left: float, top: float, right: float, bottom: float) -> None:
        self.box = box
        self.left = left
        self.top = top
        self.right = right
        self.bottom = bottom
        self.watchers: dict[Any, int] = {}
        # What `holds` gave when the watchers were last told.
        self.held = False

    def holds(self) -> bool:
        box = self.box
        return (
            box.cx + box.hw >= self.left
            and box.cx - box.hw <= self.right
            and box.cy + box.hh >= self.top
            and box.cy - box.hh <= self.bottom
        )


def crossed(fences: dict[Fence, None]) -> list[Fence]:
    """At least the watched ones that have changed. Those that nobody watches are dropped."""
    found = [each for each in fences if not each.watchers or each.holds() != each.held]
    for fence in found:
        fence.held = fence.holds()
        if not fence.watchers:
            del fences[fence]
    return found
