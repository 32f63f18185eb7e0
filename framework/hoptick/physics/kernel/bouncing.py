"""The move of a body that bounces: in straight lines, mirrored at each face that it meets."""

from __future__ import annotations

import math
from typing import Final

from hoptick.physics.kernel.boxes import EPS, INF, SOLID, WALL_TIME, WALLS, Box, Shape
from hoptick.physics.kernel.broadphase import Broadphase
from hoptick.physics.kernel.convex import cast, difference, facing
from hoptick.physics.kernel.impacts import record, side_of
from hoptick.physics.kernel.outlines import box_part

_MAX_BOUNCES: Final = 64
_SKIN: Final = EPS / 2.0
"""A face counts once it is entered this deep. So the seam between two tiles never comes first."""
_REST_TICKS: Final = 1.5
"""A rebound that gravity would undo within this many ticks is dropped, so that bodies settle."""


def bounce(broadphase: Broadphase, box: Box, dt: float) -> None:
    gain, start_y, start_vy = box._acceleration * dt, box._y, box.vy
    dx, dy = box.vx * dt, box.vy * dt
    last_x = last_y = 0.0
    has_bounced = has_rested = False
    for _ in range(_MAX_BOUNCES):
        shape, time, nx, ny = _first_hit(broadphase, box, dx, dy)
        box._x += dx * time
        box._y += dy * time
        if shape is None:
            break
        dx, dy = dx * (1.0 - time), dy * (1.0 - time)
        broadphase.trace(box)
        broadphase.trace(box)  # A single turn would be taken for a straight line.
        if isinstance(shape, Box):
            broadphase.collide(box, shape, WALL_TIME)
        closing = -(box.vx * nx + box.vy * ny)
        rests = closing * box._bounce <= -_REST_TICKS * gain * ny
        is_stuck = abs(dx * time) + abs(dy * time) <= EPS and time < 0.5
        if is_stuck and nx * last_x + ny * last_y < EPS - 1.0:
            rebound = 0.0  # It fills a corridor, and slides along it with its speed unchanged.
        elif is_stuck and rests and has_rested:
            box.vx = box.vy = 0.0  # It lies in a hollow.
            break
        else:
            rebound = 0.0 if rests else box._bounce
            has_rested, has_bounced = has_rested or rests, has_bounced or not rests
            if not (rests and box._contacts & side_of(nx, ny)):
                record(broadphase, box, shape, nx, ny, box.vx, box.vy)
                if side_of(nx, ny) & WALLS:
                    broadphase.bumped.append(box)
            box.vx, box.vy = _mirrored(box.vx, box.vy, nx, ny, rebound)
            if isinstance(shape, Box) and shape._bounce > 0.0 and box._stops == SOLID:
                shape.vx, shape.vy = _mirrored(shape.vx, shape.vy, -nx, -ny, shape._bounce)
        dx, dy = _mirrored(dx, dy, nx, ny, rebound)
        last_x, last_y = nx, ny
    if has_bounced and not has_rested and gain != 0.0:
        error = gain * (2.0 * (box._y - start_y) / dt - start_vy - box.vy)
        _restore_energy(box, error, gain, last_x, last_y)


def _mirrored(x: float, y: float, nx: float, ny: float, rebound: float) -> tuple[float, float]:
    """Turn back the part of a vector that goes into a face, and scale it by `rebound`."""
    inward = min(x * nx + y * ny, 0.0)
    return x - inward * nx - rebound * inward * nx, y - inward * ny - rebound * inward * ny


def _restore_energy(box: Box, error: float, gain: float, nx: float, ny: float) -> None:
    """Add `error` to the square of the speed, by changing the speed along a normal.

    A step applies all of its gravity before the bounce, though a part belongs after it. Left so,
    each bounce would reach a slightly different height. `vy` is the speed in the middle of the
    step, and the speed at its end is greater by half of `gain`.
    """
    speed = box.vx * nx + (box.vy + gain / 2.0) * ny
    change = math.sqrt(max(speed * speed + error, 0.0)) - speed
    box.vx += change * nx
    box.vy += change * ny


def _first_hit(
    broadphase: Broadphase, box: Box, dx: float, dy: float
) -> tuple[Shape | None, float, float, float]:
    """Return what a move meets first, at which fraction of it, and the normal there."""
    first: Shape | None = None
    best, best_x, best_y = INF, 0.0, 0.0
    extent_x, extent_y = box._half_width + abs(dx) / 2.0, box._half_height + abs(dy) / 2.0
    for shape in broadphase.obstacles(box, box._x + dx, box._y + dy):
        x, y = box._x - shape._x, box._y - shape._y
        if (
            abs(x + dx / 2.0) >= shape._half_width + extent_x
            or abs(y + dy / 2.0) >= shape._half_height + extent_y
        ):
            continue
        hull = difference(box_part(shape), box_part(box))
        time, nx, ny = cast(hull, -_SKIN, x, y, dx, dy)
        if time == 0.0 and nx == 0.0 and ny == 0.0:  # It starts inside, perhaps only by rounding.
            out, nx, ny = facing(hull, x, y, dx, dy)
            if out < -2.0 * EPS:
                continue
        if time < best and (shape._stops == SOLID or ny * box._down < 0.0):
            first, best, best_x, best_y = shape, time, nx, ny
    if first is None:
        return None, 1.0, 0.0, 0.0
    return first, max(best + _SKIN / (dx * best_x + dy * best_y), 0.0), best_x, best_y
