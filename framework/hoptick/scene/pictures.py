"""From the ways of naming a picture to a list of frames."""

import bisect
import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeAlias, cast
from xml.etree import ElementTree

from hoptick.errors import GameError
from hoptick.levels import Flip, NineSlice, Tile
from hoptick.scene.assets import Assets

NUDGE = 1e-9
"""Added to a position in a clip, so that rounding never makes a frame a tick late."""


@dataclass(frozen=True)
class Sheet:
    """Frames cut from one picture. They count from 0, left to right and then downward."""

    name: str | Path
    frame_size: tuple[int, int]
    frames: Sequence[int] | int | None = None
    """Which to show, in order. None is all of them."""
    margin: int = 0
    spacing: int = 0

    def __post_init__(self) -> None:
        if isinstance(self.frame_size, int | float):
            raise GameError(f"{self.name}: a frame's size is its width and height, like (16, 16)")
        if min(self.frame_size) < 1 or min(self.margin, self.spacing) < 0:
            raise GameError(f"{self.name}: frames need a size above 0 and no gap below 0")
        if self.frames is not None:
            frames = (self.frames,) if isinstance(self.frames, int) else tuple(self.frames)
            object.__setattr__(self, "frames", frames)


Picture: TypeAlias = str | Path | Tile | Sheet | Sequence[str | Path | Sheet]


class Cel(NamedTuple):
    """One frame of a picture."""

    path: Path | None
    source: tuple[float, float, float, float] | None = None
    size: tuple[float, float] | None = None
    """In world px, before `flip`. None is the size of the file."""
    color_key: tuple[int, ...] | None = None
    flip: Flip = Flip.NONE
    nine_slice: NineSlice | None = None


class Clip(NamedTuple):
    cels: tuple[Cel, ...]
    seconds: tuple[float, ...] = ()
    """How long each lasts, if the picture itself says so."""

    @property
    def length(self) -> float:
        """How long one pass is: in seconds if the clip has its own timing, or else in frames."""
        return sum(self.seconds) or len(self.cels) or 1

    def frame_at(self, position: float, loop: bool = True) -> int:
        """Return the number of the frame that shows at `position`, in the units of `length`."""
        if len(self.cels) < 2:
            return 0
        if loop:
            position %= self.length
        if self.seconds:
            position = bisect.bisect(list(itertools.accumulate(self.seconds)), position)
        return min(int(position), len(self.cels) - 1)


def frozen(picture: Picture) -> Picture:
    """`picture` in a form that compares and hashes."""
    if isinstance(picture, (str, Path, Sheet, tuple)):  # a Tile is a tuple too
        return picture
    if isinstance(picture, Sequence):
        return tuple(cast("Sequence[str | Path | Sheet]", picture))
    raise GameError(f"{picture!r} is not a picture: give a name, a list of names or a Sheet")


def clip(picture: Picture, assets: Assets) -> Clip:
    """The frames of a `frozen` picture."""
    if isinstance(picture, Tile):
        return tile_clip(picture)
    found: Clip = assets._clips.fetch(picture, lambda _: _read_clip(picture, assets))
    return found


def tile_clip(tile: Tile) -> Clip:
    """Return the frames of a tile from a level file."""
    animation = tile.art.animation
    cels = tuple(
        Cel(
            art.image,
            art.source,
            tile.size or (art.width, art.height),
            art.color_key,
            tile.flip,
            art.nine_slice,
        )
        for art in [frame.art for frame in animation] or [tile.art]
    )
    seconds = tuple(frame.seconds for frame in animation)
    return Clip(cels, seconds if any(seconds) else ())


def _read_clip(picture: Picture, assets: Assets) -> Clip:
    if isinstance(picture, str | Path):
        cels = [Cel(path) for path in assets.frames(picture, "picture")]
    elif isinstance(picture, Sheet):
        cels = _sheet_cels(picture, assets.path(picture.name, "picture"))
    else:
        parts = cast("Sequence[Picture]", picture)
        cels = [cel for part in parts for cel in clip(frozen(part), assets).cels]
    if not cels:
        raise GameError(f"the picture {picture!r} has no frames")
    return Clip(tuple(cels))


def _sheet_cels(sheet: Sheet, path: Path) -> list[Cel]:
    (width, height), margin, gap = sheet.frame_size, sheet.margin, sheet.spacing
    whole = _measure(path)
    lefts = range(margin, whole[0] - width + 1, width + gap)
    tops = range(margin, whole[1] - height + 1, height + gap)
    count = len(lefts) * len(tops)
    cels = []
    for index in sheet.frames if isinstance(sheet.frames, tuple) else range(count or 1):
        if not 0 <= index < count:
            raise GameError(
                f"{path}: there is no frame {index}: its {whole[0]} x {whole[1]} px"
                f" hold {count} frames of {width} x {height}, counted from 0"
            )
        row, column = divmod(index, len(lefts))
        cels.append(Cel(path, (lefts[column], tops[row], width, height), (width, height)))
    return cels


def _measure(path: Path) -> tuple[int, int]:
    from PIL import Image  # slow to import, and only sheets need it

    try:
        if path.suffix.lower() != ".svg":
            with Image.open(path) as image:
                return image.size
        root = ElementTree.parse(path).getroot()
        box = re.split(r"[ ,]+", root.get("viewBox", "").strip())
        sides = root.get("width") or box[2], root.get("height") or box[3]
        width, height = (round(float(side.removesuffix("px"))) for side in sides)
    except (OSError, SyntaxError, ValueError, IndexError, Image.DecompressionBombError) as error:
        raise GameError(f"{path}: cannot read this picture's size in px ({error})") from None
    return width, height
