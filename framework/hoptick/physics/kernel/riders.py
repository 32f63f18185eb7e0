"""Riders: finding and carrying the bodies that stand on a moving platform or solid body."""

from __future__ import annotations

from hoptick.physics.kernel.boxes import (
    BODY,
    EPS,
    OPEN,
    Box,
    Shape,
    collides,
    is_moving,
    overlap,
    set_carrier,
)
from hoptick.physics.kernel.broadphase import Broadphase
from hoptick.physics.kernel.contacts import rests_on
from hoptick.physics.kernel.motion import move, walk
from hoptick.physics.kernel.probes import floors
from hoptick.physics.kernel.sweeps import feet_depth, slide_y

Starts = dict[Box, tuple[float, float]]
"""Where each body was before something else moved it in this step."""
Shifts = dict[Box, tuple[float, float]]
"""How far each box moves."""
Riders = dict[Box, list[Box]]
"""Each rider, with the carriers that it stands on directly."""


def find_riders(broadphase: Broadphase, base: Box, riders: Riders) -> None:
    """Add those who stand on `base`, and those who stand on them in turn."""
    stack = [base]
    for carrier in stack:
        if carrier._stops == OPEN:
            continue
        left, right = carrier._x - carrier._half_width, carrier._x + carrier._half_width
        top, bottom = carrier._y - carrier._half_height, carrier._y + carrier._half_height
        near = broadphase.boxes_in(left, top - 1.0, right, top)
        near.update(broadphase.boxes_in(left, bottom, right, bottom + 1.0))
        for box in near:
            if box is not base and _rides(box, carrier, base):
                if box not in riders:
                    riders[box] = []
                    stack.append(box)
                riders[box].append(carrier)


def _rides(box: Box, carrier: Box, base: Box) -> bool:
    if box._role != BODY or box.vy * box._down < 0.0 or not rests_on(box, carrier):
        return False
    if base._role == BODY:
        # In a game seen from above, a body to the north of another does not stand on it.
        if _is_weightless(box) and _is_weightless(carrier):
            return False
        # Nor does either carry the other, if opposite gravities press two together.
        if box._down != carrier._down and box._stops != OPEN:
            return False
    return collides(box, carrier)


def _is_weightless(box: Box) -> bool:
    return box._gravity * box._gravity_scale == 0.0 and box._gravity_factor == 1.0


def move_with_riders(broadphase: Broadphase, box: Box, dt: float, starts: Starts) -> None:
    """Move a solid body by its own velocity, and carry those who stand on it."""
    riders: Riders = {}
    if box.vx != 0.0 or box.vy * box._down < 0.0 or not floors(broadphase, box):
        find_riders(broadphase, box, riders)
    if not riders:
        move(broadphase, box, dt)
        return
    places = {each: (each._x, each._y) for each in [box, *riders]}
    x, y, vx, vy = box._x, box._y, box.vx, box.vy
    for rider in riders:
        if rider._order > box._order and rider not in starts:  # it has yet to make its own move
            starts[rider] = places[rider]
    # The riders must not stop it from rising, so it first moves as if they were not there.
    bumps, impacts, dropped = len(broadphase.bumped), len(broadphase.impacts), box._dropped
    box._dropped = [*riders, *(dropped or [])]
    move(broadphase, box, dt)
    box._dropped = dropped
    carry(broadphase, riders, {box: (box._x - x, box._y - y)})
    if _has_run_into(box, riders):  # a ceiling has stopped a solid rider, which must stop it too
        for each, place in places.items():
            each._x, each._y = place
            broadphase.track(each)
        box.vx, box.vy = vx, vy
        del broadphase.bumped[bumps:]
        del broadphase.impacts[impacts:]
        broadphase.trails.pop(box, None)
        move(broadphase, box, dt)
        carry(broadphase, riders, {box: (box._x - x, box._y - y)})


def lift_riders(broadphase: Broadphase, box: Box, growth: float) -> None:
    """Lift those who stand on `box`, which is about to grow taller by `growth`."""
    riders: Riders = {}
    find_riders(broadphase, box, riders)
    on_top = {each: riders[each] for each in riders if each._down == box._down}
    carry(broadphase, on_top, {box: (0.0, -growth * box._down)})


def _has_run_into(box: Box, riders: Riders) -> bool:
    for rider in riders:
        if rider._stops != OPEN and overlap(
            rider, box._x, box._y, box._half_width, box._half_height
        ):
            return True
    return False


def carry(broadphase: Broadphase, riders: Riders, shifts: Shifts) -> list[Box]:
    """Move each rider once, as far as its carrier has gone, and list those that were carried.

    `shifts` holds the carriers that have already moved. The riders are added to it.
    """
    for box in sorted(riders, key=_lowest_first):
        carrier = _choose_carrier(broadphase, box, riders, shifts)
        if carrier is not None:
            shifts[box] = shifts[carrier]
            set_carrier(box, carrier, box._stays)
    carried = [box for box in riders if box in shifts]
    # Up, across, down, and the foremost first, so that solid riders don't stop one another.
    for box in sorted(carried, key=lambda each: each._y * each._down):
        broadphase.trace(box)
        if shifts[box][1] * box._down < 0.0:
            slide_y(broadphase, box, box._y + shifts[box][1])
            broadphase.track(box)
    for box in sorted(carried, key=lambda each: -each._x if shifts[each][0] > 0.0 else each._x):
        walk(broadphase, box, box._x + shifts[box][0])
        broadphase.track(box)
    for box in sorted(carried, key=lambda each: -each._y * each._down):
        if shifts[box][1] * box._down > 0.0:
            slide_y(broadphase, box, box._y + shifts[box][1])
            broadphase.track(box)
        broadphase.trace(box)
        broadphase.mark_stale(box)
    return carried


def _lowest_first(box: Box) -> float:
    return -feet_depth(box)


def _choose_carrier(broadphase: Broadphase, box: Box, riders: Riders, shifts: Shifts) -> Box | None:
    """The carrier that `box` goes with, or None if it stays on something else.

    That is the one that ends up highest. Of equals, it is the one that it was already riding.
    """
    carriers = [each for each in riders[box] if each in shifts]
    if not carriers:
        return None
    current, down = box._carrier, box._down
    best = current if current is not None and current in carriers else carriers[0]
    for carrier in carriers:
        if shifts[carrier][1] * down < shifts[best][1] * down - EPS:
            best = carrier
    if best is current or shifts[best][1] * down < -EPS:
        return best
    x = best._x if best in riders else best._x - shifts[best][0]  # where it was before it moved
    for floor in floors(broadphase, box):
        if floor not in carriers and _stays_on(floor, box, x, best._half_width):
            return None
    return best


def _stays_on(floor: Shape, box: Box, x: float, half_width: float) -> bool:
    """Whether `box` stays on `floor` when a carrier with that centre and half width moves on.

    It does, unless it has stepped or landed with one foot on a carrier beside the floor.
    """
    if box._stays or (floor is box._carrier and is_moving(floor)):
        return True
    return abs(floor._x - x) < floor._half_width + half_width - EPS
