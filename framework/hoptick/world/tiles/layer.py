"""One grid of terrain in a world, which keeps its colliders and pictures in step with its tiles."""

import math
from collections import Counter
from functools import cached_property

from hoptick.levels import Grid, Layer, Point, TileLayer, ValueLayer
from hoptick.levels.grid import T
from hoptick.physics import Block
from hoptick.scene.visual import MapLayer
from hoptick.world.tiles.autotile import Beyond, Look, autotile, look_at, stack_of
from hoptick.world.tiles.edited_grid import Cell, EditedGrid, Stack, pictures_of
from hoptick.world.tiles.repainting import RulePainter, TilePainter
from hoptick.world.tiles.terrain import TILE_LAYER, Colliders, Section, colliders_of
from hoptick.world.tiles.tile import Tile

_NEW = -1  # the code of every tile that the layer did not have at first
_SELF_AND_SIDES = ((0, 0), (0, -1), (1, 0), (0, 1), (-1, 0))


class TerrainLayer:
    """The tiles of one layer of a map, or of one call of `World.fill`.

    `key` names it in the state hash and in a `Journey`. `tiles` and `colliders` use the same codes.
    """

    def __init__(
        self,
        section: Section,
        key: str,
        tiles: Grid[Tile],
        cell_size: tuple[int, int],
        origin: tuple[float, float],
        colliders: Colliders | None = None,
    ) -> None:
        self.section, self.key, self.tiles = section, key, tiles
        self.cell_size, self.origin = cell_size, origin
        self.original, self.is_of_a_map = tiles, colliders is not None
        self.changes: dict[Cell, int] = {}
        """A checksum for each cell that differs from the map."""
        self.gone: set[Cell] = set()
        """The cells that were cleared for good."""
        self.depth = TILE_LAYER
        self.beyond: Beyond | None = None
        self.painters: list[RulePainter | TilePainter] = []
        """These keep what the editor drew for its tiles in step with them."""
        self._colliders = colliders_of(tiles, cell_size) if colliders is None else colliders
        self._collision = section.add_grid(self._colliders, cell_size, origin)
        self._drawn: Grid[Tile] = Grid.of({})  # the tiles that show the legend's pictures
        self._visual: MapLayer | None = None
        self._stacks: dict[Look, Stack] = {}
        self._blocks: dict[Block, tuple[Block, ...]] = {}

    def draw(self, tiles: Grid[Tile], like: ValueLayer | None = None) -> bool:
        """Show these of its tiles with their own pictures, and return whether any has one."""
        self._drawn = tiles
        pictures = autotile(tiles, self.cell_size, self.section.assets, self.beyond)
        if pictures.palette:
            self._show(pictures, like)
        return bool(pictures.palette)

    def _show(self, pictures: Grid[Stack], like: ValueLayer | None = None) -> MapLayer:
        layer = tile_layer(pictures, self.cell_size, self.origin, like)
        self._visual = self.section.add_visual(MapLayer(layer, layer=self.depth))
        return self._visual

    @property
    def overhang(self) -> float:
        """How far any of its colliders reaches out of its cell, in px."""
        return self._collision.overhang

    def cell_at(self, x: float, y: float) -> Cell:
        (left, top), (width, height) = self.origin, self.cell_size
        return math.floor((x - left) / width), math.floor((y - top) / height)

    def rect_of(self, cell: Cell) -> tuple[float, float, float, float]:
        """Return the left, top, right and bottom of a cell, in px."""
        (x, y), (width, height) = self.origin, self.cell_size
        left, top = x + cell[0] * width, y + cell[1] * height
        return left, top, left + width, top + height

    def in_the_map(self, cell: Cell) -> Tile | None:
        """Return the tile that a cell has when nothing has changed it for a while."""
        return None if cell in self.gone else self.original.get(*cell)

    def set(self, cell: Cell, tile: Tile | None) -> None:
        """Replace a cell's tile, its collider and its picture. The caller tells the space.

        A kind of tile that the layer had at first gets the shape and the art that it had there.
        """
        code = self._code_for(cell, tile)
        self._drawn = drawn = _edited(self._drawn)
        self._set_drawn(drawn, cell, tile if code == _NEW or code in drawn.palette else None)
        self.tiles = tiles = _edited(self.tiles)
        tiles.set(cell, tile)
        self._colliders = colliders = _edited(self._colliders)
        blocks: tuple[Block, ...] | None = colliders.original.palette.get(code or 0)
        if tile and code == _NEW and (block := tile.block(*self.cell_size)):
            blocks = self._blocks.setdefault(block, (block,))
        colliders.set(cell, blocks)
        self.section.update_grid(self._collision, colliders, blocks or ())
        if self.painters and tile and code == _NEW and not tile.picture:
            palette = self.original.palette  # It has no look of its own, so it borrows one.
            code = next((it for it in self._commonest if palette[it].role == tile.role), _NEW)
        for painter in self.painters:
            painter.repaint(cell, code, tiles)

    def _set_drawn(self, drawn: EditedGrid[Tile], cell: Cell, tile: Tile | None) -> None:
        if tile is None and drawn.get(*cell) is None:
            return
        if tile and tile.picture:  # A missing picture is reported before anything has changed.
            self._stack_of((tile.picture, 0))
        drawn.set(cell, tile)
        pictures = pictures_of(self._visual or self._show(Grid.of({})))
        for dx, dy in _SELF_AND_SIDES:
            x, y = cell[0] + dx, cell[1] + dy
            look = look_at(drawn, x, y, self.beyond)
            pictures.set((x, y), look and self._stack_of(look))

    def _stack_of(self, look: Look) -> Stack:
        if look not in self._stacks:
            self._stacks[look] = stack_of(look, self.cell_size, self.section.assets)
        return self._stacks[look]

    def _code_for(self, cell: Cell, tile: Tile | None) -> int | None:
        if tile is None:
            return None
        if tile == self.original.get(*cell):
            return self._codes.get(*cell)
        return next((code for code in self._commonest if self.original.palette[code] == tile), _NEW)

    @cached_property
    def _codes(self) -> Grid[int]:
        palette = self.original.palette
        return self.original.with_palette({code: code for code in palette})

    @cached_property
    def _commonest(self) -> list[int]:
        """The codes of the layer's tiles. Of those that stand for one kind, the commonest leads."""
        palette = self.original.palette
        if len(set(map(id, palette.values()))) == len(palette):
            return list(palette)
        counts: Counter[int] = Counter()
        for chunk in self.original.chunks:
            counts.update(chunk.codes)
        return sorted(palette, key=lambda code: -counts[code])


def _edited(grid: Grid[T]) -> EditedGrid[T]:
    return grid if isinstance(grid, EditedGrid) else EditedGrid(grid)


def tile_layer(
    pictures: Grid[Stack],
    cell_size: tuple[int, int],
    origin: tuple[float, float],
    like: ValueLayer | None = None,
) -> TileLayer:
    """Return a layer that draws a grid of pictures, with the name and the parallax of `like`."""
    style = like or Layer()
    return TileLayer(
        name=style.name,
        offset=Point(*origin),
        parallax=style.parallax,
        parallax_origin=style.parallax_origin,
        parallax_scale=style.parallax_scale,
        grid=pictures,
        cell_width=cell_size[0],
        cell_height=cell_size[1],
    )
