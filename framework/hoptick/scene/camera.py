"""Which part of the world is seen."""

import math

from hoptick.errors import GameError
from hoptick.scheduler import Scheduler
from hoptick.waits import Duration, to_ticks


class Camera:
    """`x` and `y` are the point of the world at the centre of the view."""

    __slots__ = (
        "_resting_zoom",
        "_scheduler",
        "_shake",
        "_was",
        "_zoom",
        "angle",
        "bounds",
        "follows",
        "view",
        "x",
        "y",
    )

    def __init__(self, scheduler: Scheduler) -> None:
        self.view: tuple[float, float] = (960, 540)
        """The size of the picture in px at zoom 1. A window of another shape gets bars."""
        self.x: float = self.view[0] / 2
        self.y: float = self.view[1] / 2
        self.angle: float = 0
        """Degrees that the camera is turned clockwise, so the world seems to turn the other way."""
        self.bounds: tuple[float, float, float, float] | None = None
        """The left, top, right and bottom that `look_at` shows nothing beyond."""
        self.follows = True
        """Whether the world points it at the hero on every tick."""
        # Its x, y, zoom and angle before this tick, if it is to be drawn in between.
        self._was: tuple[float, float, float, float] | None = None
        self._zoom = 1.0
        self._resting_zoom = 1.0  # the last zoom that it kept for a whole tick
        self._scheduler = scheduler
        self._shake = (0.0, 0, 0)  # px, first tick, length in ticks

    @property
    def zoom(self) -> float:
        """2 makes things twice as large."""
        return self._zoom

    @zoom.setter
    def zoom(self, zoom: float) -> None:
        if not 0 < zoom < math.inf:
            raise GameError(f"the camera's zoom must be above 0, not {zoom!r}")
        self._zoom = zoom

    def look_at(self, x: float, y: float) -> None:
        """Centre on a point, as far as `bounds` allow. A level smaller than the view is centred."""
        if self.bounds is not None:
            left, top, right, bottom = self.bounds
            x = _within(x, left, right, self.view[0] / self._zoom / 2)
            y = _within(y, top, bottom, self.view[1] / self._zoom / 2)
        self.x, self.y = x, y

    def cut(self) -> None:
        """Draw this tick's move as a cut, with no frames in between."""
        self._was = None

    def to_world(self, x: float, y: float) -> tuple[float, float]:
        """The point of the world at these px of the view."""
        width, height = self.view
        x, y = turn(x - width / 2, y - height / 2, self.angle)
        return self.x + x / self._zoom, self.y + y / self._zoom

    def shake(self, px: float, duration: Duration = 0.25) -> None:
        """Shake the picture, less and less. It does not weaken a shake that is under way."""
        now = self._scheduler.tick
        if px >= self._shake_px(now):
            self._shake = (px, now, to_ticks(duration, self._scheduler.rate))

    def shake_offset(self, tick: float) -> tuple[float, float]:
        """How far the picture is thrown off at a moment, in px of the view."""
        px, seconds = self._shake_px(tick), tick / self._scheduler.rate
        return px * math.sin(seconds * 83), px * math.cos(seconds * 107)

    def _remember(self) -> None:
        if self._was is None or self._was[2] == self._zoom:
            self._resting_zoom = self._zoom
        self._was = self.x, self.y, self._zoom, self.angle

    def _shake_px(self, tick: float) -> float:
        px, start, length = self._shake
        return px * (1 - (tick - start) / length) if start <= tick < start + length else 0


def turn(x: float, y: float, degrees: float) -> tuple[float, float]:
    """Return a point turned clockwise about (0, 0)."""
    if not degrees:
        return x, y
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return x * cos - y * sin, x * sin + y * cos


def _within(centre: float, low: float, high: float, half: float) -> float:
    if high - low <= 2 * half:
        return (low + high) / 2
    return min(max(centre, low + half), high - half)
