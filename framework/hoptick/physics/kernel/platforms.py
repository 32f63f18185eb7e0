"""Moving platforms, which carry the bodies that stand on them and push those in the way."""

from __future__ import annotations

from typing import Final

from hoptick.physics.kernel.boxes import (
    BODY,
    EPS,
    OPEN,
    PUSH_TIME,
    SOLID,
    Box,
    by_order,
    collides,
    overlap,
)
from hoptick.physics.kernel.broadphase import Broadphase, cells_cover
from hoptick.physics.kernel.impacts import record_push, record_stop
from hoptick.physics.kernel.motion import walk
from hoptick.physics.kernel.riders import Riders, Starts, carry, find_riders
from hoptick.physics.kernel.sweeps import slide_x, slide_y

_MAX_PUSH_CHAIN: Final = 64

Shoved = dict[Box, tuple[float, Riders]]
"""The bodies that platforms have pushed, each with the x and the riders that it had before."""


def move_platforms(
    broadphase: Broadphase, platforms: list[Box], dt: float, crushed: list[Box]
) -> Starts:
    """Move them, and give the place that each body they moved had before."""
    active: list[Box] = []
    for box in platforms:
        if box.vx != 0.0 or box.vy != 0.0 or box._shift_x != 0.0 or box._shift_y != 0.0:
            active.append(box)
        elif box._moving:
            box._moving, box._previous_x, box._previous_y = False, box._x, box._y
    starts: Starts = {}
    if active:
        riders: Riders = {}
        for box in active:
            _advance(broadphase, box, dt, riders)
        if riders:
            _carry(broadphase, active, riders, starts)
        _push_all(broadphase, active, starts, crushed)
    return starts


def _advance(broadphase: Broadphase, platform: Box, dt: float, riders: Riders) -> None:
    """Move a platform, and add those who stood on it before to `riders`."""
    x, y = platform._x, platform._y
    platform._previous_x = platform._x = x - platform._shift_x
    platform._previous_y = platform._y = y - platform._shift_y
    platform._shift_x = platform._shift_y = 0.0
    if not _is_alone(platform):
        find_riders(broadphase, platform, riders)
    platform._x, platform._y, platform._moving = x, y, True
    vx, vy = platform.vx, platform.vy
    hit = slide_x(broadphase, platform, x + vx * dt)
    if hit is not None:
        record_stop(broadphase, platform, hit, vx, 0.0, vx, vy)
        platform.vx = 0.0
    hit = slide_y(broadphase, platform, y + vy * dt) if vy != 0.0 else None
    if hit is not None:
        record_stop(broadphase, platform, hit, 0.0, vy, vx, vy)
        platform.vy = 0.0
    broadphase.track(platform)
    broadphase.track_start(platform)
    broadphase.mark_stale(platform)
    broadphase.mark_neighbours_stale(platform)


def _is_alone(platform: Box) -> bool:
    """Return True only if no body is near where the platform is or was, so no search is needed."""
    if not (
        cells_cover(platform, platform._x, platform._y)
        and cells_cover(platform, platform._previous_x, platform._previous_y)
    ):
        return False
    for cell in platform._cells:
        for box in cell.boxes:
            if box._role == BODY:
                return False
    return True


def _carry(broadphase: Broadphase, platforms: list[Box], riders: Riders, starts: Starts) -> None:
    places = {box: (box._x, box._y) for box in riders}
    shifts = {each: (each._x - each._previous_x, each._y - each._previous_y) for each in platforms}
    broadphase.carrying = True
    try:
        for box in carry(broadphase, riders, shifts):
            starts[box] = places[box]
    finally:
        broadphase.carrying = False


def _push_all(
    broadphase: Broadphase, platforms: list[Box], starts: Starts, crushed: list[Box]
) -> None:
    pushes: list[tuple[Box, Box]] = []
    shoved: Shoved = {}
    for platform in platforms:
        if platform._stops != OPEN and not _is_alone(platform):
            near = [box for box in broadphase.along(platform) if box._role == BODY]
            for box in sorted(near, key=by_order):
                if collides(box, platform) and _push(
                    broadphase, platform, box, starts, shoved, crushed
                ):
                    pushes.append((platform, box))
    for box, (x, riders) in shoved.items():
        if riders and box._x != x:
            left_behind = {each: riders[each] for each in riders if each not in shoved}
            places = {each: (each._x, each._y) for each in left_behind}
            for rider in carry(broadphase, left_behind, {box: (box._x - x, 0.0)}):
                starts.setdefault(rider, places[rider])
    for platform, box in pushes:  # a later push may have undone an earlier one
        if (
            overlap(platform, box._x, box._y, box._half_width, box._half_height)
            and box not in crushed
        ):
            crushed.append(box)


def _push(
    broadphase: Broadphase,
    platform: Box,
    box: Box,
    starts: Starts,
    shoved: Shoved,
    crushed: list[Box],
) -> bool:
    """Keep `box` on the side of `platform` that it began on. True if a solid one pushed it."""
    x, y = starts.get(box, (box._x, box._y))
    extent_x = platform._half_width + box._half_width
    extent_y = platform._half_height + box._half_height
    solid = platform._stops == SOLID
    if abs(y - platform._previous_y) < extent_y - EPS:
        side = 1.0 if x > platform._previous_x else -1.0
        goal = platform._x + side * extent_x
        if (
            not solid
            or abs(x - platform._previous_x) < extent_x - EPS
            or (goal - box._x) * side <= EPS
        ):
            return False
        sideways = True
    else:
        side = 1.0 if y > platform._previous_y else -1.0
        goal = platform._y + side * platform._half_height + side * box._half_height
        if abs(box._x - platform._x) >= extent_x - EPS or (goal - box._y) * side <= EPS:
            return False
        if side == box._down and not solid:
            return False
        sideways = False
    broadphase.collide(box, platform, PUSH_TIME)
    passed, box._dropped = box._dropped, [platform, *(box._dropped or [])]
    arrived = _shove(broadphase, box, goal, sideways, starts, shoved, 0)
    box._dropped = passed
    record_push(broadphase, box, platform, side if sideways else 0.0, 0.0 if sideways else side)
    if solid and not arrived and box not in crushed:
        crushed.append(box)
    return solid


def _shove(
    broadphase: Broadphase,
    box: Box,
    goal: float,
    sideways: bool,
    starts: Starts,
    shoved: Shoved,
    depth: int,
) -> bool:
    """Move `box` to `goal`, and the solid bodies in its way ahead of it. False if it is stuck."""
    if box not in starts:
        starts[box] = box._x, box._y
    if box not in shoved:
        riders: Riders = {}
        if sideways and box._may_have_riders:
            find_riders(broadphase, box, riders)
        shoved[box] = box._x, riders
    broadphase.mark_stale(box)
    while True:
        broadphase.trace(box)
        if sideways and box._contacts & box._footing:
            walk(broadphase, box, goal)
        hit = slide_x(broadphase, box, goal) if sideways else slide_y(broadphase, box, goal)
        broadphase.trace(box)
        broadphase.track(box)
        rest = goal - (box._x if sideways else box._y)
        if abs(rest) <= EPS:
            return True
        if not isinstance(hit, Box) or hit._role != BODY or depth >= _MAX_PUSH_CHAIN:
            return False
        broadphase.collide(box, hit, PUSH_TIME)
        before = hit._x if sideways else hit._y
        _shove(broadphase, hit, before + rest, sideways, starts, shoved, depth + 1)
        if abs((hit._x if sideways else hit._y) - before) <= EPS:
            return False
