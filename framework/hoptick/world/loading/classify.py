"""Deciding what each tile, value and object of a map stands for: terrain, an entity or a picture.

Nothing here touches a world. `build.py` does that with the result.
"""

import unicodedata
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from hoptick import levels
from hoptick.errors import GameError
from hoptick.levels import (
    Box,
    Grid,
    Layer,
    Map,
    MapObject,
    ObjectLayer,
    Outline,
    Point,
    TileLayer,
    ValueLayer,
)
from hoptick.levels.files import LevelFileError, as_game_error, error_context
from hoptick.levels.shapes import corners
from hoptick.physics import Block
from hoptick.world.loading import names
from hoptick.world.loading.colliders import ColliderReader
from hoptick.world.loading.legend import SOLID, Legend, Maker, Meaning, check_legend
from hoptick.world.loading.misspelling import check_marks, check_spelling
from hoptick.world.loading.names import Match, NameResolver, describe_object
from hoptick.world.rules.player import Player
from hoptick.world.tiles.terrain import Colliders, colliders_of
from hoptick.world.tiles.tile import Tile

_BY_SHAPE = Match("collision shapes", SOLID, is_usual=True)


class Spawn(NamedTuple):
    """An entity that the map calls for, and that `spawning.Spawner` will make."""

    make: Maker
    object: MapObject
    """The object of the map, or one that was made up to stand for a cell."""
    match: Match
    layer: Layer


@dataclass
class ClassifiedLayer:
    """One layer of a map, sorted into what is drawn and what is collided with."""

    layer: Layer
    picture: Layer
    """The layer without the tiles and objects that became entities."""
    cells: Colliders | None = None
    """The colliders of a tile layer or a value layer."""
    tiles: Grid[Tile] | None = None
    """The legend's tile for each cell of a value layer or a tile layer."""
    shapes: list[Block] = field(default_factory=list)
    """The colliders of an object layer."""
    roles: dict[str, dict[str, None]] = field(default_factory=dict)
    """For each `Tile.role` in the layer, the names that led to it, as an ordered set."""

    def add_role(self, kind: Tile, name: str) -> None:
        if kind.role:
            self.roles.setdefault(kind.role, {})[name] = None


