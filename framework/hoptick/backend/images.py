"""Picture files as surfaces: 32-bit ARGB, with or without a window.

Surfaces from here are shared. Copy one before drawing on it or changing its alpha.
"""

import io
import math
from collections import OrderedDict
from collections.abc import Hashable, Iterator
from pathlib import Path
from typing import Generic, Protocol, TypeVar

import pygame
from PIL import Image

from hoptick.errors import GameError
from hoptick.levels import NineSlice

MOST_PIXELS = 2**27
"""In one picture, whether read or made."""
_MOST_SVG_PIXELS = 2**24
_MOST_SCALED_PX = 2**15 - 1  # SDL stretches in 16-bit fixed point


class Sized(Protocol):
    @property
    def size(self) -> tuple[int, int]: ...


T = TypeVar("T", bound=Sized)


class PixelCache(Generic[T]):
    """Keeps the pictures used most recently, up to a total number of pixels."""

    _ENTRY_PIXELS = 256  # what an entry costs beside its pixels, so that tiny ones count too

    def __init__(self, most_pixels: int) -> None:
        self.most_pixels = most_pixels
        self.pixels = 0
        self._pictures: OrderedDict[Hashable, T] = OrderedDict()

    def get(self, key: Hashable) -> T | None:
        picture = self._pictures.get(key)
        if picture is not None:
            self._pictures.move_to_end(key)
        return picture

    def put(self, key: Hashable, picture: T) -> T:
        """Keep `picture` under a key that is not in the cache, and return it."""
        self._pictures[key] = picture
        self.pixels += self._cost(picture)
        while self.pixels > self.most_pixels and len(self._pictures) > 1:
            self.pixels -= self._cost(self._pictures.popitem(last=False)[1])
        return picture

    def clear(self) -> None:
        self._pictures.clear()
        self.pixels = 0

    def _cost(self, picture: T) -> int:
        return math.prod(picture.size) + self._ENTRY_PIXELS


class SurfaceCache(PixelCache[pygame.Surface]):
    """A `PixelCache` of plain surfaces."""


_sheets = SurfaceCache(2**26)
_cuts = SurfaceCache(2**24)


def check_size(size: tuple[int, int]) -> None:
    """Refuse a picture that is too large to make."""
    if max(size[0] * size[1], *size) > MOST_PIXELS:
        raise GameError(
            f"a picture of {size[0]:,} x {size[1]:,} px is past the limit of {MOST_PIXELS:,} pixels"
        )


def blank(size: tuple[int, int]) -> pygame.Surface:
    """A transparent surface."""
    check_size(size)
    return pygame.Surface(size, pygame.SRCALPHA, 32)


def load(path: Path) -> pygame.Surface:
    """A whole picture at its own size."""
    return _sheet(path, None)


def size(path: Path) -> tuple[int, int]:
    return load(path).size


def cut(
    path: Path,
    rect: tuple[float, float, float, float] | None,
    size_px: tuple[int, int],
    color_key: tuple[int, ...] | None = None,
    nine_slice: NineSlice | None = None,
) -> pygame.Surface:
    """The part `rect` (left, top, width, height) of a picture, or all of it, at `size_px`.

    An SVG file is drawn afresh at that size. A bitmap grows crisply and shrinks smoothly.
    Pixels of the colour `color_key`, and any past the picture's edge, are transparent.
    """
    key = (path, rect, size_px, color_key, nine_slice)
    if (known := _cuts.get(key)) is not None:
        return known
    sheet = load(path)
    left, top, width, height = rect or (0, 0, *sheet.size)
    if min(width, height, *size_px) <= 0:
        return blank((max(size_px[0], 0), max(size_px[1], 0)))
    is_svg = path.suffix.lower() == ".svg"
    if nine_slice:
        part = cut(path, rect, (round(width), round(height)), color_key)
        return _cuts.put(key, resize(_grown(part, nine_slice), size_px))
    if not is_svg and any(side % 1 for side in (left, top, width, height)):
        return _cuts.put(
            key, _cut_through_pixels(path, (left, top, width, height), size_px, color_key)
        )
    zoom = 1.0
    if is_svg:
        zoom = min(
            max(size_px[0] / width, size_px[1] / height),
            math.sqrt(_MOST_SVG_PIXELS / (sheet.width * sheet.height)),
        )
        wanted = (max(1, round(sheet.width * zoom)), max(1, round(sheet.height * zoom)))
        sheet = sheet if wanted == sheet.size else _sheet(path, wanted)
    part = blank((max(1, round(width * zoom)), max(1, round(height * zoom))))
    part.blit(sheet, (-round(left * zoom), -round(top * zoom)), None, pygame.BLEND_RGBA_MAX)
    if color_key:
        keyed = pygame.mask.from_threshold(part, color_key[:3], (1, 1, 1, 255))
        keyed.to_surface(part, setcolor=(0, 0, 0, 0), unsetcolor=None)
    return _cuts.put(key, resize(part, size_px, smooth=is_svg))


