"""Building a `Map` from one level of an LDtk project."""

from array import array
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec

from hoptick.levels import files, shapes
from hoptick.levels.files import LevelFileError, error_context
from hoptick.levels.grid import CellRange, Chunk, Grid
from hoptick.levels.ldtk import schema
from hoptick.levels.ldtk.fitting import background, fitted
from hoptick.levels.ldtk.rules import Rules
from hoptick.levels.ldtk.tilesets import Tilesets
from hoptick.levels.model import (
    ORIGIN,
    Box,
    Flip,
    Layer,
    Map,
    MapObject,
    Neighbour,
    ObjectLayer,
    ObjectRef,
    Point,
    Properties,
    Tile,
    TileLayer,
    Value,
    ValueLayer,
)

_FLIPS = (Flip.NONE, Flip.X, Flip.Y, Flip.X | Flip.Y)
_MIN_SCALE = 0.01
_PLAIN: dict[str, type[bool | int | float]] = {"Bool": bool, "Int": int, "Float": float}


class LevelReader:
    def __init__(
        self,
        sources: list[Path],
        project: schema.Project,
        level: schema.Level,
        level_names: Mapping[str | int | None, str],
    ) -> None:
        """`sources` starts with the project's file, from which all paths are measured."""
        self._sources = sources
        self._project = project
        self._level = level
        self._level_names = level_names
        self._tilesets = Tilesets(sources[0], project.defs.tilesets)
        self._layer_defs = {each.uid: each for each in project.defs.layers}
        self._entity_defs = {each.uid: each for each in project.defs.entities}
        self._budget = files.CellBudget()
        self._entities = 0

    def read(self, name: str, world: str, position: Point) -> Map:
        level, names = self._level, self._level_names
        records = level.layer_instances or []
        layers: list[Layer] = list(self._background())
        for record in reversed(records):
            with error_context(f"layer {record.name!r}"):
                layers += self._layers(record)
        # The grid that a hero walks on says more about the level's scale than decoration does.
        cells = [each.cell for each in records if each.kind == "IntGrid"]
        cells += [each.cell for each in records if each.kind != "Entities"]
        cell = cells[0] if cells else self._project.default_grid_size
        return Map(
            name=name,
            source=self._sources[0],
            format="LDtk",
            width=level.px_wid,
            height=level.px_hei,
            tile_width=cell,
            tile_height=cell,
            layers=tuple(layers),
            background=shapes.parse_color(level.color_used or self._project.bg_color),
            properties=self.properties(),
            world=world,
            world_position=position,
            neighbours=tuple(
                Neighbour(names[key], each.dir)
                for each in level.neighbours
                if (key := each.level_iid or each.level_uid) in names
            ),
            files=(*self._sources, *self._tilesets.pictures.values()),
        )

    def properties(self) -> Properties:
        return self._fields(self._level.field_instances, self._project.default_grid_size, ORIGIN)

    def _background(self) -> Iterator[Layer]:
        level, place = self._level, self._level.picture_place
        if level.bg_rel_path and place:
            path = files.find(self._sources[0], level.bg_rel_path, "picture")
            self._sources.append(path)
            if layer := background(path, level, place):
                yield layer

    def _layers(self, record: schema.Layer) -> Iterator[Layer]:
        definition = self._layer_defs.get(record.layer_def_uid) or schema.LayerDef()
        speed = Point(1 - definition.parallax_factor_x, 1 - definition.parallax_factor_y)
        centre = Point(self._level.px_wid / 2, self._level.px_hei / 2)
        # LDtk scales both ways by the horizontal factor, from the level's top-left corner.
        scales = definition.parallax_scaling and speed != (1, 1)
        base = Layer(
            name=record.name,
            visible=record.visible,
            opacity=min(max(record.opacity, 0), 1),
            offset=Point(
                record.px_offset_x if record.total_offset_x is None else record.total_offset_x,
                record.px_offset_y if record.total_offset_y is None else record.total_offset_y,
            ),
            parallax=speed,
            parallax_origin=ORIGIN if scales else centre,
            parallax_scale=max(speed.x, _MIN_SCALE) if scales else 1,
        )
        if record.kind == "Entities":
            entities = (self._entity(e, record.cell, base.offset) for e in record.entity_instances)
            yield ObjectLayer(**vars(base), objects=tuple(entities))
            return
        self._budget.spend(record.columns * record.rows)
        if record.kind == "IntGrid":
            yield _values(record, definition, base)
        if record.kind != "IntGrid" or record.auto_layer_tiles:
            yield self._tiles(record, definition, base)

    def _tiles(self, record: schema.Layer, definition: schema.LayerDef, base: Layer) -> TileLayer:
        placed, cell, rules = record.auto_layer_tiles + record.grid_tiles, record.cell, None
        uids = (record.used_tileset, definition.tileset_def_uid, definition.auto_tileset_def_uid)
        uid = next((uid for uid in uids if uid is not None), None)
        stacks: dict[tuple[int, int], list[Tile]] = {}
        if placed or (definition.auto_rule_groups and self._tilesets.has(uid)):
            tileset = self._tilesets.get(uid)
            # A hidden layer, as for collision, is often shipped without its picture.
            blank = not (base.visible or self._tilesets.has_picture(tileset))
            side = tileset.tile_grid_size
            # A tile of another size than its cell is held at the layer's pivot.
            spare = cell - side
            left, top = spare * definition.tile_pivot_x, spare * (definition.tile_pivot_y - 1)
            overlapping = spare < 0 or any(it.px[0] % cell or it.px[1] % cell for it in placed)

            def place(each: schema.Tile, order: int) -> tuple[tuple[int, int], Tile]:
                (column, x), (row, y) = divmod(each.px[0], cell), divmod(each.px[1], cell)
                art = self._tilesets.art(tileset, (*each.src, side, side), blank=blank)
                shift, order = Point(x + left, y + top), order if overlapping else 0
                return (column, row), Tile(art, _FLIPS[each.f & 3], shift, each.a, order=order)

            for order, each in enumerate(placed):
                where, tile = place(each, order)
                stacks.setdefault(where, []).append(tile)
            if definition.auto_rule_groups:
                rules = Rules(self._level, record, self._project.defs, tileset, place)
        source = self._layer_defs.get(definition.auto_source_layer_def_uid or -1)
        values = source.identifier if source and record.kind == "AutoLayer" else ""
        return TileLayer(
            **vars(base),
            grid=Grid.of({where: tuple(stack) for where, stack in stacks.items()}),
            cell_width=cell,
            cell_height=cell,
            painted_from=record.name if record.kind == "IntGrid" else values,
            _rules=rules,
        )

    def _entity(self, entity: schema.Entity, cell: int, offset: Point) -> MapObject:
        self._entities += 1
        definition = self._entity_defs.get(entity.def_uid) or schema.EntityDef()
        size = Point(entity.width or definition.width, entity.height or definition.height)
        pivot = Point(*(entity.pivot or (definition.pivot_x, definition.pivot_y)))
        position = Point(entity.px[0] + offset.x, entity.px[1] + offset.y)
        bounds = Box(position.x - pivot.x * size.x, position.y - pivot.y * size.y, *size)
        with error_context(f"entity {entity.name!r}"):
            art = self._tilesets.part(entity.picture)
            return MapObject(
                id=entity.iid or self._entities,
                class_name=entity.name,
                bounds=bounds,
                position=position,
                size=size,
                points=shapes.corners(bounds),
                tile=fitted(art, size, pivot, definition) if art else None,
                tags=tuple(entity.entity_tags),
                properties=self._fields(entity.field_instances, cell, offset),
            )

    def _fields(self, fields: list[schema.Field], cell: int, offset: Point) -> Properties:
        values: dict[str, Value] = {}
        for field in fields:
            kind = field.kind.removeprefix("Array<").removesuffix(">")
            with error_context(f"field {field.name!r}"):
                if isinstance(field.content, list):
                    items = (self._value(kind, item, cell, offset) for item in field.content)
                    values[field.name] = tuple(items)
                else:
                    values[field.name] = self._value(kind, field.content, cell, offset)
        return values

    def _value(self, kind: str, content: Any, cell: int, offset: Point) -> Value:
        if content is None:
            return None
        if kind == "Point":
            point = msgspec.convert(content, schema.GridPoint)
            return Point(offset.x + (point.cx + 0.5) * cell, offset.y + (point.cy + 0.5) * cell)
        if kind == "Tile":
            return self._tilesets.part(msgspec.convert(content, schema.TileRect))
        if kind == "EntityRef":
            ref = msgspec.convert(content, schema.EntityRef)
            here = ref.level_iid == self._level.iid
            return ObjectRef(ref.entity_iid, None if here else self._level_names.get(ref.level_iid))
        if kind in _PLAIN:
            plain: Value = msgspec.convert(content, _PLAIN[kind], strict=False)
            return plain
        text = msgspec.convert(content, str)
        if kind == "Color":
            return shapes.parse_color(text)
        return files.resolve_path(self._sources[0], text) if kind == "FilePath" else text


def _values(record: schema.Layer, definition: schema.LayerDef, base: Layer) -> ValueLayer:
    count = record.columns * record.rows
    if record.int_grid_csv is None:
        codes = array("I", [0]) * count
        for old in record.int_grid or []:
            if old.coord_id < count and old.v >= 0:
                codes[old.coord_id] = old.v + 1
    else:
        codes = array("I", record.int_grid_csv)
    if len(codes) != count:
        raise LevelFileError(
            f"should have {record.columns} x {record.rows} cells, but has {len(codes):,}"
        )
    values = {v.value or number: v for number, v in enumerate(definition.int_grid_values, 1)}
    names = {code: value.identifier or str(code) for code, value in values.items()}
    groups = {group.uid: group.identifier for group in definition.int_grid_values_groups}
    palette = {code: names.get(code, str(code)) for code in sorted(set(codes)) if code}
    return ValueLayer(
        **vars(base),
        grid=Grid([Chunk(CellRange(0, 0, record.columns, record.rows), codes)], palette),
        cell_width=record.cell,
        cell_height=record.cell,
        colors={names[n]: c for n, v in values.items() if (c := shapes.parse_color(v.color))},
        value_groups={names[n]: g for n, v in values.items() if (g := groups.get(v.group_uid))},
    )
