"""The loops that keep rigid bodies in step with their copies in a solver, which is pymunk.

They are here so that they are compiled. The solver moves a body at the start of its step, and
hoptick moves it at the end. So a body is always one step's move ahead of its copy.
"""

from __future__ import annotations

import math
from typing import Final

from mypy_extensions import mypyc_attr

from hoptick.physics.kernel.boxes import (
    BODY,
    INF,
    ONE_WAY,
    OPEN,
    RIGID,
    SENSOR,
    Box,
    Shape,
    collides,
)
from hoptick.physics.kernel.broadphase import Broadphase, cells_cover
from hoptick.physics.kernel.convex import NEVER, Entry, Outline, Part, rectangle
from hoptick.physics.kernel.outlines import _first_entry, box_part

DEGREES: Final = 180.0 / math.pi
DEPTH: Final = 0.6
"""A sweep stops a body once it is this many px into something, where the solver will find it."""
_BACK_OFF: Final = 0.25
_CENTRE: Final = [Part([(0.0, 0.0)])]
_FAST: Final = 2.0
"""A body that moves by more px than this in a step is swept against the terrain."""
_CREEP: Final = 0.1
"""A body that moves by less px than this in a step is too slow to catch on a seam."""
_TOLERANCE: Final = 0.05
"""An outline is turned again once it is wrong by this many px."""


@mypyc_attr(allow_interpreted_subclasses=True)
class Mirror:
    """What the solver was last told, or last said, about a body."""

    def __init__(self, box: Box) -> None:
        self.box = box
        self.x = self.y = self.vx = self.vy = 0.0
        self.angle = math.nan  # until its first step
        self.spin = 0.0  # in degrees per second
        self.centre_x = self.centre_y = 0.0  # its centre of mass, from its position, unturned
        self.fitted_angle = 0.0
        self.is_dirty = True
        self.is_steered = False  # Whether it needs a velocity of its own in each step.
        self.is_held = False
        self.is_moving = False
        self.joints = 0


def out_of_date(mirrors: list[Mirror], gravity: float, dt: float) -> list[Mirror]:
    """Return those that a script has changed, or that do not simply fall under `gravity`."""
    found: list[Mirror] = []
    for each in mirrors:
        box = each.box
        limit = box.max_fall if box._fall_limit < 0.0 else box._fall_limit
        if not each.is_held and (
            each.is_dirty
            or each.is_steered
            or box._x != each.x
            or box._y != each.y
            or box.vx != each.vx
            or box.vy != each.vy
            or box._angle != each.angle
            or box._acceleration != gravity
            or each.vy + gravity * dt > limit
        ):
            found.append(each)
    return found


def read(
    broadphase: Broadphase, mirrors: list[Mirror], numbers: list[float], dt: float
) -> tuple[list[Mirror], list[Box]]:
    """Move the bodies as the solver says. It gives an angle, a place, a velocity and a spin each.

    Return those that have started or stopped moving, and those that are in new broadphase cells.
    """
    toggled: list[Mirror] = []
    fast: list[Mirror] = []
    untidy: list[Mirror] = []
    at = -6
    for each in mirrors:
        at += 6
        box = each.box
        if each.is_held or box._role != RIGID:
            continue
        vx, vy, spin = numbers[at + 3], numbers[at + 4], numbers[at + 5]
        angle = numbers[at] + spin * dt
        x, y = numbers[at + 1] + vx * dt, numbers[at + 2] + vy * dt
        if each.centre_x != 0.0 or each.centre_y != 0.0:
            cos, sin = math.cos(angle), math.sin(angle)
            x -= each.centre_x * cos - each.centre_y * sin
            y -= each.centre_x * sin + each.centre_y * cos
        box._previous_x, box._previous_y, box.impact_vy = box._x, box._y, box.vy
        box._x = each.x = x
        box._y = each.y = y
        box.vx = each.vx = vx
        box.vy = each.vy = vy
        each.spin = spin * DEGREES
        if spin != 0.0 or not each.is_steered:
            box._angle = angle * DEGREES
        each.angle = box._angle
        way = (abs(vx) + abs(vy)) * dt
        if (way > _CREEP) != each.is_moving:
            each.is_moving = not each.is_moving
            toggled.append(each)
        if way > _FAST:
            fast.append(each)
        if way > _FAST or _is_askew(each) or not cells_cover(box, x, y):
            untidy.append(each)
    for each in fast:
        box = each.box
        way = abs(box._x - box._previous_x) + abs(box._y - box._previous_y)
        could_pass = 2.0 * way > min(box._half_width, box._half_height)
        shapes = broadphase.obstacles(box, box._previous_x, box._previous_y, INF)
        if each.is_steered or (could_pass and each.joints == 0):
            shapes = shapes + neighbours(broadphase, box, way)
        box._x, box._y = swept(box, shapes)
    reindexed: list[Box] = []
    for each in untidy:
        box = each.box
        if _is_askew(each):
            _turn(each)
        if not cells_cover(box, box._x, box._y):
            broadphase.track(box)
            reindexed.append(box)
    return toggled, reindexed


def _is_askew(mirror: Mirror) -> bool:
    box = mirror.box
    reach = box._half_width + box._half_height
    return abs(mirror.angle - mirror.fitted_angle) * reach > _TOLERANCE * DEGREES


