"""Draws bursts of particles."""

import math

from hoptick.rendering import figures
from hoptick.rendering.images import Stamp
from hoptick.rendering.page import Page
from hoptick.rendering.stamps import Paint, faded
from hoptick.scene import Scene
from hoptick.scene.clips import Cel
from hoptick.scene.colors import WHITE, Rgba
from hoptick.scene.particles import Burst

_ALPHA_STEPS = 15


def back_to_front(scene: Scene) -> list[Burst]:
    """Return the living bursts by layer, and within a layer the oldest first."""
    bursts = (burst for _, _, burst in scene._bursts)
    return sorted(bursts, key=lambda burst: (burst.layer, burst.seed))


def write(page: Page, burst: Burst) -> None:
    clock, scale, (width, height) = page.scene._scheduler, page.scale, page.size
    left, top = page.viewport.corner()
    stamps: dict[tuple[Cel | None, int, Rgba], Stamp | None] = {}
    age = (clock.tick - page.back - burst.tick) / clock.rate
    for x, y, size, alpha, color, cel in burst.specks(age):
        x, y, reach = x * scale - left + 0.5, y * scale - top + 0.5, 2 * size * scale
        if -reach < x < width + reach and -reach < y < height + reach:
            key = cel, max(round(size * scale), 1), faded(color, alpha, _ALPHA_STEPS)
            if key not in stamps:
                stamps[key] = _stamp(page, *key, burst)
            if (stamp := stamps[key]) is not None:
                across, down = stamp.size
                page.pictures += stamp, math.floor(x) - across // 2, math.floor(y) - down // 2, 0.0


def _stamp(page: Page, cel: Cel | None, px: int, color: Rgba, burst: Burst) -> Stamp | None:
    stamps, paint = page.stamps, Paint(color, burst.kind.blend)
    if cel is None:
        return stamps.of_image(figures.dot(px, WHITE), (px, px), paint)
    width, height = stamps.cel_size(cel)
    size = px, round(px * height / (width or 1))
    return stamps.of_cel(cel, size, cel.flip, paint, fleeting=page.zooming)
