"""What a box touches, and how far it may go before that has to be asked again."""

from __future__ import annotations

from typing import Final

from hoptick.physics.kernel.boxes import (
    BLOCKED,
    BODY,
    CEILING,
    EPS,
    FLOOR,
    INF,
    LEFT,
    RIGHT,
    SOLID,
    STEEPEST,
    TERRAIN,
    WALLS,
    Box,
    Shape,
    is_moving,
    load,
    set_ride,
)
from hoptick.physics.kernel.broadphase import Broadphase
from hoptick.physics.kernel.sweeps import buries, feet_depth, incline, stop_x, stop_y

_CLEAR: Final = 3e-6
"""The room ends this far short of anything, where no rounding can make a contact."""


def rests_on(box: Box, shape: Shape) -> bool:
    return stop_y(box, shape, box._down) * box._down <= box._y * box._down + EPS


def wall_gap(box: Box, shape: Shape, side: float) -> float:
    """How far to `side` the shape is a wall. A slope that can be walked is none."""
    stop = stop_x(box, shape, side)
    slant, down = shape._slope, box._down
    if slant is not None and abs(stop) < INF and -STEEPEST <= slant.ground_slope(down) * side < 0.0:
        ground = slant.ground_at(stop + side * box._half_width, down)
        if ground * down >= feet_depth(box) - EPS - EPS * STEEPEST:
            return INF
    return (stop - box._x) * side


def sense(index: Broadphase, box: Box, dt: float) -> int:
    """Find the contacts of `box`, and its room."""
    x, y, down = box._x, box._y, box._down
    shapes = index.obstacles(box, x, y)
    wide, high = box._half_width + _CLEAR, box._half_height + _CLEAR
    contacts = 0
    floor: Shape | None = None
    floors = 0
    steep = keeps_ride = has_passer = False
    box._buried, box._floor_slope = False, 0.0
    for shape in shapes:
        if (
            abs(shape._x - x) > shape._half_width + wide
            or abs(shape._y - y) > shape._half_height + high
        ):
            continue
        if rests_on(box, shape):
            if down < 0.0:
                contacts |= CEILING
            slope = abs(incline(box, shape, down))
            if slope <= STEEPEST:
                box._floor_slope = max(box._floor_slope, slope)
                floors += 1
                if floor is None:
                    floor = shape
                if isinstance(shape, Box):
                    load(shape)
                    if shape is box._ride:
                        keeps_ride = True
                    if is_moving(shape):
                        if box._ride is None or floor is not box._ride or not is_moving(box._ride):
                            floor = shape
                        if abs(shape._previous_x - x) >= shape._half_width + box._half_width - EPS:
                            has_passer = True
                if shape._slope is None:
                    continue
            else:
                steep = True
        if box._role == BODY and buries(shape, box, x, y):
            box._buried = True
        if stop_y(box, shape, -down) * down >= y * down - EPS:
            contacts |= CEILING if down > 0.0 else _floor_overhead(box, shape)
        if wall_gap(box, shape, -1.0) <= EPS:
            contacts |= LEFT
        if wall_gap(box, shape, 1.0) <= EPS:
            contacts |= RIGHT
    if floors == 1:
        set_ride(box, floor if isinstance(floor, Box) else None, False)
    elif floors > 1:
        stays = box._stays or (has_passer and box._contacts & box._footing != 0)
        set_ride(box, box._ride if keeps_ride else None, stays)
    elif box._stays:
        set_ride(box, box._ride, False)
    if box._buried:
        contacts = FLOOR if box.vy >= 0.0 else 0
    wedged = steep and contacts & WALLS == WALLS
    if (floor is not None or wedged or box._buried) and box.vy * down >= 0.0:
        contacts |= box._footing
        box._floor_vx = box._floor_vy = 0.0
        if isinstance(floor, Box) and is_moving(floor) and (floor is box._ride or not box._stays):
            box._floor_vx, box._floor_vy = (
                (floor._x - floor._previous_x) / dt,
                (floor._y - floor._previous_y) / dt,
            )
    box._free_left = INF
    if box._dropped is not None:
        _forget_drop(box, box._dropped, contacts)
    elif box._role == BODY and not box._buried and not box._stale and not box._loaded:
        _measure_room(box, shapes)
    return contacts


def _floor_overhead(box: Box, shape: Shape) -> int:
    """The contact of an upside-down box whose head is against `shape`. It is still grounded."""
    is_grounded = box.vy >= 0.0 and abs(incline(box, shape, 1.0)) <= STEEPEST
    return BLOCKED | FLOOR if is_grounded else BLOCKED


def _forget_drop(box: Box, dropped: list[Box], contacts: int) -> None:
    down = box._down
    if contacts & box._footing or box.vy * down < 0.0:
        box._dropped = None
    else:
        box._dropped = [
            each
            for each in dropped
            if abs(each._x - box._x) < each._half_width + box._half_width
            and box._y * down - box._half_height < each._y * down - each._half_height
        ] or None


def _measure_room(box: Box, shapes: list[Shape]) -> None:
    """Find a rectangle with nothing in it: as tall as can be, then as wide."""
    x, y, hw, hh = box._x, box._y, box._half_width, box._half_height
    left, top, right, bottom = (
        box._indexed_left,
        box._indexed_top,
        box._indexed_right,
        box._indexed_bottom,
    )
    floor: Shape | None = None
    beside: list[Shape] = []
    for shape in shapes:
        if shape._role != TERRAIN and (shape._role == BODY or is_moving(shape)):
            return
        if abs(shape._x - x) >= shape._half_width + hw - EPS:
            beside.append(shape)
            continue
        above = shape._y - shape._half_height - hh
        if above - y >= -EPS:
            if above <= bottom:
                bottom, floor = above, shape
        else:
            under = _under(shape, box)
            if under > y + EPS:
                return
            if under > top:
                top = under
    for shape in beside:
        if shape._y - shape._half_height - hh < bottom and _under(shape, box) > top:
            if shape._x > x:
                right = min(right, shape._x - shape._half_width - hw)
            else:
                left = max(left, shape._x + shape._half_width + hw)
    if top + _CLEAR >= bottom:  # its head touches the ceiling even on the floor
        return
    box._free_floor = INF
    if floor is not None and floor._slope is None and box._down > 0.0:
        box._free_floor = bottom
        left, right = (
            max(left, floor._x - floor._half_width - hw),
            min(right, floor._x + floor._half_width + hw),
        )
    elif bottom <= y + _CLEAR:
        return
    box._free_left, box._free_right = left + _CLEAR, right - _CLEAR
    box._free_top, box._free_bottom = top + _CLEAR, bottom - _CLEAR


def _under(shape: Shape, box: Box) -> float:
    """The y below which `box` has nothing to do with `shape`."""
    if shape._stops == SOLID or shape._slope is not None or box._down < 0.0:
        return shape._y + shape._half_height + box._half_height
    return shape._y - shape._half_height - box._half_height
