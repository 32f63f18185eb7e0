"""Exact tests for round and polygonal bodies, made once their boxes are known to meet."""

from __future__ import annotations

from typing import Final

from hoptick.physics.kernel.boxes import EPS, INF, Box, Shape
from hoptick.physics.kernel.convex import Entry, Part, cast, difference, distance, rectangle

_POINT: Final = Part([(0.0, 0.0)])
_MIN_HALF_SIZE: Final = 1e-5


def box_part(shape: Shape) -> Part:
    """Return the box or the slope with which `shape` stops bodies, measured from its centre."""
    slope = shape._slope
    if slope is None:
        return Part(rectangle(shape._half_width, shape._half_height))
    x, y, left, right = shape._half_width, shape._y, slope.left, slope.right
    tops = [(-x, slope.top_at(left) - y), (x, slope.top_at(right) - y)]
    return Part([*tops, (x, slope.bottom_at(right) - y), (-x, slope.bottom_at(left) - y)])


def _parts(shape: Shape) -> tuple[list[Part], float]:
    if isinstance(shape, Box) and shape._outline is not None:
        return shape._outline.turned, shape._outline.radius
    return [box_part(shape)], 0.0


def _first_entry(
    fixed: list[Part], movers: list[Part], radius: float, x: float, y: float, dx: float, dy: float
) -> Entry:
    left, right = min(x, x + dx) - radius, max(x, x + dx) + radius
    top, bottom = min(y, y + dy) - radius, max(y, y + dy) + radius
    best = INF, 0.0, 0.0
    for a in movers:
        for b in fixed:
            across = a.left + left <= b.right and b.left <= a.right + right
            if across and a.top + top <= b.bottom and b.top <= a.bottom + bottom:
                entry = cast(difference(b, a), radius, x, y, dx, dy)
                if entry[0] == 0.0 and entry[1] == 0.0 and entry[2] == 0.0:
                    return entry
                if entry[0] < best[0]:
                    best = entry
    return best


def meeting_time(
    mover: Shape, fixed: Shape, slack: float, x: float, y: float, dx: float, dy: float
) -> float:
    """Return the fraction of a move at which two shapes come within `slack` px, or `INF`.

    The centre of `mover` starts (x, y) from that of `fixed`. A negative slack asks for an overlap.
    """
    (ours, our_radius), (theirs, their_radius) = _parts(mover), _parts(fixed)
    return _first_entry(theirs, ours, our_radius + their_radius + slack, x, y, dx, dy)[0]


def meets(a: Shape, b: Shape, slack: float) -> bool:
    """Return whether two shapes are within `slack` px of each other now."""
    return meeting_time(a, b, slack, a._x - b._x, a._y - b._y, 0.0, 0.0) < INF


def ray_entry(shape: Shape, x: float, y: float, dx: float, dy: float, radius: float = 0.0) -> Entry:
    """Return where a point, or a circle of `radius`, enters a shape as it moves from (x, y)."""
    parts, own_radius = _parts(shape)
    return _first_entry(parts, [_POINT], own_radius + radius, x - shape._x, y - shape._y, dx, dy)


def gap(a: Shape, b: Shape) -> float:
    """Return the distance between two shapes, which is 0 if they meet."""
    (ours, our_radius), (theirs, their_radius) = _parts(a), _parts(b)
    x, y = a._x - b._x, a._y - b._y
    least = min([distance(difference(other, own), x, y) for own in ours for other in theirs])
    return max(least - our_radius - their_radius, 0.0)


def area_near(box: Box, left: float, top: float, right: float, bottom: float) -> Shape:
    """Return the part of a rectangle that `box` can have met in the last step, as a shape.

    A rectangle that reaches to infinity would leave no precision for the part that matters.
    """
    reach_x = box._half_width + abs(box._x - box._previous_x) + 1.0
    reach_y = box._half_height + abs(box._y - box._previous_y) + 1.0
    area = Shape(
        min(max(left, box._x - reach_x), right),
        min(max(top, box._y - reach_y), bottom),
        max(min(right, box._x + reach_x), left),
        max(min(bottom, box._y + reach_y), top),
    )
    area._half_width = max(area._half_width, _MIN_HALF_SIZE)
    area._half_height = max(area._half_height, _MIN_HALF_SIZE)
    return area


def reaches_into(shape: Shape, left: float, top: float, right: float, bottom: float) -> bool:
    """Whether the exact shape reaches into a rectangle, given that its box does."""
    if not isinstance(shape, Box) or shape._outline is None:
        return True
    return meets(shape, area_near(shape, left, top, right, bottom), -EPS)
