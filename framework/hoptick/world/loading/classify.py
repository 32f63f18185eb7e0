"""What each part of a map stands for: terrain, an entity or a picture. No world is touched."""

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
    Point,
    Polygon,
    TileLayer,
    ValueLayer,
)
from hoptick.levels.files import Flaw, blame, reporting
from hoptick.levels.shapes import corners
from hoptick.physics import Block
from hoptick.world.loading import names
from hoptick.world.loading.colliders import object_shapes, tile_shapes
from hoptick.world.loading.legend import SOLID, Legend, Maker, Meaning, check_legend
from hoptick.world.loading.misspelling import check_marks, check_spelling
from hoptick.world.loading.names import Found, NameResolver
from hoptick.world.loading.values import label
from hoptick.world.rules.player import Player
from hoptick.world.tiles.tile import Tile

_BY_SHAPE = Found("collision shapes", SOLID, usual=True)


class Spawn(NamedTuple):
    make: Maker
    thing: MapObject
    """An object of the map, or one that stands for a cell."""
    found: Found
    layer: Layer


@dataclass
class ClassifiedLayer:
    """One layer, sorted out."""

    layer: Layer
    picture: Layer
    """The layer without the tiles and objects that became entities."""
    cells: Grid[tuple[Block, ...]] | None = None
    tiles: Grid[Tile] | None = None
    """What a value layer's cells are."""
    shapes: list[Block] = field(default_factory=list)
    roles: dict[str, dict[str, None]] = field(default_factory=dict)
    """For each `Tile.role` in it, the names that gave it."""

    def note(self, kind: Tile, name: str) -> None:
        if kind.role:
            self.roles.setdefault(kind.role, {})[name] = None


