"""Checks the shape that a game gives to a body, and cuts it into convex parts for the kernel."""

from __future__ import annotations

import functools
import itertools
from typing import Any

from hoptick import angles
from hoptick.errors import GameError, MistakeError
from hoptick.physics.blocks import Block, Point
from hoptick.physics.kernel.convex import Points, rectangle

Polygon = tuple[Point, ...]

MAX_CORNERS = 256
_MAX_REACH = 1e6
_MIN_SIZE = 1e-4
_DEGREES_PER_SIDE = 15


def checked_polygon(corners: Any) -> Polygon:
    """Return the corners as floats, each once. Raise `GameError` if they enclose no one area."""
    try:
        points = [(x + 0.0, y + 0.0) for x, y in corners]
    except (TypeError, ValueError):
        raise MistakeError(
            f"a `polygon` is a list of (x, y) corners, such as [(0, -9), (8, 6), (-8, 6)], not "
            f"{corners!r}"
        ) from None
    if len(points) > MAX_CORNERS:
        raise GameError(f"a body's polygon has {len(points)} corners: at most {MAX_CORNERS} fit")
    for point in points:
        if not all(abs(each) <= _MAX_REACH for each in point):
            raise GameError(
                f"a polygon's corners must be finite numbers up to {_MAX_REACH:g}, unlike {point}"
            )
    polygon = tuple(a for a, b in _sides(tuple(points)) if a != b)
    if len(polygon) < 3:
        raise GameError(f"a polygon needs at least 3 different corners, not {len(set(points))}")
    convex_parts(polygon)
    return polygon


@functools.lru_cache(maxsize=256)
def convex_parts(polygon: Polygon) -> list[Points]:
    """Return convex polygons, with their corners clockwise, that together fill `polygon`."""
    sides = _sides(polygon)
    for (a, b), (c, d) in itertools.combinations(sides, 2):
        if _turn(a, b, c) * _turn(a, b, d) < 0 and _turn(c, d, a) * _turn(c, d, b) < 0:
            raise GameError(
                f"a polygon's side from {a} to {b} crosses the one from {c} to {d}: list the "
                "corners in order round the edge"
            )
    area = sum(_turn(polygon[0], a, b) for a, b in sides) / 2
    if abs(area) < _MIN_SIZE * _MIN_SIZE:
        raise GameError(
            "a polygon has no area, as its corners lie on one line: for a thin shape, use a "
            "capsule such as `Sensor(60, 2, radius=1)`"
        )
    if all(_turn(a, b, c) * area >= 0 for a, b in sides for c in polygon):
        return [list(polygon if area > 0 else reversed(polygon))]
    return [
        [(left, top_left), (right, top_right), (right, low_right), (left, low_left)]
        for left, right, top_left, top_right, low_left, low_right in Block([polygon]).trapezoids
    ]


def _sides(polygon: Polygon) -> list[tuple[Point, Point]]:
    return list(itertools.pairwise(polygon + polygon[:1]))


def _turn(a: Point, b: Point, c: Point) -> float:
    """Return twice the area of a triangle, which is positive if its corners go clockwise."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def size_of(polygon: Polygon) -> tuple[float, float]:
    """Return the size of the smallest box, centred on (0, 0), that holds a polygon."""
    return 2 * max(abs(x) for x, _ in polygon), 2 * max(abs(y) for _, y in polygon)


def check_radius(radius: float, width: float, height: float) -> None:
    if not _MIN_SIZE <= radius <= _MAX_REACH:
        raise GameError(
            f"a body's `radius` must be from {_MIN_SIZE:g} to {_MAX_REACH:g} px, not {radius:g}"
        )
    if 2 * radius > min(width, height):
        raise GameError(
            f"a radius of {radius:g} px does not fit in {width:g} x {height:g} px: it is at most "
            "half the shorter side, which makes a capsule. For a circle, give the radius alone"
        )


def core(half_width: float, half_height: float, radius: float) -> Points:
    """Return the point, segment or box that makes a rounded box when it is grown by `radius`."""
    return list(dict.fromkeys(rectangle(half_width - radius, half_height - radius)))


def rounded_corners(half_width: float, half_height: float, radius: float) -> Points:
    """Return points round the edge of a box whose corners may be round."""
    points: Points = []
    for quarter, (x, y) in enumerate(rectangle(half_width - radius, half_height - radius), 2):
        for angle in range(90 * quarter, 90 * quarter + 91, _DEGREES_PER_SIDE):
            dx, dy = angles.direction(angle, radius)
            points.append((x + dx, y + dy))
    return list(dict.fromkeys(points))
