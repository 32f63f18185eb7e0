"""The move of one body among obstacles: along x, then along y.

Rising, falling and height are all meant relative to the body's own gravity, `box._down`.
"""

from __future__ import annotations

from typing import Final

from hoptick.physics.kernel.bouncing import bounce
from hoptick.physics.kernel.boxes import (
    EPS,
    FLOOR_TIME,
    INF,
    ONE_WAY,
    STEEPEST,
    TERRAIN,
    WALL_TIME,
    Box,
    Shape,
    mark_ridden,
)
from hoptick.physics.kernel.broadphase import Broadphase
from hoptick.physics.kernel.impacts import record_stop
from hoptick.physics.kernel.sweeps import (
    buries,
    ground_of,
    incline,
    reach_y,
    slide_x,
    slide_y,
    stop_x,
    stop_y,
)

_MAX_STALLS: Final = 3
_MAX_CLIMBS: Final = 10_000


def move(broadphase: Broadphase, box: Box, dt: float) -> None:
    if box._buried and box._pushed_out:
        _push_out(broadphase, box)
    if box._bounce > 0.0 and not box._buried:
        bounce(broadphase, box, dt)
        broadphase.track(box)
        return
    vx = box.vx
    dx = vx * dt
    if dx != 0.0:
        wall = walk(broadphase, box, box._x + dx)
        if wall is not None:
            if box._reports_hits or wall._role != TERRAIN:
                record_stop(broadphase, box, wall, dx, 0.0, vx, box.vy)
            box.vx = 0.0
            broadphase.bumped.append(box)
            if wall._role != TERRAIN:
                _collide(broadphase, box, 1.0 if dx > 0.0 else -1.0, True)
        if box._traced:
            broadphase.trace(box)
    goal = box._y + box.vy * dt
    if box.vy * box._down < 0.0:
        _rise(broadphase, box, goal, vx)
    elif box._buried and _is_buried(broadphase, box) and abs(goal) < INF:
        box.vy = 0.0
    else:
        _fall(broadphase, box, goal, abs(dx), vx)
    broadphase.track(box)


def walk(broadphase: Broadphase, box: Box, goal: float) -> Shape | None:
    """Go sideways to `goal`, up slopes and steps, and give the wall that stops it, if any."""
    side = 1.0 if goal >= box._x else -1.0
    hit = slide_x(broadphase, box, goal)
    if broadphase.top_down:
        return hit
    base, down = box._y, box._down
    stalls = climbs = 0
    while hit is not None and stalls < _MAX_STALLS and climbs < _MAX_CLIMBS:
        x, y = box._x, box._y
        slope, gradient = hit._slope, incline(box, hit, down) * side
        waypoint = goal
        if slope is not None and gradient < 0.0:
            if gradient < -STEEPEST:
                break
            waypoint = (
                min(goal, slope.right - box._half_width)
                if side > 0.0
                else max(goal, slope.left + box._half_width)
            )
            height = (
                slope.ground_at(waypoint + side * box._half_width, down) - down * box._half_height
            )
        else:
            height = ground_of(hit, x + side * box._half_width, down) - down * box._half_height
            if (base - height) * down > box.step + EPS:
                break
        broadphase.trace(box)
        slide_y(broadphase, box, height)
        if gradient >= 0.0:
            broadphase.trace(box)
        hit = slide_x(broadphase, box, waypoint)
        if gradient < 0.0 and hit is not None:
            slide_y(broadphase, box, y)
        elif hit is None:
            broadphase.trace(box)
            hit = slide_x(broadphase, box, goal)
        if abs(box._x - x) > EPS:
            base, stalls = box._y, 0
        else:
            stalls += 1
        climbs += 1
    if hit is None:
        return None
    if box._y * down < base * down:
        slide_y(broadphase, box, base)
    # Arriving just at the foot of a slope is not meeting a wall.
    if abs(goal - box._x) <= EPS and -STEEPEST <= incline(box, hit, down) * side < 0.0:
        return None
    return hit


def _collide(broadphase: Broadphase, box: Box, side: float, sideways: bool) -> None:
    """Note every platform and body that has just stopped `box` on that side."""
    for other in broadphase.obstacles(box, box._x, box._y):
        if isinstance(other, Box):
            if sideways:
                if abs(stop_x(box, other, side) - box._x) <= EPS:
                    broadphase.collide(box, other, WALL_TIME)
            elif abs(stop_y(box, other, side) - box._y) <= EPS:
                broadphase.collide(box, other, FLOOR_TIME)
                if side == box._down:
                    mark_ridden(other)


