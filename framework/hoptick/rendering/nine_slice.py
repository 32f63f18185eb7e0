"""Grows a picture by repeating its middle, while its corners keep their size."""

from collections.abc import Iterator

from hoptick.levels import NineSlice
from hoptick.rendering.images import Collage, FileImage, Stamp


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
