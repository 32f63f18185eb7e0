"""The body that has mass and turns."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator
from typing import Any, Self, cast

from hoptick import angles
from hoptick.errors import GameError, MistakeError
from hoptick.physics import shapes
from hoptick.physics.blocks import Point, Surface
from hoptick.physics.body import Body, _unique
from hoptick.physics.collisions import Collision
from hoptick.physics.kernel.boxes import ONE_WAY, RIGID, Box, Shape
from hoptick.physics.kernel.mirrors import DEGREES, DEPTH
from hoptick.physics.mistakes import guard_read_only
from hoptick.physics.space import _contact_states
from hoptick.physics.touches import Kind, TouchListener
from hoptick.rigid.contacts import LEVEL, ONE_WAY_DEPTH_PX
from hoptick.rigid.engine import RigidEngine
from hoptick.rigid.twins import Twin
from hoptick.scheduler import running
from hoptick.waits import Wait

_MIN_SIDE_PX = 1
_LARGEST = 1e9
_USUAL_FRICTION = 0.7


def finite(name: str, value: Any, least: float = -_LARGEST) -> float:
    """Return `value` as a float. Raise `GameError` unless it is a number from `least` to 1e9."""
    if isinstance(value, bool) or not hasattr(value, "__float__"):
        raise MistakeError(f"`{name}` is one number, not {value!r}")
    if not least <= value <= _LARGEST:
        raise GameError(f"`{name}` must be a number from {least:g} to {_LARGEST:g}, not {value:g}")
    return float(value)


def finite_point(name: str, value: Any) -> Point:
    try:
        x, y = value
    except (TypeError, ValueError):
        raise MistakeError(f"`{name}` is a point (x, y), not {value!r}") from None
    return finite(name, x), finite(name, y)


def _checked_speed(name: str) -> Any:
    """Wrap a field of the kernel, so that a NaN is refused where it is set."""
    load, store = vars(Box)[name].__get__, vars(Box)[name].__set__

    def check_and_store(body: RigidBody, value: float) -> None:
        is_fine = type(value) is float and -_LARGEST <= value <= _LARGEST
        store(body, value if is_fine else finite(name, value))

    return property(load, check_and_store)


def _watching(name: str) -> Any:
    """Wrap a property of `Body` that depends on contacts, so that reading it has them found."""
    inherited = getattr(Body, name)

    def get(body: RigidBody) -> Any:
        body._watch()
        return inherited.fget(body)

    return property(get, inherited.fset, doc=inherited.__doc__)


class RigidBody(Body):
    """A body with mass, which turns, topples, rolls and pushes others, and can be joined to them.

        class Crate(Entity):
            body = RigidBody(32, 32, mass=2)

    It takes the arguments of `Body` except for `step` and `corner`, and has the same waits. It
    collides by its exact shape, so `RigidBody(radius=16)` is a ball and `polygon=` may be concave.
    It is solid unless you say otherwise.

    With `fixed_rotation=True` it never turns, and has no friction unless you give it some. It then
    walks as an ordinary body does, which suits a hero.

    A side under 1 px, a mass that is not positive and a number that is not finite each raise
    `GameError`.
    """

    __slots__ = ("_twin",)
    _ROLE = RIGID
    _ENGINE = RigidEngine
    _BOX_TURNS = True

    def __init__(
        self,
        width: float = 0,
        height: float = 0,
        *,
        mass: float = 1,
        friction: float | None = None,
        fixed_rotation: bool = False,
        angular_velocity: float = 0,
        damping: float = 0,
        **settings: Any,
    ) -> None:
        for name in ("step", "corner"):
            if name in settings:
                raise MistakeError(f"a rigid body has no `{name}`: round it off with a `radius`")
        super().__init__(width, height, **{"solid": True, **settings})
        self._twin.turns = not fixed_rotation
        usual_friction = 0 if fixed_rotation else _USUAL_FRICTION
        self.mass, self.friction = mass, usual_friction if friction is None else friction
        self.angular_velocity, self.damping = angular_velocity, damping

    def _reset(self) -> None:
        super()._reset()
        self._twin = Twin(self)

    def __copy__(self) -> Self:
        """Return a body that has the same settings and is in no world."""
        clone = super().__copy__()
        for name in ("mass", "friction", "damping", "turns", "spin"):
            setattr(clone._twin, name, getattr(self._twin, name))
        return clone

    vx = _checked_speed("vx")
    """The horizontal velocity in px per second. It is positive to the right."""
    vy = _checked_speed("vy")
    """The vertical velocity in px per second. It is positive downward."""

    @property
    def mass(self) -> float:
        """How heavy it is, from 0.001 up. An ordinary `Body` counts as 1."""
        return self._twin.mass

    @mass.setter
    def mass(self, value: float) -> None:
        self._twin.mass = finite("mass", value, 0.001)
        self._apply_settings()

    @property
    def friction(self) -> float:
        """How well it grips, from 0 for ice. That of a contact is the product of the two sides'.

        It is 0.7 by default, and terrain and platforms have 1.
        """
        return self._twin.friction

    @friction.setter
    def friction(self, value: float) -> None:
        self._twin.friction = finite("friction", value, 0)
        self._apply_settings()

    @property
    def damping(self) -> float:
        """How fast it loses speed and spin. At 1, about two thirds go in each second."""
        return self._twin.damping

    @damping.setter
    def damping(self, value: float) -> None:
        self._twin.damping = finite("damping", value, 0)
        self._apply_settings()

    @property
    def angular_velocity(self) -> float:
        """How fast it turns, in degrees clockwise per second."""
        return self._twin.spin

    @angular_velocity.setter
    def angular_velocity(self, value: float) -> None:
        spin = finite("angular_velocity", value)
        if spin and not self._twin.turns:
            raise MistakeError(f"{self} has `fixed_rotation`, so it cannot spin: set its `angle`")
        self._twin.spin, self._twin.is_dirty = spin, True

    @property
    def fixed_rotation(self) -> bool:
        """Whether nothing but setting its `angle` turns it. This is chosen when it is made."""
        return not self._twin.turns

    @fixed_rotation.setter
    def fixed_rotation(self, value: bool) -> None:
        raise MistakeError("choose this when you make it: `RigidBody(..., fixed_rotation=True)`")

    def apply_impulse(self, x: float, y: float, at: Point | None = None) -> None:
        """Strike the body, which adds (x, y) divided by its mass to its velocity in px per second.

        A blow `at` a point of the world that is off its centre of mass also makes it spin. A
        number that is not finite raises `GameError`, as does a body that is in no world.
        """
        x, y, twin = finite("x", x), finite("y", y), self._twin
        self._require_space()
        if at is not None and twin.turns:
            arm_x, arm_y = angles.rotate(*twin.local(finite_point("at", at)), self._angle)
            self.angular_velocity += (arm_x * y - arm_y * x) / twin.moment * DEGREES
        self.vx += x / twin.mass
        self.vy += y / twin.mass

    grounded = _watching("grounded")
    left_wall = _watching("left_wall")
    right_wall = _watching("right_wall")
    standing = _watching("standing")
    head_blocked = _watching("head_blocked")
    ceiling = _watching("ceiling")
    at_wall = _watching("at_wall")
    bumped = _watching("bumped")
    crushed = _watching("crushed")
    floor_velocity = _watching("floor_velocity")

    def wall(self, side: float) -> Any:
        """Return `left_wall` if `side` is negative, and otherwise `right_wall`."""
        self._watch()
        return super().wall(side)

    def hits(self, kind: Kind | None = None) -> Wait[Collision]:
        """Return a wait for the next time that it hits something, as `Body.hits` does."""
        self._watch()
        return super().hits(kind)

    def _touch_listener(self, kind: Kind) -> TouchListener:
        self._watch()
        return super()._touch_listener(kind)

    def _watch(self) -> None:
        twin = self._twin
        if twin.is_watched_by_the_game:
            return
        twin.is_watched = True
        if self._space is not None:
            self._engine().watch(twin)
        if running() is not None:
            # What `within` remembers must not depend on whether a debugger has looked before.
            twin.is_watched_by_the_game = True
            for state in _contact_states(self):
                state._fell_at = -math.inf

    def _engine(self) -> RigidEngine:
        return cast(RigidEngine, self._require_space()._engines[RigidEngine])

    def _floors(self) -> list[Any]:
        self._require_space()
        self._watch()
        floors = [each for each in self._twin.contacts if each.normal[1] * self._down < -LEVEL]
        return [each.other for each in sorted(floors, key=lambda each: each.point)]

    def surfaces(self) -> list[Surface]:
        """Return the surfaces that it rests on, from left to right, each once."""
        return _unique(each._surface for each in self._floors())

    def drop(self) -> bool:
        """Fall through the one-way floor underfoot, and return whether that was possible."""
        floors = self._floors()
        if not self.standing or not floors or any(each._stops != ONE_WAY for each in floors):
            return False
        noting = self._engine().filter.noting
        noting -= {pair for pair in noting if pair[0] in self._twin.shapes}
        self.y += (ONE_WAY_DEPTH_PX + DEPTH) * self._down
        self._twin.floor = None
        self.launch(0.0)
        return True

    def wall_within(self, distance: float) -> list[tuple[int, Surface]]:
        """Return the walls within `distance` px of its box, as `Body.wall_within` does."""
        with self._inset() as inset:
            return super().wall_within(distance + inset)

    def free(self, dx: float, dy: float) -> bool:
        """Return whether its box could move by (dx, dy) px, as `Body.free` does."""
        with self._inset() as inset:
            return super().free(*(each and each + math.copysign(inset, each) for each in (dx, dy)))

    def ground_ahead(self, side: float, depth: float = 8) -> bool:
        """Return whether there is ground below its leading edge, as `Body.ground_ahead` does."""
        with self._inset() as inset:
            return super().ground_ahead(side, depth + inset)

    @contextlib.contextmanager
    def _inset(self) -> Iterator[float]:
        """Shrink its box for a probe. It sinks into what it rests on, which a probe would miss."""
        half_width, half_height = self._half_width, self._half_height
        inset = min(DEPTH, half_width / 2, half_height / 2)
        self._half_width, self._half_height = half_width - inset, half_height - inset
        try:
            yield inset
        finally:
            self._half_width, self._half_height = half_width, half_height

    def _reshape(
        self, width: float, height: float, radius: float, polygon: shapes.Polygon | None
    ) -> None:
        if not min(width, height) >= _MIN_SIDE_PX:
            raise GameError(
                f"a rigid body cannot be {width:g} x {height:g} px: each side is at least "
                f"{_MIN_SIDE_PX} px, as in `RigidBody(32, 32)` or `RigidBody(radius=16)`"
            )
        super()._reshape(width, height, radius, polygon)

    # The kernel refits the box as the body turns, and knows only its own fields.
    _reach_x = vars(Shape)["_half_width"]
    _reach_y = vars(Shape)["_half_height"]

    def _describe(self) -> str:
        """Return its settings as text to hash."""
        twin, surface = self._twin, self._surface
        size = float(self._width), float(self._height), self._radius, self._polygon
        material = twin.mass, twin.friction, twin.damping, twin.turns, self._bounce
        ignored = sorted(getattr(each, "__name__", str(each)) for each in self.ignores)
        others = self._stops, self._category, surface.name, surface.jump, surface.bounce, ignored
        return ascii((size, material, self._acceleration, self._down, others))

    def __str__(self) -> str:
        nameless = self.owner is None or self.owner is self
        return "a rigid body" if nameless else f"the rigid body of {self.owner}"


guard_read_only(RigidBody)
