"""A set of boxes that finds its members in a rectangle, however crowded the place is.

The broadphase's cells are large and hold every kind of box, which suits a few searches. Once the
searches since the last step have cost as much as it would to index the set alone, it does that, in
cells that fit the searches. So neither one search nor a thousand pays much more than it must.
"""

from __future__ import annotations

from typing import Final

from hoptick.physics.kernel.boxes import INF, Box, Cell
from hoptick.physics.kernel.broadphase import Broadphase, cells_cover

_FEW: Final = 4
"""A set of no more boxes than this is simply read through."""
# Costs, in units of looking at one box in a cell of the broadphase.
_SEARCH_COST: Final = 20
_INDEXING_COST: Final = 3

_MIN_SIDE: Final = 8.0
_MAX_SIDE: Final = 64.0
_LEVEL_RATIO: Final = 4.0
_ROW_STRIDE: Final = 1021
_ROUNDING: Final = 0.01


class Entry:
    """A member in the index: the bounds of its last path, and the cell of their top-left corner."""

    __slots__ = ("bottom", "box", "column", "left", "level", "next", "right", "row", "top")

    def __init__(self, box: Box) -> None:
        # None once the box has left the set, or has moved and been given another entry.
        self.box: Box | None = box
        self.left = self.top = self.right = self.bottom = 0.0
        self.level = self.column = self.row = 0
        self.next: Entry | None = None


class Level:
    """The cells of one size, and the greatest width and height of what is in them."""

    __slots__ = ("height", "scale", "side", "width")

    def __init__(self, side: float) -> None:
        self.side = side
        self.scale = 1.0 / side
        self.width = self.height = -1.0


class Index:
    """A hierarchical spatial hash. Each entry is in one cell, of the level that fits its size."""

    def __init__(self, count: int, side: float) -> None:
        size = 16
        while size < 2 * count:
            size *= 2
        self.capacity = size
        self._mask = size - 1
        self._buckets: list[Entry | None] = [None] * size
        self._levels = [Level(min(max(side, _MIN_SIDE), _MAX_SIDE))]

    def add(self, entry: Entry, box: Box) -> None:
        x, y, from_x, from_y = box._x, box._y, box._previous_x, box._previous_y
        entry.left = left = (x if x < from_x else from_x) - box._half_width
        entry.top = top = (y if y < from_y else from_y) - box._half_height
        entry.right = right = (from_x if x < from_x else x) + box._half_width
        entry.bottom = bottom = (from_y if y < from_y else y) + box._half_height
        width, height = right - left, bottom - top
        number, level = 0, self._levels[0]
        while width > 2.0 * level.side or height > 2.0 * level.side:
            if width + height == INF:  # Its step has raised an error.
                return
            number += 1
            if number == len(self._levels):
                self._levels.append(Level(level.side * _LEVEL_RATIO))
            level = self._levels[number]
        if width > level.width:
            level.width = width
        if height > level.height:
            level.height = height
        entry.level = number
        entry.column = column = int(left * level.scale)
        entry.row = row = int(top * level.scale)
        bucket = (column + (row & 0xFFFF) * _ROW_STRIDE) & self._mask
        entry.next = self._buckets[bucket]
        self._buckets[bucket] = entry

    def cells_in(self, width: float, height: float) -> float:
        """Return about how many cells a search of this size reads."""
        scale = self._levels[0].scale
        return width * scale * height * scale + (width + height) * scale

    def near(self, left: float, top: float, right: float, bottom: float) -> list[Box]:
        found: list[Box] = []
        buckets, mask = self._buckets, self._mask
        for number, level in enumerate(self._levels):
            if level.width < 0.0:
                continue
            scale = level.scale
            first = int((left - level.width - _ROUNDING) * scale)
            end = int(right * scale) + 1
            first_row = int((top - level.height - _ROUNDING) * scale)
            for row in range(first_row, int(bottom * scale) + 1):
                start = (row & 0xFFFF) * _ROW_STRIDE
                for column in range(first, end):
                    entry = buckets[(start + column) & mask]
                    while entry is not None:
                        if (
                            entry.left <= right
                            and left <= entry.right
                            and entry.top <= bottom
                            and top <= entry.bottom
                            and entry.column == column
                            and entry.row == row
                            and entry.level == number
                            and entry.box is not None
                        ):
                            found.append(entry.box)
                        entry = entry.next
        return found


