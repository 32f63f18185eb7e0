"""Where a scene's view lands on a surface."""

import math
from dataclasses import dataclass

from hoptick.scene import Scene

HALF = 0.5001
"""Added before flooring. It is off the exact half so that float noise never flips a tie."""
_LONGEST_PAN = 0.25  # of the view in one tick: any more is a cut


@dataclass(frozen=True, slots=True)
class Viewport:
    """Converts between px of the world, of the view and of the target surface."""

    rect: tuple[int, int, int, int]
    """The left, top, width and height of the picture on the target, without the bars."""
    view_scale: float
    """Target px for each px of the view."""
    scale: float
    """Target px for each px of the world."""
    centre: tuple[float, float]
    """The point of the world in the middle of the picture."""
    panning: tuple[bool, bool]
    """Whether the camera moved along x, and along y, in the last tick."""

    def corner(self, parallax: tuple[float, float] = (1, 1)) -> tuple[int, int]:
        """How many whole target px the picture's top-left corner lies from the world's (0, 0)."""
        return (
            math.floor(self.centre[0] * parallax[0] * self.scale + HALF) - self.rect[2] // 2,
            math.floor(self.centre[1] * parallax[1] * self.scale + HALF) - self.rect[3] // 2,
        )

    def world_to_target(self, x: float, y: float) -> tuple[float, float]:
        left, top = self.corner()
        return x * self.scale - left + self.rect[0], y * self.scale - top + self.rect[1]

    def to_world(self, x: float, y: float) -> tuple[float, float]:
        left, top = self.corner()
        return (x - self.rect[0] + left) / self.scale, (y - self.rect[1] + top) / self.scale

    def view_to_target(self, x: float, y: float) -> tuple[float, float]:
        return x * self.view_scale + self.rect[0], y * self.view_scale + self.rect[1]

    def to_view(self, x: float, y: float) -> tuple[float, float]:
        return (x - self.rect[0]) / self.view_scale, (y - self.rect[1]) / self.view_scale


def viewport(target_size: tuple[int, int], scene: Scene, between: float = 1.0) -> Viewport:
    """Fit the scene into a target, `between` (0 to 1) of the way through its last tick."""
    camera = scene.camera
    (target_width, target_height), (view_width, view_height) = target_size, camera.view
    fit = min(max(target_width, 1) / view_width, max(target_height, 1) / view_height)
    if scene.pixel_art and fit >= 1:
        fit = math.floor(fit)
    width, height = min(round(view_width * fit), target_width), round(view_height * fit)
    height = min(height, target_height)
    rect = (target_width - width) // 2, (target_height - height) // 2, width, height

    x, y, zoom, back = camera.x, camera.y, camera.zoom, 1 - between
    dx = dy = 0.0
    if camera.was is not None and scene.remembers:
        dx, dy = x - camera.was[0], y - camera.was[1]
        if max(abs(dx) / view_width, abs(dy) / view_height) * zoom <= _LONGEST_PAN:
            x, y, zoom = x - dx * back, y - dy * back, zoom - (zoom - camera.was[2]) * back
    shake_x, shake_y = camera.shake_offset(scene.scheduler.tick - back)
    centre = x + shake_x / zoom, y + shake_y / zoom
    return Viewport(rect, fit, fit * zoom, centre, (dx != 0, dy != 0))