def _turn(mirror: Mirror) -> None:
    box, outline = mirror.box, mirror.box._outline
    mirror.fitted_angle = mirror.angle
    parts = [rectangle(box._half_width, box._half_height)] if outline is None else outline.parts
    radius, angle = 0.0 if outline is None else outline.radius, mirror.angle / DEGREES
    if len(parts[0]) > 1:
        box._outline = turned = Outline(parts, radius, math.cos(angle), math.sin(angle))
        wider, taller = turned.half_width - box._half_width, turned.half_height - box._half_height
        box._half_width, box._half_height = turned.half_width, turned.half_height
        box._indexed_left += wider
        box._indexed_right -= wider
        box._indexed_top += taller
        box._indexed_bottom -= taller


def meet(a: Box, b: Box) -> bool:
    """Whether two bodies collide, one of which is rigid."""
    return (a._stops != OPEN or b._stops != OPEN) and collides(a, b)


def neighbours(broadphase: Broadphase, box: Box, gap: float) -> list[Shape]:
    """Return the bodies within `gap` px of `box` that the solver collides it with."""
    near = broadphase.boxes_near(box._x, box._y, box._half_width + gap, box._half_height + gap)
    return [
        other
        for other in near
        if other._role != SENSOR
        and (box._role == RIGID or other._role == RIGID)
        and meet(box, other)
    ]


def visitors(broadphase: Broadphase, rigid: list[Box], others: list[Box], dt: float) -> list[Box]:
    """Return those of `others` that may meet a rigid body in the next step."""
    if len(others) > len(rigid):
        near: dict[Box, None] = {}
        for box in rigid:
            for cell in box._cells:
                near.update(cell.boxes)
        others = [box for box in others if box in near]
    return [
        box
        for box in others
        if neighbours(broadphase, box, (abs(box.vx) + abs(box.vy)) * dt + 2.0 * _FAST)
    ]


def _shape_of(shape: Shape) -> tuple[list[Part], float]:
    if isinstance(shape, Box) and shape._role == RIGID and shape._outline is not None:
        return shape._outline.turned, shape._outline.radius
    return [box_part(shape)], 0.0


def first_hit(box: Box, shapes: list[Shape], x: float, y: float, dx: float, dy: float) -> Entry:
    """Return where a move of `box` from (x, y) first goes `DEPTH` px into any of `shapes`."""
    best = NEVER, 0.0, 0.0
    for shape in shapes:
        from_x, from_y, by_x, by_y = x - shape._x, y - shape._y, dx, dy
        if isinstance(shape, Box) and (shape._role == RIGID or shape._role == BODY):
            from_x, from_y = x - shape._previous_x, y - shape._previous_y
            by_x, by_y = dx - shape._x + shape._previous_x, dy - shape._y + shape._previous_y
        reach_x = shape._half_width + box._half_width - DEPTH + abs(by_x) / 2.0
        reach_y = shape._half_height + box._half_height - DEPTH + abs(by_y) / 2.0
        if abs(from_x + by_x / 2.0) > reach_x or abs(from_y + by_y / 2.0) > reach_y:
            continue
        (ours, our_radius), (theirs, their_radius) = _shape_of(box), _shape_of(shape)
        radius = our_radius + their_radius - DEPTH
        entry = _first_entry(theirs, ours, radius, from_x, from_y, by_x, by_y)
        if entry == (0.0, 0.0, 0.0) and shape._stops != ONE_WAY:
            # It is in there already, as after a turn. Its centre at least must stay out.
            entry = _first_entry(theirs, _CENTRE, their_radius + DEPTH, from_x, from_y, by_x, by_y)
        is_outside = entry[1] != 0.0 or entry[2] != 0.0
        is_passed = shape._stops == ONE_WAY and entry[2] * box._down > -0.5
        if entry[0] < best[0] and is_outside and not is_passed:
            best = entry
    return best


def swept(box: Box, shapes: list[Shape]) -> tuple[float, float]:
    """Return where the last move of `box` ends, if it slides along the first thing that it hits.

    The solver looks only at where a body is, and would miss a thin wall that it has jumped.
    """
    x, y = box._previous_x, box._previous_y
    dx, dy = box._x - x, box._y - y
    for turn in range(2):
        time, nx, ny = first_hit(box, shapes, x, y, dx, dy)
        if time > 1.0:
            return (box._x, box._y) if turn == 0 else (x + dx, y + dy)
        x, y = x + dx * time + nx * _BACK_OFF, y + dy * time + ny * _BACK_OFF
        into = min(dx * nx + dy * ny, 0.0)
        dx, dy = (dx - into * nx) * (1.0 - time), (dy - into * ny) * (1.0 - time)
    return x, y


def motions(mirrors: list[Mirror]) -> list[float]:
    """Return the numbers of these bodies that change in a step, or that have no setter."""
    numbers: list[float] = []
    for each in mirrors:
        box = each.box
        numbers += box._x + 0.0, box._y + 0.0, box.vx + 0.0, box.vy + 0.0
        numbers += box._angle + 0.0, each.spin + 0.0, box.max_fall, box._fall_limit
    return numbers
