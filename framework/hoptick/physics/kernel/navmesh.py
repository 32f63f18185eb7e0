"""A navigation mesh: the places where the centre of a box of one size may be, as rectangles.

Obstacles are grown by half the box's size, and what they leave free is cut into rectangles. That
needs no grid, so any gap that the box fits through is found. The mesh is made one square chunk at
a time, when a search first gets there.
"""

from __future__ import annotations

import math
from typing import Final

from hoptick.physics.blocks import Rect
from hoptick.physics.kernel.boxes import Shape
from hoptick.physics.kernel.terrain import Terrain, bounds, cells_of, cells_overlap, keys

CHUNK: Final = 256.0
STAIR: Final = 2.0
"""A slope counts as a staircase whose steps stick out by at most this many px."""
SLACK: Final = 2.0**-21
"""Obstacles grow by this much less, so that a gap of exactly the box's size stays open."""
_GRAIN: Final = 2.0**23
"""Edges are rounded to one part in this many of a px, so that those that should line up do."""
_GRAZE: Final = 1e-7


class Area:
    """An upright rectangle."""

    def __init__(self, left: float, top: float, right: float, bottom: float) -> None:
        self.left = left
        self.top = top
        self.right = right
        self.bottom = bottom

    def nearest_x(self, x: float) -> float:
        return self.left if x < self.left else self.right if x > self.right else x

    def nearest_y(self, y: float) -> float:
        return self.top if y < self.top else self.bottom if y > self.bottom else y


class Region(Area):
    """A rectangle in which the centre of the box is free to go anywhere."""

    def __init__(self, left: float, top: float, right: float, bottom: float) -> None:
        super().__init__(left, top, right, bottom)
        self.portals: list[Portal] | None = None
        # No path joins two regions whose numbers differ. It is 0 until a search has run out here.
        self.island = 0


class Portal(Area):
    """The stretch of edge that a region shares with its neighbour `to`."""

    def __init__(self, region: Region, to: Region) -> None:
        super().__init__(
            max(region.left, to.left),
            max(region.top, to.top),
            min(region.right, to.right),
            min(region.bottom, to.bottom),
        )
        self.to = to


class Chunk:
    def __init__(self, walls: list[Area], regions: list[Region]) -> None:
        self.walls = walls
        self.regions = regions


class Mesh:
    def __init__(
        self,
        terrain: Terrain,
        half_size: tuple[float, float],
        ignores: tuple[str, ...],
        limits: Rect,
    ) -> None:
        self.terrain = terrain
        self.half_width, self.half_height = half_size
        self.ignores = ignores
        self.limits = limits
        # The solid bodies that are in the way.
        self.solids: list[Rect] = []
        self.chunks: dict[tuple[int, int], Chunk] = {}
        self.islands = 0

    def forget(self, rect: Rect) -> None:
        """Drop what was worked out from the obstacles in a rectangle."""
        x, y = self.half_width + 1.0, self.half_height + 1.0
        span = cells_of(rect[0] - x, rect[1] - y, rect[2] + x, rect[3] + y, CHUNK)
        around = span[0] - 1, span[1] - 1, span[2] + 1, span[3] + 1
        for key, chunk in list(self.chunks.items()):
            place = key[0], key[1], key[0], key[1]
            if cells_overlap(place, span):
                del self.chunks[key]
            elif cells_overlap(place, around):
                for region in chunk.regions:
                    region.portals = None
            if self.islands:
                for region in chunk.regions:
                    region.island = 0
        self.islands = 0

    def regions_in(self, left: float, top: float, right: float, bottom: float) -> list[Region]:
        """Return the regions that overlap or touch a rectangle."""
        found: list[Region] = []
        for key in keys(cells_of(left - SLACK, top - SLACK, right, bottom, CHUNK)):
            for each in self._chunk(key).regions:
                if (
                    each.left <= right
                    and left <= each.right
                    and each.top <= bottom
                    and top <= each.bottom
                ):
                    found.append(each)
        return found

    def portals(self, region: Region) -> list[Portal]:
        portals = region.portals
        if portals is None:
            portals = region.portals = []
            for other in self.regions_in(region.left, region.top, region.right, region.bottom):
                portal = Portal(region, other)
                if (portal.left < portal.right) != (portal.top < portal.bottom):
                    portals.append(portal)
        return portals

    def is_clear(self, x: float, y: float, to_x: float, to_y: float) -> bool:
        """Return whether the centre can go straight from one point to another."""
        pieces = int((abs(to_x - x) + abs(to_y - y)) / CHUNK) + 1
        dx, dy = (to_x - x) / pieces, (to_y - y) / pieces
        for piece in range(pieces):
            from_x, from_y = x + dx * piece, y + dy * piece
            left, right = min(from_x, from_x + dx), max(from_x, from_x + dx)
            top, bottom = min(from_y, from_y + dy), max(from_y, from_y + dy)
            for key in keys(cells_of(left, top, right, bottom, CHUNK)):
                for wall in self._chunk(key).walls:
                    if (
                        wall.left + _GRAZE < right
                        and left < wall.right - _GRAZE
                        and wall.top + _GRAZE < bottom
                        and top < wall.bottom - _GRAZE
                        and _straddles(wall, from_x, from_y, dx, dy)
                    ):
                        return False
        return True

    def _chunk(self, key: tuple[int, int]) -> Chunk:
        chunk = self.chunks.get(key)
        if chunk is None:
            left, top, limits = key[0] * CHUNK, key[1] * CHUNK, self.limits
            area = Area(
                max(left, limits[0]),
                max(top, limits[1]),
                min(left + CHUNK, limits[2]),
                min(top + CHUNK, limits[3]),
            )
            chunk = self.chunks[key] = Chunk([], [])
            if area.left < area.right and area.top < area.bottom:
                chunk.walls = self._walls(area)
                chunk.regions = _free_regions(area, chunk.walls)
        return chunk

    def _walls(self, area: Area) -> list[Area]:
        """Return the grown obstacles that reach into an area, from left to right."""
        x, y = self.half_width - SLACK, self.half_height - SLACK
        left, top, right, bottom = area.left - x, area.top - y, area.right + x, area.bottom + y
        rects = list(self.solids)
        for shape in self.terrain.gather((left, top, right, bottom)).solids:
            if shape._category not in self.ignores:
                rects += _stairs(shape, left, right)
        return [
            Area(_snap(each[0] - x), _snap(each[1] - y), _snap(each[2] + x), _snap(each[3] + y))
            for each in sorted(rects)
            if each[0] <= right and left <= each[2] and each[1] <= bottom and top <= each[3]
        ]


