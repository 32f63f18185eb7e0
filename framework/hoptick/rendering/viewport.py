"""Where a view lands on a target."""

import math
from dataclasses import dataclass

from hoptick.rendering.geometry import HALF
from hoptick.rendering.motion import smooth_turn
from hoptick.scene import Scene, View
from hoptick.scene.camera import turn
from hoptick.scene.following import LONGEST_PAN


@dataclass(frozen=True, slots=True)
class Viewport:
    """Converts between px of the world, of the view and of the target surface."""

    rect: tuple[int, int, int, int]
    """The left, top, width and height of the picture on the target, without the bars."""
    view_scale: float
    """How many px of the target one px of the view takes."""
    scale: float
    """How many px of the target one px of the world takes."""
    centre: tuple[float, float]
    """The point of the world in the middle of the picture."""
    panning: tuple[bool, bool]
    """Whether the camera moved along x, and along y, in the last tick."""
    angle: float = 0.0
    """How far the camera is turned, in degrees clockwise."""

    def corner(self, parallax: tuple[float, float] = (1, 1)) -> tuple[int, int]:
        """Return how many whole target px the unturned picture's corner lies from (0, 0)."""
        return (
            math.floor(self.centre[0] * parallax[0] * self.scale - self.rect[2] / 2 + HALF),
            math.floor(self.centre[1] * parallax[1] * self.scale - self.rect[3] / 2 + HALF),
        )

    def world_to_target(self, x: float, y: float) -> tuple[float, float]:
        """Return the px of the target at which a point of the world is drawn."""
        left, top = self.corner()
        x, y = self._turned(x * self.scale - left, y * self.scale - top, -self.angle)
        return x + self.rect[0], y + self.rect[1]

    def to_world(self, x: float, y: float) -> tuple[float, float]:
        """Return the point of the world that is drawn at these px of the target."""
        left, top = self.corner()
        x, y = self._turned(x - self.rect[0], y - self.rect[1], self.angle)
        return (x + left) / self.scale, (y + top) / self.scale

    def view_to_target(self, x: float, y: float) -> tuple[float, float]:
        """Return the px of the target at which a fixed visual at (x, y) is drawn."""
        return x * self.view_scale + self.rect[0], y * self.view_scale + self.rect[1]

    def to_view(self, x: float, y: float) -> tuple[float, float]:
        """Return the px of the view that lie at these px of the target."""
        return (x - self.rect[0]) / self.view_scale, (y - self.rect[1]) / self.view_scale

    def _turned(self, x: float, y: float, degrees: float) -> tuple[float, float]:
        if not degrees:
            return x, y
        middle_x, middle_y = self.rect[2] / 2, self.rect[3] / 2
        x, y = turn(x - middle_x, y - middle_y, degrees)
        return x + middle_x, y + middle_y


def viewport(target_size: tuple[int, int], shown: Scene | View, between: float = 1.0) -> Viewport:
    """Fit a view into a target, `between` (0 to 1) of the way through its scene's last tick.

    A scene stands for its main view.
    """
    view = shown._views[0] if isinstance(shown, Scene) else shown
    scene, camera = view.scene, view.camera
    fit, rect = _fit_screen(target_size, scene)
    if camera is not scene.camera:
        # Each edge is rounded on its own, so that views which touch leave no gap.
        left, top, width, height = (px * fit for px in view.rect)
        x0, y0, x1, y1 = (math.floor(px + HALF) for px in (left, top, left + width, top + height))
        rect = rect[0] + x0, rect[1] + y0, x1 - x0, y1 - y0

    x, y, zoom, angle, back = camera.x, camera.y, camera.zoom, camera.angle, 1 - between
    dx = dy = 0.0
    if camera._was is not None and scene._remembers:
        was_x, was_y, was_zoom, was_angle = camera._was
        dx, dy = x - was_x, y - was_y
        if max(abs(dx) / camera.view[0], abs(dy) / camera.view[1]) * zoom <= LONGEST_PAN:
            x, y, zoom = x - dx * back, y - dy * back, zoom - (zoom - was_zoom) * back
            angle -= smooth_turn(angle - was_angle) * back
    angle = angle % 360 if math.isfinite(angle) else 0.0
    shake_x, shake_y = turn(*camera.shake_offset(scene._scheduler.tick - back), angle)
    centre = x + shake_x / zoom, y + shake_y / zoom
    scale = fit * zoom
    if abs(scale - round(scale)) < 1e-9:
        scale = round(scale) or scale
    return Viewport(rect, fit, scale, centre, (dx != 0, dy != 0), angle)


def _fit_screen(size: tuple[int, int], scene: Scene) -> tuple[float, tuple[int, int, int, int]]:
    """Return the target px for each px of the screen, and the screen's place between the bars."""
    camera = scene.camera
    fit = min(max(size[0], 1) / camera.view[0], max(size[1], 1) / camera.view[1])
    if scene.pixel_art:
        # The bars would pulse if they followed a zoom that is under way.
        zooming = camera._was is not None and scene._remembers and camera._was[2] != camera.zoom
        zoom = camera._resting_zoom if zooming else camera.zoom
        if whole := math.floor(fit * zoom + 1e-9):
            fit = whole / zoom
    width, height = (min(round(camera.view[axis] * fit), size[axis]) for axis in (0, 1))
    return fit, ((size[0] - width) // 2, (size[1] - height) // 2, width, height)
