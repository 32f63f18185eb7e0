"""Bodies, sensors and platforms: the boxes that entities move and collide with."""

from __future__ import annotations

import copy
import functools
import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar, cast, overload

from hoptick.errors import GameError, MistakeError
from hoptick.physics.blocks import PLAIN, Rect, Surface
from hoptick.physics.kernel import probes, riders
from hoptick.physics.kernel.boxes import (
    BLOCKED,
    BODY,
    CEILING,
    EPS,
    FLOOR,
    HANGING,
    OPEN,
    PLATFORM,
    SENSOR,
    Box,
    Shape,
    blocking,
)
from hoptick.physics.kernel.broadphase import Broadphase, check_position
from hoptick.physics.kernel.terrain import bounds
from hoptick.physics.mistakes import guard_read_only, hint_for, number
from hoptick.physics.spelling import (
    classes_with_a_body,
    game_code_line,
    given_categories,
    split_kinds,
)
from hoptick.physics.touches import InArea, Kind, TouchListener
from hoptick.scheduler import ATTRIBUTE_HINTS, notify
from hoptick.waits import Condition, Signal, State, Wait, after_physics, override

if TYPE_CHECKING:
    from hoptick.physics.space import Space

T = TypeVar("T")

MAX_SIDE = 1e6
MAX_AREA = 1e9
_MIN_HALF_SIZE = 1e-5
"""Even a point is wider than the contact tolerance, so that it cannot slip between two tiles."""

_EMPTY: Mapping[Any, Any] = {}  # shared, since most bodies ask about no touches and no zones
_COPIED_FIELDS = (
    *("_x", "_y", "_previous_x", "_previous_y", "_half_width", "_half_height"),
    *("_width", "_height", "vx", "vy"),
    *("_gravity", "_gravity_scale", "_gravity_sign", "_scale_sign", "_down", "_footing"),
    *("max_fall", "step", "corner", "_pushed_out"),
    *("_solid", "_one_way", "_stops", "_category", "_ignores", "_ignored_classes", "_surface"),
    "_ignores_line",
)


