"""Tiled's text objects as tiles, which are placed, turned and tinted like any other."""

import contextlib
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import pygame

from hoptick.backend import images, lettering
from hoptick.levels import MapObject, Point, Text, Tile, TileArt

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
    text: Text
    runs: tuple[_Run, ...]

    def paint(self, size: tuple[int, int]) -> pygame.Surface:
        zoom, color = size[1] / self.height, self.text.color
        surface = images.blank(size)
        with _styled_font(self.text, self.text.size * zoom) as font:
            for words, x, y in self.runs:
                if font.size(words)[0]:  # SDL refuses a text that has no width
                    line = font.render(words, True, color[:3])
                    surface.blit(line, (round(x * zoom), round(y * zoom)))
        surface.fill((255, 255, 255, color.alpha), special_flags=pygame.BLEND_RGBA_MULT)
        return surface


def text_tile(thing: MapObject) -> Tile | None:
    """Return the picture of a text object, or None if it has no text.

    Our font is not the editor's, so words that need more room than the box spill out of it.
    """
    text, (width, height) = thing.text, thing.size
    if text is None or not text.text.strip() or text.size <= 0:
        return None
    with _styled_font(text, _MEASURING_PX) as font:
        unit = text.size / _MEASURING_PX

        def measure(words: str) -> float:
            return font.size(words)[0] * unit

        line_height = font.get_linesize() * unit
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


def _lines(text: Text, width: float, measure: Callable[[str], float]) -> Iterator[tuple[str, bool]]:
    """Yield each line, and whether its paragraph goes on. A word too long for a line is split."""
    for paragraph in lettering.drawable(text.text).splitlines() or [""]:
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


@contextlib.contextmanager
def _styled_font(text: Text, px: float) -> Iterator[pygame.font.Font]:
    font = lettering.font_at(text.font_file, px)
    font.bold, font.italic = text.bold, text.italic
    font.underline, font.strikethrough = text.underline, text.strikeout
    try:
        yield font
    finally:  # the font is shared
        font.bold = font.italic = font.underline = font.strikethrough = False
