"""The meshes of a space, kept up to date, and the steering of boxes along paths."""

from __future__ import annotations

import math
from typing import Final

from hoptick.physics.blocks import Point, Rect
from hoptick.physics.kernel.boxes import EPS, INF, Box, collides, is_moving
from hoptick.physics.kernel.broadphase import Broadphase
from hoptick.physics.kernel.navmesh import CHUNK, Mesh
from hoptick.physics.kernel.searches import Search, length
from hoptick.physics.kernel.terrain import bounds

MAX_DISTANCE: Final = 100_000.0
"""No path is looked for to a goal that is more px away than this."""
_MAX_DETOUR: Final = 10_000.0
"""Off a map, a path may stray this many px from its ends. Without a limit it might never end."""
_MAX_MESHES: Final = 64
_MAX_SEARCHES: Final = 256
_ROUNDING: Final = 8.0 * CHUNK
_PATIENCE: Final = 4
"""A walker is blocked when it has got no nearer for this many ticks."""
_PLAN_TICKS: Final = 8
"""A chaser plans, and solid bodies are looked at, at most once in this many ticks."""


class Navigator:
    """A mesh for each sort of box that has asked for a path."""

    def __init__(self, broadphase: Broadphase) -> None:
        self.broadphase = broadphase
        self.terrain = broadphase.terrain
        # Paths between two points of the map stay on it.
        self.map: Rect | None = None
        self.solids: dict[Box, Rect] = {}
        self.meshes: dict[object, Mesh] = {}
        self.extent: list[Rect] | None = None
        self.changes = 0
        # What chasers share: their searches, and how many chases each box has a part in.
        self.searches: dict[tuple[Mesh, Box, int], Search] = {}
        self.busy: dict[Box, int] = {}
        self.next_look = 0

    def forget(self, rect: Rect) -> None:
        self.changes += 1
        self.extent = None
        self.searches.clear()
        for mesh in self.meshes.values():
            mesh.forget(rect)

    def note_solids(self, skipped: dict[Box, int]) -> None:
        """Take the solid bodies that stand still for walls."""
        before = self.solids
        self.solids = {
            box: bounds(box)
            for cell in self.broadphase.cells.values()
            for box in cell.solids
            if not is_moving(box) and box not in skipped
        }
        for rect in {each[1] for each in set(before.items()) ^ set(self.solids.items())}:
            self.forget(rect)

    def mesh(self, box: Box, x: float, y: float) -> Mesh:
        """Return the mesh on which `box` looks for a way to (x, y)."""
        size, limits = (box._half_width, box._half_height), self._limits(box, x, y)
        passed = [other._order for other in self.solids if not collides(box, other)]
        key = size, box._ignores, limits, tuple(sorted(passed))
        mesh = self.meshes.pop(key, None)
        if mesh is None:
            mesh = Mesh(self.terrain, size, box._ignores, limits)
            if len(self.meshes) >= _MAX_MESHES:
                del self.meshes[next(iter(self.meshes))]
        self.meshes[key] = mesh
        mesh.solids = [rect for other, rect in self.solids.items() if other._order not in passed]
        return mesh

    def _limits(self, box: Box, x: float, y: float) -> Rect:
        """Return the map, or else a rectangle with room to go round everything."""
        ends = min(x, box._x), min(y, box._y), max(x, box._x), max(y, box._y)
        area = self.map
        if area is not None and _union([area, ends]) == area:
            return area
        if self.extent is None:
            rects = [*self.terrain.extents(), *self.solids.values()]
            self.extent = [_union(rects)] if rects else []
        left, top, right, bottom = _union([*self.extent, ends])
        left, top = max(left, ends[0] - _MAX_DETOUR), max(top, ends[1] - _MAX_DETOUR)
        right, bottom = min(right, ends[2] + _MAX_DETOUR), min(bottom, ends[3] + _MAX_DETOUR)
        margin = 2.0 * max(box._half_width, box._half_height) + 1.0
        return (
            math.floor((left - margin) / _ROUNDING) * _ROUNDING,
            math.floor((top - margin) / _ROUNDING) * _ROUNDING,
            math.ceil((right + margin) / _ROUNDING) * _ROUNDING,
            math.ceil((bottom + margin) / _ROUNDING) * _ROUNDING,
        )

    def path(self, box: Box, goal: Point, reach: Point) -> list[Point] | None:
        mesh = self.mesh(box, goal[0], goal[1])
        if mesh.is_clear(box._x, box._y, goal[0], goal[1]):
            return [goal]
        return Search(mesh, goal, reach, (box._x, box._y)).path_from(box._x, box._y)

    def shared_path(self, box: Box, quarry: Box) -> list[Point] | None:
        """Return a path to where `quarry` is or lately was: the farther off, the less exactly.

        So the crowd shares one search for each doubling of distance, and a wide search is rare.
        """
        x, y = quarry._x, quarry._y
        distance = length(x - box._x, y - box._y)
        if distance > MAX_DISTANCE:
            return None
        mesh = self.mesh(box, x, y)
        if distance < CHUNK and mesh.is_clear(box._x, box._y, x, y):
            return [(x, y)]
        scale = 1
        while scale * 2.0 < distance:
            scale *= 2
        search = self.searches.get((mesh, quarry, scale))
        if search is not None and length(search.x - x, search.y - y) <= scale / 6.0:
            path = search.path_from(box._x, box._y)
            if path is not None:
                return path
        reach = box._half_width + quarry._half_width, box._half_height + quarry._half_height
        search = Search(mesh, (x, y), reach, None)
        path = search.path_from(box._x, box._y)
        if path is not None:  # A chaser that is shut in must not cost the others their search.
            if len(self.searches) >= _MAX_SEARCHES:
                self.searches.clear()
            self.searches[mesh, quarry, scale] = search
        return path