class Body(Box):
    """An upright box that falls, and stops flush against terrain and solid bodies.

    Declare one in an entity's class, and each entity of that class gets its own copy:

        class Crate(Entity):
            body = Body(32, 32, solid=True)

    Each argument sets the field of the same name. Lengths are in px, and y points down. A size or
    position that is out of range raises `GameError`. So does asking about the surroundings of a
    body that is in no world.
    """

    __slots__ = (
        "__weakref__",
        "_at_wall",
        "_bumped",
        "_ceiling",
        "_crushed",
        "_gravity_sign",
        "_grounded",
        "_head_blocked",
        "_height",
        "_ignores_line",
        "_left_wall",
        "_one_way",
        "_right_wall",
        "_scale_sign",
        "_solid",
        "_space",
        "_standing",
        "_touch_listeners",
        "_width",
        "_zones",
        "_zones_entered",
    )
    _ROLE: ClassVar[int] = BODY

    # The kernel's `Box` stores these fields. They are declared again here for their documentation.
    vx: float
    """The horizontal velocity in px per second. It is positive to the right."""
    vy: float
    """The vertical velocity in px per second. It is positive downward."""
    max_fall: float
    """The speed, in px per second, beyond which gravity no longer accelerates the body."""
    step: float
    """The height, in px, of the tallest edge that the body is lifted onto as it walks into it."""
    corner: float
    """How far, in px, a rising body may be nudged sideways to pass the corner of a ceiling."""
    impact_vy: float
    """The `vy` of the last step in px per second, from before any floor or ceiling stopped it."""
    owner: Any
    """The entity that the body belongs to, or None until it has joined a world."""

    def __init__(
        self,
        width: float = 0,
        height: float = 0,
        *,
        gravity: float = 1200,
        gravity_scale: float = 1,
        max_fall: float = 6000,
        vx: float = 0,
        vy: float = 0,
        solid: bool = False,
        one_way: bool = False,
        step: float = 0,
        corner: float = 0,
        category: str = "body",
        ignores: Kind | Iterable[Kind] = (),
        surface: Surface | None = None,
        pushed_out: bool = True,
    ) -> None:
        self._reset()
        self.gravity, self.gravity_scale = gravity, float(gravity_scale)
        self.max_fall, self.vx, self.vy = float(max_fall), float(vx), float(vy)
        self.step, self.corner = float(step), float(corner)
        self._solid, self._one_way, self._pushed_out = bool(solid), bool(one_way), bool(pushed_out)
        self.category, self._surface, self.ignores = category, surface or PLAIN, ignores
        self._resize(width, height)

    def _reset(self) -> None:
        super().__init__()
        self._space: Space | None = None
        self._width = self._height = 0.0
        self._solid = self._one_way = False
        self._ignores_line: str | None = None
        # The signs that `gravity` and `gravity_scale` had when they were last not zero.
        self._gravity_sign = self._scale_sign = 1.0
        self._role = self._ROLE
        self._grounded = State("grounded")
        self._left_wall = State("against a wall on the left")
        self._right_wall = State("against a wall on the right")
        self._ceiling: State | None = None
        self._at_wall: State | None = None
        self._standing: State | None = None
        self._head_blocked: State | None = None
        self._touch_listeners: Mapping[Kind, TouchListener] = _EMPTY
        self._zones: Mapping[str, State] = _EMPTY
        self._zones_entered: Sequence[Shape] = ()
        self._bumped: Signal[None] | None = None
        self._crushed: Signal[None] | None = None

    def __set_name__(self, owner: type, name: str) -> None:
        classes_with_a_body.add(owner)

    def __copy__(self) -> Self:
        """Return a body that has the same settings and is in no world."""
        clone = type(self).__new__(type(self))
        clone._reset()
        for name in (*_COPIED_FIELDS, *getattr(self, "__dict__", ())):
            setattr(clone, name, getattr(self, name))
        clone._update_acceleration()
        return clone

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """Like a copy, with deep copies of what a subclass has added."""
        clone = memo[id(self)] = copy.copy(self)
        for name, value in getattr(self, "__dict__", {}).items():
            setattr(clone, name, copy.deepcopy(value, memo))
        return clone

    @property
    def x(self) -> float:
        """The x of the centre, in px. Nothing on the way stops a body whose position is set."""
        return self._x

    @x.setter
    def x(self, value: float) -> None:
        self._place(value, self._y)

    @property
    def y(self) -> float:
        """The y of the centre, in px. Nothing on the way stops a body whose position is set."""
        return self._y

    @y.setter
    def y(self, value: float) -> None:
        self._place(self._x, value)

    @property
    def left(self) -> float:
        """The x of the left edge, in px. Setting it moves the body."""
        return self._x - self._width / 2

    @left.setter
    def left(self, value: float) -> None:
        self.x = value + self._width / 2

    @property
    def right(self) -> float:
        """The x of the right edge, in px. Setting it moves the body."""
        return self._x + self._width / 2

    @right.setter
    def right(self, value: float) -> None:
        self.x = value - self._width / 2

    @property
    def top(self) -> float:
        """The y of the top edge, in px. Setting it moves the body."""
        return self._y - self._height / 2

    @top.setter
    def top(self, value: float) -> None:
        self.y = value + self._height / 2

    @property
    def bottom(self) -> float:
        """The y of the bottom edge, in px. Setting it moves the body."""
        return self._y + self._height / 2

    @bottom.setter
    def bottom(self, value: float) -> None:
        self.y = value - self._height / 2

    @property
    def feet(self) -> tuple[float, float]:
        """The middle of the bottom edge, as (x, y) in px. Setting it moves the body."""
        return self._x, self.bottom

    @feet.setter
    def feet(self, value: tuple[float, float]) -> None:
        self._place(value[0], value[1] - self._height / 2)

    @property
    def width(self) -> float:
        """The width in px, from 0 to 1e6. Changing it leaves the centre in place."""
        return self._width

    @width.setter
    def width(self, value: float) -> None:
        self._resize(value, self._height)

    @property
    def height(self) -> float:
        """The height in px, from 0 to 1e6.

        In a world, changing it leaves the edge that the body stands on in place, as a crouch does.
        """
        return self._height

    @height.setter
    def height(self, value: float) -> None:
        self._resize(self._width, value)

    @property
    def gravity(self) -> float:
        """The downward acceleration in px per second squared. A negative one pulls up."""
        return self._gravity

    @gravity.setter
    def gravity(self, value: float) -> None:
        self._gravity = number("gravity", value)
        self._update_acceleration()
        if value * self._gravity_sign < 0:
            self._gravity_sign = -self._gravity_sign
            self._flip_gravity()

    @property
    def gravity_scale(self) -> float:
        """A factor that multiplies `gravity`. A negative one turns the body upside down."""
        return self._gravity_scale

    @gravity_scale.setter
    def gravity_scale(self, value: float) -> None:
        self._gravity_scale = float(value)
        self._update_acceleration()
        if value * self._scale_sign < 0:
            self._scale_sign = -self._scale_sign
            self._flip_gravity()

    def _update_acceleration(self) -> None:
        self._acceleration = self._gravity * self._gravity_scale * self._gravity_factor
        self._settings_changed = True

    @property
    def gravity_direction(self) -> int:
        """The direction of the body's gravity: 1 for down and -1 for up.

        Setting `gravity` or `gravity_scale` to zero leaves the direction as it was.
        """
        return int(self._down)

    def _flip_gravity(self) -> None:
        self._down = -self._down
        self._footing = FLOOR if self._down > 0 else HANGING
        if self._space is not None:
            self._space._gravity_flipped(self)

    @property
    def solid(self) -> bool:
        """Whether the body stops other bodies from every side."""
        return self._solid

    @solid.setter
    def solid(self, value: bool) -> None:
        self._solid = bool(value)
        self._apply_settings()

    @property
    def one_way(self) -> bool:
        """Whether the body stops only the bodies that fall onto it."""
        return self._one_way

    @one_way.setter
    def one_way(self, value: bool) -> None:
        self._one_way = bool(value)
        self._apply_settings()

    @property
    def category(self) -> str:
        """A name for this sort of body, which `touches` and `ignores` can refer to."""
        return self._category

    @category.setter
    def category(self, value: str) -> None:
        if not isinstance(value, str):
            raise GameError(f"a category is a name, not {value!r}")
        self._category = value
        given_categories.add(value)
        self._apply_settings()

    @property
    def ignores(self) -> tuple[Kind, ...]:
        """The categories and entity classes that the body does not collide with.

        It still touches them. Setting a name that looks misspelt raises `GameError`.
        """
        return *self._ignores, *self._ignored_classes

    @ignores.setter
    def ignores(self, value: Kind | Iterable[Kind]) -> None:
        if isinstance(value, str | type) or not isinstance(value, Iterable):
            value = (value,)
        kinds = tuple(value)
        categories, classes = split_kinds(kinds)
        if self._space is not None:
            for kind in kinds:
                self._space._vocabulary.check_kind(kind)
        elif kinds:  # a space checks them later, and its error must point to this line
            self._ignores_line = game_code_line()
        self._ignores, self._ignored_classes = categories, classes
        self._apply_settings()

    @property
    def surface(self) -> Surface:
        """The `Surface` that others find when they stand on this body or lean against it."""
        return cast(Surface, self._surface)

    @surface.setter
    def surface(self, value: Surface | None) -> None:
        self._surface, self._settings_changed = value or PLAIN, True

    @property
    def pushed_out(self) -> bool:
        """Whether the next step frees the body from terrain that it was put into."""
        return self._pushed_out

    @pushed_out.setter
    def pushed_out(self, value: bool) -> None:
        self._pushed_out, self._settings_changed = bool(value), True

    @property
    def previous(self) -> tuple[float, float]:
        """The body's centre before the last step, as (x, y) in px."""
        return self._previous_x, self._previous_y

    def distance_to(self, other: Any) -> float:
        """Return the gap in px to another body, or to an entity's body. It is 0 if they meet."""
        x, y = self._gaps(other)
        x, y = max(x, 0.0), max(y, 0.0)
        return math.sqrt(x * x + y * y)

    def overlaps(self, other: Any) -> bool:
        """Return whether it overlaps another body, or an entity's.

        Lying side by side is not enough.
        """
        return max(self._gaps(other)) < -EPS

    def _gaps(self, other: Any) -> tuple[float, float]:
        box: Box = other if isinstance(other, Box) else other.body
        gap_x = abs(box._x - self._x) - box._half_width - self._half_width
        gap_y = abs(box._y - self._y) - box._half_height - self._half_height
        return gap_x, gap_y

    def teleport(self, x: float, y: float) -> None:
        """Move the centre to (x, y) in px at once.

        No rider is carried along, and the move is not smoothed on the screen.
        """
        self._place(x, y, is_teleport=True)

    def _place(self, x: float, y: float, is_teleport: bool = False) -> None:
        check_position(self, x, y)
        dx, dy = x - self._x, y - self._y
        self._x, self._y = float(x), float(y)
        if is_teleport or self._space is None:
            self._previous_x, self._previous_y = self._x, self._y
            self._shift_x = self._shift_y = 0.0
        if self._space is not None:
            self._space._body_moved(self, dx, dy, is_teleport)

    def _apply_settings(self) -> None:
        self._settings_changed = True
        self._stops = blocking(self._solid, self._one_way)
        if self._space is not None:
            self._space._body_changed(self)

    def _resize(self, width: float, height: float) -> None:
        number("width", width)
        number("height", height)
        sides_fit = 0 <= width <= MAX_SIDE and 0 <= height <= MAX_SIDE
        if not sides_fit or width * height > MAX_AREA:
            raise GameError(
                f"a body cannot be {width:g} x {height:g} px: each side must be from 0 to "
                f"{MAX_SIDE:g}, and the area at most {MAX_AREA:g}"
            )
        if self._space is not None:
            if width > self._width and self._role == BODY:
                probes.widen(self._space._broadphase, self, max(width / 2, _MIN_HALF_SIZE))
            if height > self._height and self._stops != OPEN:
                riders.lift_riders(self._space._broadphase, self, float(height - self._height))
            self._y -= self._down * (height - self._height) / 2
            if self._role == SENSOR and not self._moving:
                self._previous_y = self._y  # no step will bring this up to date
        self._width, self._height = width, height
        self._half_width = max(width / 2, _MIN_HALF_SIZE)
        self._half_height = max(height / 2, _MIN_HALF_SIZE)
        self._apply_settings()

    def override(self, **values: object) -> AbstractContextManager[None]:
        """Change fields for the length of a `with` block: `body.override(gravity_scale=2)`."""
        return override(self, **values)

    def launch(self, vy: float) -> None:
        """Set `vy`, in px per second, and leave the ground at once.

        This uses up coyote time: `standing.within` and `grounded.within` stop holding, and so does
        `ceiling.within` if `vy` is downward.
        """
        self.vy = vy
        self._leave(FLOOR, self._grounded)
        if self._down < 0 or self._standing is not None:
            self._leave(HANGING, self.standing)
        if vy > 0:
            self._leave(CEILING, self.ceiling)
        if vy * self._down > 0 and self._head_blocked is not None:
            self._leave(BLOCKED, self._head_blocked)

    def _leave(self, side: int, contact: State) -> None:
        self._contacts &= ~side
        contact.value, contact._fell_at = False, -math.inf
        notify(contact._watchers)

    def drop(self) -> bool:
        """Fall through the one-way floor underfoot, and return whether that was possible.

        It is not possible in the air, or if any part of the floor is solid.
        """
        dropped = probes.drop(self._broadphase(), self)
        if dropped:
            self.y = self._y
            self.launch(max(self.vy, 0.0) if self._down > 0 else min(self.vy, 0.0))
            if self._down < 0:
                self._leave(CEILING, self.ceiling)
        return dropped

    @property
    def grounded(self) -> State:
        """A condition that holds while the body is on a floor below it, whichever way it falls."""
        return self._grounded

    @property
    def left_wall(self) -> State:
        """A condition that holds while the body's left side is against a wall."""
        return self._left_wall

    @property
    def right_wall(self) -> State:
        """A condition that holds while the body's right side is against a wall."""
        return self._right_wall

    @property
    def standing(self) -> State:
        """A condition like `grounded` that follows gravity: upside down, it holds on a ceiling."""
        if self._standing is None:
            like = self._grounded if self._down > 0 else self.ceiling
            self._standing = _new_state("standing", bool(self._contacts & self._footing), like)
        return self._standing

    @property
    def head_blocked(self) -> State:
        """A condition like `ceiling` that follows gravity: upside down, it holds on a floor."""
        if self._head_blocked is None:
            like = self.ceiling if self._down > 0 else self._grounded
            side = CEILING if self._down > 0 else BLOCKED
            self._head_blocked = _new_state("blocked overhead", bool(self._contacts & side), like)
        return self._head_blocked

    @property
    def ceiling(self) -> State:
        """A condition that holds while its top is against something, even upside down."""
        if self._ceiling is None:
            self._ceiling = State("against a ceiling", clock=self._grounded._clock)
        return self._ceiling

    @property
    def at_wall(self) -> State:
        """A condition that holds while `left_wall` or `right_wall` does."""
        if self._at_wall is None:
            left, right = self._left_wall, self._right_wall
            self._at_wall = State("against a wall", left.value or right.value, left._clock)
            self._at_wall._fell_at = max(left._fell_at, right._fell_at)
        return self._at_wall

    def wall(self, side: float) -> State:
        """Return `left_wall` if `side` is negative, and otherwise `right_wall`."""
        return self._left_wall if side < 0 else self._right_wall

    def leaves_ground(self) -> Wait[None]:
        """Return a wait for the end of the next physics step, for use after a jump.

        It ends even if a ceiling has kept the body on the ground.
        """
        return after_physics()

    def lands(self) -> Wait[None]:
        """Return a wait for the next time that the body comes to stand after being in the air."""
        return self.standing.rises()

    @property
    def bumped(self) -> Signal[None]:
        """A signal that is emitted when a wall stops the body, even if it then falls past it."""
        if self._bumped is None:
            self._bumped = Signal("a bump into a wall")
        return self._bumped

    @property
    def crushed(self) -> Signal[None]:
        """A signal that is emitted when a solid platform pushes the body and it cannot give way."""
        if self._crushed is None:
            self._crushed = Signal("a crush")
        return self._crushed

    @overload
    def touches(self, kind: type[T]) -> Wait[T]: ...
    @overload
    def touches(self, kind: str) -> Wait[Any]: ...
    def touches(self, kind: Kind) -> Wait[Any]:
        """Return a wait for the next new touch of a `kind`, which is an entity class or a category.

        The wait gives the entity that was touched. `async for` gives each one in the order met, and
        skips those that have left the world meanwhile. Of touches at the same instant, the oldest
        body's comes first. A class that has no body, or a category that looks misspelt, raises
        `GameError`.
        """
        return self._touch_listener(kind)

    def touching(self, kind: Kind) -> Condition:
        """Return a condition that holds while the body touches any body of that kind.

        Being stopped by one in the last step counts too. It raises `GameError` as `touches` does.
        """
        return self._touch_listener(kind)._state

    def _touch_listener(self, kind: Kind) -> TouchListener:
        if not isinstance(kind, type | str) or kind not in self._touch_listeners:
            listener = TouchListener(kind)  # raises if `kind` is neither a class nor a name
            if kind == "terrain" and kind not in given_categories:
                raise MistakeError(
                    "terrain is never touched: wait for `grounded`, `ceiling` or `at_wall`"
                )
            if self._space is not None:
                self._space._group(kind)  # refuses a bad kind before anything has changed
            self._touch_listeners = {**self._touch_listeners, kind: listener}
            if self._space is not None:
                self._space._listen(self, kind)
        return self._touch_listeners[kind]

    def in_zone(self, name: str) -> Condition:
        """Return a condition that holds while the body overlaps a zone, such as "ladder" or
        "water".

        It also holds after a step that took the body right through the zone. A name that looks
        misspelt raises `GameError`, but one that this level merely lacks is fine.
        """
        if name not in self._zones:
            if self._space is not None:
                self._space._vocabulary.zones.ask(name)
            self._zones = {**self._zones, name: State(f"in {name}")}
            if self._space is not None:
                self._space._watch_zones(self)
        return self._zones[name]

    def in_area(self, left: float, top: float, right: float, bottom: float) -> Condition:
        """Return a condition that holds while any of the body is in a rectangle or on its edge.

        The edges are in px, and may be infinite. It also holds after a step that took the body
        right through the rectangle. Waiting for it costs far less than waiting for a `condition`.
        """
        return InArea(self, (left, top, right, bottom), lambda: self._space)

    def zone_box(self, name: str) -> Rect | None:
        """Return the edges of the nearest piece of a zone that the body is in, or None.

        They are (left, top, right, bottom) in px. A name that looks misspelt raises `GameError`.
        """
        self._require_space()._vocabulary.zones.ask(name)
        pieces = [each for each in probes.zones(self._broadphase(), self) if each._zone == name]
        pieces = pieces or [each for each in self._zones_entered if each._zone == name]
        pieces.sort(key=lambda each: (abs(each._x - self._x), abs(each._y - self._y)))
        return bounds(pieces[0]) if pieces else None

    @property
    def floor_velocity(self) -> tuple[float, float]:
        """The velocity of the floor that the body is on or has last left, in px per second."""
        return self._floor_vx, self._floor_vy

    def surfaces(self) -> list[Surface]:
        """Return the surfaces under any part of the feet, from left to right, each once."""
        floors = sorted(
            probes.floors(self._broadphase(), self), key=lambda each: each._x - each._half_width
        )
        return _unique(each._surface for each in floors)

    def wall_within(self, distance: float) -> list[tuple[int, Surface]]:
        """Return the side (-1 or 1) and surface of walls within `distance` px, nearest first."""
        walls = sorted(probes.walls(self._broadphase(), self, distance), key=lambda wall: wall[0])
        return _unique((side, shape._surface) for _, side, shape in walls)

    def free(self, dx: float, dy: float) -> bool:
        """Return whether the body could move by (dx, dy) px, first along x and then along y.

        A move that ends flush against something is free.
        """
        return probes.free(self._broadphase(), self, dx, dy)

    def ground_ahead(self, side: float, depth: float = 8) -> bool:
        """Return whether there is ground at most `depth` px below the body's leading edge.

        That is its left edge if `side` is negative, and otherwise its right edge.
        """
        return probes.ground_ahead(self._broadphase(), self, -1.0 if side < 0 else 1.0, depth)

    def __str__(self) -> str:
        kind = type(self).__name__.lower()
        nameless = self.owner is None or self.owner is self
        return f"a {kind}" if nameless else f"the {kind} of {self.owner}"

    def __repr__(self) -> str:
        return f"<{self}: {self._width:g} x {self._height:g} at ({self._x:g}, {self._y:g})>"

    def _broadphase(self) -> Broadphase:
        return self._require_space()._broadphase

    def _require_space(self) -> Space:
        if self._space is None:
            raise MistakeError(f"{self} is in no world, so it has no surroundings to ask about")
        return self._space


