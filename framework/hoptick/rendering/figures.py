"""Shapes as small SVG documents, which every back end can draw with smooth edges."""

import functools
import math
from collections.abc import Sequence
from typing import NamedTuple

from hoptick.rendering.commands import Area
from hoptick.rendering.images import Drawing
from hoptick.scene import ColorLike
from hoptick.scene.camera import turn
from hoptick.scene.colors import rgba


class Figure(NamedTuple):
    """SVG markup in target px, and the box round it. Both are measured from its pivot."""

    markup: str
    area: Area

    def whole(self) -> Drawing:
        return self.part(*self.area)

    def part(self, left: int, top: int, width: int, height: int) -> Drawing:
        document = (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">'
            f'<g transform="translate({-left} {-top})">{self.markup}</g></svg>'
        )
        return Drawing(document, (width, height))

    def turned(self, angle: float) -> "Figure":
        if not (angle := round(angle % 360, 1)):
            return self
        left, top, width, height = self.area
        corners = [turn(x, y, angle) for x in (left, left + width) for y in (top, top + height)]
        return Figure(f'<g transform="rotate({angle})">{self.markup}</g>', _around(corners, 0))


def box(
    area: Area,
    radius: float,
    color: ColorLike | None,
    outline: ColorLike | None,
    outline_px: float,
) -> Figure:
    """Return a rounded box, whose outline lies within it."""
    left, top, width, height = area
    markup = ""
    for paint, inset in (
        (_paint(color, None, 0), 0),
        (_paint(None, outline, outline_px), outline_px),
    ):
        # The fill stops under the outline, or it would show as a fringe round it.
        inset = (outline_px if outline else inset) / 2
        corner = max(min(radius, width / 2, height / 2) - inset, 0)
        markup += (
            f'<rect x="{left + inset:f}" y="{top + inset:f}" width="{width - 2 * inset:f}"'
            f' height="{height - 2 * inset:f}" rx="{corner:f}" {paint}/>'
        )
    return Figure(markup, area)


def ellipse(
    area: Area, color: ColorLike | None, outline: ColorLike | None, outline_px: float
) -> Figure:
    """Return an ellipse, whose outline lies within it."""
    left, top, width, height = area
    markup = (
        f'<ellipse cx="{left + width / 2}" cy="{top + height / 2}"'
        f' rx="{(width - outline_px) / 2:f}" ry="{(height - outline_px) / 2:f}"'
        f" {_paint(color, outline, outline_px)}/>"
    )
    return Figure(markup, area)


def dot(px: int, color: ColorLike) -> Drawing:
    """Return a disc that is `px` wide."""
    return ellipse((0, 0, px, px), color, None, 0).whole()


@functools.lru_cache(16)
def glow(px: int) -> Figure:
    """Return a black square that is `px` wide, with a white centre that fades to its edges."""
    stops = "".join(
        f'<stop offset="{part}" stop-color="#{round(255 * (1 - part**2) ** 2) * 0x010101:06x}"/>'
        for part in (step / 16 for step in range(17))
    )
    markup = (
        f'<radialGradient id="glow" gradientUnits="userSpaceOnUse" cx="{px / 2}" cy="{px / 2}"'
        f' r="{px / 2}">{stops}</radialGradient>'
        f'<rect width="{px}" height="{px}" fill="url(#glow)"/>'
    )
    return Figure(markup, (0, 0, px, px))


def path(
    points: Sequence[complex], color: ColorLike | None, outline: ColorLike | None, outline_px: float
) -> Figure:
    """Return a line between two points, or a polygon through more."""
    tag = "polygon" if len(points) > 2 else "polyline"
    listed = " ".join(f"{point.real:.2f},{point.imag:.2f}" for point in points)
    markup = (
        f'<{tag} points="{listed}" stroke-linejoin="round" stroke-linecap="round"'
        f" {_paint(color, outline, outline_px)}/>"
    )
    return Figure(markup, _around([(point.real, point.imag) for point in points], outline_px / 2))


def _around(points: list[tuple[float, float]], margin: float) -> Area:
    xs, ys = zip(*points, strict=True)
    left, top = math.floor(min(xs) - margin), math.floor(min(ys) - margin)
    return left, top, math.ceil(max(xs) + margin) - left, math.ceil(max(ys) + margin) - top


def _paint(fill: ColorLike | None, stroke: ColorLike | None, width: float) -> str:
    words = [f'stroke-width="{width:f}"']
    for part, color in ("fill", fill), ("stroke", stroke):
        if color is None:
            words.append(f'{part}="none"')
        else:
            *channels, alpha = rgba(color)
            words.append(f'{part}="#{bytes(channels).hex()}" {part}-opacity="{alpha / 255:f}"')
    return " ".join(words)