def _cut_through_pixels(
    path: Path,
    rect: tuple[float, float, float, float],
    size_px: tuple[int, int],
    color_key: tuple[int, ...] | None,
) -> pygame.Surface:
    """Enlarge the whole pixels around `rect` first, so that those on its edge show in part."""
    left, top, width, height = rect
    x, y = math.floor(left), math.floor(top)
    columns, rows = math.ceil(left + width) - x, math.ceil(top + height) - y
    zoom_x, zoom_y = size_px[0] / width, size_px[1] / height
    size = math.ceil(columns * zoom_x), math.ceil(rows * zoom_y)
    whole = cut(path, (x, y, columns, rows), size, color_key)
    return whole.subsurface((int((left - x) * zoom_x), int((top - y) * zoom_y)), size_px).copy()


def _grown(picture: pygame.Surface, to: NineSlice) -> pygame.Surface:
    wide = blank((to.width, picture.height))
    for source, target, length in _slices(picture.width, to.left, to.right, to.width):
        wide.blit(picture, (target, 0), (source, 0, length, picture.height))
    whole = blank((to.width, to.height))
    for source, target, length in _slices(picture.height, to.top, to.bottom, to.height):
        whole.blit(wide, (0, target), (0, source, to.width, length))
    return whole


def _slices(length: int, first: int, last: int, wanted: int) -> Iterator[tuple[int, int, int]]:
    """Along one axis, yield where each slice comes from, where it goes and how long it is."""
    yield 0, 0, first
    if (middle := length - first - last) > 0:
        for target in range(first, wanted - last, middle):
            yield first, target, min(middle, wanted - last - target)
    yield length - last, wanted - last, last


def resize(
    surface: pygame.Surface, size_px: tuple[int, int], *, smooth: bool = False
) -> pygame.Surface:
    """`surface` at another size: crisp when it grows, unless `smooth`."""
    if size_px == surface.size:
        return surface
    if max(size_px) > _MOST_SCALED_PX:
        raise GameError(f"cannot stretch a picture past {_MOST_SCALED_PX:,} px")
    check_size(size_px)
    if not smooth and size_px[0] >= surface.width and size_px[1] >= surface.height:
        return pygame.transform.scale(surface, size_px)
    # pygame's smoothscale mixes in the colour of transparent pixels, which darkens outlines.
    return from_pillow(to_pillow(surface).resize(size_px, Image.Resampling.HAMMING))


def to_pillow(surface: pygame.Surface, mode: str = "RGBA") -> Image.Image:
    """A copy for Pillow. The mode "RGBa" says that its colours are premultiplied by alpha."""
    return Image.frombytes(mode, surface.size, pygame.image.tobytes(surface, "RGBA"))


def from_pillow(image: Image.Image) -> pygame.Surface:
    pixels = image.convert("RGBA").tobytes("raw", "BGRA")
    return pygame.image.frombuffer(pixels, image.size, "BGRA").copy()


def forget() -> None:
    """Drop every cached picture, so that changed files are read again."""
    _sheets.clear()
    _cuts.clear()


def _sheet(path: Path, svg_size: tuple[int, int] | None) -> pygame.Surface:
    key = (path, svg_size)
    return _sheets.get(key) or _sheets.put(key, read(path, svg_size))


def read(path: Path, svg_size: tuple[int, int] | None = None) -> pygame.Surface:
    """A picture as it is on disk now, whatever is cached."""
    try:
        data = io.BytesIO(path.read_bytes())
        if svg_size:
            loaded = pygame.image.load_sized_svg(data, svg_size)
        else:
            loaded = pygame.image.load(data, path.name)
        surface = converted(loaded)
    except OSError as error:
        raise GameError(f"{path}: cannot read this picture: {error.strerror}") from None
    except pygame.error as error:
        raise GameError(f"{path}: cannot read this picture ({error}); save it as PNG") from None
    except GameError as error:
        raise GameError(f"{path}: {error}") from None
    return surface


def converted(loaded: pygame.Surface) -> pygame.Surface:
    """A picture that pygame has just loaded, in our format."""
    # Surface.convert_alpha needs a window. A blit onto transparency is an exact copy without one.
    surface = blank(loaded.size)
    if loaded.get_masks()[3] and loaded.get_colorkey() is None:
        loaded.set_alpha(None)  # copying is eight times as fast as blending
    surface.blit(loaded, (0, 0))
    return surface