class Sensor(Body):
    """A body that passes through everything and only reports touches, such as a coin or a bullet.

    It takes the arguments of `Body`, but has no gravity unless you give it some:

        class Coin(Entity):
            body = Sensor(16, 16)
    """

    __slots__ = ()
    _ROLE = SENSOR

    def __init__(self, width: float = 0, height: float = 0, **settings: Any) -> None:
        super().__init__(width, height, **{"gravity": 0, "category": "sensor", **settings})


class Platform(Body):
    """A solid body that carries those who stand on it, and pushes those in its way.

    Move it by its velocity or by setting its position. It never falls, and only solid terrain stops
    it. It takes the arguments of `Body`:

        class Lift(Entity):
            body = Platform(64, 8, vy=-40, one_way=True)
    """

    __slots__ = ()
    _ROLE = PLATFORM

    def __init__(self, width: float = 0, height: float = 0, **settings: Any) -> None:
        usual = {"gravity": 0, "solid": True, "category": "platform"}
        super().__init__(width, height, **{**usual, **settings})


guard_read_only(Body)
for _class in Body, Sensor, Platform:
    ATTRIBUTE_HINTS[_class.__name__] = functools.partial(hint_for, _class)


def _new_state(name: str, value: bool, like: State) -> State:
    """Make a contact state on first use, with the clock and history of the state `like`."""
    state = State(name, value, like._clock)
    state._fell_at = like._fell_at
    return state


def _unique(items: Iterable[T]) -> list[T]:
    kept: list[T] = []
    for item in items:
        if item not in kept:
            kept.append(item)
    return kept
