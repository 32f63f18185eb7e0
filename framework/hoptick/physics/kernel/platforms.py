"""Platforms move first: then they carry who stands on them, and push who is in the way."""

from __future__ import annotations

from typing import Final

from hoptick.physics.kernel.boxes import (
    BODY,
    EPS,
    FLOOR,
    OPEN,
    SOLID,
    Box,
    by_order,
    collides,
    overlap,
)
from hoptick.physics.kernel.contacts import rests_on
from hoptick.physics.kernel.index import Index, claims
from hoptick.physics.kernel.motion import walk
from hoptick.physics.kernel.sweeps import slide_x, slide_y

_LONGEST_CHAIN: Final = 64

Starts = dict[Box, tuple[float, float]]


def move_platforms(index: Index, platforms: list[Box], dt: float, crushed: list[Box]) -> Starts:
    """Move them, and give the place that each body they moved had before."""
    active: list[Box] = []
    for box in platforms:
        if box.vx != 0.0 or box.vy != 0.0 or box.shift_x != 0.0 or box.shift_y != 0.0:
            active.append(box)
        elif box.moving:
            box.moving, box.px, box.py = False, box.cx, box.cy
    starts: Starts = {}
    if active:
        loads = [_advance(index, box, dt) for box in active]
        if any(loads):
            _carry(index, active, loads, starts)
        _push_all(index, active, starts, crushed)
    return starts


def _advance(index: Index, platform: Box, dt: float) -> list[Box]:
    """Move a platform, and give those who stood on it before."""
    x, y = platform.cx, platform.cy
    platform.px = platform.cx = x - platform.shift_x
    platform.py = platform.cy = y - platform.shift_y
    platform.shift_x = platform.shift_y = 0.0
    load = _riders(index, platform)
    platform.cx, platform.cy, platform.moving = x, y, True
    if slide_x(index, platform, x + platform.vx * dt) is not None:
        platform.vx = 0.0
    if platform.vy != 0.0 and slide_y(index, platform, y + platform.vy * dt) is not None:
        platform.vy = 0.0
    index.follow(platform)
    index.disturb(platform)
    index.disturb_around(platform)
    return load


def _is_alone(platform: Box) -> bool:
    """True only if no body is near where it is or was, which spares it the searches."""
    if not (
        claims(platform, platform.cx, platform.cy) and claims(platform, platform.px, platform.py)
    ):
        return False
    for cell in platform.cells:
        for box in cell.boxes:
            if box.role == BODY:
                return False
    return True


def _riders(index: Index, platform: Box) -> list[Box]:
    if _is_alone(platform):
        return []
    stack = [platform]
    for carrier in stack:
        if carrier.stops != OPEN:
            top = carrier.cy - carrier.hh
            left, right = carrier.cx - carrier.hw, carrier.cx + carrier.hw
            for box in index.boxes_in(left, top - 1.0, right, top):
                stands = box.role == BODY and box.vy >= 0.0 and rests_on(box, carrier)
                if stands and collides(box, carrier) and box not in stack:
                    stack.append(box)
    return stack[1:]


def _carry(index: Index, platforms: list[Box], loads: list[list[Box]], starts: Starts) -> None:
    rides: Starts = {}
    for platform, load in zip(platforms, loads, strict=True):
        dx, dy = platform.cx - platform.px, platform.cy - platform.py
        for box in load:
            if box not in rides or dy < rides[box][1] - EPS:  # the one that ends up highest
                rides[box] = dx, dy
                starts[box] = box.cx, box.cy
    # Up, across, down, and the foremost first, so that solid riders don't stop one another.
    index.carrying = True
    try:
        for box in sorted(rides, key=lambda each: each.cy):
            if rides[box][1] < 0.0:
                slide_y(index, box, box.cy + rides[box][1])
                index.follow(box)
        for box in sorted(rides, key=lambda each: -each.cx if rides[each][0] > 0.0 else each.cx):
            walk(index, box, box.cx + rides[box][0])
            index.follow(box)
        for box in sorted(rides, key=lambda each: -each.cy):
            if rides[box][1] > 0.0:
                slide_y(index, box, box.cy + rides[box][1])
                index.follow(box)
            index.disturb(box)
    finally:
        index.carrying = False


def _push_all(index: Index, platforms: list[Box], starts: Starts, crushed: list[Box]) -> None:
    pushes: list[tuple[Box, Box]] = []
    for platform in platforms:
        if platform.stops != OPEN and not _is_alone(platform):
            near = [box for box in index.along(platform) if box.role == BODY]
            for box in sorted(near, key=by_order):
                if collides(box, platform) and _push(index, platform, box, starts, crushed):
                    pushes.append((platform, box))
    for platform, box in pushes:  # a later push may have undone an earlier one
        if overlap(platform, box.cx, box.cy, box.hw, box.hh) and box not in crushed:
            crushed.append(box)


def _push(index: Index, platform: Box, box: Box, starts: Starts, crushed: list[Box]) -> bool:
    """Keep `box` on the side of `platform` that it began on. True if a solid one pushed it."""
    x, y = starts.get(box, (box.cx, box.cy))
    wide, high = platform.hw + box.hw, platform.hh + box.hh
    solid = platform.stops == SOLID
    if abs(y - platform.py) < high - EPS:
        side = 1.0 if x > platform.px else -1.0
        goal = platform.cx + side * wide
        if not solid or abs(x - platform.px) < wide - EPS or (goal - box.cx) * side <= EPS:
            return False
        sideways = True
    else:
        side = 1.0 if y > platform.py else -1.0
        goal = platform.cy + side * platform.hh + side * box.hh
        if abs(box.cx - platform.cx) >= wide - EPS or (goal - box.cy) * side <= EPS:
            return False
        if side > 0.0 and not solid:
            return False
        sideways = False
    passed, box.dropped = box.dropped, [platform, *(box.dropped or [])]
    arrived = _shove(index, box, goal, sideways, starts, 0)
    box.dropped = passed
    if solid and not arrived and box not in crushed:
        crushed.append(box)
    return solid


def _shove(index: Index, box: Box, goal: float, sideways: bool, starts: Starts, depth: int) -> bool:
    """Move `box` to `goal`, and the solid bodies in its way ahead of it. False if it is stuck."""
    if box not in starts:
        starts[box] = box.cx, box.cy
    index.disturb(box)
    while True:
        if sideways and box.contacts & FLOOR:
            walk(index, box, goal)
        hit = slide_x(index, box, goal) if sideways else slide_y(index, box, goal)
        index.follow(box)
        rest = goal - (box.cx if sideways else box.cy)
        if abs(rest) <= EPS:
            return True
        if not isinstance(hit, Box) or hit.role != BODY or depth >= _LONGEST_CHAIN:
            return False
        before = hit.cx if sideways else hit.cy
        _shove(index, hit, before + rest, sideways, starts, depth + 1)
        if abs((hit.cx if sideways else hit.cy) - before) <= EPS:
            return False
