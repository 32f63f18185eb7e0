"""Plane geometry on convex polygons that may be rounded, which covers circles and capsules too.

Two convex parts meet just when their offset lies in their Minkowski difference, which is convex as
well. So every question about two shapes becomes one about a point or a ray, and a `Hull`.
"""

from __future__ import annotations

import math
from typing import Final

Points = list[tuple[float, float]]
Hull = list[tuple[float, float, float, float, float]]
"""The sides of a convex polygon: the x and y of each start, its unit direction and its length."""
Entry = tuple[float, float, float]
"""The fraction of a move at which it enters something, and the x and y of the normal there."""

NEVER: Final = math.inf
_TINY: Final = 1e-7


class Part:
    """A point, a segment, or a convex polygon whose corners go clockwise on the screen."""

    __slots__ = ("bottom", "edges", "left", "right", "top")

    def __init__(self, points: Points) -> None:
        xs, ys = [point[0] for point in points], [point[1] for point in points]
        self.left: float = min(xs)
        self.top: float = min(ys)
        self.right: float = max(xs)
        self.bottom: float = max(ys)
        self.edges: Points = []
        for index in range(len(points)):
            dx, dy = xs[index] - xs[index - 1], ys[index] - ys[index - 1]
            if abs(dx) + abs(dy) > _TINY:
                self.edges.append((dx, dy))


class Outline:
    """The shape of a body that is no upright box: convex parts, each grown by a radius.

    `parts` are the corners before the turn whose cosine and sine are given. An outline never
    changes, so the copies of a body share one.
    """

    __slots__ = ("_cos", "_sin", "_turned", "half_height", "half_width", "parts", "radius")

    def __init__(self, parts: list[Points], radius: float, cos: float, sin: float) -> None:
        self.parts = parts
        self.radius = radius
        self._cos, self._sin = cos, sin
        self._turned: list[Part] | None = None
        reach_x = reach_y = 0.0
        for part in parts:
            for x, y in part:
                across, down = abs(x * cos - y * sin), abs(x * sin + y * cos)
                if across > reach_x:
                    reach_x = across
                if down > reach_y:
                    reach_y = down
        self.half_width: float = reach_x + radius
        self.half_height: float = reach_y + radius

    @property
    def turned(self) -> list[Part]:
        """The parts after the turn. Most outlines of a tumbling body are never asked for them."""
        if self._turned is None:
            cos, sin = self._cos, self._sin
            self._turned = [
                Part([(x * cos - y * sin, x * sin + y * cos) for x, y in part])
                for part in self.parts
            ]
        return self._turned


def rectangle(half_width: float, half_height: float) -> Points:
    x, y = half_width, half_height
    return [(-x, -y), (x, -y), (x, y), (-x, y)]


def _bearing(edge: tuple[float, float]) -> float:
    """Return a number that sorts edges as their angles would."""
    rise = edge[1] / (abs(edge[0]) + abs(edge[1]))
    return rise if edge[0] > 0.0 else 2.0 - rise


def difference(fixed: Part, mover: Part) -> Hull:
    """Return the offsets from `fixed` at which `mover` meets it."""
    edges = fixed.edges + [(-dx, -dy) for dx, dy in mover.edges]
    edges.sort(key=_bearing)
    x = y = least_x = least_y = 0.0
    for dx, dy in edges:
        x, y = x + dx, y + dy
        least_x, least_y = min(least_x, x), min(least_y, y)
    x, y = fixed.left - mover.right - least_x, fixed.top - mover.bottom - least_y
    hull: Hull = []
    for dx, dy in edges:
        length = math.sqrt(dx * dx + dy * dy)
        hull.append((x, y, dx / length, dy / length, length))
        x, y = x + dx, y + dy
    return hull or [(x, y, 1.0, 0.0, 0.0)]


def distance(hull: Hull, x: float, y: float) -> float:
    """Return how far a point is from the edge of a hull. It is negative inside."""
    outside, least = -NEVER, NEVER
    for start_x, start_y, ux, uy, length in hull:
        along = (x - start_x) * ux + (y - start_y) * uy
        out = (x - start_x) * uy - (y - start_y) * ux
        beyond = along - min(max(along, 0.0), length)
        outside, least = max(outside, out), min(least, beyond * beyond + out * out)
    return outside if outside < -_TINY and len(hull) > 2 else math.sqrt(least)


def cast(hull: Hull, radius: float, x: float, y: float, dx: float, dy: float) -> Entry:
    """Return where a point that moves by (dx, dy) enters a hull that is grown by `radius`.

    A negative radius shrinks the hull. The fraction is `NEVER` for a miss, and the normal is
    (0, 0) if the point starts inside.
    """
    if radius <= 0.0:
        return _clip(hull, radius, x, y, dx, dy)
    if distance(hull, x, y) < radius:
        return 0.0, 0.0, 0.0
    best, nx, ny = NEVER, 0.0, 0.0
    squared = dx * dx + dy * dy
    for start_x, start_y, ux, uy, length in hull:
        px, py = x - start_x, y - start_y
        out, closing = px * uy - py * ux - radius, dy * ux - dx * uy
        if 0.0 <= out <= closing and closing > 0.0:
            time = out / closing
            if time < best and 0.0 <= (px + dx * time) * ux + (py + dy * time) * uy <= length:
                best, nx, ny = time, uy, -ux
        # The round corner at the start of this side.
        ahead, aside = -(px * dx + py * dy), px * dy - py * dx
        room = radius * radius * squared - aside * aside
        if ahead > 0.0 and room > 0.0:
            time = max((ahead - math.sqrt(room)) / squared, 0.0)
            if time < best and time <= 1.0:
                best, nx, ny = time, (px + dx * time) / radius, (py + dy * time) / radius
    return best, nx + 0.0, ny + 0.0


def _clip(hull: Hull, margin: float, x: float, y: float, dx: float, dy: float) -> Entry:
    """Do `cast` for a hull with sharp corners. This is Cyrus-Beck clipping."""
    enter, leave, nx, ny = -1.0, NEVER, 0.0, 0.0
    for start_x, start_y, ux, uy, _ in hull:
        out, closing = (x - start_x) * uy - (y - start_y) * ux - margin, dy * ux - dx * uy
        if closing < 0.0:
            leave = min(leave, out / closing)
        elif closing == 0.0:
            if out > 0.0:
                return NEVER, 0.0, 0.0
        elif out >= 0.0 and out / closing > enter:
            enter, nx, ny = out / closing, uy, -ux
    enter = max(enter, 0.0)
    return (enter, nx + 0.0, ny + 0.0) if enter <= 1.0 and enter < leave else (NEVER, 0.0, 0.0)


def facing(hull: Hull, x: float, y: float, dx: float, dy: float) -> tuple[float, float, float]:
    """Of the sides that face a move, find the one that a point is farthest outside.

    Return that distance and the side's normal. A slanted side wins a tie, so that the joint
    between two tiles of a slope does not count as a corner.
    """
    best, nx, ny = -NEVER, 0.0, 0.0
    for start_x, start_y, ux, uy, _ in hull:
        out = (x - start_x) * uy - (y - start_y) * ux + (_TINY if ux * uy != 0.0 else 0.0)
        if dy * ux - dx * uy > 0.0 and out > best:
            best, nx, ny = out, uy, -ux
    return best, nx + 0.0, ny + 0.0
