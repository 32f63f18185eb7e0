"""Swept collision along one axis. A shape that a box is already inside does not stop it."""

from __future__ import annotations

from hoptick.physics.kernel.boxes import (
    EPS,
    INF,
    ONE_WAY,
    SOLID,
    TERRAIN,
    Box,
    Shape,
    Slope,
    overlap,
)
from hoptick.physics.kernel.broadphase import Broadphase


def feet_depth(box: Box) -> float:
    """The y of the edge that `box` stands on, times the direction of its gravity."""
    return box._y * box._down + box._half_height


def ground_of(shape: Shape, x: float, down: float) -> float:
    """The y at `x` of the face of `shape` that can be stood on, if gravity pulls that way."""
    slope = shape._slope
    return shape._y - down * shape._half_height if slope is None else slope.ground_at(x, down)


def stop_x(box: Box, shape: Shape, side: float) -> float:
    """The x at which `shape` stops `box` going to `side` (1 or -1), or infinitely far."""
    if abs(shape._y - box._y) >= shape._half_height + box._half_height - EPS:
        return side * INF
    slope = shape._slope
    if slope is not None:
        return _stop_at_slope(box, slope, shape._stops, side)
    stop = shape._x - side * shape._half_width - side * box._half_width
    return stop if shape._stops == SOLID and (stop - box._x) * side >= -EPS else side * INF


def _stop_at_slope(box: Box, slope: Slope, stops: int, side: float) -> float:
    top = box._y - box._half_height
    bottom = box._y + box._half_height
    front = box._x + side * box._half_width
    low, high = slope.span(top + EPS, bottom - EPS)
    if low >= high or ((low if side > 0.0 else high) - front) * side < -EPS:
        return side * INF
    low, high = slope.span(top, bottom)
    edge = low if side > 0.0 else high
    if stops == ONE_WAY:
        down = box._down
        is_uphill = slope.ground_slope(down) * side < 0.0
        if not is_uphill or slope.ground_at(edge, down) * down < feet_depth(box) - EPS:
            return side * INF
    return box._x + side * max(0.0, (edge - front) * side)


def stop_y(box: Box, shape: Shape, side: float) -> float:
    """The y at which `shape` stops `box` going down (1) or up (-1), or infinitely far."""
    if abs(shape._x - box._x) >= shape._half_width + box._half_width - EPS:
        return side * INF
    if side != box._down and shape._stops != SOLID:
        return side * INF
    slope = shape._slope
    if slope is None:
        stop = shape._y - side * shape._half_height - side * box._half_height
        slack = EPS
    elif side > 0.0:
        stop = slope.highest(box._x, box._half_width) - box._half_height
        slack = EPS + EPS * abs(slope.top_slope)
    else:
        stop = slope.lowest(box._x, box._half_width) + box._half_height
        slack = EPS + EPS * abs(slope.bottom_slope)
    return stop if (stop - box._y) * side >= -slack else side * INF


def reach_x(broadphase: Broadphase, box: Box, goal: float) -> tuple[float, Shape | None]:
    """The x that `box` gets to on its way to `goal`, and what stops it there."""
    side = 1.0 if goal >= box._x else -1.0
    shapes = broadphase.obstacles(box, goal, box._y)
    best = goal + side * EPS
    hit: Shape | None = None
    for shape in _outside(box, shapes, True) if box._buried else shapes:
        if abs(shape._y - box._y) < shape._half_height + box._half_height:
            stop = stop_x(box, shape, side)
            if stop * side <= best * side:
                best, hit = stop, shape
    return (goal if hit is None else best), hit


def reach_y(
    broadphase: Broadphase, box: Box, goal: float, side: float
) -> tuple[float, Shape | None]:
    """The y that `box` gets to on its way down (1) or up (-1) to `goal`, and what stops it."""
    shapes = broadphase.obstacles(box, box._x, goal)
    best = goal + side * EPS
    hit: Shape | None = None
    for shape in _outside(box, shapes, False) if box._buried else shapes:
        if abs(shape._x - box._x) < shape._half_width + box._half_width:
            stop = stop_y(box, shape, side)
            if stop * side <= best * side:
                best, hit = stop, shape
    return (goal if hit is None else best), hit


def slide_x(broadphase: Broadphase, box: Box, goal: float) -> Shape | None:
    if goal == box._x:
        return None
    box._x, hit = reach_x(broadphase, box, goal)
    return hit


def slide_y(broadphase: Broadphase, box: Box, goal: float) -> Shape | None:
    side = box._down if goal == box._y else 1.0 if goal > box._y else -1.0
    box._y, hit = reach_y(broadphase, box, goal, side)
    return hit


def buries(shape: Shape, box: Box, x: float, y: float) -> bool:
    return (
        shape._role == TERRAIN
        and shape._stops == SOLID
        and overlap(shape, x, y, box._half_width, box._half_height)
    )


def _outside(box: Box, shapes: list[Shape], sideways: bool) -> list[Shape]:
    """Leave out the terrain that continues what `box` is buried in, so that seams don't count."""
    low, high = INF, -INF
    for shape in shapes:
        if buries(shape, box, box._x, box._y):
            start, end = _across(box, shape, sideways)
            low, high = min(low, start), max(high, end)
    kept: list[Shape] = []
    for shape in shapes:
        start, end = _across(box, shape, sideways)
        if shape._role != TERRAIN or start < low - EPS or end > high + EPS:
            kept.append(shape)
    return kept


def _across(box: Box, shape: Shape, sideways: bool) -> tuple[float, float]:
    """Return the range that both cover, on the axis across the direction of the move."""
    if sideways:
        start = max(shape._y - shape._half_height, box._y - box._half_height)
        end = min(shape._y + shape._half_height, box._y + box._half_height)
    else:
        start = max(shape._x - shape._half_width, box._x - box._half_width)
        end = min(shape._x + shape._half_width, box._x + box._half_width)
    return start, end


def incline(box: Box, shape: Shape, down: float) -> float:
    """The slope at the corner with which `box` rests on `shape`, if gravity pulls that way.

    It is 0 on a flat or a peak.
    """
    slope = shape._slope
    if slope is None:
        return 0.0
    gradient = slope.ground_slope(down)
    corner = box._x + box._half_width if gradient < 0.0 else box._x - box._half_width
    on_peak = corner > slope.right + EPS if gradient < 0.0 else corner < slope.left - EPS
    feet = box._y * down + box._half_height
    if on_peak or slope.ground_at(corner, down) * down < feet - EPS - EPS * abs(gradient):
        return 0.0
    return gradient
