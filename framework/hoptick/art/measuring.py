"""The size of a picture and its outline, which decide how a game plays and not only how it looks.

Pillow measures them. A browser has no Pillow, so there they come from a table that was filled
when the game was bundled, as do the frames, tags and slices of art files.
"""

from __future__ import annotations

import warnings
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from hoptick.art import limits
from hoptick.art.model import Art, Box, Frame, Tag

if TYPE_CHECKING:
    from PIL.Image import Image


class Mask(NamedTuple):
    """Which pixels of a picture are not wholly transparent."""

    size: tuple[int, int]
    bits: bytes
    """One bit for each pixel, highest first. Each row begins a new byte."""

    @classmethod
    def of(cls, image: Image) -> Mask:
        shown = image.convert("RGBA").getchannel("A").point(lambda alpha: 255 * (alpha > 0), "1")
        return cls(image.size, shown.tobytes())

    def shows(self, x: int, y: int) -> bool:
        width, height = self.size
        if not (0 <= x < width and 0 <= y < height):
            return False
        return bool(self.bits[y * -(-width // 8) + x // 8] & 0x80 >> x % 8)


class Measured(msgspec.Struct, omit_defaults=True):
    """What was found out about one picture file when it was bundled."""

    frames: list[Frame]
    is_art: bool = False
    """Whether it is an art file, as opposed to a plain picture."""
    tags: dict[str, tuple[list[int], str, int]] = {}
    slices: dict[str, dict[int, Box]] = {}
    needs: list[str] = []
    """The other files that it is made of, relative to its folder."""
    masks: list[bytes] = []
    """The compressed bits of each frame's `Mask`. An SVG file has none."""

    def as_art(self, path: Path) -> Art | None:
        if not self.is_art:
            return None
        tags = {name: Tag(*tag) for name, tag in self.tags.items()}  # type: ignore[arg-type]
        needs = [(path.parent / each).resolve() for each in self.needs]
        return Art(path, self.frames, _no_pixels, 256 * len(self.frames), tags, self.slices, needs)

    def mask(self, frame: int) -> Mask:
        if frame >= len(self.masks):
            raise limits.BadFile("its outline could not be measured when the game was bundled")
        return Mask(self.frames[frame].size, zlib.decompress(self.masks[frame]))


table: dict[Path, Measured] | None = None
"""In a browser, each picture file of the bundle. Elsewhere it is None."""


def looked_up(path: Path) -> Measured:
    """Return a file's entry in `table`. Raises `BadFile` if it has none."""
    if table is None or (found := table.get(path.resolve())) is None:
        raise limits.BadFile("it was no picture that could be read when the game was bundled")
    return found


def bitmap_size(path: Path, formats: Sequence[str] | None = None) -> tuple[int, int]:
    """Return the size of a plain picture without decoding it. Raises `OSError` if that fails."""
    if table is not None:
        try:
            return looked_up(path).frames[0].size
        except limits.BadFile as error:
            raise OSError(error) from None
    from PIL import Image  # It is slow to import, and many games never need it.

    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(path, formats=None if formats is None else tuple(formats)) as image,
        ):
            return image.size
    except (ValueError, Image.DecompressionBombError) as error:
        raise OSError(error) from None


def _no_pixels(_frame: int) -> Image:
    raise limits.BadFile("its pixels are kept in another file")
