"""Twins: the copies that the solver has of rigid bodies, and of the ordinary bodies near them."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

import pymunk

from hoptick import angles
from hoptick.physics import shapes
from hoptick.physics.blocks import Point
from hoptick.physics.kernel.boxes import BODY, PLATFORM, RIGID, SOLID, Shape
from hoptick.physics.kernel.convex import Points
from hoptick.physics.kernel.mirrors import DEGREES, Mirror

if TYPE_CHECKING:
    from hoptick.physics.body import Body

# Collision types. Python is asked about a contact only if a shape is FILTERED, or if one that is
# MOVING is on the GROUND, so that a heap at rest costs nothing but the solver's own time.
STILL, MOVING, FILTERED, GROUND = range(4)

_BODY_BIT = 4
_SKIN_PX = 0.03
"""Shapes are grown by this much, so that two which lie flush are in contact."""
_CORNER_PX = 0.4
"""Boxes are rounded by this much, so that they slide from one neighbour to the next.

With more, a corner that a sweep has stopped might not reach what stopped it.
"""

Sources = dict[pymunk.Shape, Shape]
"""The body or the piece of terrain that each of the solver's shapes stands for."""


class Contact(NamedTuple):
    other: Shape
    point: Point
    normal: Point
    """It points out of `other`."""
    velocity: Point
    """That of `other` at the point."""
    sinking: float = 0.0
    """How fast the two go further into each other, if the solver has failed to keep them apart."""


