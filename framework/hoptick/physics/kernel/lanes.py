"""The fast path on a slope. A lane is a stretch of it on which a body can meet nothing else.

It takes the place of the free area, and a move along it ends exactly where the full move would.
"""

from __future__ import annotations

from typing import Final

from hoptick.physics.kernel.boxes import FLOOR, INF, SOLID, Box, Shape, Slope

_END_PX: Final = 0.01
"""A lane stops this far short of the ends of its slope."""
_CLEARANCE: Final = 1e-5
_GENTLEST: Final = 0.01


def measure_lane(box: Box, floor: Shape, shapes: list[Shape]) -> None:
    """Give `box` a lane on `floor`, the only thing that it touches, unless more lies near."""
    slope = floor._slope
    if slope is None or floor._stops != SOLID or abs(slope.top_slope) < _GENTLEST:
        return
    half_width, half_height = box._half_width, box._half_height
    corner = half_width if slope.top_slope < 0.0 else -half_width
    left = max(slope.left + _END_PX - corner, box._indexed_left)
    right = min(slope.right - _END_PX - corner, box._indexed_right)
    if not left < box._x < right or box._y != slope.top_at(box._x + corner) - half_height:
        return
    # The centre and the half sizes of all that the box covers along the lane.
    start, end = slope.top_at(left + corner), slope.top_at(right + corner)
    x, reach_x = (left + right) / 2.0, (right - left) / 2.0 + half_width + _CLEARANCE
    y, reach_y = (
        (start + end) / 2.0 - half_height,
        abs(end - start) / 2.0 + half_height + _CLEARANCE,
    )
    for shape in shapes:
        if isinstance(shape, Box) or (
            abs(shape._x - x) < shape._half_width + reach_x
            and abs(shape._y - y) < shape._half_height + reach_y
            and shape is not floor
        ):
            return
    box._lane = slope
    box._free_left, box._free_right = left, right
    box._free_floor = box._free_top = INF


def follow_lane(box: Box, slope: Slope, x: float, vy: float) -> bool:
    """Move `box` along its lane to `x`, or return False if the full move must decide."""
    if not 0.0 <= vy < 1e6 or box._contacts != FLOOR or box._traced:
        return False
    gradient, half_height = slope.top_slope, box._half_height
    uphill = 1.0 if gradient < 0.0 else -1.0
    corner = uphill * box._half_width
    y = slope.top + gradient * (x + corner - slope.left) - half_height
    if not box._indexed_top < y < box._indexed_bottom:
        return False
    if (x - box._x) * uphill > 0.0:
        # The full move goes up to the slope, rises, and goes up to it again. Rounding may leave
        # it a hair short of `x`, and then only the full move knows where it ends.
        reached = _up_to(slope, _up_to(slope, box._x, box._y, box, uphill), y, box, uphill)
        if (reached - x) * uphill < 0.0:
            return False
    box._x, box._y, box.vy = x, y, 0.0
    return True


def _up_to(slope: Slope, x: float, y: float, box: Box, side: float) -> float:
    """The x at which the top of `slope` stops `box` going uphill from (x, y), as in `stop_x`."""
    edge = slope.left - (slope.top - (y + box._half_height)) / slope.top_slope
    gap = (edge - (x + side * box._half_width)) * side
    return x + side * gap if gap > 0.0 else x
