"""The way that a box went in the last step, and what lay on it."""

from __future__ import annotations

import math
from typing import Final

from hoptick.physics.kernel.boxes import EPS, SOLID, Box, Shape, below_zero, overlap
from hoptick.physics.kernel.broadphase import Broadphase

Leg = tuple[float, float, float, float]
"""The x and y at which a straight part of a path starts, and those at which it ends."""

_STRIDE: Final = 512.0
_MAX_STRIDES: Final = 64


def legs(index: Broadphase, box: Box) -> list[Leg]:
    """The path of its centre.

    A step moves a body along x and then y, but that stands for a straight line wherever the line
    is free. Round a corner, over a hill or on a carrier, the path has each turn that it took.
    """
    straight = box._previous_x, box._previous_y, box._x, box._y
    turns = index.trails.get(box)
    if turns is None or (len(turns) == 1 and _is_free(index, box, straight)):
        return [straight]
    found: list[Leg] = []
    x, y = box._previous_x, box._previous_y
    for next_x, next_y in [*turns, (box._x, box._y)]:
        found.append((x, y, next_x, next_y))
        x, y = next_x, next_y
    return found


def _is_free(index: Broadphase, box: Box, leg: Leg) -> bool:
    if box._previous_x == box._x or box._previous_y == box._y:
        return True
    for shape in index.obstacles(box, box._previous_x, box._previous_y):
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
    hw, hh = box._half_width - 2.0 * EPS, box._half_height - 2.0 * EPS
    wide, high = shape._half_width + hw, shape._half_height + hh
    start, end = span_within(
        leg, shape._x - wide, shape._y - high, shape._x + wide, shape._y + high
    )
    slant = shape._slope
    if slant is not None and start < end:
        x, y, dx, dy = leg[0] - slant.left, leg[1], leg[2] - leg[0], leg[3] - leg[1]
        rise, fall = slant.top_slope, slant.bottom_slope
        above = slant.top + rise * x - abs(rise) * hw - y - hh
        below = y - hh - slant.bottom - fall * x - abs(fall) * hw
        for low, high in (below_zero(above, rise * dx - dy), below_zero(below, dy - fall * dx)):
            start, end = max(start, low), min(end, high)
    return start < end


def zones_entered(index: Broadphase, box: Box) -> list[Shape]:
    """The pieces that it went into in the last step, of zones that it did not start in."""
    met: list[Shape] = []
    for leg in legs(index, box):
        for shape in _zones_near(index, box, leg):
            if crosses(shape, box, leg):
                met.append(shape)
    if not met:
        return met
    x, y = box._previous_x, box._previous_y
    near = _zones_near(index, box, (x, y, x, y))
    before = [
        shape._zone for shape in near if overlap(shape, x, y, box._half_width, box._half_height)
    ]
    return [shape for shape in met if shape._zone not in before]


def _zones_near(index: Broadphase, box: Box, leg: Leg) -> list[Shape]:
    """A long slanted leg is searched in strides, so as not to read all the tiles around it."""
    dx, dy = leg[2] - leg[0], leg[3] - leg[1]
    strides = min(math.floor(min(abs(dx), abs(dy)) / _STRIDE) + 1, _MAX_STRIDES)
    wide, high = (
        abs(dx) / strides / 2.0 + box._half_width,
        abs(dy) / strides / 2.0 + box._half_height,
    )
    found: list[Shape] = []
    for stride in range(strides):
        part = (stride + 0.5) / strides
        x, y = leg[0] + dx * part, leg[1] + dy * part
        found += index.terrain.within(x - wide, y - high, x + wide, y + high).zones
    return found
