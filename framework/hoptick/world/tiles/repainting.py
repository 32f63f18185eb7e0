"""Redrawing what LDtk's rules painted over an IntGrid, after some of its cells have changed.

The rules are not run. A cell gets the picture that the editor gave most often to the nearby cells
that have the same value and the same neighbours.
"""

from collections import Counter, defaultdict
from collections.abc import Callable

from hoptick.levels import Grid
from hoptick.scene.visual import MapLayer
from hoptick.world.tiles.edited_grid import Cell, EditedGrid, Stack, pictures_of

Pattern = tuple[int | None, ...]
"""The values of a cell, of the four beside it and of the four at its corners, or the first few."""

_AROUND = ((0, 0), (0, -1), (-1, 0), (1, 0), (0, 1), (-1, -1), (1, -1), (1, 1), (-1, 1))
_PATTERN_LENGTHS = (9, 5, 4, 2, 1)  # With no example of a whole pattern, less of it must match.
_BLOCK = 16  # Examples are gathered for a square of this many cells, with half as many around it.


class Repainter:
    """Keeps one painted layer in step with the values of its IntGrid."""

    def __init__(self, visual: MapLayer) -> None:
        self._visual = visual
        self._examples: dict[Cell, dict[Pattern, Cell]] = {}

    def repaint(self, values: EditedGrid[int], changed: Cell) -> None:
        """Choose new pictures for a cell that has changed, and for its neighbours."""
        pictures = pictures_of(self._visual)
        for dx, dy in _AROUND:
            cell = changed[0] + dx, changed[1] + dy
            example = self._example_for(cell, values, pictures.original)
            pictures.set(cell, example and pictures.original.get(*example))

    def _example_for(
        self, cell: Cell, values: EditedGrid[int], pictures: Grid[Stack]
    ) -> Cell | None:
        pattern, before = _pattern(values.get, *cell), _pattern(values.original.get, *cell)
        if pattern == before:
            return cell
        block = cell[0] // _BLOCK, cell[1] // _BLOCK
        if block not in self._examples:
            self._examples[block] = _gather(values.original, pictures, block)
        for length in _PATTERN_LENGTHS:
            if pattern[:length] == before[:length] and pattern[0] is not None:
                return cell
            if example := self._examples[block].get(pattern[:length]):
                return example
        return next((each[:2] for each in values.original.cells() if each[2] == pattern[0]), None)


def _pattern(value_at: Callable[[int, int], int | None], x: int, y: int) -> Pattern:
    return tuple([value_at(x + dx, y + dy) for dx, dy in _AROUND])


def _gather(values: Grid[int], pictures: Grid[Stack], block: Cell) -> dict[Pattern, Cell]:
    """For each pattern near a block, return a cell that has the commonest picture for it."""
    left, top = (each * _BLOCK - _BLOCK // 2 for each in block)
    area = values.area  # Rules treat the cells on the border in ways of their own.
    counts: dict[Pattern, Counter[object]] = defaultdict(Counter)
    places: dict[object, Cell] = {}
    for y in range(max(top, area.top + 1), min(top + 2 * _BLOCK, area.bottom - 1)):
        for x in range(max(left, area.left + 1), min(left + 2 * _BLOCK, area.right - 1)):
            look = tuple([(tile.art, tile.flip, tile.shift) for tile in pictures.get(x, y) or ()])
            places.setdefault(look, (x, y))
            pattern = _pattern(values.get, x, y)
            for length in _PATTERN_LENGTHS:
                counts[pattern[:length]][look] += 1
    return {pattern: places[looks.most_common(1)[0][0]] for pattern, looks in counts.items()}
