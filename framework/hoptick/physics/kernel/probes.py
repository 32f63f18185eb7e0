"""Questions that a body asks about its surroundings."""

from __future__ import annotations

from typing import Final

from hoptick.physics.kernel.boxes import EPS, INF, ONE_WAY, STEEPEST, Box, Shape, overlap
from hoptick.physics.kernel.broadphase import Broadphase
from hoptick.physics.kernel.contacts import rests_on, wall_gap
from hoptick.physics.kernel.outlines import meets
from hoptick.physics.kernel.sweeps import feet_depth, ground_of, slide_x, slide_y

_DROP: Final = 1e-4
"""Enough to be past the top of a one-way floor, and too little to see."""


def floors(broadphase: Broadphase, box: Box) -> list[Shape]:
    return [shape for shape in broadphase.obstacles(box, box._x, box._y) if rests_on(box, shape)]


def walls(broadphase: Broadphase, box: Box, distance: float) -> list[tuple[float, int, Shape]]:
    found: list[tuple[float, int, Shape]] = []
    for side in (-1, 1):
        for shape in broadphase.obstacles(box, box._x + side * distance, box._y):
            gap = wall_gap(box, shape, float(side))
            if gap <= distance + EPS:
                found.append((gap, side, shape))
    return found


def zones(broadphase: Broadphase, box: Box) -> list[Shape]:
    x, y, half_width, half_height = box._x, box._y, box._half_width, box._half_height
    near = broadphase.terrain.within(
        x - half_width, y - half_height, x + half_width, y + half_height
    ).zones
    found = [shape for shape in near if overlap(shape, x, y, half_width, half_height)]
    return found if box._outline is None else [each for each in found if meets(box, each, -EPS)]


def drop(broadphase: Broadphase, box: Box) -> bool:
    # A platform that a script has just moved is, for its riders, still where it was.
    moved = [each for each in broadphase.along(box) if each._shift_x != 0.0 or each._shift_y != 0.0]
    places = [(each._x, each._y) for each in moved]
    for each in moved:
        each._x -= each._shift_x
        each._y -= each._shift_y
    under = floors(broadphase, box)
    for each, place in zip(moved, places, strict=True):
        each._x, each._y = place
    if not under or any(shape._stops != ONE_WAY for shape in under):
        return False
    # A lift may sink faster than the body starts to fall, and would catch it again.
    box._dropped = [shape for shape in under if isinstance(shape, Box)] or None
    box._y += _DROP * box._down
    return True


def free(broadphase: Broadphase, box: Box, dx: float, dy: float) -> bool:
    x, y = box._x, box._y
    try:
        slide_x(broadphase, box, x + dx)
        slide_y(broadphase, box, y + dy)
        return abs(box._x - x - dx) <= EPS and abs(box._y - y - dy) <= EPS
    finally:
        box._x, box._y = x, y


def ground_ahead(broadphase: Broadphase, box: Box, side: float, depth: float) -> bool:
    x, feet, down = box._x + side * (box._half_width + 2.0 * EPS), feet_depth(box), box._down
    # Going down a slope, a box rests on its trailing corner and its leading one is in the air.
    depth += 2.0 * box._half_width * min(box._floor_slope, STEEPEST)
    for shape in broadphase.obstacles(box, box._x + side, box._y + down * depth):
        if abs(shape._x - x) <= shape._half_width:
            top = ground_of(shape, x, down) * down
            end = top if shape._stops == ONE_WAY else ground_of(shape, x, -down) * down
            if top <= feet + depth + EPS and end >= feet - 8.0 * EPS:
                return True
    return False


def widen(broadphase: Broadphase, box: Box, half_width: float) -> None:
    """Give `box` a greater half width. On a one-way slope, lift it so that it stays on top."""
    under = floors(broadphase, box)
    growth, down = half_width - box._half_width, box._down
    box._half_width = half_width
    for shape in under:
        if shape._stops == ONE_WAY and shape._slope is not None:
            # Lower it from above, as the slope may go on in a piece that it only now reaches.
            y = box._y
            box._y -= down * growth * abs(shape._slope.ground_slope(down))
            box._indexed_left = INF  # its broadphase cells are those of its old size
            slide_y(broadphase, box, y)
            return
