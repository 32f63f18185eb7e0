"""Finding the way round a corner that a box has only just caught."""

from __future__ import annotations

from hoptick.physics.kernel.boxes import EPS, INF, Box
from hoptick.physics.kernel.broadphase import Broadphase
from hoptick.physics.kernel.sweeps import slide_x, slide_y


def way_round(broadphase: Broadphase, box: Box, is_level: bool, ahead: float, most: float) -> float:
    """Return the least shift across a move that lets it go `ahead` px along x, or else along y.

    It is 0 if nothing is in the way, or if no shift of up to `most` px helps.
    """
    if _passes(broadphase, box, is_level, 0.0, ahead):
        return 0.0
    shifts: list[float] = []
    for side in (-1.0, 1.0):
        x, y = (ahead, side * most) if is_level else (side * most, ahead)
        for shape in broadphase.obstacles(box, box._x + x, box._y + y, INF):
            if shape._slope is not None:
                shifts += [side * min(abs(ahead) * part, most) for part in (0.5, 1.0, 2.0)]
            if is_level:
                shifts.append(shape._y + side * (shape._half_height + box._half_height) - box._y)
            else:
                shifts.append(shape._x + side * (shape._half_width + box._half_width) - box._x)
    for _, shift in sorted({(abs(each), each) for each in shifts if abs(each) <= most + EPS}):
        if _passes(broadphase, box, is_level, shift, ahead):
            return shift
    return 0.0


def _passes(broadphase: Broadphase, box: Box, is_level: bool, shift: float, ahead: float) -> bool:
    x, y = box._x, box._y
    to_x, to_y = (x + ahead, y + shift) if is_level else (x + shift, y + ahead)
    try:
        if is_level:
            slide_y(broadphase, box, to_y)
        slide_x(broadphase, box, to_x)
        if not is_level:
            slide_y(broadphase, box, to_y)
        return abs(box._x - to_x) <= EPS and abs(box._y - to_y) <= EPS
    finally:
        box._x, box._y = x, y
