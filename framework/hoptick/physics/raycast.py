"""Raycasts: finding the first terrain or body on a line."""

from __future__ import annotations

import math
from collections.abc import Container, Iterator
from typing import Any, NamedTuple

from hoptick.errors import GameError
from hoptick.physics.blocks import Point
from hoptick.physics.kernel.boxes import ONE_WAY, OPEN, Box, Shape, by_order
from hoptick.physics.kernel.broadphase import MAX_COORDINATE, Broadphase
from hoptick.physics.kernel.outlines import ray_entry
from hoptick.physics.kernel.terrain import CELL, bounds

_EVEN_STRIDES = 128


class Hit(NamedTuple):
    """What `Space.ray` hit, and where.

    A ray that starts inside something has a `distance` of 0 and a `normal` of (0, 0).
    """

    point: Point
    """Where the ray ended, as (x, y) in px."""
    normal: Point
    """The unit vector that points out of the face that was hit."""
    distance: float
    """How far the ray went, in px."""
    owner: Any
    """The entity that was hit, or None for terrain."""


def cast_ray(
    broadphase: Broadphase, start: Point, end: Point, members: Container[Box] | None, ignore: object
) -> Hit | None:
    """Return the first hit on terrain or on one of `members`. None stands for all solid bodies."""
    x, y, dx, dy = *start, end[0] - start[0], end[1] - start[1]
    if not all(abs(each) <= MAX_COORDINATE for each in (*start, *end)):
        raise GameError(f"a ray must stay within {MAX_COORDINATE:g} px, unlike {start} to {end}")
    length = math.sqrt(dx * dx + dy * dy)
    down = ignore._down if isinstance(ignore, Box) else 1.0
    best: tuple[float, Point, Shape] | None = None
    for near, far in _strides(length):
        left, right = sorted((x + dx * near, x + dx * far))
        top, bottom = sorted((y + dy * near, y + dy * far))
        boxes = [
            box
            for box in broadphase.boxes_in(left, top, right, bottom)
            if (box._stops != OPEN if members is None else box in members)
            and (ignore is None or (box is not ignore and _owner(box) is not ignore))
        ]
        boxes.sort(key=by_order)
        for shape in (*broadphase.terrain.within(left, top, right, bottom).solids, *boxes):
            extent_x, extent_y = shape._half_width + 1.0, shape._half_height + 1.0
            if not (
                left - extent_x < shape._x < right + extent_x
                and top - extent_y < shape._y < bottom + extent_y
            ):
                continue
            entry = _entry(shape, x, y, dx, dy, down)
            if entry is not None and (best is None or entry[0] < best[0]):
                best = *entry, shape
        if best is not None and best[0] <= far:
            part, normal, shape = best
            return Hit((x + dx * part, y + dy * part), normal, length * part, _owner(shape))
    return None


def _owner(shape: Shape) -> Any:
    return shape.owner if isinstance(shape, Box) else None


def _strides(length: float) -> Iterator[tuple[float, float]]:
    """Split a line into ranges of fractions. The first are short, so that a near hit is cheap."""
    done = 0.0
    while (ahead := done + (CELL if done < CELL * _EVEN_STRIDES else done / 16)) < length:
        yield done / length, ahead / length
        done = ahead
    yield (done / length if done else 0.0), 1.0


def _entry(
    shape: Shape, x: float, y: float, dx: float, dy: float, down: float
) -> tuple[float, Point] | None:
    """Return the fraction of a line at which it enters a shape, and the normal there.

    This is Cyrus-Beck clipping.
    """
    if isinstance(shape, Box) and shape._outline is not None:
        part, nx, ny = ray_entry(shape, x, y, dx, dy)
        return (
            None if part > 1 or (shape._stops == ONE_WAY and ny * down >= 0) else (part, (nx, ny))
        )
    left, top, right, bottom = bounds(shape)
    rise = fall = 0.0
    if (slope := shape._slope) is not None:
        top, rise, bottom, fall = slope.top, slope.top_slope, slope.bottom, slope.bottom_slope
    sides = (
        (rise, -1.0, top - y + rise * (x - left)),
        (-fall, 1.0, y - bottom - fall * (x - left)),
        (-1.0, 0.0, left - x),
        (1.0, 0.0, x - right),
    )
    enter, leave, normal = 0.0, math.inf, (0.0, 0.0)
    for nx, ny, outside in sides:
        speed = nx * dx + ny * dy
        if speed > 0:
            leave = min(leave, -outside / speed)
        elif speed < 0:
            if outside >= 0 and (-outside / speed > enter or normal == (0.0, 0.0)):
                size = math.sqrt(nx * nx + ny * ny)
                enter, normal = abs(outside / speed), (nx / size + 0.0, ny / size)
        elif outside > 0:
            return None
    if enter > 1 or enter >= leave or (shape._stops == ONE_WAY and normal[1] * down >= 0):
        return None
    return enter, normal
