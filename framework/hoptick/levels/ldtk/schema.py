"""The parts of LDtk's JSON that we read. Defaults stand in for what older versions lack."""

import math
from typing import Annotated, Any

from msgspec import Meta, Struct, field

from hoptick.levels.files import Count, Number, Positive, Whole

_DERIVED = {
    "kind": "__type",
    "name": "__identifier",
    "content": "__value",
    "columns": "__cWid",
    "rows": "__cHei",
    "cell": "__gridSize",
    "opacity": "__opacity",
    "total_offset_x": "__pxTotalOffsetX",
    "total_offset_y": "__pxTotalOffsetY",
    "used_tileset": "__tilesetDefUid",
    "pivot": "__pivot",
    "entity_tags": "__tags",
    "picture": "__tile",
    "color_used": "__bgColor",
    "picture_place": "__bgPos",
    "neighbours": "__neighbours",
}


def _json_name(name: str) -> str:
    first, *rest = name.split("_")
    return _DERIVED.get(name) or first + "".join(map(str.title, rest))


class _Record(Struct, rename=_json_name):
    pass


class TileRect(_Record):
    tileset_uid: int
    x: Whole = 0
    y: Whole = 0
    w: Count = 0
    h: Count = 0
    src_rect: tuple[Whole, Whole, Count, Count] | None = None  # before 1.0


class GridPoint(_Record):
    cx: Whole
    cy: Whole


class EntityRef(_Record):
    entity_iid: str
    level_iid: str = ""


class Field(_Record):
    name: str
    kind: str
    content: Any = None
    def_uid: int = -1


class Entity(_Record):
    name: str
    px: tuple[Number, Number]
    iid: str = ""
    def_uid: int = -1
    pivot: tuple[Number, Number] | None = None
    width: Number | None = None
    height: Number | None = None
    entity_tags: list[str] = []
    picture: TileRect | None = None
    field_instances: list[Field] = []


class Tile(_Record, gc=False):
    px: tuple[Whole, Whole]
    src: tuple[Whole, Whole]
    f: int = 0
    a: Number = 1
    d: tuple[int, ...] = ()
    """The uid of the rule that put it down, and the number of the cell at which that matched."""


class OldCell(_Record):
    coord_id: Count
    v: Whole


class Layer(_Record):
    name: str
    kind: str
    columns: Count
    rows: Count
    cell: Positive
    layer_def_uid: int = -1
    opacity: Number = 1
    visible: bool = True
    total_offset_x: Number | None = None
    total_offset_y: Number | None = None
    px_offset_x: Number = 0
    px_offset_y: Number = 0
    seed: int = 0
    optional_rules: list[int] = []
    used_tileset: int | None = None
    int_grid_csv: list[Count] | None = None
    int_grid: list[OldCell] | None = None  # before 0.8
    auto_layer_tiles: list[Tile] = []
    grid_tiles: list[Tile] = []
    entity_instances: list[Entity] = []


class PicturePlace(_Record):
    top_left_px: tuple[Number, Number]
    scale: tuple[Number, Number]
    crop_rect: tuple[Number, Number, Number, Number]


class Neighbour(_Record):
    dir: str
    level_iid: str | None = None
    level_uid: int | None = None  # before 1.0


class Level(_Record):
    identifier: str
    px_wid: Count
    px_hei: Count
    iid: str = ""
    uid: int = -1
    world_x: Whole = 0
    world_y: Whole = 0
    world_depth: Whole = 0
    color_used: str | None = None
    bg_rel_path: str | None = None
    bg_pos: str | None = None
    picture_place: PicturePlace | None = None
    external_rel_path: str | None = None
    neighbours: list[Neighbour] = []
    field_instances: list[Field] = []
    layer_instances: list[Layer] | None = None


class World(_Record):
    identifier: str = ""
    world_layout: str | None = None
    levels: list[Level] = []


class GridValue(_Record):
    value: int | None = None  # before 0.8, values were numbered by their order
    identifier: str | None = None
    color: str = ""
    group_uid: int = 0


class ValueGroup(_Record):
    uid: int
    identifier: str | None = None


