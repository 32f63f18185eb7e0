"""Which boxes have met during a step."""

from __future__ import annotations

from hoptick.physics.kernel.boxes import (
    BODY,
    EPS,
    INF,
    OPEN,
    PLATFORM,
    SOLID,
    WALL_TIME,
    Box,
    collides,
)
from hoptick.physics.kernel.index import Index, claims
from hoptick.physics.kernel.paths import Leg, span_within


def touching(a: Box, b: Box) -> bool:
    """Whether they overlap now, or lie side against side while either is solid."""
    x, y = abs(a.cx - b.cx) - a.hw - b.hw, abs(a.cy - b.cy) - a.hh - b.hh
    slack = -EPS if a._stops == OPEN and b._stops == OPEN else EPS
    return min(x, y) < -EPS and max(x, y) < slack


def _overlap_time(a: Box, b: Box, leg: Leg) -> float:
    """When they first overlap as the offset of `a` from `b` goes along a leg, or `INF`."""
    wide, high = a.hw + b.hw - EPS, a.hh + b.hh - EPS
    start, end = span_within(leg, -wide, -high, wide, high)
    return start if start < end else INF


def _crossing_time(a: Box, b: Box) -> float:
    """When they first overlapped, if each came in a straight line. It is `INF` if they did not."""
    time = _overlap_time(a, b, (a.px - b.px, a.py - b.py, a.cx - b.cx, a.cy - b.cy))
    if 0.0 < time < INF and (_went_round(a, b) or _went_round(b, a)):
        return INF
    return time


def _went_round(box: Box, solid: Box) -> bool:
    """Whether `solid` would have stopped `box`, so that a straight line only cuts its corner."""
    if box._role != BODY or solid._stops != SOLID or not collides(box, solid):
        return False
    if solid._role == PLATFORM or (solid._role == BODY and box._stops == SOLID):
        return True
    # Nothing stops a solid body from running over this one, when its turn comes to move.
    has_moved = solid._role != BODY or box._order < solid._order
    x, y = (box.cx, box.cy) if has_moved else (box.px, box.py)
    leg = x - solid.px, y - solid.py, x - solid.cx, y - solid.cy
    return _overlap_time(box, solid, leg) == INF


def meeting_time(index: Index, a: Box, b: Box) -> float:
    """When two boxes that have met in this step did so. It only serves to put touches in order."""
    time = _crossing_time(a, b)
    collisions = index.collisions.get(a)
    if collisions is not None and b in collisions:
        return min(time, collisions[b])
    return min(time, WALL_TIME)


def in_contact(index: Index, a: Box, b: Box) -> bool:
    """Whether they touch now, or one has stopped or pushed the other in this step."""
    return touching(a, b) or (a in index.collisions and b in index.collisions[a])


def meetings(index: Index, few: dict[Box, None], many: dict[Box, None]) -> list[tuple[Box, Box]]:
    """Each pair of one of `few` and one of `many` that has met.

    The cost grows with `len(few)`, so pass the smaller set first.
    """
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
        if a in index.collisions:
            for b in index.collisions[a]:
                near.pop(b, None)
                if b in many:
                    pairs.append((a, b))
        for b in near:
            if b in many and b is not a:
                # Most are far off, by more than the two have moved.
                reach = a.hw + b.hw + abs(a.cx - a.px - b.cx + b.px) + 1.0
                if abs(a.cx - b.cx) < reach and (touching(a, b) or _crossing_time(a, b) < INF):
                    pairs.append((a, b))
    return pairs
