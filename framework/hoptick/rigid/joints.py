"""Joints and motors, each of which lasts for a `with` block."""

from __future__ import annotations

import math
import sys
from typing import TYPE_CHECKING, Any, Self, cast

import pymunk

from hoptick import angles
from hoptick.errors import GameError, MistakeError
from hoptick.physics.blocks import Point
from hoptick.physics.kernel.mirrors import DEGREES
from hoptick.rigid.body import RigidBody, finite, finite_point
from hoptick.rigid.engine import RigidEngine
from hoptick.rigid.twins import Twin
from hoptick.scheduler.guards import check_used
from hoptick.world import Entity

End = Entity | RigidBody


class Joint:
    """The base class of joints. A joint holds from the start of its `with` block to the end.

        with Rope(lamp, (160, 0)):
            await lamp.body.hits(Bullet)

    Its ends are entities that have a `RigidBody`, or those bodies. If one of them ends first, the
    joint lets go. It raises `GameError` for an entity that has ended, is not spawned or has no
    rigid body, for a body that is joined to itself, and for a number that is not finite.
    """

    _was_used = True
    _COLLIDES = True  # Whether the two bodies still collide with each other.

    def __init__(self, a: End, b: End | None, at_a: Point | None, at_b: Point | None) -> None:
        self._given = [a] if b is None else [a, b]
        self._twins = [self._twin_of(each) for each in self._given]
        first, last = self._twins[0].body, self._twins[-1].body
        if b is not None and (first is last or first._space is not last._space):
            raise MistakeError(f"a {self._name} joins two different bodies of one world")
        start = (first.x, first.y) if at_a is None else finite_point("at", at_a)
        end = (last.x, last.y) if at_b is None else finite_point("at", at_b)
        self._anchors = self._twins[0].local(start), end if b is None else self._twins[1].local(end)
        self._numbers: tuple[float, ...] = ()
        self._engine: RigidEngine | None = None
        self._constraints: list[pymunk.Constraint] = []

    if not TYPE_CHECKING:  # A type checker that saw this would accept any misspelt attribute.

        def __setattr__(self, name, value):
            is_ours = type(self).__module__ == __name__
            if is_ours and not (name.startswith("_") or hasattr(type(self), name)):
                raise MistakeError(
                    f"`{name}` of a {self._name} cannot be set: give it when you make the joint"
                )
            super().__setattr__(name, value)

    @property
    def _name(self) -> str:
        return type(self).__name__

    def _twin_of(self, end: Any) -> Twin:
        body = end._anchor if isinstance(end, Entity) else end
        if not isinstance(body, RigidBody):
            raise MistakeError(f"a {self._name} needs an entity that has a `RigidBody`, not {end}")
        if body._space is None:
            why = "has ended" if getattr(body.owner, "_has_ended", False) else "is not spawned yet"
            raise GameError(f"a {self._name} cannot hold {end}, which {why}")
        return body._twin

    def _make(self, a: pymunk.Body, b: pymunk.Body) -> list[pymunk.Constraint]:
        raise NotImplementedError

    @property
    def ends(self) -> tuple[Point, Point]:
        """Where its two ends are now, each as (x, y) in px of the world."""
        (start, end), twins = self._anchors, self._twins
        return twins[0].in_world(start), end if len(twins) == 1 else twins[1].in_world(end)

    def __enter__(self) -> Self:
        self._was_used = True
        if self._engine is not None:
            raise MistakeError(f"this {self._name} is in use already: make one for each block")
        twins = [self._twin_of(each) for each in self._given]  # One may have ended since.
        self._engine = cast(RigidBody, twins[0].body)._engine()
        self._engine.joints[self] = None
        for twin in self._twins:
            twin.joints += 1
        self._update()
        return self

    def __exit__(self, *exception: object) -> None:
        self._part()

    def __del__(self) -> None:
        if not self._was_used:
            message = f"a `{self._name}` lasts for a block: put `with` before it"
            check_used(sys._getframe().f_back, message)

    def _part(self) -> None:
        if self._engine is not None:
            del self._engine.joints[self]
            for twin in self._twins:
                twin.joints -= 1
            self._update()
            self._engine = None

    def _update(self) -> None:
        """Keep it in the solver just while it lasts and has a body that can move."""
        assert self._engine is not None
        solver = self._engine.solver
        if self not in self._engine.joints or not self._can_act():
            self._withdraw()
        elif not self._constraints:
            solids: list[Any] = [*(twin.solid for twin in self._twins), solver.static_body]
            self._constraints = self._make(solids[0], solids[1])
            for constraint in self._constraints:
                constraint.collide_bodies = self._COLLIDES or len(self._twins) == 1
            solver.add(*self._constraints)

    def _withdraw(self) -> None:
        assert self._engine is not None
        self._engine.solver.remove(*self._constraints)
        for constraint in self._constraints:
            # Its bodies would list it until a garbage collection, and could not be held till then.
            del constraint.a._constraints[constraint], constraint.b._constraints[constraint]
        self._constraints = []

    def _can_act(self) -> bool:
        return not all(twin.is_held for twin in self._twins)

    def _ready(self, *numbers: float) -> None:
        self._numbers, self._was_used = numbers, False

    def _describe(self) -> str:
        """Return it as text to hash."""
        orders = [twin.body._order for twin in self._twins]
        return ascii((self._name, orders, self._anchors, self._numbers))


