"""Lays out text, with its outline and its panel, at the size at which it is seen."""

import math
from collections.abc import Hashable
from operator import attrgetter
from typing import Any

from hoptick.levels import Flip
from hoptick.rendering import figures, nine_slice
from hoptick.rendering.images import (
    Collage,
    Glyphs,
    Image,
    Resized,
    Size,
    Stamp,
    drawable,
    flipped,
    font_px,
)
from hoptick.rendering.lettering import ALIGNED
from hoptick.rendering.look import HIDDEN, Look, box_about, flip_of
from hoptick.rendering.page import Page
from hoptick.rendering.stamps import Paint, paint_of
from hoptick.scene import Panel, Text
from hoptick.scene.camera import turn
from hoptick.scene.colors import rgba
from hoptick.scene.pictures import clip

_OUTLINE_PART = 1 / 12  # of the text's size
_BORDER_PX = 2

Piece = tuple[Stamp, int, int, float]
Block = tuple[Image, Size]
Style = tuple[Any, ...]
"""A text's words, and then all else that its layout depends on."""

_STYLE = attrgetter("size", "color", "font", "align", "width", "outline")
_PANEL_STYLE = attrgetter(
    "background", "border", "radius", "picture", "nine_slice", "picture_scale"
)


def style_of(text: Text) -> Style:
    own = text._settings
    if not isinstance(text, Panel):
        return text.words, _STYLE(own)
    return text.words, _STYLE(own), _PANEL_STYLE(own), *_padding(text), *own.min_size


def text_look(
    page: Page, text: Text, style: Style, shift: tuple[float, float], blocks: dict[Hashable, Block]
) -> Look:
    """Return the look of a text or a panel. `blocks` keeps its layout while it fades or swells."""
    stamps, (scale_x, scale_y) = page.stamps, page.scales_of(text)
    if not 0 < abs(scale_x * scale_y) < math.inf:
        return HIDDEN
    # While its scale changes, a larger layout is shrunk, so that its letters do not shift about.
    enlarged = max(abs(scale_x), abs(scale_y))
    if text in page.was_scales:
        enlarged = 2.0 ** math.ceil(math.log2(max(enlarged, 1)))
    if (block := blocks.get((style, enlarged))) is None:
        block = blocks[style, enlarged] = _block(page, text, style[0], page.scale * enlarged)
    image, own_size = block
    width = round(own_size[0] * abs(scale_x) / enlarged)
    height = round(own_size[1] * abs(scale_y) / enlarged)
    if not (width and height):
        return HIDDEN
    if (width, height) != own_size:
        image = Resized(image, (width, height))
    paint, flip = paint_of(text), flip_of(scale_x, scale_y)

    def make(size: Size, flip: Flip, turning: bool) -> Stamp:
        return stamps.of_image(flipped(image, flip), size, paint, turning)

    left, top, _, _ = box_about(text.origin, width, height, flip)
    return Look((round(left), round(top), width, height), shift, make, flip or None)


def _block(page: Page, text: Text, words: str, scale: float) -> Block:
    """Return the whole image of a text at `scale` target px for each of its own, and its size."""
    scene, stamps = page.scene, page.stamps
    glyphs = Glyphs(
        drawable(words),
        scene._font if text.font is None else scene._assets.path(text.font),
        font_px(text.size * scale),
        text.align,
        max(round(text.width * scale), 1) if text.width else 0,
    )
    face, face_size = stamps.lettering.image(glyphs)
    rim = 0 if text.outline is None else max(round(glyphs.px * _OUTLINE_PART), 1)
    letters = face_size[0] + 2 * rim, face_size[1] + 2 * rim
    width, height, padding = max(letters[0], glyphs.wrap_px), letters[1], 0
    pieces: list[Piece] = []
    if isinstance(text, Panel):
        sides = _padding(text)
        padding = round(sides[0] * scale)
        width = max(width + 2 * padding, round(text.min_size[0] * scale))
        height = max(height + 2 * round(sides[1] * scale), round(text.min_size[1] * scale))
        backing = _backing(page, text, (width, height), scale)
        pieces.append((stamps.of_image(backing, (width, height)), 0, 0, 0.0))
    left = int(padding + (width - 2 * padding - letters[0]) * ALIGNED[text.align])
    top = (height - letters[1]) // 2
    if text.outline is not None and face_size[0]:
        edge, steps = stamps.of_image(face, face_size), min(8 * rim, 32)
        around = (turn(rim, 0, 360 * step / steps) for step in range(steps))
        copies = tuple((edge, rim + round(x), rim + round(y), 0.0) for x, y in around)
        outline = stamps.of_image(Collage(copies, letters), letters, Paint(rgba(text.outline)))
        pieces.append((outline, left, top, 0.0))
    if face_size[0]:
        colored = stamps.of_image(face, face_size, Paint(rgba(text.color)))
        pieces.append((colored, left + rim, top + rim, 0.0))
    return Collage(tuple(pieces), (width, height), len(pieces) > 1), (width, height)


def _padding(panel: Panel) -> tuple[float, float]:
    padding = panel.padding
    return (padding, padding) if isinstance(padding, int | float) else padding


def _backing(page: Page, panel: Panel, size: Size, scale: float) -> Image:
    if panel.picture is None:
        radius, border = panel.radius * scale, _BORDER_PX * scale
        return figures.box((0, 0, *size), radius, panel.background, panel.border, border).whole()
    stamps, cel = page.stamps, clip(panel.picture, page.scene._assets).cels[0]
    source = cel.source or (0, 0, *stamps.source_size(cel))
    pieces = []
    for part, (left, top, width, height) in nine_slice.stretched(
        source, panel.nine_slice, size, scale * panel.picture_scale
    ):
        if stamp := stamps.of_cel(cel._replace(source=part, nine_slice=None), (width, height)):
            pieces.append((stamp, left, top, 0.0))
    return Collage(tuple(pieces), size, overlapping=False)