class ClassifiedMap:
    """A map, read with a legend. It is not `strict` if the two were not made for each other."""

    def __init__(
        self, level: Map, legend: Legend, *, usual_solids: bool = True, strict: bool = True
    ) -> None:
        check_legend(legend)
        self.level = level
        # An accent may be typed as a character of its own, and a text level has joined those up.
        self._legend = {unicodedata.normalize("NFC", name): it for name, it in legend.items()}
        self._glossary = NameResolver(legend, usual_solids=usual_solids)
        self._value_layers = {each.name for each in level.layers if isinstance(each, ValueLayer)}
        self.parts = [ClassifiedLayer(layer, layer) for layer in level.layers]
        self.spawns: list[Spawn] = []
        self.spare_starts: list[Spawn] = []
        """Starts as likely as `start` that are not among the `spawns`, for further players."""
        with reporting(level.source or level.name):
            if level.format == "text":
                check_marks(level, self._legend)
            elif strict:
                check_spelling(level, legend)
            for part in self.parts:
                if isinstance(part.layer, ValueLayer):
                    self._values(part, part.layer)
                elif isinstance(part.layer, TileLayer):
                    self._tiles(part, part.layer)
                elif isinstance(part.layer, ObjectLayer):
                    self._objects(part, part.layer)
        self.start = self._choose_start()

    def has(self, *roles: str) -> bool:
        return any(role in part.roles for part in self.parts for role in roles)

    def _choose_start(self) -> Spawn | None:
        """Keep the start points that the legend names. If it names none, keep the best guess."""
        starts = [each for each in self.spawns if each.make is Player]
        order = list(names.USUAL)

        def rank(spawn: Spawn) -> int:
            name = names.key(spawn.found.name).removesuffix("s")
            return order.index(name) if spawn.found.usual else -1

        best = min(starts, key=rank, default=None)
        if best and best.found.usual:
            self.spare_starts = [it for it in starts if it is not best and rank(it) == rank(best)]
        if len(starts) > 1:
            self.spawns = [
                each
                for each in self.spawns
                if each is best or not (each.make is Player and each.found.usual)
            ]
        return best

    def _of_layer(self, layer: Layer) -> Found | None:
        found = self._glossary.about(layer, usual=not names.is_backdrop(layer))
        return _unless_off(layer, found) if found and found.usual else found

    def _values(self, part: ClassifiedLayer, layer: ValueLayer) -> None:
        grid, cell = layer.grid, (layer.cell_width, layer.cell_height)
        read = self._mark if self.level.format == "text" else self._value
        meanings = {
            code: each for code, name in grid.palette.items() if (each := read(layer, name))
        }
        tiles, makers = {}, {}
        for code, found in meanings.items():
            if isinstance(found.meaning, Tile):
                tiles[code] = found.meaning
                part.note(found.meaning, grid.palette[code])
            elif found.meaning is not None:
                makers[code] = code
        part.tiles = grid.meaning(tiles)
        blocks = {code: (block,) for code, tile in tiles.items() if (block := tile.block(*cell))}
        part.cells = grid.meaning(blocks)
        for column, row, code in grid.meaning(makers).cells():
            box = Box(layer.offset.x + column * cell[0], layer.offset.y + row * cell[1], *cell)
            self._spawn(meanings[code], _cell_object(box, grid.palette[code], layer), layer)

    def _mark(self, layer: ValueLayer, mark: str) -> Found:
        return Found(mark, self._legend[mark], usual=False)

    def _value(self, layer: ValueLayer, value: str) -> Found | None:
        called = names.names_of_value(layer, value)
        usual = not (names.is_backdrop(layer) or names.sounds_behind(value))
        whole = self._glossary.about(layer, usual=usual)
        return _combined(self._glossary.find(called, usual=usual), whole)

    def _tiles(self, part: ClassifiedLayer, layer: TileLayer) -> None:
        grid, height = layer.grid, layer.cell_height
        found = self._of_arts(layer)
        blocks, makers, kept = {}, {}, {}
        for code, stack in grid.palette.items():
            pieces: list[Block] = []
            for tile in stack:
                each = found[tile.art]
                if each and isinstance(each.meaning, Tile):
                    with blame(f"tile {tile.art.id} of {tile.art.tileset!r}"):
                        for kind, polygons in tile_shapes(
                            tile, each.meaning, height, self._glossary
                        ):
                            pieces += _block(kind, polygons)
                            part.note(kind, each.name)
                elif each and each.meaning is not None:
                    makers[code] = stack
            if pieces:
                blocks[code] = tuple(pieces)
            if shown := tuple(tile for tile in stack if not _takes_picture(found[tile.art])):
                kept[code] = shown
        part.cells = grid.meaning(blocks)
        if makers:
            part.picture = replace(layer, grid=grid.meaning(kept))
        for column, row, stack in grid.meaning(makers).cells():
            x, y = layer.offset.x + column * layer.cell_width, layer.offset.y + row * height
            for tile in stack:
                if (each := found[tile.art]) and callable(each.meaning):
                    left, top, width, tall = tile.box(height)
                    box = Box(x + left, y + top, width, tall)
                    self._spawn(each, _cell_object(box, tile.art.class_name, layer, tile), layer)

    def _of_arts(self, layer: TileLayer) -> dict[levels.TileArt, Found | None]:
        """What each tile of a layer means."""
        arts = dict.fromkeys(tile.art for stack in layer.grid.palette.values() for tile in stack)
        # The tiles that LDtk paints over an IntGrid are its looks, and may spill past it.
        painted = layer.name in self._value_layers
        usual = not (painted or names.is_backdrop(layer) or names.opts_out(layer))
        whole = None if painted else self._of_layer(layer)
        own = {art: self._glossary.about(art, usual=usual) for art in arts}
        if not (whole or self._glossary.usual_solids):
            own |= {art: None for art, each in own.items() if each and each.meaning is names.SLOPE}
        flagged = any(each and each.meaning is SOLID for each in own.values())
        if whole and whole.usual and whole.meaning is SOLID and flagged:
            whole = None  # where some tiles say that they are solid, the rest are not
        shapes_count = usual and self._glossary.usual_solids
        shapes_count &= not (names.is_in_front(layer) or names.holds_loose_things(layer))
        found = {}
        for art in arts:
            guess = _BY_SHAPE if art.shapes and shapes_count else None
            found[art] = _unless_off(art, _combined(own[art], whole) or guess)
        return found

    def _objects(self, part: ClassifiedLayer, layer: ObjectLayer) -> None:
        whole, usual = self._of_layer(layer), not names.is_backdrop(layer)
        kept = []
        for thing in layer.objects:
            own = self._glossary.about(thing, usual=usual)
            is_stranger = bool(thing.class_name or thing.name) and not own
            if is_stranger and whole and whole.usual and callable(whole.meaning):
                found = None  # a bat in the layer "Spawns" is not where the hero starts
            else:
                found = _unless_off(thing, _combined(own, whole))
            if found and isinstance(found.meaning, Tile):
                with blame(label(thing)):
                    for kind, polygons in object_shapes(thing, found.meaning, self._glossary):
                        part.shapes += _block(kind, polygons)
                        if polygons:
                            part.note(kind, found.name)
            elif found:
                self._spawn(found, thing, layer)
            if not _takes_picture(found):
                kept.append(thing)
        part.picture = replace(layer, objects=tuple(kept))

    def _spawn(self, found: Found, thing: MapObject, layer: Layer) -> None:
        if callable(found.meaning):
            self.spawns.append(Spawn(found.meaning, thing, found, layer))


def _combined(own: Found | None, whole: Found | None) -> Found | None:
    """A thing's own meaning or its layer's. A ladder in a solid layer is still a ladder."""
    if own is None or whole is None or not own.usual:
        return own or whole
    is_plain = own.meaning is SOLID and isinstance(whole.meaning, Tile)
    overruled = not whole.usual and not isinstance(whole.meaning, Tile)
    return whole if is_plain or overruled else own


def _unless_off(thing: Layer | levels.TileArt | MapObject, found: Found | None) -> Found | None:
    meaning: Meaning = found.meaning if found else None
    is_ground = isinstance(meaning, Tile) and meaning.is_ground
    return None if is_ground and names.opts_out(thing) else found


def _takes_picture(found: Found | None) -> bool:
    if found is None or not callable(found.meaning):
        return False
    return found.meaning is Player or not found.usual


def _block(kind: Tile, polygons: list[Polygon]) -> list[Block]:
    try:
        return [block] if polygons and (block := kind.shaped(polygons)) else []
    except GameError as error:
        raise Flaw(str(error)) from None


def _cell_object(box: Box, name: str, layer: Layer, tile: levels.Tile | None = None) -> MapObject:
    if tile is not None:  # its offset is in the box already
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
