"""Tiled's text objects as tiles, which are placed, turned and tinted like any other."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from hoptick.levels import MapObject, Point, TextBlock, Tile, TileArt
from hoptick.rendering.images import Collage, Glyphs, Measurer, Size, Stamp, drawable, font_px

# Text is measured once at this size, so that its lines break in the same places at every zoom.
_MEASURING_PX = 100
_SHARE_BEFORE = {"center": 0.5, "right": 1, "bottom": 1}  # of the room that is left over


class _Run(NamedTuple):
    """Words on one line, and their top-left corner in world px."""

    words: str
    x: float
    y: float


@dataclass(frozen=True, eq=False, kw_only=True)
class TextArt(TileArt):
    text: TextBlock
    runs: tuple[_Run, ...]

    def image_at(self, size: Size, measurer: Measurer) -> Collage:
        zoom, (red, green, blue, alpha) = size[1] / self.height, self.text.color
        pieces = []
        for words, x, y in self.runs:
            glyphs = _glyphs(self.text, words, self.text.size * zoom)
            if (line_size := measurer.text_size(glyphs))[0]:
                line = Stamp(glyphs, line_size, (red, green, blue, alpha))
                pieces.append((line, round(x * zoom), round(y * zoom), 0.0))
        return Collage(tuple(pieces), size)


def text_tile(thing: MapObject, measurer: Measurer) -> Tile | None:
    """Return the picture of a text object, or None if it has no text.

    Our font is not the editor's, so words that need more room than the box spill out of it.
    """
    text, (width, height) = thing.text, thing.size
    if text is None or not text.text.strip() or text.size <= 0:
        return None
    unit = text.size / _MEASURING_PX

    def measure(words: str) -> float:
        return measurer.line_size(_glyphs(text, words, _MEASURING_PX))[0] * unit

    line_height = measurer.line_size(_glyphs(text, "", _MEASURING_PX))[1] * unit
    lines = list(_lines(text, width, measure))
    top = (height - len(lines) * line_height) * _SHARE_BEFORE.get(text.vertical_align, 0)
    runs = [
        _Run(words, x, top + number * line_height)
        for number, (line, is_wrapped) in enumerate(lines)
        for words, x in _aligned(line, is_wrapped, text.align, width, measure)
    ]
    # Letters are fitted to whole pixels, so a line may come out a little wider than measured.
    right = max(run.x + measure(run.words) * 1.1 for run in runs) + text.size
    left = min(run.x for run in runs)
    bottom = top + (len(lines) + 0.5) * line_height
    moved = tuple(_Run(words, x - left, y - top) for words, x, y in runs)
    art = TextArt(None, None, right - left, bottom - top, text=text, runs=moved)
    return Tile(art, shift=Point(left, bottom - height))


def _lines(
    text: TextBlock, width: float, measure: Callable[[str], float]
) -> Iterator[tuple[str, bool]]:
    """Yield each line, and whether its paragraph goes on. A word too long for a line is split."""
    for paragraph in drawable(text.text).splitlines() or [""]:
        line = ""
        for word in re.findall(r"\S+\s*|\s+", paragraph):
            wraps = text.wrap and width > 0
            if wraps and line and measure(line + word.rstrip()) > width:
                yield line.rstrip(), True
                line = ""
            for letter in word:
                if wraps and line and not letter.isspace() and measure(line + letter) > width:
                    yield line, True
                    line = ""
                line += letter
        yield line.rstrip(), False


def _aligned(
    line: str, is_wrapped: bool, align: str, width: float, measure: Callable[[str], float]
) -> Iterator[tuple[str, float]]:
    """Yield a line and where it starts, or each of its words if it is justified."""
    words = line.split()
    if align == "justify" and is_wrapped and len(words) > 1:
        x, gap = 0.0, (width - sum(map(measure, words))) / (len(words) - 1)
        for word in words:
            yield word, x
            x += measure(word) + gap
    else:
        yield line, (width - measure(line)) * _SHARE_BEFORE.get(align, 0)


def _glyphs(text: TextBlock, words: str, px: float) -> Glyphs:
    styles = text.bold, text.italic, text.underline, text.strikeout
    return Glyphs(words, text.font_file, font_px(px), "left", 0, *styles)
