"""The narrow phase of touch detection: which pairs of boxes have overlapped during a step."""

from __future__ import annotations

from hoptick.physics.kernel.box_sets import BoxSet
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
from hoptick.physics.kernel.broadphase import Broadphase
from hoptick.physics.kernel.outlines import meeting_time, meets
from hoptick.physics.kernel.paths import Leg, span_within


def touching(a: Box, b: Box) -> bool:
    """Whether they overlap now, or lie side against side while either is solid."""
    x = abs(a._x - b._x) - a._half_width - b._half_width
    y = abs(a._y - b._y) - a._half_height - b._half_height
    slack = -EPS if a._stops == OPEN and b._stops == OPEN else EPS
    if not (min(x, y) < -EPS and max(x, y) < slack):
        return False
    return (a._outline is None and b._outline is None) or meets(a, b, slack)


def _overlap_time(a: Box, b: Box, leg: Leg) -> float:
    """When they first overlap as the offset of `a` from `b` goes along a leg, or `INF`."""
    extent_x, extent_y = a._half_width + b._half_width - EPS, a._half_height + b._half_height - EPS
    start, end = span_within(leg, -extent_x, -extent_y, extent_x, extent_y)
    return start if start < end else INF


def _crossing_time(a: Box, b: Box) -> float:
    """When they first overlapped, if each came in a straight line. It is `INF` if they did not."""
    leg = a._previous_x - b._previous_x, a._previous_y - b._previous_y, a._x - b._x, a._y - b._y
    time = _overlap_time(a, b, leg)
    if time < INF and (a._outline is not None or b._outline is not None):
        time = meeting_time(a, b, -EPS, leg[0], leg[1], leg[2] - leg[0], leg[3] - leg[1])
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
    x, y = (box._x, box._y) if has_moved else (box._previous_x, box._previous_y)
    leg = x - solid._previous_x, y - solid._previous_y, x - solid._x, y - solid._y
    return _overlap_time(box, solid, leg) == INF


def time_of_impact(broadphase: Broadphase, a: Box, b: Box) -> float:
    """When two boxes that have met in this step did so. It only serves to put touches in order."""
    time = _crossing_time(a, b)
    collisions = broadphase.collisions.get(a)
    if collisions is not None and b in collisions:
        return min(time, collisions[b])
    return min(time, WALL_TIME)


def find_overlaps(
    broadphase: Broadphase, few: list[Box], many: BoxSet
) -> list[tuple[Box, Box, bool]]:
    """Return each pair of one of `few` and one of `many` that has touched in this step.

    Each comes with whether they touch now, or one has stopped or pushed the other in this step.
    The cost grows with `len(few)`, so pass the smaller set first.
    """
    pairs: list[tuple[Box, Box, bool]] = []
    if len(few) > 1:
        many.expect(len(few))
    for a in few:
        collided = broadphase.collisions.get(a)
        if collided is not None:
            pairs += [(a, b, True) for b in collided if b in many.boxes]
        for b in many.along(a):
            if b is not a and (collided is None or b not in collided):
                touches_now = touching(a, b)
                if touches_now or _crossing_time(a, b) < INF:
                    pairs.append((a, b, touches_now))
    return pairs
