"""Draws bursts of particles. mypyc compiles this."""

from __future__ import annotations

import math
from collections.abc import Hashable
from typing import TYPE_CHECKING, Any, Final

from hoptick.rendering import figures
from hoptick.rendering.stamps import Paint, faded
from hoptick.scene.bursts import Burst, Speck
from hoptick.scene.colors import WHITE

if TYPE_CHECKING:
    from hoptick.rendering.images import Stamp
    from hoptick.rendering.page import Page
    from hoptick.scene import Scene

_ALPHA_STEPS: Final = 15
_MAX_KNOWN: Final = 2**14


def by_layer(scene: Scene) -> list[tuple[float, list[Burst]]]:
    """Return each layer that has living bursts, from the back, with those from the oldest."""
    oldest_first: list[Burst] = sorted([each[2] for each in scene._bursts], key=_seed)
    layers: dict[float, list[Burst]] = {}
    for burst in oldest_first:
        layers.setdefault(burst.kind.layer, []).append(burst)
    return sorted(layers.items())


def write(page: Page, bursts: list[Burst], known: dict[Hashable, Stamp | None]) -> None:
    """Write the commands for bursts. `known` keeps their stamps from frame to frame."""
    scale: float = page.scale
    width: float = page.size[0]
    height: float = page.size[1]
    now: float = page.scene._scheduler.tick - page.back
    rate: float = page.scene._scheduler.rate
    items: list[Any] = page.pictures
    corner: tuple[float, float] = page.viewport.corner()
    if len(known) > _MAX_KNOWN:
        known.clear()
    for burst in bursts:
        blend = burst.kind.blend
        for x, y, size, alpha, speck in burst.specks((now - burst.tick) / rate):
            x, y, reach = x * scale - corner[0] + 0.5, y * scale - corner[1] + 0.5, 2 * size * scale
            if not (x > -reach and x < width + reach and y > -reach and y < height + reach):
                continue
            px, step = max(round(size * scale), 1), round(alpha * _ALPHA_STEPS)
            key: Hashable = speck.cel, speck.color, blend, px, step
            if (stamp := known.get(key)) is None:
                stamp = known[key] = _stamp(page, speck, px, step, blend)
            if stamp is not None:
                across: int = stamp.size[0]
                down: int = stamp.size[1]
                items += [stamp, math.floor(x) - across // 2, math.floor(y) - down // 2, 0.0]


def _seed(burst: Burst) -> int:
    return burst.seed


def _stamp(page: Page, speck: Speck, px: int, step: int, blend: Any) -> Stamp | None:
    stamps, cel = page.stamps, speck.cel
    paint = Paint(faded(speck.color, step / _ALPHA_STEPS, _ALPHA_STEPS), blend)
    if cel is None:
        return stamps.of_image(figures.dot(px, WHITE), (px, px), paint)
    width, height = stamps.cel_size(cel)
    size = px, round(px * height / (width or 1))
    return stamps.of_cel(cel, size, cel.flip, paint, fleeting=page.zooming)
