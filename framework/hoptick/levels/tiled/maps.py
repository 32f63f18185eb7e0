"""Building a `Map` from a Tiled map and the files that it names."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Literal

from hoptick.levels import files, limits
from hoptick.levels.files import LevelFileError, error_context
from hoptick.levels.grid import CellRange, Chunk, Grid
from hoptick.levels.model import (
    ORIGIN,
    WHITE,
    Color,
    ImageLayer,
    Layer,
    Map,
    MapObject,
    ObjectLayer,
    Point,
    Tile,
    TileArt,
    TileLayer,
)
from hoptick.levels.shapes import parse_color
from hoptick.levels.tiled import objects, schema
from hoptick.levels.tiled.cells import read_chunks
from hoptick.levels.tiled.documents import parse
from hoptick.levels.tiled.properties import PropertyReader
from hoptick.levels.tiled.tilesets import Gids, Pictures, Tileset, check_distinct

_CHUNK = 16  # Tiled measures an infinite map in squares of this many cells, however it is saved
_SCAN_CELLS = 2**16
_BUILT_IN = (":/", "qrc:")  # tilesets inside Tiled itself, for automapping rules
_BLENDS: dict[str, Literal["add", "multiply"]] = {"add": "add", "multiply": "multiply"}


def read_tiled(path: Path, data: bytes) -> Map:
    with files.as_game_error(path):
        record = parse(data, schema.Map)
        if record.orientation != "orthogonal":
            raise LevelFileError(f"is {record.orientation}, and only orthogonal maps can be read")
        return _Reader(path, record, Pictures(), files.CellBudget()).read()


class _Reader:
    def __init__(
        self, path: Path, record: schema.Map, pictures: Pictures, budget: files.CellBudget
    ) -> None:
        self._path = path
        self._map = record
        self._budget = budget
        self._pictures = pictures
        self._lenient: _Reader | None = None
        self._properties = PropertyReader(path)
        self._tilesets: dict[Path, Tileset] = {}
        self._templates: dict[Path, objects.Draft | None] = {}  # None while one is being read
        self._gids = self._read_gids(record.tilesets, path)

    def read(self) -> Map:
        record = self._map
        root = Layer(parallax_origin=Point(record.parallaxoriginx, record.parallaxoriginy))
        layers = tuple(self._layers(record.layers, root))
        properties = self._properties.read(record, self._path, record.class_name)
        area = _used_area(layers) if record.infinite else None
        left, top, right, bottom = area or CellRange(0, 0, record.width, record.height)
        return Map(
            name=self._path.stem,
            source=self._path,
            format="Tiled",
            left=left * record.tilewidth,
            top=top * record.tileheight,
            width=(right - left) * record.tilewidth,
            height=(bottom - top) * record.tileheight,
            infinite=record.infinite,
            tile_width=record.tilewidth,
            tile_height=record.tileheight,
            layers=layers,
            background=parse_color(record.backgroundcolor),
            class_name=record.class_name,
            properties=properties,
            files=tuple(dict.fromkeys(self._files())),
        )

    def _files(self) -> list[Path]:
        sources = [self._path, *self._tilesets, *self._templates, *self._properties.classes.files]
        return [*sources, *self._pictures.paths, *(self._lenient._files() if self._lenient else ())]

    def _layers(self, records: list[schema.Layer], group: Layer) -> Iterator[Layer]:
        if len(group.groups) > limits.MAX_NESTING:
            raise files.too_deep()
        for record in records:
            with error_context(f"layer {record.name!r}"):
                base = self._within(group, record)
                layer = None if record.type == "group" else self._any_layer(record, base)
            if layer:
                yield layer
            else:
                inner = replace(base, groups=(*base.groups, base.name))
                yield from self._layers(record.layers, inner)

    def _within(self, group: Layer, record: schema.Layer) -> Layer:
        x, y = record.offsetx or 0, record.offsety or 0
        # Before offsets existed, x and y moved a picture by pixels and a tile layer by cells.
        if record.type == "imagelayer" and record.offsetx is None and record.offsety is None:
            x, y = record.x, record.y
        elif record.type == "tilelayer":
            x, y = x + record.x * self._map.tilewidth, y + record.y * self._map.tileheight
        tint = parse_color(record.tintcolor) or WHITE
        own = self._properties.read(record, self._path, record.class_name)
        if record.mode and record.mode != "normal" and record.mode not in _BLENDS:
            logging.getLogger("hoptick").warning(
                "%s: layer %r has the mode %r, which is drawn as normal: "
                "only add and multiply are supported",
                self._path,
                record.name,
                record.mode,
            )
        return replace(
            group,
            name=record.name,
            class_name=record.class_name,
            visible=group.visible and record.visible,
            offset=Point(group.offset.x + x, group.offset.y + y),
            opacity=group.opacity * min(max(record.opacity, 0), 1),
            tint=Color(*(round(a * b / 255) for a, b in zip(group.tint, tint, strict=True))),
            blend=_BLENDS.get(record.mode, group.blend),
            parallax=Point(
                group.parallax.x * record.parallaxx, group.parallax.y * record.parallaxy
            ),
            properties={**group.properties, **own},
        )

    def _any_layer(self, record: schema.Layer, base: Layer) -> Layer:
        """Read a layer. A hidden one, as for collision, is often shipped without its pictures."""
        try:
            return self._layer(record, base)
        except LevelFileError:
            if base.visible:
                raise
        # A second reader keeps the blank tiles apart, so that a visible layer never gets one.
        if self._lenient is None:
            self._lenient = _Reader(self._path, self._map, Pictures(optional=True), self._budget)
        return self._lenient._layer(record, base)

    def _layer(self, record: schema.Layer, base: Layer) -> Layer:
        if record.type == "tilelayer":
            return TileLayer(
                **vars(base),
                grid=self._grid(read_chunks(record, self._map, self._budget)),
                cell_width=self._map.tilewidth,
                cell_height=self._map.tileheight,
                draw_order=self._map.renderorder,
            )
        if record.type == "objectgroup":
            return ObjectLayer(
                **vars(base),
                objects=tuple(
                    self._object(each, self._path, self._gids, base.offset)
                    for each in record.objects
                ),
                top_down=record.draworder == "topdown",
            )
        if record.type == "imagelayer":
            art = self._image(record, base.visible)
            return ImageLayer(
                **vars(base), art=art, repeat_x=record.repeatx, repeat_y=record.repeaty
            )
        raise LevelFileError(f"has the unknown type {record.type!r}")

    def _image(self, record: schema.Layer, visible: bool) -> TileArt | None:
        try:
            return self._pictures.art(record, self._path) if record.image else None
        except LevelFileError:
            if visible:
                raise
            return None  # a hidden sketch to trace over is often not shipped with the map

    def _grid(self, blocks: list[Chunk]) -> Grid[tuple[Tile, ...]]:
        used: set[int] = set()
        for _, codes in blocks:
            for start in range(0, len(codes), _SCAN_CELLS):
                used.update(codes[start : start + _SCAN_CELLS])
                check_distinct(len(used) - 1)
        palette: dict[int, tuple[Tile, ...]] = {}
        for gid in sorted(used):
            if found := self._gids.tile(gid):
                tile, tileset = found
                if tileset.record.tilerendersize == "grid":
                    tile = tileset.stretched(tile, self._map.tilewidth, self._map.tileheight)
                palette[gid] = (tile,)
        return Grid(blocks, palette)

    def _read_gids(self, records: list[schema.Tileset], file: Path) -> Gids:
        return Gids(
            [(each.firstgid, cache(partial(self._tileset, each, file))) for each in records]
        )

    def _tileset(self, record: schema.Tileset, file: Path) -> Tileset:
        if not record.source or record.source.startswith(_BUILT_IN):
            return Tileset(record, file, self._pictures, self._properties, self._shape)
        path = files.find(file, record.source, "tileset")
        if path not in self._tilesets:
            with error_context(record.source):
                record = parse(files.read_bytes(path), schema.Tileset)
                if record.type != "tileset":
                    raise LevelFileError("is not a Tiled tileset")
            self._tilesets[path] = Tileset(
                record, path, self._pictures, self._properties, self._shape
            )
        return self._tilesets[path]

    def _shape(self, record: schema.Object, file: Path) -> MapObject:
        record.gid = 0  # a tile's collision shape is never itself a tile
        return self._object(record, file, Gids(), ORIGIN)

    def _object(self, record: schema.Object, file: Path, gids: Gids, offset: Point) -> MapObject:
        draft = self._draft(record, file, gids)
        with error_context(f"object {record.name or record.id!r}"):
            return objects.place(draft, self._properties, offset)

    def _draft(self, record: schema.Object, file: Path, gids: Gids) -> objects.Draft:
        template = self._template(record.template, file) if record.template else None
        with error_context(f"object {record.name or record.id!r}"):
            return objects.draft(record, self._properties.written(record, file), gids, template)

    def _template(self, written: str, file: Path) -> objects.Draft | None:
        path = files.find(file, written, "template")
        if path not in self._templates:
            if sum(each is None for each in self._templates.values()) >= limits.MAX_NESTING:
                raise files.too_deep()
            self._templates[path] = None
            with error_context(written):
                record = parse(files.read_bytes(path), schema.Template)
                gids = self._read_gids([record.tileset] if record.tileset else [], path)
                self._templates[path] = self._draft(record.object, path, gids)
        elif self._templates[path] is None:
            raise LevelFileError(f"the template {written!r} refers to itself")
        return self._templates[path]


def _used_area(layers: tuple[Layer, ...]) -> CellRange | None:
    """The cells that an infinite map covers, or None if it has no tiles."""
    columns: list[int] = []
    rows: list[int] = []
    for grid in (layer.grid for layer in layers if isinstance(layer, TileLayer)):
        for (left, top, right, bottom), codes in grid.chunks:
            if left // _CHUNK == (right - 1) // _CHUNK and top // _CHUNK == (bottom - 1) // _CHUNK:
                if any(codes):
                    columns.append(left)
                    rows.append(top)
                continue
            width = right - left
            columns += (left + x for x in range(width) if any(codes[x::width]))
            rows += (
                top + y for y in range(bottom - top) if any(codes[y * width : (y + 1) * width])
            )
    if not columns:
        return None
    return CellRange(
        min(columns) // _CHUNK * _CHUNK,
        min(rows) // _CHUNK * _CHUNK,
        (max(columns) // _CHUNK + 1) * _CHUNK,
        (max(rows) // _CHUNK + 1) * _CHUNK,
    )
