"""Path-finding as a space offers it, and the kernel's steering as the stock moves use it."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator
from typing import Any

from hoptick.errors import MistakeError
from hoptick.physics.blocks import Point, Rect
from hoptick.physics.body import Body
from hoptick.physics.kernel import slipping
from hoptick.physics.kernel.boxes import EPS, SOLID, overlap
from hoptick.physics.kernel.broadphase import Broadphase
from hoptick.physics.kernel.navigation import MAX_DISTANCE, Navigator, Pursuit
from hoptick.physics.kernel.navigation import Walk as Walk
from hoptick.physics.kernel.searches import length as length


class Pathfinder:
    """The paths of one space.

    Chasers have a navigator of their own. What they remember shapes the run, so a path that a
    test or a drawing asks for must not disturb it.
    """

    def __init__(self, broadphase: Broadphase) -> None:
        self._terrain = broadphase.terrain
        self._single, self.shared = Navigator(broadphase), Navigator(broadphase)

    def keep_within(self, area: Rect) -> None:
        left, top, right, bottom = map(float, area)
        self._single.map = self.shared.map = left, top, right, bottom

    def forget(self, rect: Rect) -> None:
        self._single.forget(rect)
        self.shared.forget(rect)

    def path(self, walker: Any, goal: Any) -> list[Point] | None:
        body = getattr(walker, "body", walker)
        if not isinstance(body, Body):
            raise MistakeError(f"a path is for a body or an entity, not {walker!r}: give it first")
        body._require_space()
        reach, skipped = (body._half_width, body._half_height), [body]
        if isinstance(other := getattr(goal, "_anchor", goal), Body):
            reach = reach[0] + other._half_width, reach[1] + other._half_height
            skipped.append(other)
        is_thing = hasattr(other, "teleport")
        x, y = point((other.x, other.y) if is_thing else goal)
        if length(x - body.x, y - body.y) > MAX_DISTANCE:
            raise MistakeError(
                f"the goal ({x:g}, {y:g}) is too far from {body}: a path reaches at most "
                f"{MAX_DISTANCE:,.0f} px"
            )
        if not is_thing and self._is_in_wall(body, x, y):
            raise MistakeError(
                f"the goal ({x:g}, {y:g}) is inside a wall, so no path leads there: choose a free "
                "point, or test it first with `world.space.solid_at(x, y)`"
            )
        self._single.note_solids(dict.fromkeys(skipped, 1))
        return self._single.path(body, (x, y), reach)

    def _is_in_wall(self, body: Body, x: float, y: float) -> bool:
        """Whether there is wall on every side of a point. A seam is inside, and a face is not."""
        walls = [
            shape
            for shape in self._terrain.within(x, y, x, y).solids
            if shape._stops == SOLID and shape._category not in body._ignores
        ]
        return all(
            any(overlap(wall, x + dx, y + dy, 2 * EPS, 2 * EPS) for wall in walls)
            for dx in (-4 * EPS, 4 * EPS)
            for dy in (-4 * EPS, 4 * EPS)
        )


def point(given: Any) -> Point:
    """Return a place as two floats. Raise `GameError` if it is not a pair of finite numbers."""
    try:
        x, y = given
        is_finite = math.isfinite(x) and math.isfinite(y)
    except (TypeError, ValueError):
        raise MistakeError(f"a place is a pair of numbers, (x, y), not {given!r}") from None
    if not is_finite:
        raise MistakeError(f"a place must be two finite numbers, not ({x}, {y})")
    return float(x), float(y)


@contextlib.contextmanager
def pursuing(body: Body, quarry: Body) -> Iterator[Pursuit]:
    """Give the steering of one chase, for a `with` block."""
    pursuit = Pursuit(body._require_space()._pathfinder.shared, body, quarry)
    try:
        yield pursuit
    finally:
        pursuit.count(-1)


def way_round(body: Body, dx: float, dy: float, most: float) -> float:
    """Return the shift, of at most `most` px, that frees a move along one axis, or else 0."""
    return slipping.way_round(body._broadphase(), body, dx != 0, float(dx or dy), float(most))
