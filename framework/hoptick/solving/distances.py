"""Estimates how far a place is from a target, going round the terrain.

`Space.path` is of no use here: it finds no way through a wall that the hero can break or open,
and knows nothing of gravity. These distances only steer the search, so they may be rough.
"""

import heapq
import math

from hoptick.solving.problem import Point
from hoptick.world import World

Cell = tuple[int, int]
Area = tuple[float, float, float, float]

_CHUNK = 16
_MOST_CELLS = 60_000
_JUMP_CELLS = 4
_COSTS = {"solid": 40, "deadly": 6}
_STEPS = (1, 0), (-1, 0), (0, 1), (0, -1)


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
    """A grid over a world that is never stepped, so that every worker gets the same numbers."""

    def __init__(self, world: World) -> None:
        self._world = world
        area = extent(world, [(each.x, each.y) for each in world.entities.values()], 400)
        height = world.hero._anchor.height if world.hero else 0
        self.cell_px = 2.0 ** round(math.log2(height)) if height >= 4 else 32.0
        """The side of the squares by which places are told apart: about the hero's height."""
        self._size = min(self.cell_px, world.map.tile_height) if world.map else self.cell_px
        while (area[2] - area[0]) * (area[3] - area[1]) > _MOST_CELLS * self._size**2:
            self._size *= 2
        left, top, right, bottom = (int(each // self._size) for each in area)
        self._columns, self._rows = range(left, right + 1), range(top - 2, bottom + 1)
        self._kinds: dict[Cell, str] = {}
        self._chunks: set[Cell] = set()
        self._fields: dict[Cell, tuple[dict[Cell, float], list[tuple[float, Cell]]]] = {}

    def between(self, place: Point, target: Point) -> float:
        """Return the length of the way, in units of `cell_px`."""
        return self._cost(self._cell(place), self._cell(target)) * self._size / self.cell_px

    def heading(self, place: Point, target: Point) -> Cell:
        """Return the direction of the next few steps of the way, as -1, 0 or 1 in x and in y."""
        goal = self._cell(target)
        x, y = start = self._cell(place)
        for _ in range(2 if self._world.space.top_down else 4):
            if (x, y) != goal:
                x, y = min(self._around((x, y)), key=lambda cell: self._cost(cell, goal))
        return (x > start[0]) - (x < start[0]), (y > start[1]) - (y < start[1])

    def _cell(self, place: Point) -> Cell:
        x, y = int(place[0] // self._size), int(place[1] // self._size)
        columns, rows = self._columns, self._rows
        return min(max(x, columns[0]), columns[-1]), min(max(y, rows[0]), rows[-1])

    def _around(self, cell: Cell) -> list[Cell]:
        near = [(cell[0] + dx, cell[1] + dy) for dx, dy in _STEPS]
        return [(x, y) for x, y in near if x in self._columns and y in self._rows]

    def _cost(self, start: Cell, goal: Cell) -> float:
        """Run Dijkstra's search outward from the goal, only as far as this question needs."""
        known, edge = self._fields.setdefault(goal, ({}, [(0.0, goal)]))
        while start not in known:
            cost, cell = heapq.heappop(edge)
            if cell not in known:
                known[cell] = cost
                for source in self._around(cell):
                    if source not in known:
                        heapq.heappush(edge, (cost + self._step(source, cell), source))
        return known[start]

    def _step(self, source: Cell, to: Cell) -> float:
        if cost := _COSTS.get(self._kind(*to)):
            return cost
        if self._world.space.top_down or to[1] > source[1]:
            return 1
        below = (self._kind(source[0], source[1] + n) for n in range(_JUMP_CELLS + 1))
        if any(kind not in ("", "deadly") for kind in below):
            return 1
        return 4 if to[1] < source[1] else 1.5

    def _kind(self, x: int, y: int) -> str:
        if (chunk := (x // _CHUNK, y // _CHUNK)) not in self._chunks:
            self._chunks.add(chunk)
            self._read(chunk[0] * _CHUNK, chunk[1] * _CHUNK)
        return self._kinds.get((x, y), "")

    def _read(self, left: int, top: int) -> None:
        size, space = self._size, self._world.space
        area = left * size, top * size, (left + _CHUNK) * size, (top + _CHUNK) * size
        for outline, kind in sorted(space.pieces(*area), key=lambda piece: piece[1]):
            xs, ys = zip(*outline, strict=True)
            for x in range(max(left, int(min(xs) // size)), left + _CHUNK):
                for y in range(max(top, int(min(ys) // size)), top + _CHUNK):
                    if x * size >= max(xs) or y * size >= max(ys):
                        break
                    is_wall = space.solid_at((x + 0.5) * size, (y + 0.5) * size)
                    self._kinds[x, y] = "solid" if is_wall else "edge" if kind == "solid" else kind
