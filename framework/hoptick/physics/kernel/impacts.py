"""Records what has stopped or bounced a body, for those who wait for its hits."""

from __future__ import annotations

from hoptick.physics.kernel.boxes import CEILING, FLOOR, LEFT, RIGHT, STEEPEST, Box, Shape
from hoptick.physics.kernel.broadphase import Broadphase
from hoptick.physics.kernel.convex import difference, facing
from hoptick.physics.kernel.outlines import box_part


def side_of(nx: float, ny: float) -> int:
    """Return the contact that a box has with a face that has this normal."""
    if abs(nx) > abs(ny) * STEEPEST:
        return LEFT if nx > 0.0 else RIGHT
    return FLOOR if ny < 0.0 else CEILING


def record(
    broadphase: Broadphase, box: Box, shape: Shape, nx: float, ny: float, vx: float, vy: float
) -> None:
    """Note that `box`, at the velocity (vx, vy), has hit a face of `shape` with that normal."""
    x = _middle(box._x, box._half_width, shape._x, shape._half_width, nx)
    y = _middle(box._y, box._half_height, shape._y, shape._half_height, ny)
    if box._reports_hits:
        broadphase.impacts.append((box, shape, (x, y), (nx, ny), (vx, vy)))
    if isinstance(shape, Box) and shape._reports_hits:
        broadphase.impacts.append((shape, box, (x, y), (0.0 - nx, 0.0 - ny), (shape.vx, shape.vy)))


def _middle(centre: float, half: float, other: float, other_half: float, normal: float) -> float:
    """Return the middle of the contact between two boxes, on one axis."""
    if normal != 0.0:
        return centre - half if normal > 0.0 else centre + half
    return (max(centre - half, other - other_half) + min(centre + half, other + other_half)) / 2.0


def record_stop(
    broadphase: Broadphase, box: Box, shape: Shape, dx: float, dy: float, vx: float, vy: float
) -> None:
    """Note that `shape` has stopped a move along (dx, dy), unless `box` was leaning on it."""
    if box._reports_hits or (isinstance(shape, Box) and shape._reports_hits):
        hull = difference(box_part(shape), box_part(box))
        _, nx, ny = facing(hull, box._x - shape._x, box._y - shape._y, dx, dy)
        if not box._contacts & side_of(nx, ny) and vx * nx + vy * ny < 0.0:
            record(broadphase, box, shape, nx, ny, vx, vy)


def record_push(broadphase: Broadphase, box: Box, platform: Box, nx: float, ny: float) -> None:
    """Note that a platform has run into `box`, unless the box's own move will report it."""
    if box._reports_hits or platform._reports_hits:
        side = side_of(nx, ny)
        if not box._contacts & side and box.vx * nx + box.vy * ny >= 0.0:
            record(broadphase, box, platform, nx, ny, box.vx, box.vy)
