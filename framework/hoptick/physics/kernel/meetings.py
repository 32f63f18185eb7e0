"""Which boxes have met during a step."""

from __future__ import annotations

from hoptick.physics.kernel.boxes import EPS, OPEN, Box
from hoptick.physics.kernel.index import Index, claims


def touching(a: Box, b: Box) -> bool:
    """Whether they overlap now, or lie side against side while either is solid."""
    x, y = abs(a.cx - b.cx) - a.hw - b.hw, abs(a.cy - b.cy) - a.hh - b.hh
    slack = -EPS if a.stops == OPEN and b.stops == OPEN else EPS
    return min(x, y) < -EPS and max(x, y) < slack


def _crossed(a: Box, b: Box) -> bool:
    """Whether they overlapped on the way, if each came in a straight line."""
    x0, x1 = _times(a.px - b.px, a.cx - b.cx, a.hw + b.hw - EPS)
    y0, y1 = _times(a.py - b.py, a.cy - b.cy, a.hh + b.hh - EPS)
    return max(0.0, max(x0, y0)) < min(1.0, min(x1, y1))


def _times(start: float, end: float, reach: float) -> tuple[float, float]:
    if start == end:
        return (0.0, 1.0) if abs(start) < reach else (1.0, 0.0)
    first, second = (-reach - start) / (end - start), (reach - start) / (end - start)
    return min(first, second), max(first, second)


def meetings(index: Index, few: dict[Box, None], many: dict[Box, None]) -> list[tuple[Box, Box]]:
    """Each pair of one of `few` and one of `many` that has met. It costs by the first."""
    pairs: list[tuple[Box, Box]] = []
    leapers = {box: None for box in index.leapers if box in many}
    for a in few:
        if claims(a, a.px, a.py) and len(a.cells) <= 9:
            near: dict[Box, None] = {}
            for cell in a.cells:
                near.update(cell.boxes)
        else:
            near = index.along(a)
        near.update(leapers)
        for b in near:
            if b in many and b is not a:
                # Most are far off, by more than the two have moved.
                reach = a.hw + b.hw + abs(a.cx - a.px - b.cx + b.px) + 1.0
                if abs(a.cx - b.cx) < reach and (touching(a, b) or _crossed(a, b)):
                    pairs.append((a, b))
    return pairs