class Twin(Mirror):
    """A body as the solver has it. The solver's position is the body's centre of mass."""

    def __init__(self, body: Body) -> None:
        super().__init__(body)
        self.body = body
        self.mass, self.friction, self.damping = 1.0, float(body._role == PLATFORM), 0.0
        self.turns = body._role == RIGID
        self.solid: pymunk.Body | None = None
        self.shapes: list[pymunk.Shape] = []
        self.contacts: list[Contact] = []
        self.floor: Contact | None = None
        self.is_standing = False
        """Whether it walks along `floor` in this step."""
        self.velocity_before = 0.0, 0.0
        self.sides: set[tuple[object, int]] = set()
        """What it was against after the last step, and on which side."""
        self.settings = b""
        self.is_watched = False
        """Whether anyone has asked about its contacts."""
        self.is_watched_by_the_game = False
        self._built: tuple[object, ...] = ()
        self._is_filtered = False
        self.moment = math.inf

    @property
    def walks(self) -> bool:
        """Whether it moves along floors as an ordinary body does."""
        return not self.turns and not self.friction

    def build(self, solver: pymunk.Space, sources: Sources) -> pymunk.Body:
        """Put it in the solver, or bring its shapes and its mass up to date there."""
        body = self.body
        is_rigid = body._role == RIGID
        size = (body._width, body._height) if is_rigid else (body._half_width, body._half_height)
        is_filtered = bool(body.ignores) or body._stops != SOLID or self.walks
        material = self.mass, self.friction, body._bounce
        built = size, body._radius, body._polygon, material, is_filtered
        self.is_steered, self.is_dirty = self.walks or bool(self.damping), True
        self.fitted_angle = math.inf
        if self.solid is None:
            kind = pymunk.Body.KINEMATIC if body._role == PLATFORM else pymunk.Body.DYNAMIC
            self.solid = pymunk.Body(body_type=kind)
            solver.add(self.solid)
        elif built == self._built:
            return self.solid
        self._built, self._is_filtered = built, is_filtered
        self._drop_shapes(solver, sources)
        parts, radius = _parts(body)
        areas = [pymunk.area_for_poly(part) for part in parts] if len(parts) > 1 else [1.0]
        shares = [area / sum(areas) for area in areas]
        x = y = moment = 0.0
        if is_rigid and body._polygon is not None:
            for part, share in zip(parts, shares, strict=True):
                centre = pymunk.Poly(None, part).center_of_gravity
                x, y = x + centre.x * share, y + centre.y * share
        self.centre_x, self.centre_y = x, y
        for part, share in zip(parts, shares, strict=True):
            corners = [(corner_x - x, corner_y - y) for corner_x, corner_y in part]
            shape = _shape(self.solid, corners, radius + _SKIN_PX)
            shape.friction = self.friction
            shape.elasticity = body._bounce if body._role != PLATFORM else 1
            # Ordinary bodies share a group, since the box physics collides them with each other.
            shape.filter = pymunk.ShapeFilter(int(body._role == BODY), _BODY_BIT)
            sources[shape] = body
            self.shapes.append(shape)
            moment += share * pymunk.moment_for_poly(1, corners) if len(corners) > 1 else 0
        self.moment = self.mass * (moment + radius * radius / 2) if self.turns else math.inf
        solver.add(*self.shapes)
        self._weigh()
        self.classify()
        return self.solid

    def classify(self) -> None:
        for shape in self.shapes:
            shape.collision_type = FILTERED if self._is_filtered else int(self.is_moving)

    def _weigh(self) -> None:
        if self.solid is not None and self.solid.body_type == pymunk.Body.DYNAMIC:
            self.solid.mass, self.solid.moment = self.mass, self.moment

    def hold(self, is_held: bool) -> None:
        """Make it immovable for the length of a hold, or let it go again."""
        assert self.solid is not None
        self.is_held, self.is_dirty = is_held, True
        if self.body._role != PLATFORM:
            self.solid.body_type = pymunk.Body.KINEMATIC if is_held else pymunk.Body.DYNAMIC
            self._weigh()
        self._place(self.body._x, self.body._y, 0, 0, 0, 0)

    def remove(self, solver: pymunk.Space, sources: Sources) -> None:
        self._drop_shapes(solver, sources)
        if self.solid is not None:
            solver.remove(self.solid)
        self.solid, self.contacts, self.floor, self.is_held = None, [], None, False

    def _drop_shapes(self, solver: pymunk.Space, sources: Sources) -> None:
        solver.remove(*self.shapes)
        for shape in self.shapes:
            del sources[shape]
        self.shapes = []

    def push(self, gravity: float, dt: float) -> None:
        """Tell the solver where the body is and how it moves. The solver adds `gravity` itself."""
        body, self.is_dirty = self.body, False
        x, y, vx, vy = body._x, body._y, body.vx, body.vy
        if body._role == PLATFORM:
            dx, dy = body._shift_x, body._shift_y
            self._place(x - dx, y - dy, vx + dx / dt, vy + dy / dt, 0, dt)
            return
        gain, floor = body._acceleration * dt, self.floor
        self.is_standing = bool(self.walks and floor and gain and vy * body._down >= 0)
        if self.is_standing and floor is not None:
            # It presses straight into the floor, so that it does not slip down a slope.
            (nx, ny), (floor_vx, floor_vy) = floor.normal, floor.velocity
            press = abs(gain * ny)
            vx, vy = floor_vx + vx - nx * press, floor_vy - vx * nx / ny - ny * press
        else:
            limit = body.max_fall if body._fall_limit < 0 else body._fall_limit
            down = math.copysign(1, gain)
            if vy * down < limit:
                vy = down * min((vy + gain) * down, limit)
        keep = 1 / (1 + self.damping * dt)
        spin = self.spin * keep / DEGREES if self.turns else 0.0
        self._place(x, y, vx * keep, vy * keep - gravity * dt, spin, dt)

    def _place(self, x: float, y: float, vx: float, vy: float, spin: float, dt: float) -> None:
        """Put the solver's copy where its first move, of `dt` seconds, takes it to (x, y)."""
        solid, angle = self.solid, self.body._angle if self.body._role == RIGID else 0.0
        assert solid is not None
        if self.centre_x or self.centre_y:
            dx, dy = angles.rotate(self.centre_x, self.centre_y, angle)
            x, y = x + dx, y + dy
        solid.position, solid.velocity = (x - vx * dt, y - vy * dt), (vx, vy)
        solid.angle, solid.angular_velocity = angle / DEGREES - spin * dt, spin

    def local(self, point: Point) -> Point:
        """Return a point of the world as the solver names it on this body."""
        body = self.body
        x, y = angles.rotate(point[0] - body._x, point[1] - body._y, -body._angle)
        return x - self.centre_x, y - self.centre_y

    def in_world(self, point: Point) -> Point:
        body = self.body
        x, y = angles.rotate(point[0] + self.centre_x, point[1] + self.centre_y, body._angle)
        return body._x + x, body._y + y


def _parts(body: Body) -> tuple[list[Points], float]:
    """Return the convex parts of a body, and the radius by which each is grown."""
    if body._role != RIGID:
        width, height, radius = 2 * body._half_width, 2 * body._half_height, 0.0
    elif body._polygon is not None:
        return shapes.convex_parts(body._polygon), 0.0
    else:
        width, height, radius = body._width, body._height, body._radius
    radius = radius or min(_CORNER_PX, width / 8, height / 8)
    return [shapes.core(width / 2, height / 2, radius)], radius


def _shape(solid: pymunk.Body, corners: Points, radius: float) -> pymunk.Shape:
    if len(corners) == 1:
        return pymunk.Circle(solid, radius)
    # A capsule is a polygon too, since pymunk's segments are made for scenery.
    return pymunk.Poly(solid, corners, radius=radius)