class Hinge(Joint):
    """Pins two bodies together at a point that they can turn about, or pins one to the level.

    `at` is that point in px of the world, and is the centre of `a` by default. The two bodies do
    not collide with each other meanwhile.
    """

    _COLLIDES = False

    def __init__(self, a: End, b: End | None = None, *, at: Point | None = None) -> None:
        body = self._twin_of(a).body
        point = (body.x, body.y) if at is None else at
        super().__init__(a, b, point, point)
        self._ready()

    def _make(self, a: pymunk.Body, b: pymunk.Body) -> list[pymunk.Constraint]:
        return [pymunk.PivotJoint(a, b, *self._anchors)]


class Weld(Joint):
    """Fixes two bodies together as they lie now, or fixes one to the level."""

    _COLLIDES = False

    def __init__(self, a: End, b: End | None = None) -> None:
        body, other = self._twin_of(a).body, self._twin_of(a if b is None else b).body
        middle = (body.x + other.x) / 2, (body.y + other.y) / 2
        super().__init__(a, b, middle, middle)
        self._ready(((0 if b is None else other.angle) - body.angle) / DEGREES)

    def _make(self, a: pymunk.Body, b: pymunk.Body) -> list[pymunk.Constraint]:
        pin = pymunk.PivotJoint(a, b, *self._anchors)
        return [pin, pymunk.GearJoint(a, b, self._numbers[0], 1)] if _turns(self._twins) else [pin]

    def _can_act(self) -> bool:
        return _can_turn(self._twins) if _turns(self._twins) else super()._can_act()


class _Link(Joint):
    """A joint that keeps two points at a distance."""

    def __init__(
        self,
        a: End,
        b: End | Point,
        length: float | None = None,
        *,
        at_a: Point | None = None,
        at_b: Point | None = None,
    ) -> None:
        if isinstance(b, tuple | list):
            super().__init__(a, None, at_a, b)
        else:
            self._twin_of(b)
            super().__init__(a, b, at_a, at_b)
        (x, y), (end_x, end_y) = self.ends
        length = angles.length(end_x - x, end_y - y) if length is None else length
        self._ready(finite("length", length, 0))

    @property
    def length(self) -> float:
        """Its length in px. It can be set, or tweened to reel a body in."""
        return self._numbers[0]

    @length.setter
    def length(self, value: float) -> None:
        self._numbers = finite("length", value, 0), *self._numbers[1:]
        if self._engine is not None:
            self._withdraw()
            self._update()


