"""The move of one body among obstacles: along x, then along y.

Rising, falling and height are all meant relative to the body's own gravity, `box._down`.
"""

from __future__ import annotations

from typing import Final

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
    load,
)
from hoptick.physics.kernel.broadphase import Broadphase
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


def move(index: Broadphase, box: Box, dt: float) -> None:
    if box._buried and box._pushed_out:
        _eject(index, box)
    dx = box.vx * dt
    if dx != 0.0:
        wall = walk(index, box, box._x + dx)
        if wall is not None:
            box.vx = 0.0
            index.bumped.append(box)
            if wall._role != TERRAIN:
                _collide(index, box, 1.0 if dx > 0.0 else -1.0, True)
        if box._traced:
            index.trace(box)
    goal = box._y + box.vy * dt
    if box.vy * box._down < 0.0:
        _rise(index, box, goal)
    elif box._buried and _is_buried(index, box) and abs(goal) < INF:
        box.vy = 0.0
    else:
        _fall(index, box, goal, abs(dx))
    index.follow(box)


def walk(index: Broadphase, box: Box, goal: float) -> Shape | None:
    """Go sideways to `goal`, up slopes and steps, and give the wall that stops it, if any."""
    side = 1.0 if goal >= box._x else -1.0
    hit = slide_x(index, box, goal)
    base, down = box._y, box._down
    stalls = climbs = 0
    while hit is not None and stalls < _MAX_STALLS and climbs < _MAX_CLIMBS:
        x, y = box._x, box._y
        slant, slope = hit._slope, incline(box, hit, down) * side
        aim = goal
        if slant is not None and slope < 0.0:
            if slope < -STEEPEST:
                break
            aim = (
                min(goal, slant.right - box._half_width)
                if side > 0.0
                else max(goal, slant.left + box._half_width)
            )
            height = slant.ground_at(aim + side * box._half_width, down) - down * box._half_height
        else:
            height = ground_of(hit, x + side * box._half_width, down) - down * box._half_height
            if (base - height) * down > box.step + EPS:
                break
        index.trace(box)
        slide_y(index, box, height)
        if slope >= 0.0:
            index.trace(box)
        hit = slide_x(index, box, aim)
        if slope < 0.0 and hit is not None:
            slide_y(index, box, y)
        elif hit is None:
            index.trace(box)
            hit = slide_x(index, box, goal)
        if abs(box._x - x) > EPS:
            base, stalls = box._y, 0
        else:
            stalls += 1
        climbs += 1
    if hit is None:
        return None
    if box._y * down < base * down:
        slide_y(index, box, base)
    # Arriving just at the foot of a slope is not meeting a wall.
    if abs(goal - box._x) <= EPS and -STEEPEST <= incline(box, hit, down) * side < 0.0:
        return None
    return hit


def _collide(index: Broadphase, box: Box, side: float, sideways: bool) -> None:
    """Note every platform and body that has just stopped `box` on that side."""
    for other in index.obstacles(box, box._x, box._y):
        if isinstance(other, Box):
            if sideways:
                if abs(stop_x(box, other, side) - box._x) <= EPS:
                    index.collide(box, other, WALL_TIME)
            elif abs(stop_y(box, other, side) - box._y) <= EPS:
                index.collide(box, other, FLOOR_TIME)
                if side == box._down:
                    load(other)


def _rise(index: Broadphase, box: Box, goal: float) -> None:
    box._y, hit = reach_y(index, box, goal, -box._down)
    if hit is not None and not (box.corner > 0.0 and _round_corner(index, box, hit, goal)):
        box.vy = 0.0
        if hit._role != TERRAIN:
            _collide(index, box, -box._down, False)


def _round_corner(index: Broadphase, box: Box, ceiling: Shape, goal: float) -> bool:
    x, y = box._x, box._y
    side = 1.0 if x >= ceiling._x else -1.0
    clear = ceiling._x + side * (ceiling._half_width + box._half_width)
    if abs(clear - x) > box.corner + EPS or box.vx * side < 0.0:
        return False
    slide_x(index, box, clear)
    box._y, hit = reach_y(index, box, goal, -box._down)
    if hit is None:
        return True
    box._x, box._y = x, y
    return False


def _fall(index: Broadphase, box: Box, goal: float, run: float) -> None:
    hit = slide_y(index, box, goal)
    if hit is None:
        if box._contacts & box._footing and run > 0.0:
            _hug_slope(index, box, run)
        return
    down = box._down
    slope = incline(box, hit, down)
    if abs(slope) > STEEPEST:  # too steep to stand on: slip down it
        y = box._y
        slide_x(index, box, box._x + (goal - y) * down / slope)
        hit = slide_y(index, box, goal)
        has_slipped = box._y * down > y * down + EPS
        if hit is None or (has_slipped and abs(incline(box, hit, down)) > STEEPEST):
            return
    box.vy = 0.0
    if hit._role != TERRAIN:
        _collide(index, box, down, False)


def _hug_slope(index: Broadphase, box: Box, run: float) -> None:
    """Keep to the ground, but only onto or off a slope, so that an edge is still an edge."""
    down = box._down
    y, hit = reach_y(index, box, box._y + down * run * STEEPEST, down)
    if hit is not None:
        slant = hit._slope
        slope = 0.0 if slant is None else abs(slant.ground_slope(down))
        if slope <= STEEPEST and (y - box._y) * down <= run * max(slope, box._floor_slope) + EPS:
            box._y, box.vy = y, 0.0


def _is_buried(index: Broadphase, box: Box) -> bool:
    return any(buries(each, box, box._x, box._y) for each in index.obstacles(box, box._x, box._y))


def _eject(index: Broadphase, box: Box) -> None:
    """Take the shortest way out of the terrain, if one is no longer than half the box.

    The way out never leads through a floor.
    """
    best, best_x, best_y = INF, box._x, box._y
    down = box._down
    for dx, dy in ((0.0, -down), (-1.0, 0.0), (1.0, 0.0), (0.0, down)):
        limit = (box._half_height if dx == 0.0 else box._half_width) + EPS
        shapes = index.obstacles(box, box._x + dx * limit, box._y + dy * limit)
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
    slant = shape._slope
    if slant is None:
        if dx == 0.0:
            return x, shape._y + dy * (shape._half_height + box._half_height)
        return shape._x + dx * (shape._half_width + box._half_width), y
    if dx == 0.0:
        return x, (
            slant.lowest(x, box._half_width) if dy > 0.0 else slant.highest(x, box._half_width)
        ) + dy * box._half_height
    low, high = slant.span(y - box._half_height, y + box._half_height)
    return (high if dx > 0.0 else low) + dx * box._half_width, y
