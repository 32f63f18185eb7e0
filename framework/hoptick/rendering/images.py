"""Descriptions of pixels. They compare by value, and a back end makes and caches the pixels."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol, TypeAlias
from weakref import ref

from hoptick.levels import Flip
from hoptick.scene import Bitmap
from hoptick.scene.colors import WHITE, Rgba
from hoptick.scene.visual import Blend

Size: TypeAlias = tuple[int, int]

MAX_CHARACTERS = 10_000
"""The most characters of a text that are drawn."""
_MAX_FONT_PX = 2048


class FileImage(NamedTuple):
    """A part of a file or a `Bitmap`, at a size. Pixels grow crisply and shrink smoothly."""

    path: Path | ref[Bitmap]
    source: tuple[float, float, float, float] | None
    """Left, top, width and height within the file. None is all of it."""
    size: Size
    color_key: tuple[int, ...] | None = None
    """Pixels of this colour are transparent."""
    frame: int = 0
    """Which frame of the file it is part of, for a file that has several."""


class Drawing(NamedTuple):
    """An SVG document."""

    document: str
    size: Size


class Glyphs(NamedTuple):
    """White text on transparency, as large as it needs to be."""

    words: str
    font: Path | None
    px: int
    align: str
    wrap_px: int
    """The width at which lines wrap, or 0."""
    bold: bool = False
    italic: bool = False
    underline: bool = False
    strikeout: bool = False


class Resized(NamedTuple):
    """An image that grows crisply or shrinks smoothly, as a bitmap file does."""

    image: Image
    size: Size


class Flipped(NamedTuple):
    """An image that is first turned by whole quarters, and then mirrored."""

    image: Image
    quarter_turns: int
    """How many times it is turned clockwise by 90 degrees."""
    mirror_x: bool
    mirror_y: bool


class Recolored(NamedTuple):
    """An image whose colours are multiplied by `tint` and then covered by `cover`.

    The alpha of each pixel stays as it was.
    """

    image: Image
    tint: Rgba
    cover: Rgba
    on_white: bool = False
    """Whether a translucent pixel first takes the colour that it would have on white."""


class Collage(NamedTuple):
    """Stamps that are drawn once onto transparency, such as the tiles in one square of a map."""

    pieces: tuple[tuple[Stamp, int, int, float], ...]
    """Each stamp with its left, top and angle, from the back to the front."""
    size: Size
    overlapping: bool = True
    """False promises that no two pieces touch the same pixel, which is faster to draw."""


Image: TypeAlias = FileImage | Drawing | Glyphs | Resized | Flipped | Recolored | Collage


@dataclass(frozen=True, eq=False, slots=True)
class Stamp:
    """An image and all that decides how it is drawn, but for its place and angle.

    It hashes by identity, and `Stamps` hands out the same one from frame to frame, so it is a
    cheap key for a back end's caches.
    """

    image: Image
    size: Size
    """If this is not the image's own size, the image is stretched without blending its pixels."""
    tint: Rgba = WHITE
    """Multiplies the image's colours and alpha."""
    blend: Blend = "normal"
    smooth: bool = False
    """Whether its pixels and edges are blended when it is turned."""
    fleeting: bool = False
    """Whether this size is likely to be drawn in one frame only, and so is not worth keeping."""


class Measurer(Protocol):
    """What layout has to ask of a back end."""

    def file_size(self, path: Path, frame: int = 0) -> Size:
        """Return the size of a picture file. Raises `GameError` if it cannot be read."""

    def text_size(self, glyphs: Glyphs) -> Size:
        """Return the size that the text takes. Raises `GameError` if its font cannot be read."""

    def line_size(self, glyphs: Glyphs) -> Size:
        """Return the width of one line of text and the distance between lines, without drawing."""

    def has_character(self, font: Path | None, character: str) -> bool:
        """Return whether a font, or with None the default one, can draw a character."""

    def is_opaque(self, image: Image) -> bool:
        """Return True only if no pixel lets anything through. False is always safe."""


def drawable(words: str) -> str:
    """Return as much of a text as every back end can draw."""
    words = words[:MAX_CHARACTERS].replace("\0", "").expandtabs(4)
    return words.encode(errors="replace").decode()  # a file's name may hold lone surrogates


def font_px(px: float) -> int:
    """Return the nearest size that a font can have."""
    return min(max(round(px), 1), _MAX_FONT_PX)


def flipped(image: Image, flip: Flip) -> Image:
    """Return `image` flipped as a tile is: first along its diagonal, and then along x and y."""
    if not flip:
        return image
    diagonal = Flip.DIAGONAL in flip  # which is a quarter turn and a mirror
    return Flipped(image, int(diagonal), (Flip.X in flip) != diagonal, Flip.Y in flip)


def turned_by_a_quarter(flip: Flip) -> Flip:
    """Return the flip that looks like `flip` followed by a quarter turn clockwise."""
    mirrors = (0 if Flip.Y in flip else Flip.X) | (Flip.Y if Flip.X in flip else 0)
    return Flip(mirrors | (0 if Flip.DIAGONAL in flip else Flip.DIAGONAL))
