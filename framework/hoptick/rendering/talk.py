"""Lays out the dialogue box, at the size at which it is seen."""

from hoptick.rendering import figures
from hoptick.rendering.images import Collage, Glyphs, Stamp, drawable, font_px
from hoptick.rendering.look import Look
from hoptick.rendering.page import Page
from hoptick.rendering.stamps import Paint
from hoptick.rendering.text import Piece
from hoptick.scene.colors import ColorLike, rgba
from hoptick.scene.pictures import DEFAULT_FPS, clip
from hoptick.scene.talk import TalkBox

_USUAL_VIEW = 960, 540
_LEAST_LINES = 3
_MAX_OPTIONS = 5  # A longer list scrolls.
# These lengths are in text sizes.
_MAX_WIDTH, _MARGIN, _PADDING, _PORTRAIT, _INDENT = 34, 0.7, 0.75, 4, 1.1


def talk_look(page: Page, box: TalkBox) -> Look:
    """Return the look of a dialogue box. Its text shrinks if the box would not fit otherwise."""
    view_width, view_height = page.size
    scale = min(view_height / _USUAL_VIEW[1], 1.5 * view_width / _USUAL_VIEW[0])
    px = font_px(box.style.text_size * scale)
    while (image := _Layout(page, box, px).image()).size[1] > view_height - 2 * px and px > 1:
        px = int(px * 0.85)
    (width, height), margin = image.size, round(_MARGIN * px)
    top = view_height - height - margin if box.origin[1] else margin
    stamp = page.stamps.of_image(image, image.size)
    return Look(((view_width - width) // 2, top, width, height), make=lambda *_: stamp)


class _Layout:
    """The pieces of one box, with text of the size `px`."""

    def __init__(self, page: Page, box: TalkBox, px: int) -> None:
        self._page, self._box, self._px, self._stamps = page, box, px, page.stamps
        self._font = Glyphs("x", page.scene._font, px, "left", 0)
        self._spacing = max(page.stamps.measurer.line_size(self._font)[1], round(px * 1.2))
        self._pieces: list[Piece] = []

    def image(self) -> Collage:
        box, style, px, spacing = self._box, self._box.style, self._px, self._spacing
        width = max(min(self._page.size[0] - 2 * round(_MARGIN * px), _MAX_WIDTH * px), 1)
        left = y = padding = round(_PADDING * px)
        least = _LEAST_LINES * spacing
        if portrait := self._portrait():
            side = max(_PORTRAIT * px, *portrait.size)
            across, down = ((side - length) // 2 for length in portrait.size)
            self._pieces.append((portrait, padding + across, padding + down, 0.0))
            left, least = side + 2 * padding, max(least, side)
        right = width - padding - px
        if box.name:
            y = self._write(box.name, style.accent, left, right, y)
        y = self._write(box.words, style.color, left, right, y, box.typed)
        y = self._options(left, right, y)
        size = width, max(y, padding + least) + padding
        if box.typed == 1 and not box.options:
            self._line("▼", style.accent, right, size[1] - padding - spacing * 3 // 4, px * 2 // 3)
        is_pixel_art = self._page.scene.pixel_art
        radius, edge = (
            0 if is_pixel_art else px / 2,
            max(round(px / (8 if is_pixel_art else 12)), 1),
        )
        backing = figures.box((0, 0, *size), radius, style.background, style.border, edge).whole()
        return Collage(((self._stamps.of_image(backing, size), 0, 0, 0.0), *self._pieces), size)

    def _options(self, left: int, right: int, y: int) -> int:
        """Write the options, which take their room before they show, and return the y below."""
        box, style = self._box, self._box.style
        last_start = max(len(box.options) - _MAX_OPTIONS, 0)
        first = min(max(box.chosen - _MAX_OPTIONS // 2, 0), last_start)
        shown, indent = float(box.typed == 1), left + round(_INDENT * self._px)
        if shown and first:
            self._line("▲", style.color, right, y, self._px * 2 // 3)
        for number, option in enumerate(box.options[first : first + _MAX_OPTIONS], first):
            color = style.accent if number == box.chosen else style.color
            if shown and number == box.chosen:
                self._line("▶", color, left, y, self._px * 2 // 3)
            y = self._write(option, color, indent, right, y, shown)
        if shown and first < last_start:
            self._line("▼", style.color, right, y - self._spacing, self._px * 2 // 3)
        return y

    def _write(
        self, words: str, color: ColorLike, left: int, right: int, y: int, part: float = 1
    ) -> int:
        """Wrap the whole text, write the first `part` of it, and return the y below it."""
        whole = self._font._replace(words=drawable(words), wrap_px=max(right - left, 1))
        lines = self._stamps.lettering.lines(whole)
        letters = round(sum(map(len, lines)) * part)
        for line in lines:
            self._line(line[: max(letters, 0)], color, left, y, self._px)
            letters -= len(line)
            y += self._spacing
        return y

    def _line(self, words: str, color: ColorLike, x: int, y: int, px: int) -> None:
        face, size = self._stamps.lettering.image(self._font._replace(words=words, px=font_px(px)))
        if size[0]:
            stamp = self._stamps.of_image(face, size, Paint(rgba(color)))
            self._pieces.append((stamp, x, y + (self._spacing - size[1]) // 2, 0.0))

    def _portrait(self) -> Stamp | None:
        if self._box.portrait is None:
            return None
        frames = clip(self._box.portrait, self._page.scene._assets)
        cel = frames.cels[
            frames.frame_at(self._box.talked * (1 if frames.seconds else DEFAULT_FPS))
        ]
        width, height = self._stamps.cel_size(cel)
        factor = _PORTRAIT * self._px / max(width, height, 1)
        if factor > 1 and not (cel.path and cel.path.suffix.lower() == ".svg"):
            factor = int(factor + 0.25)
        return self._stamps.of_cel(cel, (round(width * factor), round(height * factor)), cel.flip)
