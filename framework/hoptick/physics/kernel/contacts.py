"""Contacts with floors, ceilings and walls, and the free area in which a box can meet nothing."""

from __future__ import annotations

import math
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
    WALLS,
    Box,
    Shape,
    collides,
    is_moving,
    mark_ridden,
    set_carrier,
)
from hoptick.physics.kernel.broadphase import Broadphase
from hoptick.physics.kernel.lanes import measure_lane
from hoptick.physics.kernel.sweeps import buries, feet_depth, incline, stop_x, stop_y

_CLEARANCE: Final = 3e-6
"""The free area ends this many px short of anything, so that rounding cannot make a contact."""


def rests_on(box: Box, shape: Shape) -> bool:
    return stop_y(box, shape, box._down) * box._down <= box._y * box._down + EPS


def wall_gap(box: Box, shape: Shape, side: float) -> float:
    """Return the distance to `shape` on that side, or infinity if it is no wall there.

    A slope that can be walked is not a wall.
    """
    stop = stop_x(box, shape, side)
    slope, down = shape._slope, box._down
    if slope is not None and abs(stop) < INF and -STEEPEST <= slope.ground_slope(down) * side < 0.0:
        ground = slope.ground_at(stop + side * box._half_width, down)
        if ground * down >= feet_depth(box) - EPS - EPS * STEEPEST:
            return INF
    return (stop - box._x) * side


def find_contacts(broadphase: Broadphase, box: Box, dt: float) -> int:
    """Return the contact bits of `box`, and update its carrier and its free area."""
    x, y, down = box._x, box._y, box._down
    shapes = broadphase.obstacles(box, x, y)
    extent_x, extent_y = box._half_width + _CLEARANCE, box._half_height + _CLEARANCE
    contacts = 0
    floor: Shape | None = None
    floors = 0
    steep = keeps_carrier = has_passer = False
    box._buried, box._floor_slope = False, 0.0
    for shape in shapes:
        if (
            abs(shape._x - x) > shape._half_width + extent_x
            or abs(shape._y - y) > shape._half_height + extent_y
        ):
            continue
        if rests_on(box, shape):
            if down < 0.0:
                contacts |= CEILING
            gradient = abs(incline(box, shape, down))
            if gradient <= STEEPEST:
                box._floor_slope = max(box._floor_slope, gradient)
                floors += 1
                if floor is None:
                    floor = shape
                if isinstance(shape, Box):
                    mark_ridden(shape)
                    if shape is box._carrier:
                        keeps_carrier = True
                    if is_moving(shape):
                        if (
                            box._carrier is None
                            or floor is not box._carrier
                            or not is_moving(box._carrier)
                        ):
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
        set_carrier(box, floor if isinstance(floor, Box) else None, False)
    elif floors > 1:
        stays = box._stays or (has_passer and box._contacts & box._footing != 0)
        set_carrier(box, box._carrier if keeps_carrier else None, stays)
    elif box._stays:
        set_carrier(box, box._carrier, False)
    if box._buried:
        contacts = FLOOR if box.vy >= 0.0 else 0
    wedged = steep and contacts & WALLS == WALLS
    if (floor is not None or wedged or box._buried) and box.vy * down >= 0.0:
        contacts |= box._footing
        box._floor_vx = box._floor_vy = 0.0
        if (
            isinstance(floor, Box)
            and is_moving(floor)
            and (floor is box._carrier or not box._stays)
        ):
            box._floor_vx = (floor._x - floor._previous_x) / dt
            box._floor_vy = (floor._y - floor._previous_y) / dt
    box._free_left, box._lane = INF, None
    if box._dropped is not None:
        _forget_drop(box, box._dropped, contacts)
    elif box._role == BODY and not box._buried and not box._stale and not box._may_have_riders:
        around = _fixed_surroundings(broadphase, box, shapes)
        if around is None:
            return contacts
        if floor is None or box._floor_slope == 0.0:
            _measure_free_area(box, around)
        elif floors == 1 and contacts == FLOOR and _lands_quietly(box) and not broadphase.top_down:
            measure_lane(box, floor, around)
    return contacts


def _fixed_surroundings(broadphase: Broadphase, box: Box, near: list[Shape]) -> list[Shape] | None:
    """Return all the obstacles in the cells of `box`, or None if any may move or report a hit."""
    has_solids = False
    for cell in box._cells:
        for other in cell.solids:
            if collides(box, other):
                if other._role == BODY or other._moving or other._reports_hits:
                    return None
                has_solids = True
    return broadphase.obstacles(box, box._x, box._y, INF) if has_solids else near


def _lands_quietly(box: Box) -> bool:
    """Whether a floor below `box` only stops it, with no bounce and no hit to report."""
    return box._down > 0.0 and box._bounce == 0.0 and not box._reports_hits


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


def _measure_free_area(box: Box, shapes: list[Shape]) -> None:
    """Find an empty rectangle around `box`: first as tall as possible, and then as wide."""
    x, y, half_width, half_height = box._x, box._y, box._half_width, box._half_height
    left, top = box._indexed_left, box._indexed_top
    right, bottom = box._indexed_right, box._indexed_bottom
    floor: Shape | None = None
    beside: list[Shape] = []
    for shape in shapes:
        if abs(shape._x - x) >= shape._half_width + half_width - EPS:
            beside.append(shape)
            continue
        above = shape._y - shape._half_height - half_height
        if above - y >= -EPS:
            if above < bottom or (above == bottom and not _leads_up_to(shape, floor, box)):
                bottom, floor = above, shape
        else:
            under = _under(shape, box)
            if under > y + EPS:
                return
            if under > top:
                top = under
    for shape in beside:
        if shape._y - shape._half_height - half_height < bottom and _under(shape, box) > top:
            if shape._x > x:
                right = min(right, shape._x - shape._half_width - half_width)
            else:
                left = max(left, shape._x + shape._half_width + half_width)
    if top + _CLEARANCE >= bottom:  # its head touches the ceiling even on the floor
        return
    box._free_floor = INF
    if floor is not None and floor._slope is None and _lands_quietly(box):
        box._free_floor = bottom
        left = max(left, floor._x - floor._half_width - half_width)
        right = min(right, floor._x + floor._half_width + half_width)
    elif bottom <= y + _CLEARANCE:
        return
    box._free_left, box._free_right = left + _CLEARANCE, right - _CLEARANCE
    box._free_top, box._free_bottom = top + _CLEARANCE, bottom - _CLEARANCE


def _leads_up_to(shape: Shape, floor: Shape | None, box: Box) -> bool:
    """Whether `shape` is a slope whose peak meets the edge of a flat `floor`, and is no higher."""
    slope = shape._slope
    if slope is None or floor is None or floor._slope is not None or box._stays:
        return False
    peak = slope.right if slope.top_slope < 0.0 else slope.left
    return (
        abs(slope.top_slope) > 0.0
        and peak == floor._x + math.copysign(floor._half_width, slope.top_slope)
        and slope.top_at(peak) >= floor._y - floor._half_height
    )


def _under(shape: Shape, box: Box) -> float:
    """Return the y below which the centre of `box` is clear of `shape`."""
    if shape._stops == SOLID or shape._slope is not None or box._down < 0.0:
        return shape._y + shape._half_height + box._half_height
    return shape._y - shape._half_height - box._half_height
