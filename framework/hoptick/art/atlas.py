"""JSON atlases: Aseprite's sprite sheets, and the formats of TexturePacker and its like."""

import io
import json
from pathlib import Path, PureWindowsPath
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Struct, field
from PIL import Image

from hoptick.art import limits
from hoptick.art.limits import BadFile
from hoptick.art.model import Art, Direction, Frame, Tag
from hoptick.art.names import composed, natural_order
from hoptick.caching import MEGABYTE, ByteCache

_Count = Annotated[int, msgspec.Meta(ge=0, le=2**24)]
_Place = Annotated[int, msgspec.Meta(ge=-(2**24), le=2**24)]
_FrameNumber = Annotated[int, msgspec.Meta(ge=0, lt=limits.MOST_FRAMES)]
_MOST_FILES = 1024
_PAGE_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TGA", "TIFF", "QOI")


class _Size(Struct):
    w: _Count
    h: _Count


class _Rectangle(_Size):
    x: _Place
    y: _Place


class _Entry(Struct, rename="camel"):
    frame: _Rectangle
    """Where it is on the page, with the width and height that it has when upright."""
    filename: str = ""
    rotated: bool = False
    """Whether the packer turned it a quarter clockwise."""
    sprite_source_size: _Rectangle | None = None
    """Which part of the original picture was left after trimming."""
    source_size: _Size | None = None
    duration: Annotated[float, msgspec.Meta(ge=0, le=2**31)] | None = None


class _Tag(Struct):
    name: str
    first: _FrameNumber = field(name="from")
    last: _FrameNumber = field(name="to")
    direction: Direction = "forward"
    repeat: _Count = 0


class _SliceKey(Struct):
    frame: _Count
    bounds: _Rectangle


class _Slice(Struct):
    name: str
    keys: list[_SliceKey]


class _Meta(Struct):
    image: str = ""
    tags: list[_Tag] = field(name="frameTags", default_factory=list)
    slices: list[_Slice] = []
    related_multi_packs: list[str] = []


class _Texture(Struct):
    image: str
    frames: list[_Entry] | dict[str, _Entry]


class _Document(Struct):
    frames: list[_Entry] | dict[str, _Entry] = []
    textures: list[_Texture] = []
    """The pages of an atlas in Phaser's format."""
    animations: dict[str, list[str]] = {}
    """Lists of frame names, in PixiJS's format."""
    meta: _Meta = field(default_factory=_Meta)


class _Packed(NamedTuple):
    name: str
    page: Path
    entry: _Entry


_pages = ByteCache[tuple[Path, int, int], Image.Image](
    128 * MEGABYTE, lambda page: 4 * page.width * page.height
)


def read(path: Path) -> Art:
    """Read an atlas, together with the other files of its multipack."""
    main = _parse(path)
    documents = {path: main}
    limits.check_count(len(main.meta.related_multi_packs), _MOST_FILES, "related files")
    packed = _packed(path, main)
    for name in main.meta.related_multi_packs:
        if (other := _beside(path, name)) not in documents:
            with limits.blamed_on(other):
                documents[other] = _parse(other)
                packed += _packed(other, documents[other])
            limits.check_count(len(packed), limits.MOST_FRAMES, "frames")
    if not packed:
        raise BadFile('it has no "frames", so it is not an atlas from Aseprite or TexturePacker')
    if not main.meta.tags and packed[0].entry.duration is None:
        packed.sort(key=lambda each: natural_order(each.name))  # a packer's order means nothing

    numbers = {each.name: number for number, each in enumerate(packed)}
    tags = {
        composed(name): Tag([numbers.get(composed(frame), len(packed)) for frame in frames])
        for document in documents.values()
        for name, frames in document.animations.items()
    }
    for tag in main.meta.tags:
        span = range(tag.first, tag.last + 1)
        tags.setdefault(composed(tag.name), Tag(span, tag.direction, tag.repeat))
    slices = {
        composed(each.name): {
            key.frame: (key.bounds.x, key.bounds.y, key.bounds.w, key.bounds.h) for key in each.keys
        }
        for each in reversed(main.meta.slices)  # the first of a name wins
    }
    frames = [_frame(each) for each in packed]
    return Art(
        path,
        frames,
        lambda index: _unpack(packed[index], frames[index].size),
        weight=1024 * len(frames),
        tags=tags,
        slices=slices,
        needs=list(dict.fromkeys([*documents, *(each.page for each in packed)]))[1:],
    )


