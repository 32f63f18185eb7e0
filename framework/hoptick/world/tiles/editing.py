"""Finding and changing the tile at a point, among all the layers of a world."""

import hashlib
import math
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from hoptick.errors import MistakeError
from hoptick.levels import CellRange, Grid
from hoptick.physics import Space
from hoptick.scene import Scene
from hoptick.world.tiles.edited_grid import Cell
from hoptick.world.tiles.layer import TerrainLayer
from hoptick.world.tiles.terrain import Section
from hoptick.world.tiles.tile import EdgeSheet, Tile

Rect = tuple[float, float, float, float]
"""Left, top, right and bottom."""

_GAP_PX = 1e-6
_CELL = re.compile(r"(-?\d{1,10}),(-?\d{1,10})")


class Tiles:
    """All the tiles of one world. `gone` returns the list of what its journey has lost for good."""

    def __init__(self, space: Space, scene: Scene, gone: Callable[[], list[str]]) -> None:
        self._space, self._gone = space, gone
        self.section = Section(space, scene)
        """All that belongs to no room."""
        self.layers: list[TerrainLayer] = []
        """The layers of that section, the farthest first."""
        self.room_layers: Callable[[Rect], list[TerrainLayer]] = lambda _: []
        """Gives the layers of the rooms that reach into a rectangle."""
        self.cell_size = 32, 32
        """The size of a tile that is set where no layer has any."""
        self.checksum = 0
        """Stands for all the cells that differ from the map. It is 0 while there are none."""
        self.fills: list[tuple[Tile, Rect, int]] = []
        """The tile, the area and the cell size of each `fill` that laid a layer."""
        self._loose: TerrainLayer | None = None

    def at(self, x: float, y: float) -> Tile | None:
        for layer, cell in self._cells_at(x, y):
            if (tile := layer.tiles.get(*cell)) is not None:
                return tile
        return None

    def set(self, x: float, y: float, tile: Tile | None, for_good: bool) -> None:
        if not isinstance(tile, Tile | None):
            raise MistakeError(f"`set_tile` takes a Tile of the legend, or None, not {tile!r}")
        if for_good and tile is not None:
            raise MistakeError("only clearing a tile can be `for_good`: give None as the tile")
        layer, cell = self._choose(x, y, tile)
        if for_good and layer.in_the_map(cell) is not None:
            layer.gone.add(cell)
            self._gone().append(f"{layer.key}{cell[0]},{cell[1]}")
        self._change(layer, cell, tile)

    def fill(self, key: str, tile: Tile | None, area: Rect, size: int) -> None:
        """Lay a layer of its own. With no tile, clear each cell whose middle is in the area."""
        left, top, right, bottom = area
        if tile is None:
            for layer in [*self.room_layers(area), *self.layers]:
                first, last = layer.cell_at(left, top), layer.cell_at(right, bottom)
                near = layer.tiles.cells(CellRange(*first, last[0] + 1, last[1] + 1))
                for column, row, _ in list(near):
                    x0, y0, x1, y1 = layer.rect_of((column, row))
                    if left <= (x0 + x1) / 2 < right and top <= (y0 + y1) / 2 < bottom:
                        self._change(layer, (column, row), None)
            return
        if not isinstance(tile, Tile):
            raise MistakeError(f"`fill` takes a Tile, such as `Tile(picture)`, not {tile!r}")
        columns, rows = round((right - left) / size), round((bottom - top) / size)
        grid = Grid.of({(column, row): tile for column in range(columns) for row in range(rows)})
        layer = TerrainLayer(self.section, key, grid, (size, size), (left, top))
        layer.draw(grid)
        self.fills.append((tile, area, size))
        self.layers.append(layer)
        self.clear_what_is_gone(layer)

    def describe_fills(self) -> str:
        return ascii([(_described(tile), area, size) for tile, area, size in self.fills])

    def clear_what_is_gone(self, layer: TerrainLayer) -> None:
        """Clear the cells of a new layer that the journey lists."""
        for key in self._gone():
            if key.startswith(layer.key) and (found := _CELL.fullmatch(key, len(layer.key))):
                cell = int(found[1]), int(found[2])
                layer.gone.add(cell)
                layer.set(cell, None)
                if layer.section is self.section:
                    self._tell_space(layer, cell)

    def reset(self, layer: TerrainLayer, spared: list[Rect]) -> None:
        """Undo the changes to a layer, but for those in cells that reach into the `spared`."""
        for cell in list(layer.changes):
            left, top, right, bottom = layer.rect_of(cell)
            if not any(
                left + _GAP_PX < x1 and x0 < right - _GAP_PX
                and top + _GAP_PX < y1 and y0 < bottom - _GAP_PX
                for x0, y0, x1, y1 in spared
            ):  # fmt: skip
                self._change(layer, cell, layer.in_the_map(cell))

    def _cells_at(self, x: float, y: float) -> Iterator[tuple[TerrainLayer, Cell]]:
        """Yield the cell of each layer at a point, from the front to the back."""
        try:
            usable = math.isfinite(x + y)
        except TypeError:
            usable = False
        if not usable:
            raise MistakeError(f"a tile is found by a point in px, not by ({x!r}, {y!r})")
        for layer in reversed([*self.room_layers((x, y, x, y)), *self.layers]):
            yield layer, layer.cell_at(x, y)

    def _choose(self, x: float, y: float, tile: Tile | None) -> tuple[TerrainLayer, Cell]:
        """Choose the layer that has a tile here, or else the one that best suits the new tile."""

        def rank(found: tuple[TerrainLayer, Cell]) -> tuple[bool, ...]:
            layer, cell = found
            if layer.tiles.get(*cell) is not None:
                return (True,)
            kinds = layer.original.palette.values()
            covers = layer.is_of_a_map or layer.original.get(*cell) is not None
            had_it = layer.original.get(*cell) == tile
            return False, covers, had_it, tile in kinds, any(each.is_ground for each in kinds)

        best = max(self._cells_at(x, y), key=rank, default=None)
        if best is not None and any(rank(best)[:2]):
            return best
        if self._loose is None:
            self._loose = TerrainLayer(self.section, "", Grid.of({}), self.cell_size, (0, 0))
            self.layers.append(self._loose)
        return self._loose, self._loose.cell_at(x, y)

    def _change(self, layer: TerrainLayer, cell: Cell, tile: Tile | None) -> None:
        differs = layer.tiles.get(*cell) != tile
        if differs:
            layer.set(cell, tile)
        self.checksum ^= layer.changes.pop(cell, 0)
        if tile != layer.in_the_map(cell):
            text = ascii((layer.key.partition("/")[2], cell, _described(tile)))
            digest = hashlib.blake2b(text.encode(), digest_size=8).digest()
            layer.changes[cell] = int.from_bytes(digest)
            self.checksum ^= layer.changes[cell]
        if differs:
            self._tell_space(layer, cell)

    def _tell_space(self, layer: TerrainLayer, cell: Cell) -> None:
        (left, top, right, bottom), px = layer.rect_of(cell), layer.overhang
        self._space.changed(left - px, top - px, right + px, bottom + px)


def _described(tile: Tile | None) -> object:
    """Return what tells one kind of tile from another, in the same words on every computer."""
    if tile is None:
        return None
    picture = tile.picture.name if isinstance(tile.picture, EdgeSheet) else tile.picture
    name = picture.name if isinstance(picture, Path) else picture
    return name, tile.role, tile.outline, tile.category, tile.surface
