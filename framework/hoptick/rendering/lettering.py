"""Sets text in its font, with the symbols that the font lacks taken from a font of our own."""

import itertools
import logging
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from hoptick.caching import MEGABYTE, ByteCache
from hoptick.rendering.images import Collage, Glyphs, Image, Measurer, Size, Stamp

SYMBOLS = Path(__file__).with_name("symbols.ttf")
ALIGNED = {"left": 0, "center": 0.5, "right": 1}
"""How much of a line's spare width lies to its left."""

_MAX_REPORTS = 20
_VARIATION_SELECTORS = {0xFE0E: None, 0xFE0F: None}  # they follow a ♥ that was typed as an emoji


class Lettering:
    """Turns text into white images, and logs each character that no font has, once."""

    def __init__(self, measurer: Measurer) -> None:
        self._measurer = measurer
        self._fonts = ByteCache[tuple[Path | None, str], Path | None](4 * MEGABYTE)
        self._images = ByteCache[Glyphs, tuple[Image, Size]](MEGABYTE)
        self._lines = ByteCache[Glyphs, tuple[str, ...]](MEGABYTE)
        self._reported: set[tuple[Path | None, str]] = set()

    def forget(self) -> None:
        self._fonts.clear()
        self._images.clear()
        self._lines.clear()

    def image(self, glyphs: Glyphs) -> tuple[Image, Size]:
        """Return an image of the text, and its size."""
        return self._images.fetch(glyphs, self._set)

    def lines(self, glyphs: Glyphs) -> tuple[str, ...]:
        """Return the lines that the text wraps into."""
        return self._lines.fetch(glyphs, lambda _: tuple(self._wrapped(glyphs)))

    def _set(self, glyphs: Glyphs) -> tuple[Image, Size]:
        glyphs = glyphs._replace(words=glyphs.words.translate(_VARIATION_SELECTORS))
        if all(self._font_for(glyphs, each) == glyphs.font for each in sorted(set(glyphs.words))):
            return glyphs, self._measurer.text_size(glyphs)
        lines = [self._runs(glyphs, line) for line in self._wrapped(glyphs)]
        widths = [sum(run.size[0] for run in line) for line in lines]
        letter = glyphs._replace(words="x", wrap_px=0)
        height, spacing = self._measurer.text_size(letter)[1], self._measurer.line_size(letter)[1]
        pieces = []
        for row, (line, width) in enumerate(zip(lines, widths, strict=True)):
            x = int((max(widths) - width) * ALIGNED[glyphs.align])
            for run in line:
                pieces.append((run, x, row * spacing + (height - run.size[1]) // 2, 0.0))
                x += run.size[0]
        size = max(widths), (len(lines) - 1) * spacing + height
        return Collage(tuple(pieces), size), size

    def _wrapped(self, glyphs: Glyphs) -> Iterator[str]:
        for paragraph in glyphs.words.splitlines():
            line, width = "", 0
            for word in self._words(glyphs, paragraph):
                if glyphs.wrap_px:
                    width += self._width(glyphs, word)
                    if line and width > glyphs.wrap_px:
                        yield line
                        line, word = "", word.lstrip(" ")
                        width = self._width(glyphs, word)
                line += word
            yield line

    def _words(self, glyphs: Glyphs, paragraph: str) -> Iterator[str]:
        """Split where a line may break: at spaces, and anywhere in a word that fits on no line."""
        for word in re.findall(r" *[^ ]+| +", paragraph):
            if 0 < glyphs.wrap_px < self._width(glyphs, word.lstrip(" ")):
                yield from word
            else:
                yield word

    def _width(self, glyphs: Glyphs, words: str) -> int:
        return sum(run.size[0] for run in self._runs(glyphs, words))

    def _runs(self, glyphs: Glyphs, line: str) -> list[Stamp]:
        """Split a line wherever its font changes."""
        runs = [
            glyphs._replace(words="".join(characters), font=font, wrap_px=0)
            for font, characters in itertools.groupby(line, lambda c: self._font_for(glyphs, c))
        ]
        return [Stamp(run, size) for run in runs if (size := self._measurer.text_size(run))[0]]

    def _font_for(self, glyphs: Glyphs, character: str) -> Path | None:
        return self._fonts.fetch((glyphs.font, character), self._choose_font)

    def _choose_font(self, key: tuple[Path | None, str]) -> Path | None:
        font, character = key
        is_unseen = character in " \r\n" or unicodedata.category(character) == "Cf"
        if is_unseen or self._measurer.has_character(font, character):
            return font
        if self._measurer.has_character(SYMBOLS, character):
            return SYMBOLS
        if key not in self._reported and len(self._reported) < _MAX_REPORTS:
            self._reported.add(key)
            logging.getLogger("hoptick").warning(
                "%s has no %a (%s): give the Text or the Game a `font` that has it",
                font or "the default font",
                character,
                unicodedata.name(character, "unnamed"),
            )
        return font
