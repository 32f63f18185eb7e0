"""Bullets that are plain data: round things that fly until they hit a target or run out of time."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from hoptick.physics.kernel.box_sets import BoxSet
from hoptick.physics.kernel.boxes import INF, SOLID, Box, Shape
from hoptick.physics.kernel.broadphase import Broadphase
from hoptick.physics.kernel.outlines import ray_entry

Strike = tuple[float, Shape, tuple[float, float], tuple[float, float], tuple[float, float]]
"""The fraction of a step at which a bullet hit, what, the point, the normal, and its velocity."""

_MIN_CELL: Final = 32.0
_MAX_REACH: Final = 24.0
"""A bullet that moves by more px than this in a step searches for its own targets."""
_CELLS_PER_BULLET: Final = 8
"""With more cells than this to fill for each bullet, it is quicker for all of them to search."""
_ROW_STRIDE: Final = 65537


class Bullet:
    __slots__ = ("dx", "dy", "passed", "ticks_left", "vx", "vy", "x", "y")

    def __init__(self, x: float, y: float, vx: float, vy: float, ticks: int) -> None:
        self.x = x
        self.y = y
        self.vx = vx
        self.vy = vy
        self.ticks_left = ticks
        # How far it moved in the last step.
        self.dx = self.dy = 0.0
        # The targets that it has pierced.
        self.passed: list[Box] | None = None


class Flight:
    """The bullets of one kind that are in the air, oldest first."""

    def __init__(self, meets_terrain: bool) -> None:
        self.bullets: list[Bullet] = []
        self.radius = self.gravity = 0.0
        self.pierce = 0
        self.meets_terrain = meets_terrain
        # Whether its visuals point the way that each bullet flies, and when it last moved.
        self.turns = False
        self.tick = -1
        self._top_speed = 0.0

    def fire(self, x: float, y: float, vx: float, vy: float, ticks: int) -> None:
        self.bullets.append(Bullet(x, y, vx, vy, ticks))
        self._top_speed = max(self._top_speed, max(abs(vx), abs(vy)))

    def step(
        self, broadphase: Broadphase, targets: list[BoxSet], spares: Callable[[Any], Any], dt: float
    ) -> list[Strike]:
        """Move every bullet, and return the hits in the order in which they came.

        Bullets pass through each target for whose owner `spares` returns true.
        """
        strikes: list[Strike] = []
        flying: list[Bullet] = []
        radius, gain, meets_terrain = self.radius, self.gravity * dt, self.meets_terrain
        self._top_speed += abs(gain)
        reach = min(self._top_speed * dt, _MAX_REACH)
        scale = 1.0 / max(_MIN_CELL, 2.0 * radius)
        cells = _cells(targets, radius + reach, scale, _CELLS_PER_BULLET * len(self.bullets))
        for bullet in self.bullets:
            if bullet.ticks_left <= 0:
                continue
            bullet.ticks_left -= 1
            bullet.vy += gain
            x, y = bullet.x, bullet.y
            bullet.dx = dx = bullet.vx * dt
            bullet.dy = dy = bullet.vy * dt
            if cells is not None and abs(dx) <= reach and abs(dy) <= reach:
                near = cells.get(int(x * scale) + (int(y * scale) & 0xFFFF) * _ROW_STRIDE)
            else:
                near = self._search(bullet, targets)
            if (near is None and not meets_terrain) or self._flies_on(
                broadphase, bullet, near, spares, strikes
            ):
                bullet.x = x + dx
                bullet.y = y + dy
                flying.append(bullet)
        self.bullets = flying
        if not flying:
            self._top_speed = 0.0
        strikes.sort(key=_by_time)
        return strikes

    def _search(self, bullet: Bullet, targets: list[BoxSet]) -> list[Box]:
        x, y = bullet.x + bullet.dx / 2.0, bullet.y + bullet.dy / 2.0
        reach_x, reach_y = self.radius + abs(bullet.dx) / 2.0, self.radius + abs(bullet.dy) / 2.0
        near: list[Box] = []
        for each in targets:
            near += each.near(x - reach_x, y - reach_y, x + reach_x, y + reach_y)
        return near

    def _flies_on(
        self,
        broadphase: Broadphase,
        bullet: Bullet,
        near: list[Box] | None,
        spares: Callable[[Any], Any],
        strikes: list[Strike],
    ) -> bool:
        """Add what a bullet hits in its move to `strikes`, and return whether it is still whole."""
        radius, x, y, dx, dy = self.radius, bullet.x, bullet.y, bullet.dx, bullet.dy
        met: list[tuple[float, int, Box, float, float]] | None = None
        if near is not None:
            repositioned = broadphase.repositioned
            for box in near:
                # The bullet's move as the target sees it, which ends where both are now.
                by_x, by_y = dx, dy
                if not (repositioned and box in repositioned):  # That is a jump, along no path.
                    by_x, by_y = dx - box._x + box._previous_x, dy - box._y + box._previous_y
                half_x, half_y = by_x / 2.0, by_y / 2.0
                if (
                    abs(x + dx - half_x - box._x) > box._half_width + radius + abs(half_x)
                    or abs(y + dy - half_y - box._y) > box._half_height + radius + abs(half_y)
                    or (bullet.passed is not None and box in bullet.passed)
                ):
                    continue
                time, nx, ny = ray_entry(box, x + dx - by_x, y + dy - by_y, by_x, by_y, radius)
                if time <= 1.0 and not spares(box.owner):
                    met = met or []
                    if all(each[2] is not box for each in met):  # It may be of two kinds.
                        met.append((time, box._order, box, nx, ny))
        wall = self._first_wall(broadphase, bullet) if self.meets_terrain else None
        if met is not None:
            met.sort()
            for time, _, box, nx, ny in met:
                if wall is not None and wall[0] < time:
                    break
                strikes.append(self._strike(bullet, time, box, nx, ny))
                passed = bullet.passed = bullet.passed or []
                if len(passed) >= self.pierce:
                    return False
                passed.append(box)
        if wall is not None:
            strikes.append(wall)
        return wall is None

    def _first_wall(self, broadphase: Broadphase, bullet: Bullet) -> Strike | None:
        x, y = bullet.x + bullet.dx / 2.0, bullet.y + bullet.dy / 2.0
        reach_x, reach_y = self.radius + abs(bullet.dx) / 2.0, self.radius + abs(bullet.dy) / 2.0
        patch = broadphase.terrain.within(x - reach_x, y - reach_y, x + reach_x, y + reach_y)
        first: Strike | None = None
        for shape in patch.solids:
            if (
                abs(shape._x - x) <= shape._half_width + reach_x
                and abs(shape._y - y) <= shape._half_height + reach_y
                and shape._stops == SOLID
            ):
                time, nx, ny = ray_entry(
                    shape, bullet.x, bullet.y, bullet.dx, bullet.dy, self.radius
                )
                if time < (INF if first is None else first[0]):
                    first = self._strike(bullet, time, shape, nx, ny)
        return first

    def _strike(self, bullet: Bullet, time: float, shape: Shape, nx: float, ny: float) -> Strike:
        x = bullet.x + bullet.dx * time - nx * self.radius
        y = bullet.y + bullet.dy * time - ny * self.radius
        return time, shape, (x, y), (nx, ny), (bullet.vx, bullet.vy)

    def numbers(self) -> list[float]:
        """Return all that decides what its bullets will do, as numbers to hash."""
        numbers = [self.radius, self.gravity + 0.0, float(self.pierce)]
        for each in self.bullets:
            pierced = 0 if each.passed is None else len(each.passed)
            numbers += each.x + 0.0, each.y + 0.0, each.vx + 0.0, each.vy + 0.0
            numbers += float(each.ticks_left), float(pierced)
        return numbers


def _by_time(strike: Strike) -> float:
    return strike[0]


def _cells(
    targets: list[BoxSet], reach: float, scale: float, most: int
) -> dict[int, list[Box]] | None:
    """List each target in every cell within `reach` of its path, so that a bullet reads just one.

    Return None if that would take more than `most` cells.
    """
    cells: dict[int, list[Box]] = {}
    for each in targets:
        if len(each.boxes) > most:
            return None
        for box in each.boxes:
            x, y = (box._x + box._previous_x) / 2.0, (box._y + box._previous_y) / 2.0
            reach_x = box._half_width + abs(box._x - x) + reach
            reach_y = box._half_height + abs(box._y - y) + reach
            first, end = int((x - reach_x) * scale), int((x + reach_x) * scale) + 1
            first_row, end_row = int((y - reach_y) * scale), int((y + reach_y) * scale) + 1
            most -= (end - first) * (end_row - first_row)
            if most < 0:
                return None
            for row in range(first_row, end_row):
                start = (row & 0xFFFF) * _ROW_STRIDE
                for key in range(start + first, start + end):
                    cell = cells.get(key)
                    if cell is None:
                        cells[key] = [box]
                    else:
                        cell.append(box)
    return cells
