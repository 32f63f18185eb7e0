"""Text as surfaces, set at the size at which it is seen."""

import functools
import io
import math
from pathlib import Path
from typing import NamedTuple

import pygame

from hoptick.backend import images, vectors
from hoptick.errors import GameError
from hoptick.scene import Color, Panel, Text
from hoptick.scene.colors import rgba

MOST_CHARACTERS = 10_000
"""Of a longer text, only this many are drawn."""
_LARGEST_PX = 2048
_OUTLINE_PART = 1 / 12  # of the text's size
_BORDER_PX = 2
_ALIGN = {"left": pygame.FONT_LEFT, "center": pygame.FONT_CENTER, "right": pygame.FONT_RIGHT}
_SHIFT = {"left": 0, "center": 0.5, "right": 1}


class Backing(NamedTuple):
    color: Color | None
    border: Color | None
    padding: tuple[float, float]
    radius: float
    min_size: tuple[float, float]


class Block(NamedTuple):
    """All that decides how a text looks."""

    words: str
    font: Path | None
    size: float
    color: Color
    outline: Color | None
    align: str
    width: float | None
    backing: Backing | None
    scale: float

    def paint(self) -> pygame.Surface:
        letters, scale, backing = self._letters(), self.scale, self.backing
        width, height = max(letters.width, round((self.width or 0) * scale)), letters.height
        pad_x = 0
        if backing is None:
            surface = images.blank((width, height))
        else:
            pad_x, pad_y = (round(side * scale) for side in backing.padding)
            width = max(width + 2 * pad_x, round(backing.min_size[0] * scale))
            height = max(height + 2 * pad_y, round(backing.min_size[1] * scale))
            area = 0, 0, width, height
            surface = vectors.box(
                area, backing.radius * scale, backing.color, backing.border, _BORDER_PX * scale
            ).paint(*area)
        left = pad_x + (width - 2 * pad_x - letters.width) * _SHIFT[self.align]
        surface.blit(letters, (int(left), (height - letters.height) // 2))
        return surface

    def _letters(self) -> pygame.Surface:
        px = _whole_px(self.size * self.scale)
        font = font_at(self.font, px)
        font.align = _ALIGN[self.align]
        wrap = max(round(self.width * self.scale), 1) if self.width else 0

        def render(color: Color) -> pygame.Surface:
            try:
                return font.render(self.words, True, rgba(color)[:3], None, wrap)
            except pygame.error:  # nothing in it has any width
                return images.blank((0, font.get_height()))

        face = _faded(render(self.color), self.color)
        if self.outline is None:
            return face
        edge, reach = render(self.outline), max(round(px * _OUTLINE_PART), 1)
        surface = images.blank((face.width + 2 * reach, face.height + 2 * reach))
        steps = min(8 * reach, 32)
        for step in range(steps):
            x, y = vectors.turn(reach, 0, 360 * step / steps)
            surface.blit(edge, (reach + round(x), reach + round(y)))
        _faded(surface, self.outline).blit(face, (reach, reach))
        return surface


def block(text: Text, font: Path | None, scale: float) -> Block:
    backing = None
    if isinstance(text, Panel):
        padding = text.padding if isinstance(text.padding, tuple) else (text.padding,) * 2
        backing = Backing(text.background, text.border, padding, text.radius, text.min_size)
    words = drawable(text.words)
    return Block(
        words, font, text.size, text.color, text.outline, text.align, text.width, backing, scale
    )


def drawable(words: str) -> str:
    """Return as much of a text as SDL can draw."""
    words = words[:MOST_CHARACTERS].replace("\0", "").expandtabs(4)
    return words.encode(errors="replace").decode()  # a file's name may hold lone surrogates


def font_at(path: Path | None, px: float) -> pygame.font.Font:
    """Return a shared font of about this size."""
    return _font(path, _whole_px(px))


def _whole_px(px: float) -> int:
    return min(max(round(px), 1), _LARGEST_PX)


def forget() -> None:
    _font.cache_clear()


def _faded(surface: pygame.Surface, color: Color) -> pygame.Surface:
    if (alpha := rgba(color)[3]) < 255:
        surface.fill((255, 255, 255, alpha), special_flags=pygame.BLEND_RGBA_MULT)
    return surface


@functools.lru_cache(32)
def _font(path: Path | None, px: int) -> pygame.font.Font:
    if not pygame.font.get_init():
        pygame.font.init()
    if path is None:
        return pygame.font.Font(None, math.ceil(px / 0.6875))  # pygame shrinks its own font so
    try:
        font = pygame.font.Font(io.BytesIO(path.read_bytes()), px)
        font.size("x")  # a file that is no font only fails when it is used
    except (OSError, pygame.error) as error:
        raise GameError(f"{path}: cannot read this font ({error}); use TTF or OTF") from None
    return font
