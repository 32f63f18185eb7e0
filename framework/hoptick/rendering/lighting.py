"""Darkens a view by a light map: the ambient colour, with each light added to it."""

import math

from hoptick.rendering import figures, shadows
from hoptick.rendering.commands import (
    Area,
    Command,
    Fill,
    Frame,
    Offscreen,
    Pictures,
    Triangles,
    offscreen_side,
    overlap,
)
from hoptick.rendering.look import HIDDEN, Look
from hoptick.rendering.page import Page
from hoptick.rendering.stamps import Paint, faded
from hoptick.scene import Light
from hoptick.scene.colors import BLACK, WHITE, Rgba, rgba
from hoptick.scene.visual import Blend

_GLOW_PX = 512  # one image of this size is stretched for all but the largest lights
_MAX_STAMP_PX = 2048
_PIECE_PX = 256
_SIZES_TO_A_DOUBLING = 48  # so that a light that flickers reuses its stamps
_MAX_RADIUS_PX = 2.0**20


def light_map(page: Page) -> Command | None:
    """Start the page's light map, and return the command that draws it, or None in full light.

    The lights are added to it as they are placed, which may be after the command is written.
    """
    ambient = _dimmed(rgba(page.scene.ambient), towards=255)
    if ambient == WHITE:
        return None
    page.lights = [Fill((0, 0, *page.size), ambient)]
    return Offscreen(page.size, Frame(page.lights, opaque=True), 0, 0, blend="multiply")


def light_look(page: Page, light: Light, shift: tuple[float, float]) -> Look:
    """Return the look of a light, which writes to the light map and not to the page."""
    exact = min(light.radius * page.scale, _MAX_RADIUS_PX)
    if not exact >= 1:
        return HIDDEN
    radius = round(2 ** (round(math.log2(exact) * _SIZES_TO_A_DOUBLING) / _SIZES_TO_A_DOUBLING))
    color, has_shadows = _dimmed(faded(rgba(light.color), light.alpha), towards=0), light.shadows

    def write(page: Page, _light: Light, x: float, y: float, _angle: float) -> None:
        square = math.floor(x) - radius, math.floor(y) - radius, 2 * radius, 2 * radius
        if page.lights is None or (seen := overlap(square, page.size)) is None:
            return
        if has_shadows and (dark := shadows.cast(page, complex(x, y), seen)):
            page.lights.append(_shadowed(page, square, seen, color, dark))
        else:
            page.lights.append(_glow(page, square, page.size, color, "add"))

    return Look(shift=shift, write=write, reach=radius)


def _shadowed(page: Page, square: Area, seen: Area, color: Rgba, dark: Triangles) -> Command:
    """Draw a light and its shadows on a target of their own, so that other lights fill them."""
    left, top, width, height = seen
    size = offscreen_side(width), offscreen_side(height)
    square = square[0] - left, square[1] - top, *square[2:]
    glow = _glow(page, square, size, color, "normal")
    commands: list[Command] = [Fill((0, 0, *size), BLACK), glow, dark]
    return Offscreen(size, Frame(commands, opaque=True), left, top, blend="add")


def _glow(page: Page, square: Area, room: tuple[int, int], color: Rgba, blend: Blend) -> Pictures:
    """Draw a light that fills a square, on a target whose size is `room`."""
    (left, top, side, _), paint = square, Paint(color, blend)
    if side <= _MAX_STAMP_PX:
        stamp = page.stamps.of_image(figures.glow(_GLOW_PX).whole(), (side, side), paint)
        return Pictures([stamp, left, top, 0.0])
    figure, items = figures.glow(side), []
    for down in range(max(-top, 0) // _PIECE_PX * _PIECE_PX, min(side, room[1] - top), _PIECE_PX):
        first = max(-left, 0) // _PIECE_PX * _PIECE_PX
        for across in range(first, min(side, room[0] - left), _PIECE_PX):
            piece = figure.part(across, down, _PIECE_PX, _PIECE_PX)
            items += [
                page.stamps.of_image(piece, piece.size, paint),
                left + across,
                top + down,
                0.0,
            ]
    return Pictures(items)


def _dimmed(color: Rgba, towards: int) -> Rgba:
    """Return the opaque colour that a translucent one has on black (0) or on white (255)."""
    red, green, blue = (towards + (channel - towards) * color[3] // 255 for channel in color[:3])
    return red, green, blue, 255