class ClassifiedMap:
    """A map whose contents have been looked up in a legend.

    If `strict` is true, a name that looks like a misspelling of one in the legend raises
    `GameError`. If `usual_solids` is false, only the legend can make something solid.
    """

    def __init__(
        self, tilemap: Map, legend: Legend, *, usual_solids: bool = True, strict: bool = True
    ) -> None:
        check_legend(legend)
        self.map = tilemap
        # An accent can be typed as a separate character. Join those, as the text reader does.
        self._legend = {unicodedata.normalize("NFC", name): it for name, it in legend.items()}
        self._resolver = NameResolver(legend, usual_solids=usual_solids)
        self._colliders = ColliderReader(self._resolver)
        self._value_layers = {each.name for each in tilemap.layers if isinstance(each, ValueLayer)}
        self.layers = [ClassifiedLayer(layer, layer) for layer in tilemap.layers]
        self.spawns: list[Spawn] = []
        self.spare_starts: list[Spawn] = []
        """Start points that are as likely as `start` but not in `spawns`, for further players."""
        with as_game_error(tilemap.source or tilemap.name):
            if tilemap.format == "text":
                check_marks(tilemap, self._legend)
            elif strict:
                check_spelling(tilemap, legend)
            for entry in self.layers:
                if isinstance(entry.layer, ValueLayer):
                    self._classify_values(entry, entry.layer)
                elif isinstance(entry.layer, TileLayer):
                    self._classify_tiles(entry, entry.layer)
                elif isinstance(entry.layer, ObjectLayer):
                    self._classify_objects(entry, entry.layer)
        self.start = self._choose_start()

    def has(self, *roles: str) -> bool:
        """Return whether any layer has terrain of one of these roles."""
        return any(role in entry.roles for entry in self.layers for role in roles)

    def _choose_start(self) -> Spawn | None:
        """Keep the start points that the legend names. If it names none, keep the best guess."""
        starts = [each for each in self.spawns if each.make is Player]
        order = list(names.USUAL)

        def rank(spawn: Spawn) -> int:
            name = names.normalize(spawn.match.name).removesuffix("s")
            return order.index(name) if spawn.match.is_usual else -1

        best = min(starts, key=rank, default=None)
        if best and best.match.is_usual:
            self.spare_starts = [it for it in starts if it is not best and rank(it) == rank(best)]
        if len(starts) > 1:
            self.spawns = [
                each
                for each in self.spawns
                if each is best or not (each.make is Player and each.match.is_usual)
            ]
        return best

    def _match_layer(self, layer: Layer) -> Match | None:
        match = self._resolver.find_for(layer, usual=not names.is_backdrop(layer))
        return _unless_not_solid(layer, match) if match and match.is_usual else match

    def _classify_values(self, entry: ClassifiedLayer, layer: ValueLayer) -> None:
        grid, cell = layer.grid, (layer.cell_width, layer.cell_height)
        read = self._match_mark if self.map.format == "text" else self._match_value
        meanings = {
            code: each for code, name in grid.palette.items() if (each := read(layer, name))
        }
        tiles, makers = {}, {}
        for code, match in meanings.items():
            if isinstance(match.meaning, Tile):
                tiles[code] = match.meaning
                entry.add_role(match.meaning, grid.palette[code])
            elif match.meaning is not None:
                makers[code] = code
        entry.tiles = grid.with_palette(tiles)
        entry.cells = colliders_of(entry.tiles, cell)
        for column, row, code in grid.with_palette(makers).cells():
            box = Box(layer.offset.x + column * cell[0], layer.offset.y + row * cell[1], *cell)
            self._add_spawn(meanings[code], _cell_object(box, grid.palette[code], layer), layer)

    def _match_mark(self, layer: ValueLayer, mark: str) -> Match:
        return Match(mark, self._legend[mark], is_usual=False)

    def _match_value(self, layer: ValueLayer, value: str) -> Match | None:
        value_names = names.names_of_value(layer, value)
        usual = not (names.is_backdrop(layer) or names.is_background_name(value))
        of_layer = self._resolver.find_for(layer, usual=usual)
        return _combined(self._resolver.find(value_names, usual=usual), of_layer)

    def _classify_tiles(self, entry: ClassifiedLayer, layer: TileLayer) -> None:
        grid, height = layer.grid, layer.cell_height
        matches = self._match_tiles(layer)
        blocks, makers, kept, kinds = {}, {}, {}, {}
        for code, stack in grid.palette.items():
            pieces: list[Block] = []
            for tile in stack:
                each = matches[tile.art]
                if each and isinstance(each.meaning, Tile):
                    kinds[code] = each.meaning
                    with error_context(f"tile {tile.art.id} of {tile.art.tileset!r}"):
                        for kind, polygons in self._colliders.of_tile(tile, each.meaning, height):
                            pieces += _blocks(kind, polygons)
                            entry.add_role(kind, each.name)
                elif each and each.meaning is not None:
                    makers[code] = stack
            if pieces:
                blocks[code] = tuple(pieces)
            if shown := tuple(tile for tile in stack if not _replaces_picture(matches[tile.art])):
                kept[code] = shown
        entry.cells, entry.tiles = grid.with_palette(blocks), grid.with_palette(kinds)
        if makers:
            entry.picture = replace(layer, grid=grid.with_palette(kept))
        for column, row, stack in grid.with_palette(makers).cells():
            x, y = layer.offset.x + column * layer.cell_width, layer.offset.y + row * height
            for tile in stack:
                if (each := matches[tile.art]) and callable(each.meaning):
                    left, top, width, tall = tile.box(height)
                    box = Box(x + left, y + top, width, tall)
                    self._add_spawn(
                        each, _cell_object(box, tile.art.class_name, layer, tile), layer
                    )

    def _match_tiles(self, layer: TileLayer) -> dict[levels.TileArt, Match | None]:
        """Return what each distinct tile of a layer means."""
        arts = dict.fromkeys(tile.art for stack in layer.grid.palette.values() for tile in stack)
        # The tiles that LDtk paints over an IntGrid are only its pictures, and may spill past it.
        painted = layer.name in self._value_layers
        usual = not (painted or names.is_backdrop(layer) or names.is_marked_not_solid(layer))
        of_layer = None if painted else self._match_layer(layer)
        own = {art: self._resolver.find_for(art, usual=usual) for art in arts}
        if not (of_layer or self._resolver.usual_solids):
            own |= {art: None for art, each in own.items() if each and each.meaning is names.SLOPE}
        has_solid_tiles = any(each and each.meaning is SOLID for each in own.values())
        if of_layer and of_layer.is_usual and of_layer.meaning is SOLID and has_solid_tiles:
            of_layer = None  # If some tiles are marked as solid, the rest are not.
        shapes_count = usual and self._resolver.usual_solids
        shapes_count &= not (names.is_in_front(layer) or names.holds_items(layer))
        matches = {}
        for art in arts:
            guess = _BY_SHAPE if art.shapes and shapes_count else None
            matches[art] = _unless_not_solid(art, _combined(own[art], of_layer) or guess)
        return matches

    def _classify_objects(self, entry: ClassifiedLayer, layer: ObjectLayer) -> None:
        of_layer, usual = self._match_layer(layer), not names.is_backdrop(layer)
        kept = []
        for obj in layer.objects:
            own = self._resolver.find_for(obj, usual=usual)
            is_unknown = bool(obj.class_name or obj.name) and not own
            if is_unknown and of_layer and of_layer.is_usual and callable(of_layer.meaning):
                match = None  # A bat in the layer "Spawns" is not where the hero starts.
            else:
                match = _unless_not_solid(obj, _combined(own, of_layer))
            if match and isinstance(match.meaning, Tile):
                with error_context(describe_object(obj)):
                    for kind, polygons in self._colliders.of_object(obj, match.meaning):
                        entry.shapes += _blocks(kind, polygons)
                        if polygons:
                            entry.add_role(kind, match.name)
            elif match:
                self._add_spawn(match, obj, layer)
            if not _replaces_picture(match):
                kept.append(obj)
        entry.picture = replace(layer, objects=tuple(kept))

    def _add_spawn(self, match: Match, obj: MapObject, layer: Layer) -> None:
        if callable(match.meaning):
            self.spawns.append(Spawn(match.meaning, obj, match, layer))


