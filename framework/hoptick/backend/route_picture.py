"""Draws a plan of a level, with the places that a search reached and its route."""

import itertools
import math
from collections.abc import Sequence
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from hoptick.files import replacing
from hoptick.world import World

Point = tuple[float, float]

_LARGEST = 2400, 1600
_MARGIN = 16
_PAPER, _REACHED, _ROUTE, _TARGET, _THING = "#f6f3ea", "#9fdcc0", "#ff2d7a", "#1f6fe5", "#d9981e"
_TERRAIN = {"solid": "#4b4f63", "one_way": "#8d8172", "deadly": "#d6453d"}
_ZONE = "#c9c2dd"
_KEY = {"reached": _REACHED, "route": _ROUTE, "target": _TARGET, "bodies at the start": _THING}
_KEY_WIDTH = 440


def save_route_picture(
    path: Path,
    world: World,
    area: tuple[float, float, float, float],
    reached: Sequence[Point],
    spot_px: float,
    route: Sequence[Point],
    target: Point | None,
) -> None:
    """Write a PNG of the `area`, given by its edges. Raises `GameError` if writing fails."""
    left, top, right, bottom = area
    width, height = max(right - left, 1), max(bottom - top, 1)
    scale = min(1.5, _LARGEST[0] / width, _LARGEST[1] / height)
    size = max(round(width * scale), _KEY_WIDTH) + 2 * _MARGIN, round(height * scale) + 4 * _MARGIN
    image = Image.new("RGB", size, _PAPER)
    draw = ImageDraw.Draw(image)

    def at(x: float, y: float) -> Point:
        return (x - left) * scale + _MARGIN, (y - top) * scale + _MARGIN

    def around(place: Point, across: float, down: float) -> tuple[float, float, float, float]:
        x, y = at(*place)
        return x - across, y - down, x + across, y + down

    for x, y in {(x // spot_px * spot_px, y // spot_px * spot_px) for x, y in reached}:
        draw.rectangle((at(x, y), at(x + spot_px, y + spot_px)), _REACHED)
    for outline, kind in world.space.pieces(*area):
        draw.polygon([at(*corner) for corner in outline], _TERRAIN.get(kind, _ZONE))
    for body in world.space.bodies:
        box = around((body.x, body.y), body.width * scale / 2, body.height * scale / 2)
        draw.rectangle(box, outline=_THING, width=2)
    for start, end in itertools.pairwise(route):
        if math.dist(start, end) < 4 * spot_px:  # A longer step is a teleport.
            draw.line((at(*start), at(*end)), _ROUTE, 3, "curve")
    if route:
        draw.ellipse(around(route[-1], 6, 6), _ROUTE)
    if target is not None:
        draw.ellipse(around(target, 12, 12), outline=_TARGET, width=3)
    _draw_key(image)
    with replacing(path) as file:
        image.save(file, "PNG")


def _draw_key(image: Image.Image) -> None:
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(15)
    x, y = float(_MARGIN), image.height - 1.5 * _MARGIN
    draw.rectangle((0, image.height - 3 * _MARGIN + 1, *image.size), _PAPER)
    for words, color in _KEY.items():
        draw.rectangle((x, y - 7, x + 14, y + 7), color)
        draw.text((x + 20, y), words, _TERRAIN["solid"], font, anchor="lm")
        x += 40 + draw.textlength(words, font)
