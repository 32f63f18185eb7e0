"""Finding the first terrain or body on a line."""

from __future__ import annotations

import math
from typing import Any, Final

from hoptick.physics.kernel.box_sets import BoxSet
from hoptick.physics.kernel.boxes import INF, ONE_WAY, OPEN, Box, Shape, by_order
from hoptick.physics.kernel.broadphase import Broadphase
from hoptick.physics.kernel.convex import Entry
from hoptick.physics.kernel.outlines import ray_entry
from hoptick.physics.kernel.terrain import CELL, bounds

_EVEN_STRIDES: Final = 128


def first_on_line(
    broadphase: Broadphase,
    x: float,
    y: float,
    dx: float,
    dy: float,
    members: BoxSet | None,
    ignore: Any,
) -> tuple[Shape | None, Entry]:
    """Return what a line meets first, of terrain and `members`, or with None all solid bodies."""
    length = math.sqrt(dx * dx + dy * dy)
    down = ignore._down if isinstance(ignore, Box) else 1.0
    first: Shape | None = None
    best: Entry = INF, 0.0, 0.0
    done = near = 0.0
    while near < 1.0 and (first is None or best[0] > near):
        # The line is searched in strides. The first are short, so that a near hit is cheap.
        done += CELL if done < CELL * _EVEN_STRIDES else done / 16.0
        far = done / length if done < length else 1.0
        left, right = min(x + dx * near, x + dx * far), max(x + dx * near, x + dx * far)
        top, bottom = min(y + dy * near, y + dy * far), max(y + dy * near, y + dy * far)
        shapes = broadphase.terrain.within(left, top, right, bottom).solids
        left, top, right, bottom = left - 1.0, top - 1.0, right + 1.0, bottom + 1.0
        if members is None:
            boxes = [b for b in broadphase.boxes_in(left, top, right, bottom) if b._stops != OPEN]
        else:
            boxes = members.near(left, top, right, bottom)
        boxes = [
            box
            for box in boxes
            if _lies_across(box, x, y, dx, dy)
            and (ignore is None or (box is not ignore and box.owner is not ignore))
        ]
        boxes.sort(key=by_order)
        for shape in [*shapes, *boxes]:
            if (
                left - shape._half_width < shape._x < right + shape._half_width
                and top - shape._half_height < shape._y < bottom + shape._half_height
            ):
                entry = _entry(shape, x, y, dx, dy, down)
                if entry[0] < best[0]:
                    first, best = shape, entry
        near = far
    return first, best


def _lies_across(box: Box, x: float, y: float, dx: float, dy: float) -> bool:
    """Whether a line that goes on for ever comes within a px of the upright box round `box`."""
    reach = (box._half_width + 1.0) * abs(dy) + (box._half_height + 1.0) * abs(dx)
    return abs((box._x - x) * dy - (box._y - y) * dx) <= reach


def _entry(shape: Shape, x: float, y: float, dx: float, dy: float, down: float) -> Entry:
    """Return the fraction of a line at which it enters a shape, or `INF`, and the normal there.

    This is Cyrus-Beck clipping.
    """
    if isinstance(shape, Box) and shape._outline is not None:
        part, nx, ny = ray_entry(shape, x, y, dx, dy)
        is_passed = shape._stops == ONE_WAY and ny * down >= 0.0
        return (INF, 0.0, 0.0) if part > 1.0 or is_passed else (part, nx, ny)
    left, top, right, bottom = bounds(shape)
    rise = fall = 0.0
    if (slope := shape._slope) is not None:
        top, rise, bottom, fall = slope.top, slope.top_slope, slope.bottom, slope.bottom_slope
    sides = [
        (rise, -1.0, top - y + rise * (x - left)),
        (-fall, 1.0, y - bottom - fall * (x - left)),
        (-1.0, 0.0, left - x),
        (1.0, 0.0, x - right),
    ]
    enter, leave, normal = 0.0, INF, (0.0, 0.0)
    for nx, ny, outside in sides:
        speed = nx * dx + ny * dy
        if speed > 0.0:
            leave = min(leave, -outside / speed)
        elif speed < 0.0:
            if outside >= 0.0 and (-outside / speed > enter or normal == (0.0, 0.0)):
                size = math.sqrt(nx * nx + ny * ny)
                enter, normal = abs(outside / speed), (nx / size + 0.0, ny / size)
        elif outside > 0.0:
            return INF, 0.0, 0.0
    if enter > 1.0 or enter >= leave or (shape._stops == ONE_WAY and normal[1] * down >= 0.0):
        return INF, 0.0, 0.0
    return enter, normal[0], normal[1]
