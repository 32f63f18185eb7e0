"""Which contacts the solver honours, and what a body makes of those that it had."""

from __future__ import annotations

from typing import Any

import pymunk

from hoptick.physics.collisions import Collision, collision_with
from hoptick.physics.kernel.boxes import (
    BLOCKED,
    CEILING,
    FLOOR,
    HANGING,
    LEFT,
    ONE_WAY,
    PLATFORM,
    RIGHT,
    RIGID,
    Box,
    Shape,
)
from hoptick.physics.kernel.mirrors import meet
from hoptick.rigid.terrain import Ground
from hoptick.rigid.twins import FILTERED, GROUND, MOVING, Contact, Sources, Twin

LEVEL = 0.499
"""A face is a floor if its normal points up by this much, which allows slopes of 60 degrees."""
ONE_WAY_DEPTH_PX = 2.0
"""A body that arrives deeper than this in a one-way floor is passing through it."""
_LEAVING_SPEED = 15.0
"""A body that parts from a floor faster than this, in px per second, is not standing on it."""
_SUNK_PX = 1.0
_UNMET_PUSH = 0.25
"""A body is crushed once it sinks into something at this part of the speed of a platform's push."""

Pair = tuple[pymunk.Shape, pymunk.Shape]


class Filter:
    """Turns down contacts with seams, with what is ignored, and with one-way floors from below."""

    def __init__(self, solver: pymunk.Space, ground: Ground, sources: Sources) -> None:
        self._ground, self._sources = ground, sources
        # The pairs that were at a seam, or resting on a one-way floor, in the last step and this.
        self._noted: set[Pair] = set()
        self.noting: set[Pair] = set()
        solver.on_collision(MOVING, GROUND, pre_solve=self._decide)
        solver.on_collision(FILTERED, None, pre_solve=self._decide)

    def begin_step(self) -> None:
        self._noted, self.noting = self.noting, set()

    def _decide(self, arbiter: pymunk.Arbiter, _solver: pymunk.Space, _data: Any) -> None:
        pair = arbiter.shapes
        body, other = self._sources[pair[0]], self._sources[pair[1]]
        if not isinstance(body, Box) or (body._stops == ONE_WAY and isinstance(other, Box)):
            arbiter.process_collision = self._accepts(arbiter, pair[::-1], other, body, True)
        else:
            arbiter.process_collision = self._accepts(arbiter, pair, body, other, False)

    def _accepts(
        self, arbiter: pymunk.Arbiter, pair: Pair, body: Shape, other: Shape, is_swapped: bool
    ) -> bool:
        if not isinstance(body, Box):
            return False
        if not meet(body, other) if isinstance(other, Box) else other._category in body._ignores:
            return False
        if other._stops == ONE_WAY:
            contacts = arbiter.contact_point_set
            normal = contacts.normal if is_swapped else -contacts.normal
            is_shallow = all(each.distance > -ONE_WAY_DEPTH_PX for each in contacts.points)
            rests = normal.y * body._down < -LEVEL and (is_shallow or pair in self._noted)
            if rests:
                self.noting.add(pair)
            return rests
        if isinstance(other, Box):
            return True
        if not (arbiter.normal.x or arbiter.is_first_contact or pair in self._noted):
            return True  # It still lies on a level face.
        if self._ground.is_seam(body, other, arbiter, is_swapped):
            self.noting.add(pair)
            return False
        return True


def feel(twin: Twin, sources: Sources) -> int:
    """List the contacts that a body had in the last step, choose its floor, and return the bits."""
    body, solid, contacts = twin.body, twin.solid, []
    assert solid is not None

    def note(arbiter: pymunk.Arbiter) -> None:
        shape, points = arbiter.shapes[1], arbiter.contact_point_set
        if shape.body is not None and points.points:
            first, last, other = points.points[0], points.points[-1], sources[shape]
            (first_x, first_y), (last_x, last_y) = first.point_b, last.point_b
            point, (x, y) = ((first_x + last_x) / 2, (first_y + last_y) / 2), points.normal
            vx = vy = sinking = 0.0
            if isinstance(other, Box):
                vx, vy = shape.body.velocity_at_world_point(point)
            if first.distance < -_SUNK_PX or last.distance < -_SUNK_PX:
                own_vx, own_vy = solid.velocity_at_world_point(point)
                sinking = (own_vx - vx) * x + (own_vy - vy) * y
            contacts.append(Contact(other, point, (0 - x, 0 - y), (vx, vy), sinking))

    solid.each_arbiter(note)
    twin.contacts, twin.floor = contacts, None
    vx, vy = solid.velocity
    sticks = twin.is_standing and not twin.joints
    bits = 0
    for contact in contacts:
        (nx, ny), (other_vx, other_vy) = contact.normal, contact.velocity
        side = side_of(contact)
        is_parting = (vx - other_vx) * nx + (vy - other_vy) * ny > _LEAVING_SPEED
        if ny * body._down < -LEVEL and (sticks or not is_parting):
            bits |= side | body._footing
            # Of two floors, the one that it walks into decides its way.
            if twin.floor is None or nx * vx < twin.floor.normal[0] * vx:
                twin.floor = contact
        elif not is_parting:
            bits |= side | (BLOCKED if side == FLOOR else 0)
    return bits if body._down < 0 else bits & ~(HANGING | BLOCKED)


def is_crushed(twin: Twin) -> bool:
    """Return whether a solid platform pushes a body that cannot give way."""
    pushes = [
        each.velocity[0] * each.normal[0] + each.velocity[1] * each.normal[1]
        for each in twin.contacts
        if each.other._role == PLATFORM and each.other._stops != ONE_WAY
    ]
    push = max(pushes, default=0.0)
    return push > 0 and any(each.sinking > _UNMET_PUSH * push for each in twin.contacts)


def side_of(contact: Contact) -> int:
    nx, ny = contact.normal
    if abs(ny) > LEVEL:
        return FLOOR if ny < 0 else CEILING
    return LEFT if nx > 0 else RIGHT


def new_hits(twin: Twin) -> list[Collision]:
    """Return the contacts that have just begun. All of the terrain on one side counts as one."""
    hits, before, twin.sides = [], twin.sides, set()
    for contact in twin.contacts:
        other = contact.other
        key = (other, 0) if isinstance(other, Box) else (None, side_of(contact))
        is_ours = RIGID in (twin.body._role, other._role)
        if is_ours and key not in before and key not in twin.sides:
            hits.append(collision_with(other, contact.point, contact.normal, twin.velocity_before))
        twin.sides.add(key)
    return hits