def _snap(value: float) -> float:
    return math.floor(value * _GRAIN + 0.5) / _GRAIN


def _straddles(wall: Area, x: float, y: float, dx: float, dy: float) -> bool:
    """Whether a wall has corners on both sides of the line through (x, y) along (dx, dy)."""
    half_width = (wall.right - wall.left) / 2.0
    half_height = (wall.bottom - wall.top) / 2.0
    offset = (wall.left + half_width - x) * dy - (wall.top + half_height - y) * dx
    return abs(offset) <= (half_width - _GRAZE) * abs(dy) + (half_height - _GRAZE) * abs(dx)


def _stairs(shape: Shape, left: float, right: float) -> list[Rect]:
    """Return rectangles that cover a shape, at least between two values of x."""
    slope = shape._slope
    if slope is None:
        return [bounds(shape)]
    width = STAIR / min(1.0, max(abs(slope.top_slope), abs(slope.bottom_slope)))
    first = math.floor(max(left - slope.left, 0.0) / width)
    steps: list[Rect] = []
    for step in range(first, math.ceil((min(right, slope.right) - slope.left) / width)):
        start = slope.left + step * width
        end = min(start + width, slope.right)
        top = min(slope.top_at(start), slope.top_at(end))
        steps.append((start, top, end, max(slope.bottom_at(start), slope.bottom_at(end))))
    return steps


def _free_regions(area: Area, walls: list[Area]) -> list[Region]:
    """Cut an area into level strips at each wall's top and bottom, and stack their equal gaps."""
    edges = {area.top, area.bottom}
    for wall in walls:
        edges.add(area.nearest_y(wall.top))
        edges.add(area.nearest_y(wall.bottom))
    heights = sorted(edges)
    regions: list[Region] = []
    latest: dict[float, Region] = {}  # by its left edge
    walls = [*walls, Area(area.right, area.top, area.right, area.bottom)]
    for index in range(1, len(heights)):
        top, bottom, left = heights[index - 1], heights[index], area.left
        for wall in walls:
            if wall.top < bottom and top < wall.bottom:
                right = min(wall.left, area.right)
                if left < right:
                    above = latest.get(left)
                    if above is not None and above.right == right and above.bottom == top:
                        above.bottom = bottom
                    else:
                        regions.append(Region(left, top, right, bottom))
                        latest[left] = regions[-1]
                left = max(left, wall.right)
    return regions
