"""A sparse grid of cells, stored as dense chunks of numbers and a palette."""

import copy
import weakref
from array import array
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import compress
from typing import Generic, NamedTuple, TypeVar, cast

T = TypeVar("T", bound=Hashable)
U = TypeVar("U", bound=Hashable)

_BUCKET = 64  # cells along the side of a square of the spatial index
_FEW_CHUNKS = 8  # with no more chunks than this, trying them all is faster than the index
_CHUNK_SIDE = 16  # cells along the side of a chunk that `Grid.of` makes


class CellRange(NamedTuple):
    """A rectangle of grid cells."""

    left: int
    """Its first column."""
    top: int
    """Its first row."""
    right: int
    """The column after its last."""
    bottom: int
    """The row after its last."""


class Chunk(NamedTuple):
    """A dense rectangular part of a `Grid`."""

    area: CellRange
    """The cells that it covers."""
    codes: Sequence[int]
    """The palette code of each cell, row by row. Code 0 is an empty cell."""


class Grid(Generic[T]):
    """Values at whole columns and rows, which may be negative.

    Do not change a grid once it is made.

        grid = Grid.of({(0, 2): "#", (1, 2): "#"})
        assert grid.get(1, 2) == "#"
    """

    __slots__ = ("__weakref__", "_buckets", "area", "chunks", "palette")

    def __init__(self, chunks: Iterable[Chunk], palette: Mapping[int, T]) -> None:
        """Make a grid from chunks that do not overlap. A code that `palette` lacks is empty."""
        self.chunks: tuple[Chunk, ...] = tuple(chunk for chunk in chunks if chunk.codes)
        """The dense parts that hold the cells."""
        self.palette: Mapping[int, T] = palette
        """The value that each code stands for. Each distinct value is here once."""
        lefts, tops, rights, bottoms = zip(
            *([chunk.area for chunk in self.chunks] or [CellRange(0, 0, 0, 0)]), strict=True
        )
        self.area: CellRange = CellRange(min(lefts), min(tops), max(rights), max(bottoms))
        """A rectangle that holds every filled cell."""
        self._buckets: dict[tuple[int, int], list[int]] = {}
        if len(self.chunks) > _FEW_CHUNKS:
            for number, chunk in enumerate(self.chunks):
                for bucket in _buckets(chunk.area):
                    self._buckets.setdefault(bucket, []).append(number)

    @classmethod
    def of(cls, cells: Mapping[tuple[int, int], T]) -> "Grid[T]":
        """Make a grid from `{(column, row): value}`."""
        side = _CHUNK_SIDE
        codes: dict[T, int] = {}
        chunks: dict[tuple[int, int], array[int]] = {}
        for (column, row), value in cells.items():
            corner = (row - row % side, column - column % side)
            if corner not in chunks:
                chunks[corner] = array("I", [0]) * (side * side)
            code = codes.setdefault(value, len(codes) + 1)
            chunks[corner][row % side * side + column % side] = code
        return cls(
            (Chunk(CellRange(x, y, x + side, y + side), chunks[y, x]) for y, x in sorted(chunks)),
            {code: value for value, code in codes.items()},
        )

    def get(self, column: int, row: int) -> T | None:
        """Return the value of one cell, or None if it is empty."""
        chunks: Iterable[Chunk] = self.chunks
        if self._buckets:
            numbers = self._buckets.get((column // _BUCKET, row // _BUCKET), ())
            chunks = map(self.chunks.__getitem__, numbers)
        for (left, top, right, bottom), codes in chunks:
            if left <= column < right and top <= row < bottom:
                code = codes[(row - top) * (right - left) + column - left]
                return self.palette.get(code) if code else None
        return None

    def with_palette(self, palette: Mapping[int, U]) -> "Grid[U]":
        """Return the same cells with another palette. The two grids share their memory."""
        other = cast("Grid[U]", copy.copy(self))
        other.palette = palette
        return other

    def cells(self, area: CellRange | None = None) -> Iterator[tuple[int, int, T]]:
        """Yield `(column, row, value)` for the filled cells of `area`, or of the whole grid.

        Each chunk is gone through row by row. A text level or a finite Tiled map is one chunk.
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

    def _version(self, area: CellRange) -> Hashable:
        """Return a value that is the same for two grids only if their cells in `area` are."""
        return weakref.ref(self), ()

    def count(self) -> int:
        """Return how many cells are filled."""
        return sum(sum(map(self.palette.__contains__, chunk.codes)) for chunk in self.chunks)

    def _near(self, area: CellRange | None) -> Sequence[Chunk]:
        if area is None or not self._buckets:
            return self.chunks
        if (area.right - area.left) * (area.bottom - area.top) > len(self.chunks) * _BUCKET**2:
            return self.chunks
        numbers = {number for bucket in _buckets(area) for number in self._buckets.get(bucket, ())}
        return [self.chunks[number] for number in sorted(numbers)]


def _buckets(area: CellRange) -> Iterator[tuple[int, int]]:
    for y in range(area.top // _BUCKET, (area.bottom - 1) // _BUCKET + 1):
        for x in range(area.left // _BUCKET, (area.right - 1) // _BUCKET + 1):
            yield x, y
