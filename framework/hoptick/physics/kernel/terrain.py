"""Terrain: tile grids and polygons, turned into collision shapes only where they are needed."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Final

from hoptick.physics.blocks import PLAIN, Block, Rect, Trapezoid
from hoptick.physics.kernel.boxes import EPS, OPEN, SOLID, Patch, Shape, Slope, blocking

CELL: Final = 128.0
"""The side of a cell of the broadphase, in px."""
_MAX_PATCHES: Final = 100_000  # 10,000 bodies that are far apart use about half of these
_MAX_CELLS_KEPT: Final = 36
_BUCKET: Final = 512.0
_MAX_BUCKETS: Final = 1024

Cells = tuple[int, int, int, int]
"""The first column and row, and the last."""


def cells_of(left: float, top: float, right: float, bottom: float, side: float) -> Cells:
    return (
        math.floor(left / side),
        math.floor(top / side),
        math.floor(right / side),
        math.floor(bottom / side),
    )


def count(cells: Cells) -> int:
    return (cells[2] - cells[0] + 1) * (cells[3] - cells[1] + 1)


def cells_overlap(a: Cells, b: Cells) -> bool:
    return a[0] <= b[2] and b[0] <= a[2] and a[1] <= b[3] and b[1] <= a[3]


def keys(cells: Cells) -> list[tuple[int, int]]:
    return [(x, y) for y in range(cells[1], cells[3] + 1) for x in range(cells[0], cells[2] + 1)]


def bounds(shape: Shape) -> Rect:
    return (
        shape._x - shape._half_width,
        shape._y - shape._half_height,
        shape._x + shape._half_width,
        shape._y + shape._half_height,
    )


class Grid:
    def __init__(
        self,
        cell: Callable[[int, int], Sequence[Block] | None],
        area: tuple[int, int, int, int],
        size: tuple[float, float],
        origin: tuple[float, float],
        overhang: float,
    ) -> None:
        self.cell = cell
        self.area = area
        self.size = size
        self.origin = origin
        self.overhang = overhang

    def collect(self, rect: Rect, found: list[Shape]) -> None:
        width, height = self.size
        x, y = self.origin
        column, row, columns, rows = self.area
        whole = [(0.0, width, 0.0, 0.0, height, height)]
        first = max(column, math.floor((rect[0] - self.overhang - x) / width))
        last = min(column + columns, math.ceil((rect[2] + self.overhang - x) / width))
        top = max(row, math.floor((rect[1] - self.overhang - y) / height))
        bottom = min(row + rows, math.ceil((rect[3] + self.overhang - y) / height))
        for j in range(top, bottom):
            for i in range(first, last):
                blocks = self.cell(i, j)
                if blocks:
                    for block in blocks:
                        for trapezoid in whole if block.polygons is None else block.trapezoids:
                            found.append(piece(block, trapezoid, x + i * width, y + j * height))


def piece(block: Block, trapezoid: Trapezoid, x: float, y: float) -> Shape:
    left, right = x + trapezoid[0], x + trapezoid[1]
    top, bottom = (y + trapezoid[2], y + trapezoid[3]), (y + trapezoid[4], y + trapezoid[5])
    shape = Shape(left, min(top[0], top[1]), right, max(bottom[0], bottom[1]))
    if right > left and (abs(top[0] - top[1]) > EPS or abs(bottom[0] - bottom[1]) > EPS):
        shape._slope = Slope(left, right, top, bottom)
    shape._stops = blocking(block.solid, block.one_way)
    shape._category = block.category
    shape._zone = block.zone or ""
    shape._surface = block.surface or PLAIN
    return shape


class Terrain:
    def __init__(self) -> None:
        self.grids: list[Grid] = []
        # Gives the further terrain that may reach into a rectangle, such as that of rooms.
        self.parts: Callable[[Rect], list[Terrain]] | None = None
        self.shapes: dict[Block, list[Shape]] = {}
        self._buckets: dict[tuple[int, int], list[Shape]] = {}
        self._oversized: list[Shape] = []
        self._patches: dict[Cells, Patch] = {}
        # How many cells past its first any patch reaches, across and down.
        self._spans: dict[tuple[int, int], None] = {}

    def add(self, block: Block) -> list[Shape]:
        if block not in self.shapes:
            self.shapes[block] = [
                piece(block, trapezoid, 0.0, 0.0) for trapezoid in block.trapezoids
            ]
            for shape in self.shapes[block]:
                for bucket in self._buckets_of(shape):
                    bucket.append(shape)
        return self.shapes[block]

    def remove(self, block: Block) -> list[Shape]:
        shapes = self.shapes.pop(block, [])
        for shape in shapes:
            for bucket in self._buckets_of(shape):
                bucket.remove(shape)
        return shapes

    def _buckets_of(self, shape: Shape) -> list[list[Shape]]:
        left, top, right, bottom = bounds(shape)
        cells = cells_of(left, top, right, bottom, _BUCKET)
        if count(cells) > _MAX_BUCKETS:
            return [self._oversized]
        return [self._buckets.setdefault(key, []) for key in keys(cells)]

    def forget(self, cells: Cells) -> None:
        """Drop what was worked out for any of these cells."""
        for across, down in self._spans:
            firsts = cells[0] - across, cells[1] - down, cells[2], cells[3]
            if count(firsts) > len(self._patches):
                for key in [key for key in self._patches if cells_overlap(key, cells)]:
                    del self._patches[key]
                return
            for x, y in keys(firsts):
                self._patches.pop((x, y, x + across, y + down), None)

    def within(self, left: float, top: float, right: float, bottom: float) -> Patch:
        """Return the pieces that may reach into a rectangle."""
        cells = cells_of(left - 1.0, top - 1.0, right + 1.0, bottom + 1.0, CELL)
        if count(cells) > _MAX_CELLS_KEPT:
            return self.gather((left - 1.0, top - 1.0, right + 1.0, bottom + 1.0))
        return self._patch(cells)

    def _patch(self, cells: Cells) -> Patch:
        patch = self._patches.get(cells)
        if patch is None:
            if count(cells) == 1:
                left, top = cells[0] * CELL, cells[1] * CELL
                patch = self.gather((left, top, left + CELL, top + CELL))
            else:
                parts = [self._patch((x, y, x, y)) for x, y in keys(cells)]
                solids = {shape: None for part in parts for shape in part.solids}
                zones = [shape for part in parts for shape in part.zones]
                patch = Patch(_merged(list(solids)), zones)
            if len(self._patches) >= _MAX_PATCHES:
                self._patches.clear()
            self._patches[cells] = patch
            self._spans[cells[2] - cells[0], cells[3] - cells[1]] = None
        return patch

    def extents(self) -> list[Rect]:
        """Return rectangles that between them hold all the terrain."""
        found = [bounds(shape) for shapes in self.shapes.values() for shape in shapes]
        for grid in self.grids:
            (width, height), (column, row, columns, rows) = grid.size, grid.area
            x, y, out = (
                grid.origin[0] + column * width,
                grid.origin[1] + row * height,
                grid.overhang,
            )
            found.append((x - out, y - out, x + columns * width + out, y + rows * height + out))
        return found

    def gather(self, rect: Rect) -> Patch:
        """Return the pieces in a rectangle, without keeping them."""
        found: list[Shape] = []
        if self.parts is not None:
            for part in self.parts(rect):
                part._collect(rect, found)
        self._collect(rect, found)
        solids = _merged([shape for shape in found if shape._stops != OPEN])
        return Patch(solids, [shape for shape in found if shape._zone])

    def _collect(self, rect: Rect, found: list[Shape]) -> None:
        left, top, right, bottom = rect
        cells = cells_of(left, top, right, bottom, _BUCKET)
        if count(cells) > len(self._buckets):
            buckets = list(self._buckets.values())
        else:
            buckets = [self._buckets.get(key, []) for key in keys(cells)]
        for shape in {each: None for bucket in [*buckets, self._oversized] for each in bucket}:
            edges = bounds(shape)
            if edges[0] <= right and left <= edges[2] and edges[1] <= bottom and top <= edges[3]:
                found.append(shape)
        for grid in self.grids:
            grid.collect(rect, found)


def _merged(shapes: list[Shape]) -> list[Shape]:
    """Return the same terrain in fewer pieces, by joining equal boxes into rows and then stacks."""
    flat = [shape for shape in shapes if shape._slope is None]
    sloped = [shape for shape in shapes if shape._slope is not None]
    return _joined(_joined(flat, True), False) + sloped


def _row_order(shape: Shape) -> tuple[float, float, float]:
    return shape._y, shape._half_height, shape._x - shape._half_width


def _stack_order(shape: Shape) -> tuple[float, float, float]:
    return shape._x, shape._half_width, shape._y - shape._half_height


def _joined(shapes: list[Shape], rows: bool) -> list[Shape]:
    joined: list[Shape] = []
    for shape in sorted(shapes, key=_row_order if rows else _stack_order):
        if joined and _continues(joined[-1], shape, rows):
            a, b = bounds(joined[-1]), bounds(shape)
            both = Shape(a[0], a[1], max(a[2], b[2]), max(a[3], b[3]))
            if rows:  # rounding must not move the edges that both share
                both._y, both._half_height = shape._y, shape._half_height
            else:
                both._x, both._half_width = shape._x, shape._half_width
            both._stops = shape._stops
            both._category = shape._category
            both._surface = shape._surface
            joined[-1] = both
        else:
            joined.append(shape)
    return joined


def _continues(a: Shape, b: Shape, rows: bool) -> bool:
    if rows:
        lined_up = (
            a._y == b._y
            and a._half_height == b._half_height
            and b._x - a._x <= a._half_width + b._half_width + EPS
        )
    else:  # each one-way top in a stack is a floor of its own
        lined_up = (
            a._x == b._x
            and a._half_width == b._half_width
            and b._y - a._y <= a._half_height + b._half_height + EPS
        )
        lined_up = lined_up and a._stops == SOLID
    return (
        lined_up
        and a._stops == b._stops
        and a._category == b._category
        and a._surface is b._surface
    )