def _parse(path: Path) -> _Document:
    data = limits.read_bytes(path, limits.MOST_JSON_BYTES)
    try:
        return msgspec.convert(json.loads(data), _Document, strict=False)
    except msgspec.ValidationError as error:
        raise BadFile(f"it is not an atlas from Aseprite or TexturePacker ({error})") from None
    except RecursionError:
        raise BadFile("its JSON is nested too deeply") from None
    except ValueError as error:
        raise BadFile(f"it is not valid JSON ({error})") from None


def _packed(path: Path, document: _Document) -> list[_Packed]:
    textures = document.textures
    if document.frames:
        textures = [_Texture(document.meta.image or f"{path.stem}.png", document.frames)]
    limits.check_count(sum(len(each.frames) for each in textures), limits.MOST_FRAMES, "frames")
    packed = []
    for texture in textures:
        page, frames = _beside(path, texture.image), texture.frames
        if isinstance(frames, dict):
            named = [(name, frames[name]) for name in _in_order(list(frames))]
        else:
            named = [(entry.filename, entry) for entry in frames]
        packed += [_Packed(composed(name), page, entry) for name, entry in named]
    return packed


def _in_order(names: list[str]) -> list[str]:
    """Sort names that differ in one number alone, since a tool may have reordered JSON's keys."""
    keys = list(map(natural_order, names))
    columns = enumerate(zip(*keys, strict=False))
    differing = [place for place, column in columns if len(set(column)) > 1]
    is_numbered = len(set(map(len, keys))) == len(differing) == 1 and differing[0] % 2 == 1
    return sorted(names, key=natural_order) if is_numbered else names


def _beside(path: Path, name: str) -> Path:
    """Find a file that an atlas names. Some exports give the path on the artist's computer."""
    written = PureWindowsPath(name)
    candidates = [path.parent / written.name]
    if not written.anchor:
        candidates.insert(0, path.parent.joinpath(*written.parts))
    for candidate in candidates:
        if candidate.is_file():
            return candidate
    raise BadFile(f"it needs the file {name!r}, which is not beside it")


def _frame(packed: _Packed) -> Frame:
    entry = packed.entry
    whole = entry.source_size or entry.frame
    for size in whole, entry.frame:
        limits.check_size((size.w, size.h), f"the frame {packed.name!r}")
    seconds = entry.duration / 1000 if entry.duration else None
    return Frame((whole.w or 1, whole.h or 1), seconds, packed.name)


def _unpack(packed: _Packed, size: tuple[int, int]) -> Image.Image:
    """Cut a frame from its page, turn it upright, and give back what was trimmed off."""
    with limits.blamed_on(packed.page):
        status = packed.page.stat()
        key = packed.page, status.st_mtime_ns, status.st_size
        page = _pages.fetch(key, lambda _: _read_page(packed.page))
    entry, area = packed.entry, packed.entry.frame
    width, height = (area.h, area.w) if entry.rotated else (area.w, area.h)
    if not (0 <= area.x <= page.width - width and 0 <= area.y <= page.height - height):
        raise BadFile(
            f"the frame {packed.name!r} lies outside {packed.page.name}, which is"
            f" {page.width} x {page.height} px, so export the two files again"
        )
    piece = page.crop((area.x, area.y, area.x + width, area.y + height))
    if entry.rotated:
        piece = piece.transpose(Image.Transpose.ROTATE_90)
    left = top = 0
    if kept := entry.sprite_source_size:
        # Aseprite's inner padding makes a frame larger than what was kept, equally on all sides.
        padding = (area.w - kept.w) // 2 if area.w - kept.w == area.h - kept.h > 0 else 0
        left, top = kept.x - padding, kept.y - padding
    whole = Image.new("RGBA", size)
    whole.paste(piece, (left, top))
    return whole


def _read_page(path: Path) -> Image.Image:
    data = limits.read_bytes(path)
    with limits.decoding():
        page = Image.open(io.BytesIO(data), formats=_PAGE_FORMATS)
        limits.check_size(page.size, "it")
        return page.convert("RGBA")
