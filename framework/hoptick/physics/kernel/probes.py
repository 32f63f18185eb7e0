"""Questions that a body asks about its surroundings."""

from __future__ import annotations

from typing import Final

from hoptick.physics.kernel.boxes import EPS, INF, ONE_WAY, STEEPEST, Box, Shape, overlap
from hoptick.physics.kernel.contacts import rests_on, wall_gap
from hoptick.physics.kernel.index import Index
from hoptick.physics.kernel.sweeps import feet_depth, ground_of, slide_x, slide_y

_DROP: Final = 1e-4
"""Enough to be past the top of a one-way floor, and too little to see."""


def floors(index: Index, box: Box) -> list[Shape]:
    return [shape for shape in index.obstacles(box, box.cx, box.cy) if rests_on(box, shape)]


def walls(index: Index, box: Box, distance: float) -> list[tuple[float, int, Shape]]:
    found: list[tuple[float, int, Shape]] = []
    for side in (-1, 1):
        for shape in index.obstacles(box, box.cx + side * distance, box.cy):
            gap = wall_gap(box, shape, float(side))
            if gap <= distance + EPS:
                found.append((gap, side, shape))
    return found


def zones(index: Index, box: Box) -> list[Shape]:
    x, y, hw, hh = box.cx, box.cy, box.hw, box.hh
    near = index.terrain.within(x - hw, y - hh, x + hw, y + hh).zones
    return [shape for shape in near if overlap(shape, x, y, hw, hh)]


def drop(index: Index, box: Box) -> bool:
    # A platform that a script has just moved is, for its riders, still where it was.
    moved = [each for each in index.along(box) if each.shift_x != 0.0 or each.shift_y != 0.0]
    places = [(each.cx, each.cy) for each in moved]
    for each in moved:
        each.cx -= each.shift_x
        each.cy -= each.shift_y
    under = floors(index, box)
    for each, place in zip(moved, places, strict=True):
        each.cx, each.cy = place
    if not under or any(shape._stops != ONE_WAY for shape in under):
        return False
    # A lift may sink faster than the body starts to fall, and would catch it again.
    box._dropped = [shape for shape in under if isinstance(shape, Box)] or None
    box.cy += _DROP * box._down
    return True


def free(index: Index, box: Box, dx: float, dy: float) -> bool:
    x, y = box.cx, box.cy
    try:
        slide_x(index, box, x + dx)
        slide_y(index, box, y + dy)
        return abs(box.cx - x - dx) <= EPS and abs(box.cy - y - dy) <= EPS
    finally:
        box.cx, box.cy = x, y


def ground_ahead(index: Index, box: Box, side: float, depth: float) -> bool:
    x, feet, down = box.cx + side * (box.hw + 2.0 * EPS), feet_depth(box), box._down
    # Going down a slope, a box rests on its trailing corner and its leading one is in the air.
    depth += 2.0 * box.hw * min(box.floor_slope, STEEPEST)
    for shape in index.obstacles(box, box.cx + side, box.cy + down * depth):
        if abs(shape.cx - x) <= shape.hw:
            top = ground_of(shape, x, down) * down
            end = top if shape._stops == ONE_WAY else ground_of(shape, x, -down) * down
            if top <= feet + depth + EPS and end >= feet - 8.0 * EPS:
                return True
    return False


def widen(index: Index, box: Box, hw: float) -> None:
    """Give `box` a greater half width. On a one-way slope, lift it so that it stays on top."""
    under = floors(index, box)
    growth, down = hw - box.hw, box._down
    box.hw = hw
    for shape in under:
        if shape._stops == ONE_WAY and shape.slant is not None:
            # Lower it from above, as the slope may go on in a piece that it only now reaches.
            y = box.cy
            box.cy -= down * growth * abs(shape.slant.ground_slope(down))
            box.claim_left = INF  # the cells that it has claimed are those of its old size
            slide_y(index, box, y)
            return
