"""How a camera follows its targets: the dead zone, look-ahead, smoothing, zones and slides.

Only the four basic operations are used on floats, so a camera moves alike on every platform.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from hoptick.waits import Duration, ease
from hoptick.waits.time import Span

Edges = tuple[float, float, float, float]
"""Left, top, right and bottom."""
Pose = tuple[float, float, float]
"""A camera's x and y, and the factor by which following multiplies its zoom."""

LONGEST_PAN = 0.25
"""A move of more than this fraction of the view in one tick is a jump, and is shown as a cut."""
_LOOK_AHEAD_SECONDS = 0.4
_RETURN_FACTOR = 4  # The way back from a pan takes this many times `smoothing`.
_SAFE_AREA = 0.85  # The fraction of the view in which targets are kept.
_NEAR_PX, _NEAR_ZOOM = 0.02, 1e-4  # Easing ends this near to its goal, so that the picture rests.
_STILL_PX = 1e-4


class Zone(NamedTuple):
    """An area that the camera keeps within while its target is there."""

    edges: Edges
    zoom: float | None
    ticks: int


class Follower:
    """What one camera remembers from tick to tick while it follows with any easing."""

    def __init__(self, camera: Any) -> None:
        self._camera = camera
        self._pose = self._shown()  # Where following has got to, before any slide is added.
        self._focus: tuple[float, float] | None = None  # The middle of the dead zone.
        self._last: tuple[list[int], float, float] | None = None  # The targets, and their middle.
        self._side = self._lead = 0.0
        self._zone: Zone | None = None
        self._offset: Pose | None = None  # It is None until the first tick of a slide.
        self._slide_ticks = self.ticks_left = 0
        self._slide_bounds: Edges | None = None

    def slide(self, ticks: int, old_bounds: Edges | None) -> None:
        """Spread the jump that the next tick would make over `ticks`."""
        bounds = _union(old_bounds, self._camera.bounds)
        self._slide_bounds = _union(bounds, self._slide_bounds) if self.ticks_left else bounds
        self._offset, self._slide_ticks, self.ticks_left = None, ticks, ticks

    def step(self, targets: Sequence[Any], snap: bool) -> Pose:
        """Return where the camera is after this tick. With `snap`, it goes there at once."""
        camera = self._camera
        xs, ys = [each.x for each in targets], [each.y for each in targets]
        x, y = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
        ids = [id(each) for each in targets]
        last = self._last[1:] if self._last and self._last[0] == ids else None
        self._last = ids, x, y
        if last and not self._is_near(last, (x, y), LONGEST_PAN):
            snap = True
            camera._was = None

        if self._focus is None and not self.ticks_left:  # It returns from a pan, gently.
            self.slide(round(_RETURN_FACTOR * self._ticks(camera.smoothing)), camera.bounds)
        zone = next((each for each in reversed(camera._zones) if _holds(each.edges, x, y)), None)
        if zone != self._zone and (changed := zone or self._zone):
            self.slide(max(changed.ticks, self.ticks_left), camera.bounds)
        self._zone = zone

        # As a slide begins, the pose jumps to its goal, and the slide's offset hides the jump.
        closes = 1.0 if snap or self._offset is None else self._share(camera.smoothing)
        wanted = self._zoom_factor(targets, max(xs) - min(xs), max(ys) - min(ys))
        factor = _ease(self._pose[2], wanted, closes, _NEAR_ZOOM)
        goal = self._confine(*self._aim(x, y, snap), factor)
        new_x, new_y = (_ease(self._pose[n], goal[n], closes, _NEAR_PX) for n in (0, 1))
        if last and closes < 1 and self._is_near(last, self._pose, _SAFE_AREA / 2 + 1e-9):
            # Smoothing must not let a fast target run out of the picture.
            reach_x, reach_y = (side * _SAFE_AREA / 2 / camera.zoom for side in camera.view)
            new_x, new_y = _clamp(new_x, x, reach_x), _clamp(new_y, y, reach_y)
        self._pose = *self._confine(new_x, new_y, factor), factor
        if self.ticks_left and not snap:
            return self._slid()
        self._offset, self.ticks_left = (0, 0, 0), 0
        return self._pose

    def _aim(self, x: float, y: float, snap: bool) -> tuple[float, float]:
        """Return the point to look at: the middle of the dead zone, plus the look-ahead."""
        camera = self._camera
        width, height = camera.dead_zone
        old_x, old_y = (x, y) if snap else self._focus or self._pose[:2]
        focus = _clamp(old_x, x, width / 2), _clamp(old_y, y, height / 2)
        # A turn within the dead zone does not swing the look-ahead round.
        if self._focus and abs(focus[0] - old_x) > _STILL_PX:
            self._side = 1 if focus[0] > old_x else -1
        self._focus = focus
        lead = self._side * camera.look_ahead
        self._lead = _ease(self._lead, lead, self._share(_LOOK_AHEAD_SECONDS), _NEAR_PX)
        return focus[0] + self._lead, focus[1]

    def _zoom_factor(self, targets: Sequence[Any], across: float, down: float) -> float:
        """Return the zoom that the zone and the spread of the targets call for, as a factor."""
        camera = self._camera
        zoom: float = (self._zone and self._zone.zoom) or camera._own_zoom
        if camera.min_zoom is not None and len(targets) > 1:
            # The camera's centre may be off the targets' middle by the dead zone and the lead.
            across += camera.dead_zone[0] + 2 * abs(self._lead)
            down += camera.dead_zone[1]
            needed = max(across / camera.view[0], down / camera.view[1]) / _SAFE_AREA
            if needed * zoom > 1:
                zoom = max(1 / needed, min(camera.min_zoom, zoom))
        return float(zoom / camera._own_zoom)

    def _slid(self) -> Pose:
        """Return the pose with what is left of the slide added."""
        if self._offset is None:
            (x, y, factor), pose = self._shown(), self._pose
            self._offset = x - pose[0], y - pose[1], factor - pose[2]
        self.ticks_left -= 1
        left = ease.smooth(self.ticks_left / self._slide_ticks)
        x, y, factor = (self._pose[n] + self._offset[n] * left for n in range(3))
        if not self.ticks_left:
            return self._pose
        camera = self._camera
        return *confine(x, y, self._slide_bounds, camera.view, camera._own_zoom * factor), factor

    def _shown(self) -> Pose:
        camera = self._camera
        return camera.x, camera.y, camera.zoom / camera._own_zoom

    def _confine(self, x: float, y: float, factor: float) -> tuple[float, float]:
        camera = self._camera
        zoom = camera._own_zoom * factor
        x, y = confine(x, y, self._zone and self._zone.edges, camera.view, zoom)
        return confine(x, y, camera.bounds, camera.view, zoom)

    def _is_near(self, a: Sequence[float], b: Sequence[float], views: float) -> bool:
        camera = self._camera
        return all(abs(a[n] - b[n]) * camera.zoom <= camera.view[n] * views for n in (0, 1))

    def _share(self, duration: Duration) -> float:
        """Return the share of a gap to close on each tick, to close two thirds in `duration`."""
        return 1 / max(self._ticks(duration) + 0.5, 1.0)

    def _ticks(self, duration: Duration) -> float:
        rate: int = self._camera._scheduler.rate
        return duration.count(rate) if isinstance(duration, Span) else duration * rate


def confine(
    x: float, y: float, edges: Edges | None, view: Sequence[float], zoom: float
) -> tuple[float, float]:
    """Return the nearest centre from which a view shows nothing beyond `edges`."""
    if edges is None:
        return x, y
    left, top, right, bottom = edges
    return _within(x, left, right, view[0] / zoom / 2), _within(y, top, bottom, view[1] / zoom / 2)


def _within(centre: float, low: float, high: float, half: float) -> float:
    if high - low <= 2 * half:
        return (low + high) / 2
    if centre < low + half:  # `min` and `max` would take three times as long.
        return low + half
    return high - half if centre > high - half else centre


def _clamp(value: float, middle: float, reach: float) -> float:
    return min(max(value, middle - reach), middle + reach)


def _ease(value: float, goal: float, share: float, near: float) -> float:
    return goal if share == 1 or abs(goal - value) < near else value + (goal - value) * share


def _holds(edges: Edges, x: float, y: float) -> bool:
    return edges[0] <= x < edges[2] and edges[1] <= y < edges[3]


def _union(a: Edges | None, b: Edges | None) -> Edges | None:
    if a is None or b is None:
        return None
    return min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])
