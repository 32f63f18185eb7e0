"""A sparse grid of cells, stored as dense blocks of numbers and a palette."""

import copy
from array import array
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import compress
from typing import Generic, NamedTuple, TypeVar, cast

T = TypeVar("T", bound=Hashable)
U = TypeVar("U", bound=Hashable)

_BUCKET = 64  # cells along the side of a square of the spatial index
_FEW_BLOCKS = 8  # up to here, looking at every block beats an index
_BUILT_BLOCK = 16


class Area(NamedTuple):
    """A rectangle of cells. `right` and `bottom` are one past its last column and row."""

    left: int
    top: int
    right: int
    bottom: int


class Block(NamedTuple):
    """The palette codes of an area, row by row. Code 0 is an empty cell."""

    area: Area
    codes: Sequence[int]


class Grid(Generic[T]):
    """Cells at any whole column and row, negative ones too. Do not change one once made."""

    __slots__ = ("_buckets", "area", "blocks", "palette")

    def __init__(self, blocks: Iterable[Block], palette: Mapping[int, T]) -> None:
        """`blocks` must not overlap. A code that is not in `palette` is an empty cell."""
        self.blocks = tuple(block for block in blocks if block.codes)
        self.palette = palette
        """Each distinct value once: work out what a value means here, not for every cell."""
        lefts, tops, rights, bottoms = zip(
            *([block.area for block in self.blocks] or [Area(0, 0, 0, 0)]), strict=True
        )
        self.area = Area(min(lefts), min(tops), max(rights), max(bottoms))
        """No cell lies outside this."""
        self._buckets: dict[tuple[int, int], list[int]] = {}
        if len(self.blocks) > _FEW_BLOCKS:
            for number, block in enumerate(self.blocks):
                for bucket in _buckets(block.area):
                    self._buckets.setdefault(bucket, []).append(number)

    @classmethod
    def of(cls, cells: Mapping[tuple[int, int], T]) -> "Grid[T]":
        """Make a grid from `{(column, row): value}`."""
        side = _BUILT_BLOCK
        codes: dict[T, int] = {}
        blocks: dict[tuple[int, int], array[int]] = {}
        for (column, row), value in cells.items():
            corner = (row - row % side, column - column % side)
            if corner not in blocks:
                blocks[corner] = array("I", [0]) * (side * side)
            code = codes.setdefault(value, len(codes) + 1)
            blocks[corner][row % side * side + column % side] = code
        return cls(
            (Block(Area(x, y, x + side, y + side), blocks[y, x]) for y, x in sorted(blocks)),
            {code: value for value, code in codes.items()},
        )

    def get(self, column: int, row: int) -> T | None:
        """The value of one cell, or None if it is empty."""
        blocks: Iterable[Block] = self.blocks
        if self._buckets:
            numbers = self._buckets.get((column // _BUCKET, row // _BUCKET), ())
            blocks = map(self.blocks.__getitem__, numbers)
        for (left, top, right, bottom), codes in blocks:
            if left <= column < right and top <= row < bottom:
                code = codes[(row - top) * (right - left) + column - left]
                return self.palette.get(code) if code else None
        return None

    def meaning(self, palette: Mapping[int, U]) -> "Grid[U]":
        """The same cells under another palette. It shares their memory, so it costs nothing."""
        twin = cast("Grid[U]", copy.copy(self))
        twin.palette = palette
        return twin

    def cells(self, area: Area | None = None) -> Iterator[tuple[int, int, T]]:
        """Yield `(column, row, value)` for the filled cells of `area`, or of the whole grid.

        Within a block the order is reading order. A text level or a finite Tiled map is one block.
        """
        if not self.palette:
            return
        lookup = self.palette.get
        wanted = area or self.area
        for (left, top, right, bottom), codes in self._near(area):
            first, last = max(left, wanted.left), min(right, wanted.right)
            if first >= last:
                continue
            columns = range(first, last)
            for row in range(max(top, wanted.top), min(bottom, wanted.bottom)):
                start = (row - top) * (right - left) - left
                line = codes[start + first : start + last]
                for column, code in zip(compress(columns, line), filter(None, line), strict=True):
                    if (value := lookup(code)) is not None:
                        yield column, row, value

    def count(self) -> int:
        """How many cells are filled."""
        return sum(sum(map(self.palette.__contains__, block.codes)) for block in self.blocks)

    def _near(self, area: Area | None) -> Sequence[Block]:
        if area is None or not self._buckets:
            return self.blocks
        if (area.right - area.left) * (area.bottom - area.top) > len(self.blocks) * _BUCKET**2:
            return self.blocks
        numbers = {number for bucket in _buckets(area) for number in self._buckets.get(bucket, ())}
        return [self.blocks[number] for number in sorted(numbers)]


def _buckets(area: Area) -> Iterator[tuple[int, int]]:
    for y in range(area.top // _BUCKET, (area.bottom - 1) // _BUCKET + 1):
        for x in range(area.left // _BUCKET, (area.right - 1) // _BUCKET + 1):
            yield x, y