class Rope(_Link):
    """Keeps `a` within `length` px of `b`, which is another body or a point of the world.

    The length is their present distance by default. `at_a` and `at_b` are the points of the world
    at which it is tied to each, which are their centres by default.
    """

    def _make(self, a: pymunk.Body, b: pymunk.Body) -> list[pymunk.Constraint]:
        return [pymunk.SlideJoint(a, b, *self._anchors, 0, self._numbers[0])]


class Rod(_Link):
    """Keeps `a` at exactly `length` px from `b`. It takes the arguments of `Rope`."""

    def _make(self, a: pymunk.Body, b: pymunk.Body) -> list[pymunk.Constraint]:
        return [pymunk.SlideJoint(a, b, *self._anchors, self._numbers[0], self._numbers[0])]


class Spring(_Link):
    """Pulls or pushes `a` toward being `length` px from `b`. It takes the arguments of `Rope` too.

    `frequency` is how many times a second it would swing to and fro, and is at most 8 so that it
    stays stable. `damping` goes from 0, which swings for ever, to 1, which does not overshoot.
    """

    def __init__(
        self,
        a: End,
        b: End | Point,
        length: float | None = None,
        *,
        frequency: float = 2,
        damping: float = 0.2,
        at_a: Point | None = None,
        at_b: Point | None = None,
    ) -> None:
        if not 0 < finite("frequency", frequency) <= 8:
            raise GameError(f"a Spring's `frequency` is above 0 and at most 8, not {frequency:g}")
        rate, damping = math.tau * frequency, finite("damping", damping, 0)
        super().__init__(a, b, length, at_a=at_a, at_b=at_b)
        mass = 1 / sum(1 / twin.mass for twin in self._twins)
        self._ready(*self._numbers, mass * rate * rate, 2 * mass * rate * damping)

    def _make(self, a: pymunk.Body, b: pymunk.Body) -> list[pymunk.Constraint]:
        return [pymunk.DampedSpring(a, b, *self._anchors, *self._numbers)]


class Motor(Joint):
    """Turns `a` at `speed` degrees clockwise per second, against `b` or against the level.

        with Hinge(wheel, cart), Motor(wheel, cart, speed=360) as motor:
            await controls["jump"].press()
            motor.speed = -360

    It only turns, so add a `Hinge` for the axle. `torque` is the most that it can give, in units of
    mass times px squared per second squared. It raises `GameError` if neither body can turn.
    """

    def __init__(self, a: End, b: End | None = None, *, speed: float, torque: float = 1e9) -> None:
        super().__init__(a, b, None, None)
        if not _turns(self._twins):
            raise MistakeError(f"a Motor cannot turn {a}, which has `fixed_rotation`")
        self._ready(finite("speed", speed), finite("torque", torque, 0))

    @property
    def speed(self) -> float:
        """The speed that it aims for, in degrees clockwise per second. It can be set."""
        return self._numbers[0]

    @speed.setter
    def speed(self, value: float) -> None:
        self._numbers = finite("speed", value), self._numbers[1]
        for motor in self._constraints:
            assert isinstance(motor, pymunk.SimpleMotor)
            motor.rate = self.speed / DEGREES

    def _make(self, a: pymunk.Body, b: pymunk.Body) -> list[pymunk.Constraint]:
        motor = pymunk.SimpleMotor(a, b, self.speed / DEGREES)
        motor.max_force = self._numbers[1]
        return [motor]

    def _can_act(self) -> bool:
        return _can_turn(self._twins)


def _turns(twins: list[Twin]) -> bool:
    return any(twin.turns for twin in twins)


def _can_turn(twins: list[Twin]) -> bool:
    """The solver divides by zero if it is asked to turn two bodies that both cannot."""
    return _turns([twin for twin in twins if not twin.is_held])
