"""A grid whose cells can be replaced, laid over one that cannot change."""

import weakref
from collections.abc import Hashable, Iterator
from dataclasses import replace

from hoptick import levels
from hoptick.levels import CellRange, Grid, TileLayer
from hoptick.levels.grid import T
from hoptick.scene.visual import MapLayer

Cell = tuple[int, int]
"""A column and a row."""
Stack = tuple[levels.Tile, ...]
"""The pictures in one cell, the lowest first."""


class EditedGrid(Grid[T]):
    """Shares the memory of `original`, and keeps only the cells that were replaced."""

    __slots__ = ("_edits", "_values", "original")

    def __init__(self, original: Grid[T]) -> None:
        self.original, self.chunks, self.area = original, original.chunks, original.area
        self.palette = self._values = dict(original.palette)
        self._edits: dict[Cell, T | None] = {}

    def set(self, cell: Cell, value: T | None) -> None:
        self._edits[cell] = value
        if value is not None:
            self._values[-id(value)] = value  # No code of the original is negative.
            (x, y), (left, top, right, bottom) = cell, self.area
            self.area = CellRange(min(left, x), min(top, y), max(right, x + 1), max(bottom, y + 1))

    def get(self, column: int, row: int) -> T | None:
        if (column, row) in self._edits:
            return self._edits[column, row]
        return self.original.get(column, row)

    def cells(self, area: CellRange | None = None) -> Iterator[tuple[int, int, T]]:
        yield from (each for each in self.original.cells(area) if each[:2] not in self._edits)
        for x, y in self._edited(area or self.area):
            if (value := self._edits[x, y]) is not None:
                yield x, y, value

    def _version(self, area: CellRange) -> Hashable:
        edits = tuple((cell, self._edits[cell]) for cell in self._edited(area))
        return weakref.ref(self.original), edits

    def _edited(self, area: CellRange) -> Iterator[Cell]:
        edits, (left, top, right, bottom) = self._edits, area
        if (right - left) * (bottom - top) < len(edits):
            cells = ((x, y) for y in range(top, bottom) for x in range(left, right))
            return filter(edits.__contains__, cells)
        return ((x, y) for x, y in edits if left <= x < right and top <= y < bottom)


def pictures_of(visual: MapLayer) -> EditedGrid[Stack]:
    """Return the grid that a tile layer's visual draws, for the caller to change at once.

    The visual gets a new layer, because the renderer keeps what it has laid out for the old one.
    """
    layer = visual.source
    assert isinstance(layer, TileLayer)
    grid = layer.grid if isinstance(layer.grid, EditedGrid) else EditedGrid(layer.grid)
    visual.source = replace(layer, grid=grid)
    return grid
