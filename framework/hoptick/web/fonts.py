"""Measures and draws text. Its box and its lines lie where SDL would put them."""

import bisect
import math
from collections.abc import Callable, Sequence
from pathlib import Path

from hoptick.errors import GameError
from hoptick.rendering.images import Glyphs, Size
from hoptick.rendering.lettering import ALIGNED
from hoptick.web.canvases import Canvas
from hoptick.web.manifest import Font, Manifest, place_of

_SLACK_PX = 0.03  # The measures were rounded up once already, at a large size.


class Fonts:
    """The bundle's fonts. The page knows each as "font" and its number in the manifest."""

    def __init__(self, manifest: Manifest, measure: Callable[[str, str], float]) -> None:
        self._manifest, self._measure = manifest, measure
        self._found: dict[Path | None, tuple[int, Font]] = {}

    def has_character(self, path: Path | None, character: str) -> bool:
        return bisect.bisect_right(self._font(path)[1].characters, ord(character)) % 2 == 1

    def line_size(self, glyphs: Glyphs) -> Size:
        spacing = self._font(glyphs.font)[1].spacing
        return math.ceil(self._measure(self._css(glyphs), glyphs.words)), _px(spacing, glyphs)

    def size(self, glyphs: Glyphs, lines: Sequence[str]) -> Size:
        font = self._font(glyphs.font)[1]
        width = max((self._width(glyphs, line) for line in lines), default=0)
        if width and glyphs.wrap_px and (len(lines) > 1 or glyphs.align != "left"):
            width = glyphs.wrap_px
        spacing = _px(font.spacing, glyphs)
        return width, max(_px(font.height, glyphs), spacing) + max(len(lines) - 1, 0) * spacing

    def drawn(self, glyphs: Glyphs, lines: Sequence[str]) -> Canvas:
        canvas, font = Canvas(self.size(glyphs, lines)), self._font(glyphs.font)[1]
        canvas.set(font=self._css(glyphs), fillStyle="white")
        rule = max(round(glyphs.px / 16), 1)
        for row, line in enumerate(lines):
            width = self._width(glyphs, line)
            x = int((canvas.size[0] - width) * ALIGNED[glyphs.align])
            y = row * _px(font.spacing, glyphs) + _px(font.ascent, glyphs)
            canvas.call("fillText", line, x, y)
            if glyphs.underline:
                canvas.call("fillRect", x, y + rule, width, rule)
            if glyphs.strikeout:
                canvas.call("fillRect", x, y - round(0.3 * glyphs.px), width, rule)
        return canvas

    def _width(self, glyphs: Glyphs, line: str) -> int:
        return self.line_size(glyphs._replace(words=line))[0]

    def _css(self, glyphs: Glyphs) -> str:
        style = "italic " * glyphs.italic + "bold " * glyphs.bold
        return f"{style}{glyphs.px}px font{self._font(glyphs.font)[0]}, sans-serif"

    def _font(self, path: Path | None) -> tuple[int, Font]:
        if path not in self._found:
            fonts = self._manifest.fonts
            place = self._manifest.default_font if path is None else place_of(path)
            if place not in fonts:
                raise GameError(f"{path}: cannot read this font; use TTF or OTF")
            self._found[path] = list(fonts).index(place), fonts[place]
        return self._found[path]


def _px(length: float, glyphs: Glyphs) -> int:
    return math.ceil(length * glyphs.px - _SLACK_PX)
