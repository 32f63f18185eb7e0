"""Plain drawing in px of the window, for the tools' panels and marks."""

import functools
import math
from collections.abc import Sequence

import pygame

from hoptick.backend import images
from hoptick.caching import MEGABYTE, ByteCache

Surface = pygame.Surface
Point = tuple[float, float]
Area = tuple[float, float, float, float]
"""Left, top, width and height."""

LINE_PX = 16
_TEXT_PX = 12
_FONTS = "dejavusansmono,menlo,consolas,liberationmono,notosansmono,couriernew"
_MAX_CHARACTERS = 400
_FARTHEST_PX = 20_000.0  # pygame walks every pixel of a line, seen or not


class Pen:
    """Draws on one surface. Colours are "#rrggbb", and for `fill` also "#rrggbbaa"."""

    def __init__(self, surface: Surface, typeface: "Typeface") -> None:
        self.surface, self._typeface = surface, typeface

    def fill(self, area: Area, color: str) -> None:
        rect = pygame.Rect(area).clip(self.surface.get_rect())
        if pygame.Color(color).a == 255:
            self.surface.fill(color, rect)
        else:
            veil = Surface(rect.size, pygame.SRCALPHA)
            veil.fill(color)
            self.surface.blit(veil, rect)

    def lines(
        self, points: Sequence[Point], color: str, width: int = 1, *, closed: bool = False
    ) -> None:
        if len(points) > 1:
            pygame.draw.lines(self.surface, color, closed, [_near(at) for at in points], width)

    def dot(self, at: Point, radius: float, color: str) -> None:
        pygame.draw.aacircle(self.surface, color, _near(at), radius)

    def text(self, words: str, x: float, y: float, color: str, room: float = math.inf) -> float:
        """Write one line from its top-left corner, cut to `room` px. Return where it ends."""
        words = _printable(words)
        if (width := self.measure(words)) > room:
            words = words[: max(int(len(words) * room / width) - 1, 0)] + "…" * (room > 0)
        if words:
            picture = self._typeface.letters(words, color)
            self.surface.blit(picture, (x, y + (LINE_PX - picture.height) // 2))
        return x + self.measure(words)

    def measure(self, words: str) -> int:
        return self._typeface.font.size(_printable(words))[0]


def _printable(words: str) -> str:
    words = words[:_MAX_CHARACTERS]
    return words if words.isprintable() else "".join(c if c.isprintable() else " " for c in words)


def _near(at: Point) -> Point:
    x, y = (min(max(each, -_FARTHEST_PX), _FARTHEST_PX) if each == each else 0 for each in at)
    return x, y


class Typeface:
    """The tools' font, and the lines that were last written in it."""

    def __init__(self) -> None:
        self._lines = ByteCache[tuple[str, str], Surface](8 * MEGABYTE, images.weight)

    @functools.cached_property
    def font(self) -> pygame.font.Font:
        pygame.font.init()
        path = pygame.font.match_font(_FONTS)
        return pygame.font.Font(path, _TEXT_PX if path else LINE_PX + 1)  # pygame shrinks its own

    def letters(self, words: str, color: str) -> Surface:
        return self._lines.fetch((words, color), lambda key: self._render(*key))

    def _render(self, words: str, color: str) -> Surface:
        try:
            return self.font.render(words, True, color)
        except pygame.error:  # nothing in it has any width
            return Surface((0, 0))