_Shift = Annotated[int, Meta(ge=-1024, le=1024)]
_Stamp = Annotated[list[Annotated[int, Meta(ge=0, lt=2**20)]], Meta(min_length=1)]


class Rule(_Record):
    uid: int
    size: Positive
    pattern: list[int]
    active: bool = True
    tile_rects_ids: list[_Stamp] = []
    tile_ids: list[Count] | None = None  # before 1.5
    tile_mode: str = "Single"
    alpha: Number = 1
    chance: Number = 1
    break_on_match: bool = False
    flip_x: bool = False
    flip_y: bool = False
    checker: str = "None"
    x_modulo: Positive = 1
    y_modulo: Positive = 1
    x_offset: Whole = 0
    y_offset: Whole = 0
    tile_x_offset: _Shift = 0
    tile_y_offset: _Shift = 0
    tile_random_x_min: _Shift = 0
    tile_random_x_max: _Shift = 0
    tile_random_y_min: _Shift = 0
    tile_random_y_max: _Shift = 0
    pivot_x: Annotated[float, Meta(ge=0, le=1)] = 0
    pivot_y: Annotated[float, Meta(ge=0, le=1)] = 0
    out_of_bounds_value: int | None = None
    perlin_active: bool = False

    @property
    def choices(self) -> list[list[int]]:
        """The tiles or stamps among which it picks one."""
        if not self.tile_ids:
            return self.tile_rects_ids
        return [self.tile_ids] if self.tile_mode == "Stamp" else [[it] for it in self.tile_ids]

    @property
    def scatter(self) -> tuple[tuple[int, int], tuple[int, int]]:
        """The least and the greatest random shift in px, across and down."""
        across = self.tile_random_x_min, self.tile_random_x_max
        return across, (self.tile_random_y_min, self.tile_random_y_max)

    @property
    def greatest_shift(self) -> int:
        fixed = max(abs(self.tile_x_offset), abs(self.tile_y_offset))
        return fixed + max(abs(each) for ends in self.scatter for each in ends)


class RuleGroup(_Record):
    uid: int = -1
    active: bool = True
    is_optional: bool = False
    required_biome_values: list[str] = []
    biome_requirement_mode: int = 0
    rules: list[Rule] = []


class LayerDef(_Record):
    uid: int = -1
    identifier: str = ""
    auto_source_layer_def_uid: int | None = None
    auto_rule_groups: Any = ()  # These are read only when a tile is changed.
    auto_tiles_killed_by_other_layer_uid: int | None = None
    biome_field_uid: int | None = None
    int_grid_values: list[GridValue] = []
    int_grid_values_groups: list[ValueGroup] = []
    tileset_def_uid: int | None = None
    auto_tileset_def_uid: int | None = None
    parallax_factor_x: Number = 0
    parallax_factor_y: Number = 0
    parallax_scaling: bool = True
    tile_pivot_x: Number = 0
    tile_pivot_y: Number = 0


class EntityDef(_Record):
    uid: int = -1
    width: Number = 0
    height: Number = 0
    pivot_x: Number = 0
    pivot_y: Number = 0
    tile_render_mode: str = "FitInside"
    tile_opacity: Number = 1
    nine_slice_borders: list[Count] = []


class EnumTag(_Record):
    enum_value_id: str
    tile_ids: list[int] = []


class CustomData(_Record):
    tile_id: int
    data: str


class TilesetDef(_Record):
    uid: int
    tile_grid_size: Positive
    identifier: str = ""
    rel_path: str | None = None
    px_wid: Count = 0
    spacing: Count = 0
    padding: Count = 0
    enum_tags: list[EnumTag] = []
    custom_data: list[CustomData] = []
    cached_pixel_data: Any = None

    @property
    def columns(self) -> int:
        step = self.tile_grid_size + self.spacing
        return max(math.ceil((self.px_wid - 2 * self.padding) / step), 1)


class Defs(_Record):
    layers: list[LayerDef] = []
    entities: list[EntityDef] = []
    tilesets: list[TilesetDef] = []


class Project(_Record):
    json_version: str
    defs: Defs = field(default_factory=Defs)
    default_grid_size: Positive = 16
    bg_color: str | None = None
    world_layout: str | None = None
    levels: list[Level] = []
    worlds: list[World] = []
