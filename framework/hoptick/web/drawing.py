"""The back end that draws on a page's canvas."""

import math
from collections.abc import Sequence

from hoptick.caching import MEGABYTE
from hoptick.errors import GameError
from hoptick.rendering.commands import (
    Clipped,
    Command,
    Custom,
    Fill,
    Frame,
    Lines,
    Offscreen,
    Pictures,
    Triangles,
)
from hoptick.rendering.images import Size
from hoptick.web.canvases import OPERATIONS, Canvas, RecentCanvases, css, weight
from hoptick.web.raster import Rasterizer

NO_CANVAS = "a `Canvas` draws with pygame, which a browser does not have; use shapes or a `Bitmap`"
_MAX_PIXELS = 3840 * 2160
_MIN_SPARE_BYTES = 12 * MEGABYTE
_SPARE_SCREENS = 4


class CanvasBackend:
    """Carries out commands on the page's canvas. There is only one of these."""

    def __init__(self, rasterizer: Rasterizer) -> None:
        self._rasterizer, self._screen = rasterizer, Canvas((1, 1))
        self._depth = 0  # how many off-screen targets are being drawn on
        self.forget()

    @property
    def size(self) -> Size:
        return self._screen.size

    def fit(self, width: float, height: float) -> bool:
        """Give the canvas one pixel for each of the display's. Return whether its size changed."""
        scale = min(math.sqrt(_MAX_PIXELS / max(width * height, 1)), 1)
        size = max(round(width * scale), 1), max(round(height * scale), 1)
        if changed := size != self.size:
            self._screen.resize(size)
            self.forget()
        return changed

    def forget(self) -> None:
        spare_bytes = max(_SPARE_SCREENS * weight(self._screen), _MIN_SPARE_BYTES)
        self._rasterizer.canvases = RecentCanvases(spare_bytes)

    def draw(self, frame: Frame) -> None:
        self._run(frame.commands, self._screen)
        self._rasterizer.canvases.end_frame()

    def _run(self, commands: Sequence[Command], target: Canvas) -> None:
        for command in commands:
            match command:
                case Pictures(items):
                    if items:
                        self._rasterizer.draw_stamps(target, items)
                case Fill(area, color, blend):
                    target.fill(color, OPERATIONS[blend], area)
                case Lines(items):
                    lines = [(css(color), *rest) for color, *rest in items]
                    target.call("strokeLines", lines)
                case Triangles(color, triangles):
                    target.call("fillPolygons", css(color), [_clockwise(*t) for t in triangles])
                case Clipped(area, inner):
                    target.call("enter", *area)
                    self._run(inner, target)
                    target.call("restore")
                case Offscreen():
                    self._offscreen(command, target)
                case Custom():
                    raise GameError(NO_CANVAS)

    def _offscreen(self, command: Offscreen, target: Canvas) -> None:
        size, frame, left, top, angle, blend, smooth = command
        canvas = self._rasterizer.canvases.fetch((size, self._depth), lambda _: Canvas(size))
        if not frame.opaque:
            canvas.call("clearRect", 0, 0, *size)
        self._depth += 1
        try:
            self._run(frame.commands, canvas)
        finally:
            self._depth -= 1
        look = canvas.number, *size, 1, OPERATIONS[blend], smooth
        target.call("stamp", [look], (0, left, top, angle))


def _clockwise(*corners: tuple[float, float]) -> Sequence[tuple[float, float]]:
    """Triangles are filled as one path, so that they have no seams. Opposite turns would cancel."""
    (ax, ay), (bx, by), (cx, cy) = corners
    return corners if (bx - ax) * (cy - ay) >= (by - ay) * (cx - ax) else corners[::-1]