class BoxSet:
    """Some of the boxes of a broadphase."""

    def __init__(self, broadphase: Broadphase) -> None:
        self.boxes: dict[Box, Entry] = {}
        self._broadphase = broadphase
        self._index: Index | None = None
        self._epoch = -1
        self._cost = 0  # of the searches in this epoch
        self._moves_seen = 0

    def add(self, box: Box) -> None:
        """Add a box that has just been put in the broadphase, or that was there all along."""
        if box not in self.boxes:
            entry = self.boxes[box] = Entry(box)
            if self._index is not None and self._epoch == self._broadphase.epoch:
                self._index.add(entry, box)
                if len(self.boxes) > self._index.capacity:
                    self._index = None

    def discard(self, box: Box) -> None:
        if box in self.boxes:
            self.boxes.pop(box).box = None

    def expect(self, searches: int) -> None:
        """Note that this many searches are coming, so that the first knows whether to index."""
        self._catch_up()
        self._cost += searches * _SEARCH_COST

    def near(self, left: float, top: float, right: float, bottom: float) -> list[Box]:
        """Return, in no order, the members whose paths in the last step may reach a rectangle."""
        return self._search(left, top, right, bottom, None)

    def along(self, box: Box) -> list[Box]:
        """Return the members whose paths may come within a px of that of `box`."""
        x, y, from_x, from_y = box._x, box._y, box._previous_x, box._previous_y
        reach_x, reach_y = box._half_width + 1.0, box._half_height + 1.0
        return self._search(
            (x if x < from_x else from_x) - reach_x,
            (y if y < from_y else from_y) - reach_y,
            (from_x if x < from_x else x) + reach_x,
            (from_y if y < from_y else y) + reach_y,
            box,
        )

    def _search(
        self, left: float, top: float, right: float, bottom: float, around: Box | None
    ) -> list[Box]:
        boxes, broadphase = self.boxes, self._broadphase
        if len(boxes) <= _FEW:
            return self._among_all(left, top, right, bottom)
        if self._epoch != broadphase.epoch or self._moves_seen != len(broadphase.moves):
            self._catch_up()
        index = self._index
        if index is None:
            if around is not None and cells_cover(around, around._previous_x, around._previous_y):
                cells = around._cells
            else:
                cells = broadphase.cells_in(left, top, right, bottom)
            self._cost += _SEARCH_COST + len(broadphase.fast_movers)
            for cell in cells:
                self._cost += len(cell.boxes)
            if self._cost <= _INDEXING_COST * len(boxes):
                return self._among(cells, left, top, right, bottom)
            index = self._make_index(max(right - left, bottom - top))
        if index.cells_in(right - left, bottom - top) > len(boxes):
            return self._among_all(left, top, right, bottom)
        return index.near(left, top, right, bottom)

    def _among_all(self, left: float, top: float, right: float, bottom: float) -> list[Box]:
        return [box for box in self.boxes if _reaches(box, left, top, right, bottom)]

    def _among(
        self, cells: list[Cell], left: float, top: float, right: float, bottom: float
    ) -> list[Box]:
        boxes = self.boxes
        found: dict[Box, None] = {}
        for cell in cells:
            for box in cell.boxes:
                if box in boxes and _reaches(box, left, top, right, bottom):
                    found[box] = None
        for box in self._broadphase.fast_movers:
            if box in boxes and _reaches(box, left, top, right, bottom):
                found[box] = None
        return list(found)

    def _make_index(self, side: float) -> Index:
        index = self._index = Index(len(self.boxes), side)
        for box, entry in self.boxes.items():
            index.add(entry, box)
        self._broadphase.notes_moves = True
        return index

    def _catch_up(self) -> None:
        """Drop the index if a step has passed, or else move in it what scripts have moved."""
        broadphase, index = self._broadphase, self._index
        if self._epoch != broadphase.epoch:
            self._epoch, self._index, self._cost = broadphase.epoch, None, 0
        elif index is not None:
            for box in broadphase.moves[self._moves_seen :]:
                if box in self.boxes:
                    self.boxes[box].box = None
                    entry = self.boxes[box] = Entry(box)
                    index.add(entry, box)
        self._moves_seen = len(broadphase.moves)


def _reaches(box: Box, left: float, top: float, right: float, bottom: float) -> bool:
    """Whether the bounds of the last path of `box` meet a rectangle."""
    x, from_x, reach = box._x, box._previous_x, box._half_width
    if (x + reach < left and from_x + reach < left) or (
        x - reach > right and from_x - reach > right
    ):
        return False
    y, from_y, reach = box._y, box._previous_y, box._half_height
    return (y + reach >= top or from_y + reach >= top) and (
        y - reach <= bottom or from_y - reach <= bottom
    )
