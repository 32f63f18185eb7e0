"""Finding what a shape has passed through as it turned between two steps."""

from __future__ import annotations

import math

from hoptick import angles
from hoptick.physics.kernel.boxes import INF, Box
from hoptick.physics.kernel.broadphase import Broadphase
from hoptick.physics.kernel.convex import Outline, rectangle
from hoptick.physics.kernel.outlines import gap

_JUMP_DEGREES = 90.0  # A turn of this much is drawn as a jump, and so it meets nothing either.
_SMALLEST_SWING_PX = 2.0  # If no corner moves further, the tests before and after it are enough.
_NEAR_PX = 0.1


def sweep_turn(broadphase: Broadphase, body: Box, before: float) -> None:
    """Note as collisions of this step the bodies that `body` met as it turned from `before`."""
    turn = angles.difference(before, body._angle)
    reach = body._half_width + body._half_height
    if abs(turn) >= _JUMP_DEGREES or reach * math.radians(abs(turn)) <= _SMALLEST_SWING_PX:
        return
    parts, radius = [rectangle(body._half_width, body._half_height)], 0.0
    if body._outline is not None:
        parts, radius = body._outline.parts, body._outline.radius
    arm = max(angles.length(*corner) for part in parts for corner in part)
    x, y, ghost = body._x, body._y, Box()

    def meeting_time(other: Box) -> float:
        """Advance each time by as much as cannot close the gap, until it is closed."""
        dx = x - body._previous_x - other._x + other._previous_x
        dy = y - body._previous_y - other._y + other._previous_y
        speed, time = arm * math.radians(abs(turn)) + angles.length(dx, dy), 0.0
        while time < 1:
            ghost._x, ghost._y = x - dx * (1 - time), y - dy * (1 - time)
            ghost._outline = Outline(parts, radius, *angles.direction(before + turn * time))
            if (distance := gap(ghost, other)) < _NEAR_PX:
                return time or INF  # What it touched at the start has been reported already.
            time += distance / speed
        return INF

    far = arm + radius + abs(x - body._previous_x) + abs(y - body._previous_y)
    for other in broadphase.boxes_near(x, y, far, far):
        if other is not body and (time := meeting_time(other)) < INF:
            broadphase.collide(body, other, time)
