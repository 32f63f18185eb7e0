"""What the move `Pushable` needs of physics: finding a body's neighbours, and shifting it."""

from typing import cast

from hoptick.physics.body import Body
from hoptick.physics.kernel import probes
from hoptick.physics.kernel.boxes import BODY, EPS, collides
from hoptick.physics.kernel.riders import move_with_riders

Direction = tuple[int, int]

_FLUSH_PX = 10 * EPS


def neighbours(body: Body, direction: Direction) -> list[Body]:
    """Return the bodies that lie against one side of `body` and collide with it, oldest first."""
    dx, dy = direction
    found = []
    for other in cast("dict[Body, None]", body._broadphase().along(body)):
        gap_x = abs(other._x - body._x) - other._half_width - body._half_width
        gap_y = abs(other._y - body._y) - other._half_height - body._half_height
        gap, beside = (gap_x, gap_y) if dx else (gap_y, gap_x)
        is_ahead = (other._x - body._x) * dx + (other._y - body._y) * dy > 0
        is_flush = is_ahead and abs(gap) <= _FLUSH_PX and beside < -EPS
        if is_flush and other._role == BODY and collides(body, other):
            found.append(other)
    return sorted(found, key=lambda each: each._order)


def shift(body: Body, dx: float, dy: float) -> None:
    """Move a body and its riders now, as far as obstacles allow. Its velocity stays as it is."""
    space, velocity = body._require_space(), (body.vx, body.vy)
    body.vx, body.vy = float(dx), float(dy)
    move_with_riders(space._broadphase, body, 1.0, {})
    body.vx, body.vy = velocity
    space._broadphase.mark_stale(body)
    space._body_moved(body, 0, 0, is_teleport=False)


def way_to_a_drop(body: Body, side: int, distance: float) -> float:
    """Return how far a body can go sideways, up to `distance`, before it has no floor.

    A whole step could take it right across a gap that is exactly as wide as it is.
    """
    broadphase, x = body._broadphase(), body._x
    floors = [each for each in probes.floors(broadphase, body) if each._slope is None]
    ends = [(each._x - x) * side + each._half_width + body._half_width for each in floors]
    if not ends or max(ends) >= distance:
        return distance
    body._x = x + side * max(ends)
    has_floor = bool(probes.floors(broadphase, body))
    body._x = x
    return distance if has_floor else max(ends)
