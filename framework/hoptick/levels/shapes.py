"""Geometry and colour parsing that the Tiled and LDtk readers share."""

import re
from collections.abc import Iterable

from hoptick import angles
from hoptick.levels.model import Box, Color, Outline, Point

_ROUND_SIDES = 16
_HEX_COLOR = re.compile(r"#([0-9a-fA-F]{2})?([0-9a-fA-F]{6})")


def parse_color(text: str | None) -> Color | None:
    """Read #RRGGBB or #AARRGGBB. Anything else is no colour, as it is to Tiled."""
    if not (match := _HEX_COLOR.fullmatch(text or "")):
        return None
    return Color(*bytes.fromhex(match[2] + (match[1] or "ff")))


def corners(box: Box) -> Outline:
    """Return the corners of a box, clockwise from the top left."""
    left, top, width, height = box
    right, bottom = left + width, top + height
    return Point(left, top), Point(right, top), Point(right, bottom), Point(left, bottom)


def rounded(width: float, height: float, radius_x: float, radius_y: float) -> Outline:
    """Return the outline of a box with round corners, such as an ellipse or a capsule."""
    points = []
    steps = _ROUND_SIDES // 4
    for quarter, (east, south) in enumerate([(1, 1), (0, 1), (0, 0), (1, 0)]):
        x = width - radius_x if east else radius_x
        y = height - radius_y if south else radius_y
        for step in range(steps + 1):
            cos, sin = angles.direction((quarter + step / steps) * 90)
            points.append(_tidy(x + radius_x * cos, y + radius_y * sin))
    return tuple(dict.fromkeys(points))


def rotate_and_move(points: Iterable[Point], origin: Point, degrees: float) -> Outline:
    """Return `points` rotated clockwise about (0, 0), and then moved by `origin`."""
    cos, sin = angles.direction(degrees)
    return tuple(
        _tidy(origin.x + x * cos - y * sin, origin.y + x * sin + y * cos) for x, y in points
    )


def bounding_box(points: Outline) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))


def _tidy(x: float, y: float) -> Point:
    # Corners that should meet, or lie on whole pixels, may miss by a rounding error.
    return Point(round(x, 9) + 0.0, round(y, 9) + 0.0)
