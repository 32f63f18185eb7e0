"""Estimates the way from a place to a target, going round the terrain.

`Space.path` is of no use here: it finds no way through a wall that the hero can break or open,
and knows nothing of gravity. These ways only steer the search, so they may be rough.
"""

from __future__ import annotations

import functools
import heapq
import itertools
from typing import NamedTuple

from hoptick.solving.problem import Area, Point
from hoptick.world import World

Cell = tuple[int, int]

_CHUNK = 16
_MOST_CELLS = 100_000
_MOST_FIELDS = 64
_ROUTE_CELLS = 80
_WALL_COST, _HAZARD_COST = 80, 6
_FOOTHOLDS = "solid", "edge", "one_way", "ladder"


class Step(NamedTuple):
    """A point of a route."""

    x: float
    y: float
    has_floor: bool


def extent(world: World, points: list[Point], margin: float) -> Area:
    """Return the edges of the level, or for one built in code those of the points with a margin."""
    boxes: list[Area] = [room.bounds for room in world.rooms.values()]
    if (tiles := world.map) is not None and not boxes:
        boxes = [(tiles.left, tiles.top, tiles.width, tiles.height)]
    corners = [each for x, y, w, h in boxes for each in ((x, y), (x + w, y + h))]
    margin = 0 if boxes else margin
    corners += [(x + by, y + by) for x, y in points for by in (-margin, margin)]
    xs, ys = zip(*corners, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


class Distances:
    """A grid over a world that is never stepped. Its cells are read as they are needed."""

    def __init__(self, world: World, cell_px: float, jump_px: float) -> None:
        self._world, self._cell_px = world, cell_px
        area = extent(world, [(each.x, each.y) for each in world.entities.values()], 30 * cell_px)
        size = world.map.tile_height if world.map else cell_px
        while size > 2 * cell_px:
            size /= 2
        while (area[2] - area[0]) * (area[3] - area[1]) > _MOST_CELLS * size**2:
            size *= 2
        self._size = size
        left, top, right, bottom = (int(each // size) for each in area)
        self._columns, self._rows = range(left, right + 1), range(top - 3, bottom + 1)
        hero = world.hero and world.hero._anchor
        self._is_tall = bool(hero and hero.height > size)
        self._jump_cells = max(1, int(jump_px / size)) if getattr(hero, "gravity", 0) > 0 else 0
        self._kinds: dict[Cell, str] = {}
        self._chunks: set[Cell] = set()
        self._ways_in = functools.cache(self._find_ways_in)
        self._drop = functools.cache(self._find_drop)
        self._lift = functools.cache(self._find_lift)
        self._field = functools.lru_cache(_MOST_FIELDS)(self._start_field)

    def between(self, place: Point, target: Area) -> float:
        """Return the length of the way, in units of `cell_px`."""
        start = self._cell(*place)
        return self._reach(start, target)[start][0] * self._size / self._cell_px

    def route(self, place: Point, target: Area) -> list[Step]:
        """Return the first part of the way."""
        cell, size = self._cell(*place), self._size
        known, steps = self._reach(cell, target), []
        for _ in range(_ROUTE_CELLS):
            x, y = cell
            steps.append(Step((x + 0.5) * size, (y + 0.5) * size, not self._drop(x, y)))
            if cell == (cell := known[cell][1]):
                break
        return steps

    def _cell(self, x: float, y: float) -> Cell:
        columns, rows, size = self._columns, self._rows, self._size
        x, y = min(max(x // size, columns[0]), columns[-1]), min(max(y // size, rows[0]), rows[-1])
        return int(x), int(y)

    def _start_field(
        self, first: Cell, last: Cell
    ) -> tuple[dict[Cell, tuple[float, Cell]], list[tuple[float, Cell, Cell]]]:
        cells = itertools.product(range(first[0], last[0] + 1), range(first[1], last[1] + 1))
        return {}, [(0.0, cell, cell) for cell in cells]

    def _reach(self, start: Cell, target: Area) -> dict[Cell, tuple[float, Cell]]:
        """Run Dijkstra's search from the target until it has the cost and next cell of `start`."""
        left, top, right, bottom = target
        last = self._cell(max(left, right - 1), max(top, bottom - 1))
        known, edge = self._field(self._cell(left, top), last)
        while start not in known:
            cost, cell, then = heapq.heappop(edge)
            if cell not in known:
                known[cell] = cost, then
                for source, step in self._ways_in(*cell):
                    if source not in known:
                        heapq.heappush(edge, (cost + step, source, cell))
        return known

    def _find_ways_in(self, x: int, y: int) -> list[tuple[Cell, float]]:
        near = (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)
        inside = [each for each in near if each[0] in self._columns and each[1] in self._rows]
        kind = self._kind(x, y)
        is_gap = self._is_tall and self._kind(x, y - 1) == self._kind(x, y + 1) == "solid"
        if kind == "solid" or is_gap:
            return [(each, _WALL_COST) for each in inside]
        base = 1 if kind in ("", *_FOOTHOLDS) else _HAZARD_COST if kind == "deadly" else 2
        if not self._jump_cells:
            return [(each, base) for each in inside]
        # Walking and falling are cheap, and rising is dearer the further it is beyond a jump.
        lift = self._lift(x, y)
        beyond = max(0, lift - self._jump_cells)
        costs = {-1: 0.0, 0: min(1.5, 0.1 * lift + 0.5 * beyond), 1: min(12, 4 * beyond)}
        return [(each, base + costs[each[1] - y]) for each in inside]

    def _find_drop(self, x: int, y: int) -> int:
        """Count the cells between a cell and the foothold below it."""
        most = self._jump_cells + 4
        kinds = (self._kind(x, y + 1 + n) for n in range(most))
        first = next(((n, kind) for n, kind in enumerate(kinds) if kind), (most, ""))
        return first[0] if first[1] in _FOOTHOLDS else most

    def _find_lift(self, x: int, y: int) -> float:
        """Estimate how high a jump must be to reach a cell, from below it or from one side."""
        lift: float = self._drop(x, y)
        for side in -1, 1:
            for far in range(1, 5):
                if far / 3 >= lift or self._kind(x + side * far, y) == "solid":
                    break
                lift = min(lift, self._drop(x + side * far, y) + (far - 1) / 3)
        return lift

    def _kind(self, x: int, y: int) -> str:
        if (chunk := (x // _CHUNK, y // _CHUNK)) not in self._chunks:
            self._chunks.add(chunk)
            self._read(chunk[0] * _CHUNK, chunk[1] * _CHUNK)
        return self._kinds.get((x, y), "")

    def _read(self, left: int, top: int) -> None:
        size, space, rooms = self._size, self._world.space, self._world._rooms
        area = left * size, top * size, (left + _CHUNK) * size, (top + _CHUNK) * size
        for outline, kind in sorted(space.pieces(*area), key=lambda piece: piece[1]):
            xs, ys = zip(*outline, strict=True)
            for x in range(max(left, int(min(xs) // size)), left + _CHUNK):
                for y in range(max(top, int(min(ys) // size)), top + _CHUNK):
                    if x * size >= max(xs) or y * size >= max(ys):
                        break
                    is_wall = kind == "solid" and all(
                        space.solid_at((x + 0.5) * size, (y + down) * size) for down in (0.4, 0.6)
                    )
                    if self._kinds.get((x, y)) != "solid":
                        partly = "edge" if kind == "solid" else kind
                        self._kinds[x, y] = "solid" if is_wall else partly
        if rooms is not None:  # There is no way through the void between rooms.
            for x, y in itertools.product(range(left, left + _CHUNK), range(top, top + _CHUNK)):
                point = (x + 0.5) * size, (y + 0.5) * size
                if not rooms._terrain.rooms_in(*point, *point):
                    self._kinds[x, y] = "solid"
