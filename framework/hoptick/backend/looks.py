"""The surface that stands for a visual at one scale, from a bounded cache."""

import functools
import itertools
import math
from collections.abc import Callable, Hashable

import pygame
from PIL import Image

from hoptick.backend import images, vectors
from hoptick.levels import Flip
from hoptick.scene import Sprite
from hoptick.scene.colors import WHITE, Rgba, rgba
from hoptick.scene.particles import Speck
from hoptick.scene.pictures import Cel

Look = tuple[pygame.Surface, int, int]
"""A surface, and how far its top-left corner is from the pivot."""

_CACHE_PIXELS = 2**25
_ALPHA_STEPS = 51
_SPECK_ALPHA_STEPS = 15
_LEAST_BLOCK_PX = 64
_LARGE_PIXELS, _MOST_LARGE = 2**17, 256
_LEAST_STRETCH, _MOST_STRETCH = 0.3, 2.5  # of a large picture, in mid-zoom
_FLIPS = (Flip.NONE, Flip.X, Flip.Y, Flip.X | Flip.Y)


def shade_of(tint: Rgba, alpha: float, steps: int = _ALPHA_STEPS) -> Rgba:
    """A colour to multiply by. Alpha goes in steps, so that a fade reuses its pictures."""
    if alpha >= 1:
        return tint
    return *tint[:3], round(max(alpha, 0) * steps) * tint[3] // steps


@functools.lru_cache(4096)
def cel_size(cel: Cel) -> tuple[float, float]:
    """In world px."""
    width, height = cel.size or (images.size(cel.path) if cel.path else (0, 0))
    return (height, width) if cel.flip and Flip.DIAGONAL in cel.flip else (width, height)


@functools.lru_cache(1024)
def radius(
    cels: tuple[Cel, ...], size: tuple[float, float] | None, origin: tuple[float, float]
) -> float:
    """How far from its pivot any frame of an unscaled sprite can lie, in world px."""
    across, down = abs(origin[0] - 0.5) + 0.5, abs(origin[1] - 0.5) + 0.5
    sizes = [size] if size else map(cel_size, cels)
    return max(math.hypot(width * across, height * down) for width, height in sizes)