def _union(rects: list[Rect]) -> Rect:
    left, top, right, bottom = INF, INF, -INF, -INF
    for rect in rects:
        left, top = min(left, rect[0]), min(top, rect[1])
        right, bottom = max(right, rect[2]), max(bottom, rect[3])
    return left, top, right, bottom


class Walk:
    """Steers a box along a path.

    The box heads for a mark that moves along the path and waits for it. Physics moves along x and
    then along y, so a corner may hold the box up for a tick, and this brings it back to the line.
    """

    def __init__(self, box: Box, points: list[Point]) -> None:
        self.box = box
        self.points = points[::-1]
        self.x = box._x
        self.y = box._y
        self.gap = INF
        self.stalls = 0
        self.at_corner = False
        self.remaining = 0.0
        x, y = box._x, box._y
        for to_x, to_y in points:
            self.remaining += length(to_x - x, to_y - y)
            x, y = to_x, to_y

    def is_blocked(self) -> bool:
        return self.stalls >= _PATIENCE

    def has_arrived(self) -> bool:
        box = self.box
        return not self.points and length(self.x - box._x, self.y - box._y) <= 2.0 * EPS

    def steer(self, speed: float, dt: float) -> None:
        """Set the box's velocity for one tick."""
        box, stride = self.box, speed * dt
        gap = length(self.x - box._x, self.y - box._y)
        is_exact = self.at_corner and self.gap == INF
        if self.points and gap <= (2.0 * EPS if is_exact else stride / 2.0):
            self._advance(stride)
            self.gap, self.stalls = INF, 0
        elif gap < self.gap - stride / 16.0:
            self.gap, self.stalls = gap, 0
        else:
            self.stalls += 1
        dx, dy = self.x - box._x, self.y - box._y
        distance = length(dx, dy)
        rate = 1.0 / dt if distance <= stride + EPS else speed / distance
        box.vx = dx * rate if abs(dx) > 1e-9 else 0.0
        box.vy = dy * rate if abs(dy) > 1e-9 else 0.0

    def _advance(self, stride: float) -> None:
        distance = 0.0
        while self.points and distance <= EPS:
            x, y = self.points[-1]
            distance = length(x - self.x, y - self.y)
            self.at_corner = distance <= stride + EPS
            self.remaining -= min(distance, stride)
            if self.at_corner:
                self.x, self.y = self.points.pop()
            else:
                self.x += (x - self.x) * stride / distance
                self.y += (y - self.y) * stride / distance


class Pursuit:
    """Steers a box along paths to another, and plans again when that has moved enough to matter."""

    def __init__(self, navigator: Navigator, box: Box, quarry: Box) -> None:
        self.navigator = navigator
        self.box = box
        self.quarry = quarry
        self.walk = Walk(box, [])
        self.end_x = self.end_y = INF
        self.changes = -1
        self.wait = 0
        self.count(1)
        if box in navigator.solids or quarry in navigator.solids:
            navigator.next_look = 0

    def count(self, change: int) -> None:
        """Add 1 as the chase begins and -1 as it ends. Chasers and their quarries are no walls."""
        busy = self.navigator.busy
        for box in (self.box, self.quarry):
            busy[box] = busy.get(box, 0) + change
            if not busy[box]:
                del busy[box]

    def is_due(self) -> bool:
        """Count a tick, and return whether it is this chaser's turn to `plan`."""
        self.wait -= 1
        return self.wait < 0

    def plan(self, tick: int) -> None:
        navigator, quarry, walk = self.navigator, self.quarry, self.walk
        self.wait = _PLAN_TICKS - 1 - (tick + self.box._order) % _PLAN_TICKS  # They take turns.
        if tick >= navigator.next_look:
            navigator.next_look = tick + _PLAN_TICKS
            navigator.note_solids(navigator.busy)
        drift = length(quarry._x - self.end_x, quarry._y - self.end_y)
        is_astray = length(walk.x - self.box._x, walk.y - self.box._y) > self.box._half_width
        is_outdated = self.changes != navigator.changes or drift > walk.remaining / 3.0 + EPS
        if is_outdated or is_astray or walk.is_blocked():
            path = navigator.shared_path(self.box, quarry)
            self.walk, self.changes = Walk(self.box, path or []), navigator.changes
            self.end_x, self.end_y = path[-1] if path else (quarry._x, quarry._y)
