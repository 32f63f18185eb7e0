"""One step for all boxes."""

from __future__ import annotations

from hoptick.physics.kernel.boxes import EPS, FLOOR, INF, Box
from hoptick.physics.kernel.broadphase import Broadphase
from hoptick.physics.kernel.contacts import sense
from hoptick.physics.kernel.motion import move
from hoptick.physics.kernel.riders import Starts, move_with_riders

Changes = list[tuple[Box, int]]
"""Boxes whose contacts have changed, each with the bits that did."""


def move_bodies(
    index: Broadphase, bodies: list[Box], dt: float, starts: Starts, changes: Changes
) -> None:
    for box in bodies:
        vy = box.vy
        pull = box._acceleration * dt
        limit = box.max_fall if box._fall_limit < 0.0 else box._fall_limit
        if pull < 0.0:
            vy = _fall_upward(vy, pull, limit)
        elif vy < limit:
            vy += pull
            if vy > limit:
                vy = limit
        box.impact_vy = vy
        box._previous_x = x = box._x
        box._previous_y = y = box._y
        x += box.vx * dt
        y += vy * dt
        # Inside its room, a move needs no search, and gives the same bits as one that made it.
        if box._free_left < x and x < box._free_right:
            if y + EPS >= box._free_floor:
                if vy >= 0.0 and y < INF:
                    box._x = x
                    box._y = box._free_floor
                    box.vy = 0.0
                    if box._contacts != FLOOR:
                        box._floor_vx = box._floor_vy = 0.0
                        _note(box, FLOOR, changes)
                    continue
            elif box._free_top < y and y < box._free_bottom:
                box._x = x
                box._y = y
                box.vy = vy
                if box._contacts:
                    _note(box, 0, changes)
                continue
        box.vy = vy
        index.disturb(box)
        if box._loaded:
            box._loaded = False
            move_with_riders(index, box, dt, starts)
        else:
            move(index, box, dt)


def _fall_upward(vy: float, pull: float, max_fall: float) -> float:
    return max(vy + pull, -max_fall) if vy > -max_fall else vy


def move_sensors(index: Broadphase, sensors: list[Box], dt: float) -> None:
    for box in sensors:
        if box.vx or box.vy or box._pull or box._moving:
            pull = box._acceleration * dt
            limit = box.max_fall if box._fall_limit < 0.0 else box._fall_limit
            if pull < 0.0:
                box.vy = _fall_upward(box.vy, pull, limit)
            elif box.vy < limit:
                box.vy = min(box.vy + pull, limit)
            box._previous_x, box._previous_y = box._x, box._y
            box._x += box.vx * dt
            box._y += box.vy * dt
            box._moving = box.vx != 0.0 or box.vy != 0.0
            index.follow(box)


def sense_stale(index: Broadphase, dt: float, changes: Changes) -> None:
    stale, index.stale = index.stale, []
    for box in stale:
        box._stale = False
    for box in stale:
        if box._cells:
            update(index, box, dt, changes)


def update(index: Broadphase, box: Box, dt: float, changes: Changes) -> None:
    contacts = sense(index, box, dt)
    if contacts != box._contacts:
        _note(box, contacts, changes)


def _note(box: Box, contacts: int, changes: Changes) -> None:
    changes.append((box, contacts ^ box._contacts))
    box._contacts = contacts
