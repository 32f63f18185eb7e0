"""Lays out text, with its outline and its panel, at the size at which it is seen."""

from hoptick.levels import Flip
from hoptick.rendering import figures
from hoptick.rendering.images import Collage, Glyphs, Image, Size, Stamp, drawable, font_px
from hoptick.rendering.look import HIDDEN, Look
from hoptick.rendering.page import Page
from hoptick.rendering.stamps import Paint, Stamps, paint_of
from hoptick.scene import Panel, Text
from hoptick.scene.camera import turn
from hoptick.scene.colors import rgba

_OUTLINE_PART = 1 / 12  # of the text's size
_BORDER_PX = 2
_ALIGNED = {"left": 0, "center": 0.5, "right": 1}

Piece = tuple[Stamp, int, int, float]


def text_look(page: Page, text: Text, shift: tuple[float, float]) -> Look:
    scene, stamps, scale = page.scene, page.stamps, page.scale
    glyphs = Glyphs(
        drawable(text.words),
        scene._font if text.font is None else scene._assets.path(text.font),
        font_px(text.size * scale),
        text.align,
        max(round(text.width * scale), 1) if text.width else 0,
    )
    image, (width, height) = _block(stamps, text, glyphs, scale)
    if not (width and height):
        return HIDDEN
    paint = paint_of(text)

    def make(size: Size, _flip: Flip, turning: bool) -> Stamp:
        return stamps.of_image(image, size, paint, turning)

    box = -round(text.origin[0] * width), -round(text.origin[1] * height), width, height
    return Look(box, shift, make)


def _block(stamps: Stamps, text: Text, glyphs: Glyphs, scale: float) -> tuple[Image, Size]:
    face_size = stamps.measurer.text_size(glyphs)
    rim = 0 if text.outline is None else max(round(glyphs.px * _OUTLINE_PART), 1)
    letters = face_size[0] + 2 * rim, face_size[1] + 2 * rim
    width, height, padding = max(letters[0], glyphs.wrap_px), letters[1], 0
    pieces: list[Piece] = []
    if isinstance(text, Panel):
        sides = (text.padding,) * 2 if isinstance(text.padding, int | float) else text.padding
        padding = round(sides[0] * scale)
        width = max(width + 2 * padding, round(text.min_size[0] * scale))
        height = max(height + 2 * round(sides[1] * scale), round(text.min_size[1] * scale))
        backing = figures.box(
            (0, 0, width, height),
            text.radius * scale,
            text.background,
            text.border,
            _BORDER_PX * scale,
        )
        pieces.append((stamps.of_image(backing.whole(), (width, height)), 0, 0, 0.0))
    left = int(padding + (width - 2 * padding - letters[0]) * _ALIGNED[text.align])
    top = (height - letters[1]) // 2
    if text.outline is not None and face_size[0]:
        edge, steps = stamps.of_image(glyphs, face_size), min(8 * rim, 32)
        around = (turn(rim, 0, 360 * step / steps) for step in range(steps))
        copies = tuple((edge, rim + round(x), rim + round(y), 0.0) for x, y in around)
        outline = stamps.of_image(Collage(copies, letters), letters, Paint(rgba(text.outline)))
        pieces.append((outline, left, top, 0.0))
    if face_size[0]:
        face = stamps.of_image(glyphs, face_size, Paint(rgba(text.color)))
        pieces.append((face, left + rim, top + rim, 0.0))
    return Collage(tuple(pieces), (width, height), len(pieces) > 1), (width, height)