def _combined(own: Match | None, of_layer: Match | None) -> Match | None:
    """Choose between the meaning of a tile, value or object and the meaning of its layer.

    Its own meaning wins, so a ladder in a solid layer is still a ladder. A usual name gives way in
    two cases: a plain solid takes the layer's kind of terrain, and anything gives way to a layer
    that the legend makes into entities or into nothing.
    """
    if own is None or of_layer is None or not own.is_usual:
        return own or of_layer
    if isinstance(of_layer.meaning, Tile):
        return of_layer if own.meaning is SOLID else own
    return own if of_layer.is_usual else of_layer


def _unless_not_solid(
    item: Layer | levels.TileArt | MapObject, match: Match | None
) -> Match | None:
    """Drop a match with solid ground if the item has a property such as `solid = false`."""
    meaning: Meaning = match.meaning if match else None
    is_ground = isinstance(meaning, Tile) and meaning.is_ground
    return None if is_ground and names.is_marked_not_solid(item) else match


def _replaces_picture(match: Match | None) -> bool:
    """Return whether a tile or object becomes an entity that takes over from its picture."""
    if match is None or not callable(match.meaning):
        return False
    return match.meaning is Player or not match.is_usual


def _blocks(kind: Tile, polygons: list[Outline]) -> list[Block]:
    try:
        return [block] if polygons and (block := kind.shaped(polygons)) else []
    except GameError as error:
        raise LevelFileError(str(error)) from None


def _cell_object(box: Box, name: str, layer: Layer, tile: levels.Tile | None = None) -> MapObject:
    """Make up a map object for a cell, so that cells and objects are spawned in the same way."""
    if tile is not None:  # The box includes the tileset's offset already, so cancel that.
        zoom_x = zoom_y = 1.0
        if tile.size:
            zoom_x, zoom_y = tile.size.x / tile.art.width, tile.size.y / tile.art.height
        tile = tile._replace(shift=Point(-tile.art.offset.x * zoom_x, -tile.art.offset.y * zoom_y))
    return MapObject(
        class_name=name or layer.name,
        shape="tile" if tile else "rectangle",
        bounds=box,
        position=Point(box.left, box.top),
        size=Point(box.width, box.height),
        points=corners(box),
        tile=tile,
        properties=tile.art.properties if tile else {},
    )