class Looks:
    def __init__(self) -> None:
        self.packed = True
        """Whether to run-length encode. That is much faster, but spoils the alpha of a target."""
        self.crisp = False
        """Whether to turn pictures without blending their pixels."""
        self.zooming = False
        """Whether this scale is likely to be seen for one frame only."""
        self._cache = images.SurfaceCache(_CACHE_PIXELS)
        self._cut_at: dict[Cel, tuple[int, int]] = {}  # the last size of each large picture

    def forget(self) -> None:
        self._cache.clear()
        self._cut_at.clear()
        cel_size.cache_clear()
        radius.cache_clear()

    def finished(
        self, key: Hashable, make: Callable[[], pygame.Surface], shade: Rgba = WHITE
    ) -> pygame.Surface:
        """What `make` gives, multiplied by `shade` and ready to blit. `key` must identify it."""
        full_key = key, shade, self.packed
        if (surface := self._cache.get(full_key)) is None:
            if shade == WHITE:
                surface = make() if self.zooming else make().copy()  # packing would alter it
            else:
                plain = self._cache.get(key) or self._cache.put(key, make())
                surface = plain.copy()
                surface.fill(shade, special_flags=pygame.BLEND_RGBA_MULT)
            if self.packed and not self.zooming:
                surface.set_alpha(255, pygame.RLEACCEL)
            self._cache.put(full_key, surface)
        return surface

    def sprite(self, sprite: Sprite, scale: float) -> Look:
        cel = sprite.clip.cels[sprite.frame]
        width, height = sprite.size or cel_size(cel)
        size = (
            round(width * abs(sprite.scale_x) * scale) if width > 0 else 0,
            round(height * abs(sprite.scale_y) * scale) if height > 0 else 0,
        )
        flip, angle = _flip(sprite), round(sprite.angle) % 360
        surface = self.finished(
            (cel, size, flip, angle, self.crisp, self.zooming),
            lambda: self._turned(self._picture(cel, size, flip), angle),
            WHITE if sprite.tint is None and sprite.alpha >= 1 else _shade(sprite),
        )
        across, down = sprite.origin
        if not angle:
            return surface, -round(across * size[0]), -round(down * size[1])
        x, y = (0.5 - across) * size[0], (0.5 - down) * size[1]
        if x or y:
            x, y = vectors.turn(x, y, angle)
        return surface, round(x - surface.width / 2), round(y - surface.height / 2)

    def speck(self, speck: Speck, scale: float) -> pygame.Surface:
        px, cel = max(round(speck.size * scale), 1), speck.cel

        def make() -> pygame.Surface:
            if cel is None:
                return vectors.box((0, 0, px, px), px, WHITE, None, 0).paint(0, 0, px, px)
            width, height = cel_size(cel)
            return self._picture(cel, (px, round(px * height / (width or 1))), Flip.NONE)

        shade = shade_of(speck.color, speck.alpha, _SPECK_ALPHA_STEPS)
        return self.finished((cel, px, self.zooming), make, shade)

    def repeat(
        self,
        target: pygame.Surface,
        sprite: Sprite,
        pivot: tuple[float, float],
        room: tuple[float, float],
        scale: float,
        seconds: float,
    ) -> None:
        """Tile the visible part of a repeated sprite. `room` is the size of its anchor."""
        cel = sprite.clip.cels[sprite.frame]
        tile = cel_size(cel) if sprite.repeat else sprite.size or cel_size(cel)
        tile = tile[0] * abs(sprite.scale_x), tile[1] * abs(sprite.scale_y)
        area = (sprite.size or room) if sprite.repeat else tile
        endless = [sprite.repeat and not sprite.size and not room[axis] for axis in (0, 1)]
        endless[0] |= sprite.repeat_x
        if min(tile) * scale < 0.25:
            return
        spans, ends, counts = [], [], []
        for axis in 0, 1:
            start = pivot[axis] - sprite.origin[axis] * (area[axis] or tile[axis]) * scale
            low, high = 0, target.size[axis]
            if not endless[axis]:
                low = max(low, math.floor(start))
                high = min(high, math.floor(start + area[axis] * scale))
            if high <= low:
                return
            # Small tiles are joined into blocks, or a screen would take too many blits.
            counts.append(math.ceil(_LEAST_BLOCK_PX / (tile[axis] * scale)))
            start += sprite.scroll[axis] * seconds * scale
            spans.append(_spans(math.floor(start), tile[axis] * scale * counts[-1], low, high))
            ends.append((low, high))
        flip, shade = _flip(sprite), _shade(sprite)

        def block(size: tuple[int, int]) -> pygame.Surface:
            def make() -> pygame.Surface:
                if counts == [1, 1]:
                    return self._picture(cel, size, flip)
                surface = images.blank(size)
                for top, height in _spans(0, size[1] / counts[1], 0, size[1]):
                    for left, width in _spans(0, size[0] / counts[0], 0, size[0]):
                        surface.blit(self._picture(cel, (width, height), flip), (left, top))
                return surface

            return self.finished((cel, size, flip, *counts, self.zooming), make, shade)

        widths, heights = ({length for _, length in each} for each in spans)
        blocks = {(width, height): block((width, height)) for width in widths for height in heights}
        (left, right), (top, bottom) = ends
        target.set_clip((left, top, right - left, bottom - top))
        target.fblits([(blocks[w, h], (x, y)) for y, h in spans[1] for x, w in spans[0]])
        target.set_clip(None)

    def _picture(self, cel: Cel, size: tuple[int, int], flip: Flip) -> pygame.Surface:
        if cel.path is None or not min(size):
            return images.blank((0, 0))
        flip ^= cel.flip
        diagonal = Flip.DIAGONAL in flip
        size = size[::-1] if diagonal else size
        if self.zooming:
            # Drawing an SVG afresh for every frame of a zoom is too slow: reuse a nearby size.
            near = self._cut_at.get(cel)
            if near is None or not _LEAST_STRETCH <= size[0] / near[0] <= _MOST_STRETCH:
                width, height = cel.source[2:] if cel.source else images.size(cel.path)
                zoom = 2 ** (math.ceil(2 * math.log2(size[0] / width)) / 2)
                near = math.ceil(width * zoom), math.ceil(height * zoom)
        else:
            near = size
        picture = images.cut(cel.path, cel.source, near, cel.color_key, cel.nine_slice)
        if near[0] * near[1] > _LARGE_PIXELS:
            if len(self._cut_at) > _MOST_LARGE:
                self._cut_at.clear()
            self._cut_at[cel] = near
        if near != size:
            picture = pygame.transform.scale(picture, size)
        if not flip:
            return picture
        if diagonal:
            picture = pygame.transform.rotate(picture, -90)
        return pygame.transform.flip(picture, (Flip.X in flip) != diagonal, Flip.Y in flip)

    def _turned(self, picture: pygame.Surface, angle: int) -> pygame.Surface:
        if not angle or not picture.width:
            return picture
        images.check_size((sum(picture.size), sum(picture.size)))
        if self.crisp or angle % 90 == 0:
            return pygame.transform.rotate(picture, -angle)
        # A clear rim lets the edges blend. Pillow, unlike rotozoom, leaves no dark fringe.
        rimmed = images.to_pillow(picture).crop((-1, -1, picture.width + 1, picture.height + 1))
        return images.from_pillow(rimmed.rotate(-angle, Image.Resampling.BICUBIC, expand=True))


def _flip(sprite: Sprite) -> Flip:
    across = bool(sprite.flip_x) != (sprite.scale_x < 0)
    down = bool(sprite.flip_y) != (sprite.scale_y < 0)
    return _FLIPS[across + 2 * down]


def _shade(sprite: Sprite) -> Rgba:
    return shade_of(WHITE if sprite.tint is None else rgba(sprite.tint), sprite.alpha)


def _spans(start: int, step: float, low: int, high: int) -> list[tuple[int, int]]:
    """The start and length of each tile between `low` and `high`: whole px, with no seam."""
    first, last = math.floor((low - start) / step), math.ceil((high - start) / step)
    edges = [start + math.floor(index * step + 1e-6) for index in range(first, last + 1)]
    return [(edge, after - edge) for edge, after in itertools.pairwise(edges) if after > edge]
