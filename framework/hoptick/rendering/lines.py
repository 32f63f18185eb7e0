"""Writes the `Lines` of outlines, and of thin lines whose ends move. mypyc compiles this."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, Final

from hoptick.rendering.geometry import placed
from hoptick.rendering.look import Look

if TYPE_CHECKING:
    from hoptick.rendering.page import Page
    from hoptick.scene import Line
    from hoptick.scene.colors import Rgba

HAIRLINE_PX: Final = 1.4
MAX_LINE_PX: Final = 2.0**14
"""A back end may walk every pixel of a line, whether it is seen or not."""
_CENTRE: Final[Any] = 0.5, 0.5


class Outline:
    """A line through points, which returns to its start if there are more than two."""

    __slots__ = ("_color", "_points", "_width")

    def __init__(self, points: list[tuple[float, float]], color: Rgba, width: float) -> None:
        self._points, self._color, self._width = points, color, width

    def write(self, page: Page, _shape: object, x: float, y: float, angle: float) -> None:
        points = placed(self._points, x, y, angle)
        page.add_line((self._color, self._width, len(points) > 2, points))


def is_moving_hairline(page: Page, line: Line) -> bool:
    """Return whether `MOVING_HAIRLINE` can draw a line, which spares it a look for each frame."""
    own: dict[str, Any] = line._settings.__dict__
    scale: float = page.scale
    return (
        "reshaped" in own
        and 0.0 < float(own["width"]) * scale <= HAIRLINE_PX
        and own["color"] is not None
        and len(own["color"]) == 3
        and own["alpha"] >= 1
        and own["scale_x"] == own["scale_y"] == 1
        and own["flash"] is None
        and own["blend"] == "normal"
        and own["origin"] == _CENTRE
        and not page.was_scales
        and math.hypot(*own["start"], *own["end"]) * scale < MAX_LINE_PX
    )


def _write_moving_hairline(page: Page, line: Line, x: float, y: float, angle: float) -> None:
    own, scale = line._settings, page.scale
    (x0, y0), (x1, y1), (red, green, blue) = own.start, own.end, own.color
    points = placed([(x0, y0), (x1, y1)], x, y, angle, scale)
    page.add_line(((red, green, blue, 255), own.width * scale, False, points))


MOVING_HAIRLINE: Final = Look(write=_write_moving_hairline, reach=MAX_LINE_PX)
