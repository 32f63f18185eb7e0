"""The main loops of a step: applying gravity and velocity to every body and sensor."""

from __future__ import annotations

from hoptick.physics.kernel.boxes import EPS, FLOOR, INF, Box
from hoptick.physics.kernel.broadphase import Broadphase
from hoptick.physics.kernel.contacts import find_contacts
from hoptick.physics.kernel.lanes import follow_lane
from hoptick.physics.kernel.motion import move
from hoptick.physics.kernel.riders import Starts, move_with_riders

Changes = list[tuple[Box, int]]
"""Boxes whose contacts have changed, each with the bits that did."""


def move_bodies(
    broadphase: Broadphase, bodies: list[Box], dt: float, starts: Starts, changes: Changes
) -> None:
    for box in bodies:
        vy = box.vy
        gain = box._acceleration * dt
        limit = box.max_fall if box._fall_limit < 0.0 else box._fall_limit
        if gain < 0.0:
            vy = _fall_upward(vy, gain, limit)
        elif vy < limit:
            vy += gain
            if vy > limit:
                vy = limit
        box.impact_vy = vy
        box._previous_x = x = box._x
        box._previous_y = y = box._y
        x += box.vx * dt
        y += vy * dt
        # The fast path: a move within the free area needs no collision search. Its result is
        # exactly the same as that of the full move below.
        if box._free_left < x and x < box._free_right:
            if y + EPS >= box._free_floor:
                if vy >= 0.0 and y < INF:
                    box._x = x
                    box._y = box._free_floor
                    box.vy = 0.0
                    if box._contacts != FLOOR:
                        box._floor_vx = box._floor_vy = 0.0
                        _set_contacts(box, FLOOR, changes)
                    continue
            elif box._free_top < y and y < box._free_bottom:
                box._x = x
                box._y = y
                box.vy = vy
                if box._contacts:
                    _set_contacts(box, 0, changes)
                continue
            elif box._lane is not None and follow_lane(box, box._lane, x, vy):
                continue
        box.vy = vy
        broadphase.mark_stale(box)
        if box._may_have_riders:
            box._may_have_riders = False
            move_with_riders(broadphase, box, dt, starts)
        else:
            move(broadphase, box, dt)


def _fall_upward(vy: float, gain: float, max_fall: float) -> float:
    return max(vy + gain, -max_fall) if vy > -max_fall else vy


def move_sensors(broadphase: Broadphase, sensors: list[Box], dt: float) -> None:
    for box in sensors:
        if box.vx or box.vy or box._gravity or box._moving:
            gain = box._acceleration * dt
            limit = box.max_fall if box._fall_limit < 0.0 else box._fall_limit
            if gain < 0.0:
                box.vy = _fall_upward(box.vy, gain, limit)
            elif box.vy < limit:
                box.vy = min(box.vy + gain, limit)
            box._previous_x, box._previous_y = box._x, box._y
            box._x += box.vx * dt
            box._y += box.vy * dt
            box._moving = box.vx != 0.0 or box.vy != 0.0
            broadphase.track(box)


def update_stale_contacts(broadphase: Broadphase, dt: float, changes: Changes) -> None:
    stale, broadphase.stale = broadphase.stale, []
    for box in stale:
        box._stale = False
    for box in stale:
        if box._cells:
            update_contacts(broadphase, box, dt, changes)


def update_contacts(broadphase: Broadphase, box: Box, dt: float, changes: Changes) -> None:
    contacts = find_contacts(broadphase, box, dt)
    if contacts != box._contacts:
        _set_contacts(box, contacts, changes)


def _set_contacts(box: Box, contacts: int, changes: Changes) -> None:
    changes.append((box, contacts ^ box._contacts))
    box._contacts = contacts
