"""Raycasts: finding the first terrain or body on a line."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

from hoptick.errors import GameError
from hoptick.physics.blocks import Point
from hoptick.physics.kernel.box_sets import BoxSet
from hoptick.physics.kernel.boxes import Box
from hoptick.physics.kernel.broadphase import MAX_COORDINATE, Broadphase
from hoptick.physics.kernel.rays import first_on_line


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
    broadphase: Broadphase, start: Point, end: Point, members: BoxSet | None, ignore: object
) -> Hit | None:
    """Return the first hit on terrain or on one of `members`. None stands for all solid bodies."""
    (x, y), end_x, end_y, most = start, end[0], end[1], MAX_COORDINATE
    if not (abs(x) <= most and abs(y) <= most and abs(end_x) <= most and abs(end_y) <= most):
        raise GameError(f"a ray must stay within {MAX_COORDINATE:g} px, unlike {start} to {end}")
    dx, dy = end_x - x, end_y - y
    shape, (part, nx, ny) = first_on_line(broadphase, x, y, dx, dy, members, ignore)
    if shape is None:
        return None
    owner = shape.owner if isinstance(shape, Box) else None
    return Hit((x + dx * part, y + dy * part), (nx, ny), math.sqrt(dx * dx + dy * dy) * part, owner)
