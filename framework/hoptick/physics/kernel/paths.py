"""The path that a box took in the last step, and the zones that lay on it."""

from __future__ import annotations

import math
from typing import Final

from hoptick.physics.kernel.boxes import EPS, INF, SOLID, Box, Shape, below_zero, overlap
from hoptick.physics.kernel.broadphase import Broadphase
from hoptick.physics.kernel.outlines import meeting_time

Leg = tuple[float, float, float, float]
"""The x and y at which a straight part of a path starts, and those at which it ends."""

_STRIDE: Final = 512.0
_MAX_STRIDES: Final = 64


def legs(broadphase: Broadphase, box: Box) -> list[Leg]:
    """The path of its centre.

    A step moves a body along x and then y, but that stands for a straight line wherever the line
    is free. Round a corner, over a hill or on a carrier, the path has each turn that it took.
    """
    straight = box._previous_x, box._previous_y, box._x, box._y
    turns = broadphase.trails.get(box)
    if turns is None or (len(turns) == 1 and _is_free(broadphase, box, straight)):
        return [straight]
    found: list[Leg] = []
    x, y = box._previous_x, box._previous_y
    for next_x, next_y in [*turns, (box._x, box._y)]:
        found.append((x, y, next_x, next_y))
        x, y = next_x, next_y
    return found


def _is_free(broadphase: Broadphase, box: Box, leg: Leg) -> bool:
    if box._previous_x == box._x or box._previous_y == box._y:
        return True
    for shape in broadphase.obstacles(box, box._previous_x, box._previous_y):
        if shape._stops == SOLID and crosses(shape, box, leg):
            return False
    return True


def between(start: float, end: float, low: float, high: float) -> tuple[float, float]:
    """From which fraction of a move to which a number is in a range. Reversed if it never is."""
    if start == end:
        return (0.0, 1.0) if low <= start <= high else (1.0, 0.0)
    first, second = (low - start) / (end - start), (high - start) / (end - start)
    return min(first, second), max(first, second)


def span_within(
    leg: Leg, left: float, top: float, right: float, bottom: float
) -> tuple[float, float]:
    """From which fraction of a leg to which it is in a rectangle. Reversed if it never is."""
    x0, x1 = between(leg[0], leg[2], left, right)
    y0, y1 = between(leg[1], leg[3], top, bottom)
    return max(0.0, max(x0, y0)), min(1.0, min(x1, y1))


def crosses(shape: Shape, box: Box, leg: Leg) -> bool:
    """Whether `box` overlaps `shape` anywhere along a leg."""
    half_width, half_height = box._half_width - 2.0 * EPS, box._half_height - 2.0 * EPS
    extent_x, extent_y = shape._half_width + half_width, shape._half_height + half_height
    start, end = span_within(
        leg, shape._x - extent_x, shape._y - extent_y, shape._x + extent_x, shape._y + extent_y
    )
    slope = shape._slope
    if slope is not None and start < end:
        x, y, dx, dy = leg[0] - slope.left, leg[1], leg[2] - leg[0], leg[3] - leg[1]
        rise, fall = slope.top_slope, slope.bottom_slope
        above = slope.top + rise * x - abs(rise) * half_width - y - half_height
        below = y - half_height - slope.bottom - fall * x - abs(fall) * half_width
        for first, last in (below_zero(above, rise * dx - dy), below_zero(below, dy - fall * dx)):
            start, end = max(start, first), min(end, last)
    return start < end


def outline_crosses(shape: Shape, box: Box, leg: Leg) -> bool:
    """Whether the exact shape of `box` overlaps `shape` along a leg, given that its box does."""
    if box._outline is None:
        return True
    x, y, dx, dy = leg[0] - shape._x, leg[1] - shape._y, leg[2] - leg[0], leg[3] - leg[1]
    return meeting_time(box, shape, -EPS, x, y, dx, dy) < INF


def zones_entered(broadphase: Broadphase, box: Box) -> list[Shape]:
    """Return the zone pieces that `box` entered in the last step, except of zones it began in."""
    met: list[Shape] = []
    for leg in legs(broadphase, box):
        for shape in _zones_near(broadphase, box, leg):
            if crosses(shape, box, leg) and outline_crosses(shape, box, leg):
                met.append(shape)
    if not met:
        return met
    x, y = box._previous_x, box._previous_y
    near = _zones_near(broadphase, box, (x, y, x, y))
    before = [
        shape._zone
        for shape in near
        if overlap(shape, x, y, box._half_width, box._half_height)
        and outline_crosses(shape, box, (x, y, x, y))
    ]
    return [shape for shape in met if shape._zone not in before]


def _zones_near(broadphase: Broadphase, box: Box, leg: Leg) -> list[Shape]:
    """Return the zone pieces near a leg.

    A long diagonal is searched in parts, so that the tiles far from it are not read.
    """
    dx, dy = leg[2] - leg[0], leg[3] - leg[1]
    strides = min(math.floor(min(abs(dx), abs(dy)) / _STRIDE) + 1, _MAX_STRIDES)
    extent_x = abs(dx) / strides / 2.0 + box._half_width
    extent_y = abs(dy) / strides / 2.0 + box._half_height
    found: list[Shape] = []
    for stride in range(strides):
        part = (stride + 0.5) / strides
        x, y = leg[0] + dx * part, leg[1] + dy * part
        found += broadphase.terrain.within(
            x - extent_x, y - extent_y, x + extent_x, y + extent_y
        ).zones
    return found
