"""Cuts polygons and thick lines into the triangles and quads that a back end can draw.

mypyc compiles this.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Final

from hoptick.rendering.commands import Point

HALF: Final = 0.5001
"""Added before flooring. It is off the exact half so that float noise never flips a tie."""
RADIANS: Final = math.pi / 180
"""In one degree."""
_MAX_CORNERS = 48  # the work grows with the square of their number, or faster


def placed(
    points: list[tuple[float, float]], x: float, y: float, angle: float, scale: float = 1.0
) -> list[Point]:
    """Turn and scale points, and move them to a point of a page that has had `HALF` added."""
    cos, sin = scale, 0.0
    if angle != 0.0:
        cos, sin = math.cos(angle * RADIANS) * scale, math.sin(angle * RADIANS) * scale
    x -= HALF + 0.5  # to the centres of pixels
    y -= HALF + 0.5
    moved = []
    for u, v in points:  # a comprehension takes longer to start than these few points take
        moved.append((u * cos - v * sin + x, u * sin + v * cos + y))
    return moved


def triangulate(points: Sequence[complex]) -> list[tuple[int, int, int]] | None:
    """Return triangles that fill a polygon, each as the indexes of three of its points.

    Returns None for a polygon that crosses itself or has too many corners.
    """
    if len(points) > _MAX_CORNERS or _crosses_itself(points):
        return None
    left = list(range(len(points)))
    if sum(_side(0j, points[index - 1], points[index]) for index in left) < 0:
        left.reverse()
    triangles = []
    while len(left) > 2:
        for place in range(len(left)):
            ear = left[place - 2], left[place - 1], left[place]
            a, b, c = (points[index] for index in ear)
            others = (points[index] for index in left if points[index] not in (a, b, c))
            if _side(a, b, c) >= 0 and not any(
                min(_side(a, b, each), _side(b, c, each), _side(c, a, each)) >= 0 for each in others
            ):
                triangles.append(ear)
                del left[place - 1]
                break
        else:
            return None
    return triangles


def strips(
    points: Sequence[Point], closed: bool, width: float
) -> Iterator[tuple[Point, Point, Point, Point]]:
    """Yield the corners of a strip of `width` along each part of a line.

    The first two corners lie on one side of the line, and the last two on the other.
    """
    for (x0, y0), (x1, y1) in itertools.pairwise([*points, points[0]] if closed else points):
        if length := math.hypot(x1 - x0, y1 - y0):
            x, y = (y1 - y0) * width / 2 / length, (x0 - x1) * width / 2 / length
            yield (x0 + x, y0 + y), (x1 + x, y1 + y), (x1 - x, y1 - y), (x0 - x, y0 - y)


def _side(a: complex, b: complex, point: complex) -> float:
    """Return a number whose sign says on which side of the line from `a` to `b` a point lies."""
    return ((b - a).conjugate() * (point - a)).imag


def _crosses_itself(points: Sequence[complex]) -> bool:
    edges = itertools.pairwise([*points, points[0]])
    return any(
        _side(a, b, c) * _side(a, b, d) < -1e-9 and _side(c, d, a) * _side(c, d, b) < -1e-9
        for (a, b), (c, d) in itertools.combinations(edges, 2)
    )
