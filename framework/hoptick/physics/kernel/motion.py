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
from hoptick.physics.kernel.index import Index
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

_MOST_STALLS: Final = 3
_MOST_CLIMBS: Final = 10_000


def move(index: Index, box: Box, dt: float) -> None:
    if box.buried and box._ejects:
        _eject(index, box)
    dx = box.vx * dt
    if dx != 0.0:
        wall = walk(index, box, box.cx + dx)
        if wall is not None:
            box.vx = 0.0
            index.bumped.append(box)
            if wall._role != TERRAIN:
                _collide(index, box, 1.0 if dx > 0.0 else -1.0, True)
        if box._traced:
            index.trace(box)
    goal = box.cy + box.vy * dt
    if box.vy * box._down < 0.0:
        _rise(index, box, goal)
    elif box.buried and _is_buried(index, box) and abs(goal) < INF:
        box.vy = 0.0
    else:
        _fall(index, box, goal, abs(dx))
    index.follow(box)


def walk(index: Index, box: Box, goal: float) -> Shape | None:
    """Go sideways to `goal`, up slopes and steps, and give the wall that stops it, if any."""
    side = 1.0 if goal >= box.cx else -1.0
    hit = slide_x(index, box, goal)
    base, down = box.cy, box._down
    stalls = climbs = 0
    while hit is not None and stalls < _MOST_STALLS and climbs < _MOST_CLIMBS:
        x, y = box.cx, box.cy
        slant, slope = hit.slant, incline(box, hit, down) * side
        aim = goal
        if slant is not None and slope < 0.0:
            if slope < -STEEPEST:
                break
            aim = min(goal, slant.right - box.hw) if side > 0.0 else max(goal, slant.left + box.hw)
            height = slant.ground_at(aim + side * box.hw, down) - down * box.hh
        else:
            height = ground_of(hit, x + side * box.hw, down) - down * box.hh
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
        if abs(box.cx - x) > EPS:
            base, stalls = box.cy, 0
        else:
            stalls += 1
        climbs += 1
    if hit is None:
        return None
    if box.cy * down < base * down:
        slide_y(index, box, base)
    # Arriving just at the foot of a slope is not meeting a wall.
    if abs(goal - box.cx) <= EPS and -STEEPEST <= incline(box, hit, down) * side < 0.0:
        return None
    return hit


def _collide(index: Index, box: Box, side: float, sideways: bool) -> None:
    """Note every platform and body that has just stopped `box` on that side."""
    for other in index.obstacles(box, box.cx, box.cy):
        if isinstance(other, Box):
            if sideways:
                if abs(stop_x(box, other, side) - box.cx) <= EPS:
                    index.collide(box, other, WALL_TIME)
            elif abs(stop_y(box, other, side) - box.cy) <= EPS:
                index.collide(box, other, FLOOR_TIME)
                if side == box._down:
                    load(other)


def _rise(index: Index, box: Box, goal: float) -> None:
    box.cy, hit = reach_y(index, box, goal, -box._down)
    if hit is not None and not (box.corner > 0.0 and _round_corner(index, box, hit, goal)):
        box.vy = 0.0
        if hit._role != TERRAIN:
            _collide(index, box, -box._down, False)


def _round_corner(index: Index, box: Box, ceiling: Shape, goal: float) -> bool:
    x, y = box.cx, box.cy
    side = 1.0 if x >= ceiling.cx else -1.0
    clear = ceiling.cx + side * (ceiling.hw + box.hw)
    if abs(clear - x) > box.corner + EPS or box.vx * side < 0.0:
        return False
    slide_x(index, box, clear)
    box.cy, hit = reach_y(index, box, goal, -box._down)
    if hit is None:
        return True
    box.cx, box.cy = x, y
    return False


def _fall(index: Index, box: Box, goal: float, run: float) -> None:
    hit = slide_y(index, box, goal)
    if hit is None:
        if box._contacts & box._footing and run > 0.0:
            _hug_slope(index, box, run)
        return
    down = box._down
    slope = incline(box, hit, down)
    if abs(slope) > STEEPEST:  # too steep to stand on: slip down it
        y = box.cy
        slide_x(index, box, box.cx + (goal - y) * down / slope)
        hit = slide_y(index, box, goal)
        has_slipped = box.cy * down > y * down + EPS
        if hit is None or (has_slipped and abs(incline(box, hit, down)) > STEEPEST):
            return
    box.vy = 0.0
    if hit._role != TERRAIN:
        _collide(index, box, down, False)


def _hug_slope(index: Index, box: Box, run: float) -> None:
    """Keep to the ground, but only onto or off a slope, so that an edge is still an edge."""
    down = box._down
    y, hit = reach_y(index, box, box.cy + down * run * STEEPEST, down)
    if hit is not None:
        slant = hit.slant
        slope = 0.0 if slant is None else abs(slant.ground_slope(down))
        if slope <= STEEPEST and (y - box.cy) * down <= run * max(slope, box.floor_slope) + EPS:
            box.cy, box.vy = y, 0.0


def _is_buried(index: Index, box: Box) -> bool:
    return any(buries(each, box, box.cx, box.cy) for each in index.obstacles(box, box.cx, box.cy))


def _eject(index: Index, box: Box) -> None:
    """Take the shortest way out of the terrain, if one is no longer than half the box.

    The way out never leads through a floor.
    """
    best, best_x, best_y = INF, box.cx, box.cy
    down = box._down
    for dx, dy in ((0.0, -down), (-1.0, 0.0), (1.0, 0.0), (0.0, down)):
        limit = (box.hh if dx == 0.0 else box.hw) + EPS
        shapes = index.obstacles(box, box.cx + dx * limit, box.cy + dy * limit)
        if dy == down:
            for shape in shapes:
                if shape._role != TERRAIN or shape._stops == ONE_WAY:
                    limit = min(limit, (stop_y(box, shape, down) - box.cy) * down + EPS)
        x, y = box.cx, box.cy
        for _ in range(len(shapes) + 1):
            way = abs(x - box.cx) + abs(y - box.cy)
            if way > limit or way >= best - EPS:
                break
            inside = [shape for shape in shapes if buries(shape, box, x, y)]
            if not inside:
                best, best_x, best_y = way, x, y
                break
            x, y = _past(box, inside[0], x, y, dx, dy)
    if best < INF:
        box.cx, box.cy, box.buried = best_x, best_y, False


def _past(box: Box, shape: Shape, x: float, y: float, dx: float, dy: float) -> tuple[float, float]:
    slant = shape.slant
    if slant is None:
        if dx == 0.0:
            return x, shape.cy + dy * (shape.hh + box.hh)
        return shape.cx + dx * (shape.hw + box.hw), y
    if dx == 0.0:
        return x, (slant.lowest(x, box.hw) if dy > 0.0 else slant.highest(x, box.hw)) + dy * box.hh
    low, high = slant.span(y - box.hh, y + box.hh)
    return (high if dx > 0.0 else low) + dx * box.hw, y
