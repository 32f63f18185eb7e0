"""From the ways of naming a picture to a list of frames."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias, cast
from weakref import ref
from xml.etree import ElementTree

from hoptick import art
from hoptick.errors import GameError
from hoptick.levels import Tile
from hoptick.scene.assets import Assets
from hoptick.scene.bitmap import Bitmap
from hoptick.scene.clips import Cel, Clip

DEFAULT_FPS = 10


@dataclass(frozen=True)
class Sheet:
    """Frames that are cut from one picture. They count from 0, left to right and then downward.

        Sprite(Sheet("hero.png", (16, 16), frames=range(4, 8)), fps=12)

    Raises `GameError` if a frame has no area, or, once it is used, if the picture lacks a frame.
    """

    name: str | Path
    """The name of the picture among the assets."""
    frame_size: tuple[int, int]
    """The width and height of one frame, in px."""
    frames: Sequence[int] | int | None = None
    """The numbers of the frames to show, in order. None is all of them."""
    margin: int = 0
    """How many px lie between the picture's edge and the first frame."""
    spacing: int = 0
    """How many px lie between two frames."""

    def __post_init__(self) -> None:
        if not isinstance(self.name, str | Path):
            raise GameError(f"a Sheet is cut from a file, so give its name, not {self.name!r}")
        if isinstance(self.frame_size, int | float):
            raise GameError(f"{self.name}: a frame's size is its width and height, like (16, 16)")
        if min(self.frame_size) < 1 or min(self.margin, self.spacing) < 0:
            raise GameError(f"{self.name}: frames need a size above 0 and no gap below 0")
        if self.frames is not None:
            frames = (self.frames,) if isinstance(self.frames, int) else tuple(self.frames)
            object.__setattr__(self, "frames", frames)


Picture: TypeAlias = str | Path | Tile | Sheet | Bitmap | Sequence[str | Path | Sheet | Bitmap]


def frozen(picture: Picture) -> Picture:
    """Return `picture` in a form that compares and hashes."""
    if isinstance(picture, (str, Path, Sheet, Bitmap, tuple)):  # a Tile is a tuple too
        return picture
    if isinstance(picture, Sequence):
        return tuple(cast("Sequence[str | Path | Sheet]", picture))
    raise GameError(
        f"{picture!r} is not a picture: give a name, a list of names, a Sheet or a Bitmap"
    )


def clip(picture: Picture, assets: Assets) -> Clip:
    """Return the frames of a `frozen` picture."""
    if isinstance(picture, Tile):
        return tile_clip(picture)
    if isinstance(picture, Bitmap):
        return Clip((Cel(None, (0, 0, *picture.size), picture.size, bitmap=ref(picture)),))
    found: Clip = assets._clips.fetch(picture, lambda _: _read_clip(picture, assets))
    return found


def tile_clip(tile: Tile) -> Clip:
    """Return the frames of a tile from a level file."""
    animation = tile.art.animation
    cels = tuple(
        Cel(
            each.image,
            each.source,
            tile.size or (each.width, each.height),
            each.color_key,
            tile.flip,
            each.nine_slice,
            each.frame,
        )
        for each in [frame.art for frame in animation] or [tile.art]
    )
    seconds = tuple(frame.seconds for frame in animation)
    return Clip(cels, seconds if any(seconds) else ())


def _read_clip(picture: Picture, assets: Assets) -> Clip:
    if isinstance(picture, str | Path):
        return _named_clip(picture, assets)
    if isinstance(picture, Sheet):
        found = Clip(tuple(_sheet_cels(picture, sheet_cel(picture.name, assets))))
    else:
        found = _joined([clip(frozen(part), assets) for part in cast("Sequence[Picture]", picture)])
    if not found.cels:
        raise GameError(f"the picture {picture!r} has no frames")
    return found


def _named_clip(name: str | Path, assets: Assets) -> Clip:
    """Return the frames of the files that match a name, or of the part after its `#`."""
    glob, part = art.split_name(name)
    if part is None and isinstance(name, str) and re.search(r"\.(gif|png|webp|svg)#[^.]*$", name):
        raise GameError(f"{name!r}: only Aseprite files and atlases have parts to name after a #")
    clips: list[Clip] = []
    searched: list[art.Art] = []
    covered: set[Path] = set()  # each file of a multipack brings the others with it
    for path in assets.frames(glob, "picture"):
        if path in covered:
            continue
        if (file := art.read(path)) is None:
            clips.append(Clip((Cel(path),)))
            continue
        covered.update(file.needs)
        searched.append(file)
        if found := file.find(part):
            frames = [(number, file.frames[number]) for number in found.frames]
            cels = tuple(Cel(path, size=frame.size, frame=number) for number, frame in frames)
            seconds = _timing([frame.seconds for _, frame in frames])
            clips.append(Clip(cels, seconds, found.loops, (file.slices,) * len(cels)))
    if not clips:
        raise searched[0].missing(part or "")
    whole = _joined(clips)
    if part is None or len(clips) == 1 or whole.seconds:
        return whole
    # A packer spreads the frames of an animation over its files in any order.
    files = {file.path: file for file in searched}
    names = {cel: files[cel.path].frames[cel.frame].name for cel in whole.cels if cel.path}
    return Clip(tuple(sorted(whole.cels, key=lambda cel: art.natural_order(names[cel]))))


def _joined(clips: Sequence[Clip]) -> Clip:
    """Return one clip that shows these in turn."""
    if len(clips) == 1:
        return clips[0]
    return Clip(
        tuple(cel for each in clips for cel in each.cels),
        _timing([seconds for each in clips for seconds in each.seconds or [None] * len(each.cels)]),
        not clips or clips[-1].loops,
        tuple(slices for each in clips for slices in each.slices or [{}] * len(each.cels)),
    )


def _timing(seconds: Sequence[float | None]) -> tuple[float, ...]:
    """Give every frame a duration if any has one."""
    if not any(seconds):
        return ()
    return tuple(1 / DEFAULT_FPS if each is None else each for each in seconds)


def sheet_cel(name: str | Path, assets: Assets) -> Cel:
    """Return the picture that a sheet is cut from: the first frame, if its file has several."""
    assets.path(art.split_name(name)[0])  # refuses a name that matches several files
    return clip(name, assets).cels[0]


def cel_size(cel: Cel, assets: Assets) -> tuple[float, float]:
    """Return a frame's size in px, before its flip, without decoding its picture."""
    if cel.size is None and (path := cel.path) is not None:
        measured = assets._clips.fetch(cel, lambda _: Clip((cel._replace(size=_measure(path)),)))
        cel = measured.cels[0]
    return cel.size or (0, 0)


def _sheet_cels(sheet: Sheet, cel: Cel) -> list[Cel]:
    (width, height), margin, gap = sheet.frame_size, sheet.margin, sheet.spacing
    path = cast("Path", cel.path)
    whole = cast("tuple[int, int]", cel.size or _measure(path))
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
        source = lefts[column], tops[row], width, height
        cels.append(cel._replace(source=source, size=(width, height)))
    return cels


def _measure(path: Path) -> tuple[int, int]:
    try:
        if path.suffix.lower() != ".svg":
            return art.bitmap_size(path)
        root = ElementTree.parse(path).getroot()
        box = re.split(r"[ ,]+", root.get("viewBox", "").strip())
        sides = root.get("width") or box[2], root.get("height") or box[3]
        width, height = (round(float(side.removesuffix("px"))) for side in sides)
    except (OSError, SyntaxError, ValueError, IndexError) as error:
        raise GameError(f"{path}: cannot read this picture's size in px ({error})") from None
    return width, height