def _rise(broadphase: Broadphase, box: Box, goal: float, vx: float) -> None:
    box._y, hit = reach_y(broadphase, box, goal, -box._down)
    if hit is not None and not (box.corner > 0.0 and _round_corner(broadphase, box, hit, goal)):
        record_stop(broadphase, box, hit, 0.0, -box._down, vx, box.vy)
        box.vy = 0.0
        if hit._role != TERRAIN:
            _collide(broadphase, box, -box._down, False)


def _round_corner(broadphase: Broadphase, box: Box, ceiling: Shape, goal: float) -> bool:
    x, y = box._x, box._y
    side = 1.0 if x >= ceiling._x else -1.0
    clear = ceiling._x + side * (ceiling._half_width + box._half_width)
    if abs(clear - x) > box.corner + EPS or box.vx * side < 0.0:
        return False
    slide_x(broadphase, box, clear)
    box._y, hit = reach_y(broadphase, box, goal, -box._down)
    if hit is None:
        return True
    box._x, box._y = x, y
    return False


def _fall(broadphase: Broadphase, box: Box, goal: float, run: float, vx: float) -> None:
    hit = slide_y(broadphase, box, goal)
    if hit is None:
        if box._contacts & box._footing and run > 0.0 and not broadphase.top_down:
            _snap_to_slope(broadphase, box, run)
        return
    down = box._down
    if box._reports_hits or hit._role != TERRAIN:
        record_stop(broadphase, box, hit, 0.0, down, vx, box.vy)
    gradient = incline(box, hit, down)
    if abs(gradient) > STEEPEST and not broadphase.top_down:  # too steep to stand on: slip down
        y = box._y
        slide_x(broadphase, box, box._x + (goal - y) * down / gradient)
        hit = slide_y(broadphase, box, goal)
        has_slipped = box._y * down > y * down + EPS
        if hit is None or (has_slipped and abs(incline(box, hit, down)) > STEEPEST):
            return
        if abs(incline(box, hit, down)) <= STEEPEST:
            record_stop(broadphase, box, hit, 0.0, down, vx, box.vy)
    box.vy = 0.0
    if hit._role != TERRAIN:
        _collide(broadphase, box, down, False)


def _snap_to_slope(broadphase: Broadphase, box: Box, run: float) -> None:
    """Keep to the ground, but only onto or off a slope, so that an edge is still an edge."""
    down = box._down
    y, hit = reach_y(broadphase, box, box._y + down * run * STEEPEST, down)
    if hit is not None:
        slope = hit._slope
        gradient = 0.0 if slope is None else abs(slope.ground_slope(down))
        if (
            gradient <= STEEPEST
            and (y - box._y) * down <= run * max(gradient, box._floor_slope) + EPS
        ):
            box._y, box.vy = y, 0.0


def _is_buried(broadphase: Broadphase, box: Box) -> bool:
    return any(
        buries(each, box, box._x, box._y) for each in broadphase.obstacles(box, box._x, box._y)
    )


def _push_out(broadphase: Broadphase, box: Box) -> None:
    """Take the shortest way out of the terrain, if one is no longer than half the box.

    The way out never leads through a floor.
    """
    best, best_x, best_y = INF, box._x, box._y
    down = box._down
    for dx, dy in ((0.0, -down), (-1.0, 0.0), (1.0, 0.0), (0.0, down)):
        limit = (box._half_height if dx == 0.0 else box._half_width) + EPS
        shapes = broadphase.obstacles(box, box._x + dx * limit, box._y + dy * limit)
        if dy == down:
            for shape in shapes:
                if shape._role != TERRAIN or shape._stops == ONE_WAY:
                    limit = min(limit, (stop_y(box, shape, down) - box._y) * down + EPS)
        x, y = box._x, box._y
        for _ in range(len(shapes) + 1):
            way = abs(x - box._x) + abs(y - box._y)
            if way > limit or way >= best - EPS:
                break
            inside = [shape for shape in shapes if buries(shape, box, x, y)]
            if not inside:
                best, best_x, best_y = way, x, y
                break
            x, y = _past(box, inside[0], x, y, dx, dy)
    if best < INF:
        box._x, box._y, box._buried = best_x, best_y, False


def _past(box: Box, shape: Shape, x: float, y: float, dx: float, dy: float) -> tuple[float, float]:
    slope = shape._slope
    if slope is None:
        if dx == 0.0:
            return x, shape._y + dy * (shape._half_height + box._half_height)
        return shape._x + dx * (shape._half_width + box._half_width), y
    if dx == 0.0:
        return x, (
            slope.lowest(x, box._half_width) if dy > 0.0 else slope.highest(x, box._half_width)
        ) + dy * box._half_height
    low, high = slope.span(y - box._half_height, y + box._half_height)
    return (high if dx > 0.0 else low) + dx * box._half_width, y
