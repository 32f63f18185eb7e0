"""Grows a picture by repeating or stretching its middle, while its corners keep their size."""

from collections.abc import Iterator

from hoptick.levels import NineSlice
from hoptick.rendering.commands import Area
from hoptick.rendering.images import Collage, FileImage, Size, Stamp
from hoptick.scene.text import Borders

Box = tuple[float, float, float, float]


def grown(picture: FileImage, own_size: tuple[int, int], to: NineSlice) -> Collage:
    """Return the picture, which is `own_size` large in its file, at the size that `to` gives."""
    left, top = picture.source[:2] if picture.source else (0, 0)
    stamps: dict[FileImage, Stamp] = {}
    pieces = []
    for v, y, height in _slices(own_size[1], to.top, to.bottom, to.height):
        for u, x, width in _slices(own_size[0], to.left, to.right, to.width):
            if width > 0 and height > 0:
                size = width, height
                part = picture._replace(source=(left + u, top + v, *size), size=size)
                pieces.append((stamps.setdefault(part, Stamp(part, size)), x, y, 0.0))
    return Collage(tuple(pieces), (to.width, to.height), overlapping=False)


def _slices(length: int, first: int, last: int, wanted: int) -> Iterator[tuple[int, int, int]]:
    """Along one axis, yield where each slice comes from, where it goes and how long it is."""
    yield 0, 0, first
    if (middle := length - first - last) > 0:
        for target in range(first, wanted - last, middle):
            yield first, target, min(middle, wanted - last - target)
    yield length - last, wanted - last, last


def stretched(
    source: Box, borders: Borders | None, size: Size, scale: float
) -> Iterator[tuple[Box, Area]]:
    """Yield each of the nine parts of `source`, with the area that it fills in a box of `size`.

    The corners are `scale` times their own size. Without `borders`, they are a third of each side.
    """
    if borders is None:
        borders = (source[3] // 3, source[2] // 3) * 2
    top, right, bottom, left = borders if isinstance(borders, tuple) else (borders,) * 4
    for v, tall, y, height in _thirds(source[3], top, bottom, size[1], scale):
        for u, wide, x, width in _thirds(source[2], left, right, size[0], scale):
            yield (source[0] + u, source[1] + v, wide, tall), (x, y, width, height)


def _thirds(
    length: float, first: float, last: float, wanted: int, scale: float
) -> Iterator[tuple[float, float, int, int]]:
    """Along one axis, yield each part's start and length in the picture, and then in the box."""
    if first + last >= length:  # keep a px in the middle to stretch
        first = min(first, (length - 1) // 2)
        last = length - 1 - first
    scale = min(scale, wanted / (first + last or 1))
    start, end = round(first * scale), wanted - round(last * scale)
    yield 0, first, 0, start
    yield first, length - first - last, start, end - start
    yield length - last, last, max(start, end), wanted - max(start, end)
