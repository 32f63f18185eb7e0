"""Tilesets, and the global ids by which maps and templates name their tiles."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from hoptick.art import SUFFIXES, bitmap_size
from hoptick.art import read as read_art
from hoptick.levels import limits
from hoptick.levels.files import LevelFileError, error_context, exists, find
from hoptick.levels.model import Color, Flip, Frame, MapObject, Point, Tile, TileArt
from hoptick.levels.shapes import parse_color
from hoptick.levels.tiled import schema
from hoptick.levels.tiled.properties import PropertyReader
from hoptick.levels.tiled.terrain_sets import TerrainSets

_FLIP_SHIFT = 29
_ID_MASK = 2**28 - 1  # bit 28 turns hexagonal tiles, and may be left over in any map
_BITMAP_FORMATS = ("PNG", "JPEG", "GIF", "BMP")

Pictured = schema.Tileset | schema.Tile | schema.Layer


class Pictures:
    """Finds the pictures of one map, each once. With `optional`, a missing one is left blank."""

    def __init__(self, *, optional: bool = False) -> None:
        self._optional = optional
        self._found: dict[tuple[Path, str], tuple[Path, tuple[int, int] | None]] = {}

    @property
    def paths(self) -> list[Path]:
        return [path for path, _ in self._found.values()]

    def art(self, owner: Pictured, file: Path) -> TileArt:
        """The whole picture that `owner`, written in `file`, names."""
        if owner.image.startswith(schema.EMBEDDED):
            raise LevelFileError(
                "has a picture embedded in it; save the picture as a file of its own"
            )
        key = (file, owner.image)
        if key not in self._found:
            if self._optional and not exists(file, owner.image):
                return TileArt(None, None, owner.imagewidth or 1, owner.imageheight or 1)
            path = find(file, owner.image, "picture")
            self._found[key] = path, _measure(path)
        path, size = self._found[key]
        # Like Tiled, trust the picture over the size noted when the map was last saved.
        width, height = size or (owner.imagewidth, owner.imageheight)
        if not width or not height:
            raise LevelFileError(
                f"cannot tell the size of the picture {owner.image!r}; save it as PNG"
            )
        return TileArt(path, None, width, height, color_key=_color_key(owner))


def _color_key(owner: Pictured) -> Color | None:
    return parse_color("#" + owner.transparentcolor.removeprefix("#"))


def _measure(path: Path) -> tuple[int, int] | None:
    try:
        if path.suffix.lower() in SUFFIXES and (file := read_art(path)):
            return file.frames[0].size
        return bitmap_size(path, _BITMAP_FORMATS)
    except OSError:
        return None  # whether it can be drawn is for the renderer to say


class Tileset:
    """Makes the art of a tile when a map first uses it."""

    def __init__(
        self,
        record: schema.Tileset,
        file: Path,
        pictures: Pictures,
        properties: PropertyReader,
        read_shape: Callable[[schema.Object, Path], MapObject],
    ) -> None:
        self.record = record
        self._file = file
        self._pictures = pictures
        self._properties = properties
        self._read_shape = read_shape
        tiles = record.tiles
        self._tiles = dict(tiles) if isinstance(tiles, dict) else {t.id: t for t in tiles}
        for number, values in record.tileproperties.items():
            tile = self._tiles.setdefault(number, schema.Tile())
            tile.properties, tile.propertytypes = values, record.tilepropertytypes.get(number, {})
        self._arts: dict[int, TileArt] = {}
        self._terrain_sets = TerrainSets(record.wangsets, self.art) if record.wangsets else None

    def art(self, number: int) -> TileArt:
        if number not in self._arts:
            with error_context(f"tileset {self.record.name!r}"):
                self._arts[number] = self._described(number)
        return self._arts[number]

    def stretched(self, tile: Tile, width: float, height: float) -> Tile:
        """Return `tile` filling a box, or centred in it if this tileset keeps proportions."""
        if self.record.fillmode != "preserve-aspect-fit":
            return tile._replace(size=Point(width, height))
        zoom = min(width / tile.art.width, height / tile.art.height)
        size = Point(tile.art.width * zoom, tile.art.height * zoom)
        return tile._replace(size=size, shift=Point((width - size.x) / 2, (size.y - height) / 2))

    def _described(self, number: int) -> TileArt:
        art = self._picture(number)
        if (tile := self._tiles.get(number)) is None:
            return art
        shapes = tile.objectgroup.objects if tile.objectgroup else []
        return replace(
            art,
            class_name=tile.type or tile.class_name,
            properties=self._properties.read(tile, self._file, tile.type or tile.class_name),
            shapes=tuple(self._read_shape(shape, self._file) for shape in shapes),
            animation=tuple(
                Frame(self._picture(frame.tileid), frame.duration / 1000)
                for frame in tile.animation
            ),
        )

    def _picture(self, number: int) -> TileArt:
        record = self.record
        tile = self._tiles.get(number)
        # An id past the tileset's end is left behind when a sheet shrinks. Tiled opens such maps.
        art = TileArt(None, None, record.tilewidth or 1, record.tileheight or 1)
        if record.image:
            sheet = self._pictures.art(record, self._file)
            if source := self._place_in(sheet, number):
                art = replace(sheet, source=source, width=source[2], height=source[3])
        elif tile and tile.image:
            art = self._pictures.art(tile, self._file)
            if tile.width and tile.height:
                source = (tile.x, tile.y, tile.width, tile.height)
                art = replace(art, source=source, width=tile.width, height=tile.height)
        offset = Point(record.tileoffset.x, record.tileoffset.y)
        sets = self._terrain_sets
        return replace(art, offset=offset, id=number, tileset=record.name, _terrain_sets=sets)

    def _place_in(self, sheet: TileArt, number: int) -> tuple[int, int, int, int] | None:
        record = self.record
        width, height, margin = record.tilewidth, record.tileheight, record.margin
        if not width or not height:
            raise LevelFileError("its tiles have no size")
        columns = int(sheet.width - margin + record.spacing) // (width + record.spacing)
        if columns <= 0:
            return None
        row, column = divmod(number, columns)
        left = margin + column * (width + record.spacing)
        top = margin + row * (height + record.spacing)
        return (left, top, width, height) if top + height <= sheet.height else None


class Gids:
    """The tilesets of one map or template, by their first global id.

    Each is given as a function that opens it, so that one whose tiles are never used is not read.
    """

    def __init__(self, tilesets: Sequence[tuple[int, Callable[[], Tileset]]] = ()) -> None:
        self._tilesets = sorted(tilesets, key=lambda pair: pair[0])
        self._firsts = [first for first, _ in self._tilesets]
        self._tiles: dict[int, tuple[Tile, Tileset]] = {}

    def tile(self, gid: int) -> tuple[Tile, Tileset] | None:
        """Return the tile and tileset for a global id, or None for an empty cell."""
        number = gid & _ID_MASK
        if not number:
            return None
        if gid not in self._tiles:
            check_distinct(len(self._tiles) + 1)
            index = bisect_right(self._firsts, number) - 1
            if index < 0:
                raise LevelFileError(f"tile {number} is in no tileset")
            first, open_tileset = self._tilesets[index]
            tileset = open_tileset()
            flip = Flip(gid >> _FLIP_SHIFT & 7)
            self._tiles[gid] = Tile(tileset.art(number - first), flip), tileset
        return self._tiles[gid]


def check_distinct(count: int) -> None:
    if count > limits.MAX_DISTINCT_TILES:
        raise LevelFileError(
            f"uses more than the limit of {limits.MAX_DISTINCT_TILES:,} different tiles"
        )
