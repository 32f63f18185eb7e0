"""Bodies, sensors and platforms: the boxes that entities move and collide with."""

from __future__ import annotations

import copy
import functools
import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar, cast, overload

from hoptick import angles
from hoptick.errors import GameError, MistakeError
from hoptick.physics import shapes
from hoptick.physics.blocks import PLAIN, Corners, Point, Rect, Surface
from hoptick.physics.collisions import Collision
from hoptick.physics.engines import BoxEngine, Engine
from hoptick.physics.kernel import outlines, probes, riders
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
    copy_settings,
)
from hoptick.physics.kernel.broadphase import Broadphase, check_position
from hoptick.physics.kernel.convex import Outline
from hoptick.physics.kernel.terrain import bounds
from hoptick.physics.mistakes import guard_read_only, guard_subclass, hint_for, number
from hoptick.physics.spelling import (
    classes_with_a_body,
    game_code_line,
    given_categories,
    split_kinds,
)
from hoptick.physics.touches import KINDS, InArea, Kind, TouchListener, kind_name
from hoptick.scheduler import ATTRIBUTE_HINTS, notify
from hoptick.waits import Condition, Signal, State, Wait, after_physics, override

if TYPE_CHECKING:
    from hoptick.physics.space import Space

T = TypeVar("T")

MAX_SIDE = 1e6
MAX_AREA = 1e9
_MIN_HALF_SIZE = 1e-5
"""Even a point is wider than the contact tolerance, so that it cannot slip between two tiles."""

_GROUNDED = "grounded"
_LEFT_WALL = "against a wall on the left"
_RIGHT_WALL = "against a wall on the right"

_EMPTY: Mapping[Any, Any] = {}  # shared, since most bodies ask about no touches and no zones


class Body(Box):
    """An upright box that falls, and stops flush against terrain and solid bodies.

    Declare one in an entity's class, and each entity of that class gets its own copy:

        class Crate(Entity):
            body = Body(32, 32, solid=True)

    Each argument sets the field of the same name. Lengths are in px, and y points down. A size or
    position that is out of range, a NaN and a shape with no area each raise `GameError`. So does
    asking about the surroundings of a body that is in no world.

    A `radius` or a `polygon` gives it an exact shape for touches, zones, rays and queries. It still
    stops, and stops others, as the upright box round that shape.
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
        "_hits",
        "_ignores_line",
        "_left_wall",
        "_one_way",
        "_polygon",
        "_radius",
        "_reach_x",
        "_reach_y",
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
    _ENGINE: ClassVar[type[Engine]] = BoxEngine
    _BOX_TURNS: ClassVar[bool] = False  # Whether a plain box follows `angle`.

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
        radius: float | None = None,
        polygon: Corners | None = None,
        angle: float = 0,
        bounce: float = 0,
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
        self.max_fall, self.vx, self.vy = (
            number("max_fall", max_fall),
            number("vx", vx),
            number("vy", vy),
        )
        self.step, self.corner = number("step", step), number("corner", corner)
        self._solid, self._one_way, self._pushed_out = bool(solid), bool(one_way), bool(pushed_out)
        self.category, self._surface, self.ignores = category, surface or PLAIN, ignores
        if polygon is not None:
            if width or height or radius is not None:
                raise MistakeError("a polygon's corners set its size: give no size and no radius")
            self.polygon = polygon
        elif radius is not None and not (width or height):
            self.radius = radius
        else:
            self._resize(width, height)
            if radius is not None:
                self.radius = radius
        if angle or bounce:
            self.angle, self.bounce = angle, bounce

    def _reset(self) -> None:
        Box.__init__(self)
        self._space: Space | None = None
        self._width = self._height = self._radius = 0.0
        self._reach_x = self._reach_y = 0.0  # from the centre to the edges of the upright box
        self._polygon: shapes.Polygon | None = None
        self._hits: Signal[Collision] | None = None
        self._solid = self._one_way = False
        self._ignores_line: str | None = None
        # The signs that `gravity` and `gravity_scale` had when they were last not zero.
        self._gravity_sign = self._scale_sign = 1.0
        self._role = self._ROLE
        if self._ROLE != SENSOR:
            self._grounded = State(_GROUNDED)
            self._left_wall = State(_LEFT_WALL)
            self._right_wall = State(_RIGHT_WALL)
        self._ceiling: State | None = None
        self._at_wall: State | None = None
        self._standing: State | None = None
        self._head_blocked: State | None = None
        self._touch_listeners: Mapping[Kind, TouchListener] = _EMPTY
        self._zones: Mapping[str, State] = _EMPTY
        self._zones_entered: Sequence[Shape] = ()
        self._bumped: Signal[None] | None = None
        self._crushed: Signal[None] | None = None

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        ours = next(base for base in cls.__mro__ if base.__module__.startswith("hoptick."))
        if ours is not cls:
            guard_subclass(cls, ours)

    def __set_name__(self, owner: type, name: str) -> None:
        classes_with_a_body.add(owner)

    def __copy__(self) -> Self:
        """Return a body that has the same settings and is in no world."""
        clone = type(self).__new__(type(self))
        clone._reset()
        copy_settings(self, clone)
        clone._width, clone._height = self._width, self._height
        clone._radius, clone._polygon = self._radius, self._polygon
        clone._reach_x, clone._reach_y = self._reach_x, self._reach_y
        clone._gravity_sign, clone._scale_sign = self._gravity_sign, self._scale_sign
        clone._solid, clone._one_way = self._solid, self._one_way
        clone._ignores_line = self._ignores_line
        for name in getattr(self, "__dict__", ()):
            setattr(clone, name, getattr(self, name))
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
        return self._x - self._reach_x

    @left.setter
    def left(self, value: float) -> None:
        self.x = value + self._reach_x

    @property
    def right(self) -> float:
        """The x of the right edge, in px. Setting it moves the body."""
        return self._x + self._reach_x

    @right.setter
    def right(self, value: float) -> None:
        self.x = value - self._reach_x

    @property
    def top(self) -> float:
        """The y of the top edge, in px. Setting it moves the body."""
        return self._y - self._reach_y

    @top.setter
    def top(self, value: float) -> None:
        self.y = value + self._reach_y

    @property
    def bottom(self) -> float:
        """The y of the bottom edge, in px. Setting it moves the body."""
        return self._y + self._reach_y

    @bottom.setter
    def bottom(self, value: float) -> None:
        self.y = value - self._reach_y

    @property
    def feet(self) -> tuple[float, float]:
        """The middle of the bottom edge, as (x, y) in px. Setting it moves the body."""
        return self._x, self.bottom

    @feet.setter
    def feet(self, value: tuple[float, float]) -> None:
        self._place(value[0], value[1] - self._reach_y)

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
    def radius(self) -> float:
        """The radius in px of a round body, or 0 if its corners are sharp.

        `Sensor(radius=30)` is a circle, which grows and shrinks with its radius. With a size, the
        radius rounds the corners, so `Sensor(60, 20, radius=10)` is a capsule. A radius that is not
        positive, or is more than half the shorter side, raises `GameError`.
        """
        return self._radius

    @radius.setter
    def radius(self, value: float) -> None:
        radius, width, height = number("radius", value), self._width, self._height
        if self._polygon is not None or width == height == 2 * self._radius:
            width = height = 2 * radius
        shapes.check_radius(radius, width, height)
        self._reshape(width, height, radius, None)

    @property
    def polygon(self) -> Corners | None:
        """The corners of its shape before any turn, in px from its centre, or None if it has none.

        They go round the edge in order, and the shape may be concave. Sides that cross, corners
        that all lie on one line, and more than 256 corners each raise `GameError`.
        """
        return self._polygon

    @polygon.setter
    def polygon(self, value: Corners) -> None:
        polygon = shapes.checked_polygon(value)
        self._reshape(*shapes.size_of(polygon), 0.0, polygon)

    @property
    def angle(self) -> float:
        """How many degrees the body and its entity's visuals are turned clockwise about its centre.

        The shape turns too, except that the plain box of a `Body` or a `Platform` stays upright.
        `width` and `height` stay as they are, while `left`, `right`, `top` and `bottom` enclose
        the turned shape. An angle that is not finite raises `GameError`.
        """
        return self._angle

    @angle.setter
    def angle(self, value: float) -> None:
        angle = number("angle", value)
        if math.isinf(angle):
            raise GameError(f"a body's `angle` must be a finite number, not {angle}")
        if angle != self._angle:
            before, self._angle, self._settings_changed = self._angle, angle, True
            is_circle = self._radius and self._width == self._height == 2 * self._radius
            if not is_circle and (self._outline is not None or self._BOX_TURNS):
                self._fit()
                if self._space is not None:
                    self._space._turns.setdefault(self, before)

    @property
    def bounce(self) -> float:
        """The part of its speed into a face with which the body rebounds, from 0 to 1.

        At 1 it loses no speed. A body that bounces slides down slopes, and `step` and `corner` do
        not apply to it. Any other number, or a bounce on a sensor or a platform, raises
        `GameError`.
        """
        return self._bounce

    @bounce.setter
    def bounce(self, value: float) -> None:
        bounce = number("bounce", value)
        if not 0 <= bounce <= 1:
            raise GameError(f"a body's `bounce` goes from 0 to 1, not {bounce:g}")
        if bounce and isinstance(self, Sensor | Platform):
            raise MistakeError(f"{self} cannot bounce: use `Body(..., bounce=1, gravity=0)`")
        self._bounce = bounce
        self._apply_settings()

    def outline(self) -> list[Point]:
        """Return points round the edge of its shape as it lies now, in px of the world."""
        points = self._polygon or shapes.rounded_corners(
            self._width / 2, self._height / 2, self._radius
        )
        angle = 0.0 if self._outline is None else self._angle
        turned = (angles.rotate(x, y, angle) for x, y in points)
        return [(self._x + x, self._y + y) for x, y in turned]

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
        self._gravity_scale = number("gravity_scale", 1 if value is True else value)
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
        box: Box = other if isinstance(other, Box) else other.body
        if self._outline is not None or box._outline is not None:
            return outlines.gap(self, box)
        x, y = self._gaps(box)
        x, y = max(x, 0.0), max(y, 0.0)
        return math.sqrt(x * x + y * y)

    def overlaps(self, other: Any) -> bool:
        """Return whether it overlaps another body, or an entity's.

        Lying side by side is not enough.
        """
        box: Box = other if isinstance(other, Box) else other.body
        are_boxes = self._outline is None and box._outline is None
        return max(self._gaps(box)) < -EPS and (are_boxes or outlines.meets(self, box, -EPS))

    def _gaps(self, box: Box) -> tuple[float, float]:
        gap_x = abs(box._x - self._x) - box._half_width - self._half_width
        gap_y = abs(box._y - self._y) - box._half_height - self._half_height
        return gap_x, gap_y

    def teleport(self, x: float, y: float) -> None:
        """Move the centre to (x, y) in px at once.

        No rider is carried along, and the move is not smoothed on the screen.
        """
        self._place(x, y, is_teleport=True)
        if self._space is not None:
            self._space._turns.pop(self, None)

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
        if self._polygon is not None:
            raise MistakeError(f"the corners of {self} set its size, so assign to its `polygon`")
        if self._radius:
            shapes.check_radius(self._radius, width, height)
        self._reshape(width, height, self._radius, None)

    def _reshape(
        self, width: float, height: float, radius: float, polygon: shapes.Polygon | None
    ) -> None:
        if (radius or polygon) and isinstance(self, Platform):
            raise MistakeError("a platform is an upright box, so it takes no radius or polygon")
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
            if self._role != SENSOR or (radius == self._radius and polygon is None):
                self._y -= self._down * (height - self._height) / 2
            if self._role == SENSOR and not self._moving:
                self._previous_y = self._y  # no step will bring this up to date
        self._width, self._height = width, height
        self._radius, self._polygon = radius, polygon
        self._fit()

    def _fit(self) -> None:
        """Work out the turned shape, and the upright box round it."""
        self._reach_x, self._reach_y = self._width / 2, self._height / 2
        half_width = max(self._reach_x, _MIN_HALF_SIZE)
        half_height = max(self._reach_y, _MIN_HALF_SIZE)
        self._outline = None
        if self._polygon or self._radius or (self._angle and self._BOX_TURNS):
            if self._polygon:
                parts = shapes.convex_parts(self._polygon)
            else:
                parts = [shapes.core(half_width, half_height, self._radius)]
            outline = self._outline = Outline(parts, self._radius, *angles.direction(self._angle))
            self._reach_x = half_width = outline.half_width
            self._reach_y = half_height = outline.half_height
        self._half_width = max(half_width, _MIN_HALF_SIZE)
        self._half_height = max(half_height, _MIN_HALF_SIZE)
        self._apply_settings()

    def override(self, **values: object) -> AbstractContextManager[None]:
        """Change fields for the length of a `with` block: `body.override(gravity_scale=2)`."""
        return override(self, **values)

    def launch(self, vy: float) -> None:
        """Set `vy`, in px per second, and leave the ground at once.

        This uses up coyote time: `standing.within` and `grounded.within` stop holding, and so does
        `ceiling.within` if `vy` is downward.
        """
        self.vy = number("vy", vy)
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

    def hits(self, kind: Kind | None = None) -> Wait[Collision]:
        """Return a wait for the next time that the body hits something, or is hit.

        It gives a `Collision`, and `async for` gives each one in order. Leaning on a wall or
        standing on a floor is one hit, when it begins. `kind` keeps only the hits on an entity
        class or a category, such as "terrain". It raises `GameError` for a kind as `touches` does,
        and on a sensor, which nothing stops.
        """
        if isinstance(self, Sensor):
            raise MistakeError(f"{self} passes through everything: wait for `touches(kind)`")
        if self._hits is None:
            self._hits, self._reports_hits = Signal("a hit"), True
            if self._space is not None:  # A landing inside a free area would go unreported.
                self._space._broadphase.mark_neighbours_stale(self)
        if kind is None:
            return self._hits.where(lambda _: True)  # Unlike a signal, this reports a lost `await`.
        kind_name(kind)
        if self._space is not None:
            self._space._vocabulary.check_kind(kind)
        return self._hits.where(lambda hit: hit._is_with(kind))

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
        if isinstance(kind, KINDS) and kind in self._touch_listeners:
            return self._touch_listeners[kind]
        listener = TouchListener(kind)  # raises if `kind` is neither a class nor a name
        if kind == "terrain" and kind not in given_categories:
            raise MistakeError(
                "terrain is never touched: wait for `grounded`, `ceiling` or `at_wall`"
            )
        if self._space is not None:
            self._space._listen(self, kind, listener)  # refuses a bad kind before any change
        self._touch_listeners = {**self._touch_listeners, kind: listener}
        return listener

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

    `Sensor(radius=30)` is a circle, `Sensor(60, 20, radius=10)` is a capsule, and
    `Sensor(polygon=[(12, 0), (-9, 8), (-9, -8)])` is a triangle. Each turns with `angle`.
    """

    __slots__ = ()
    _ROLE = SENSOR
    _BOX_TURNS = True

    if not TYPE_CHECKING:  # These never hold for a sensor, so it keeps none, and is quick to make.
        _grounded = property(lambda _: State(_GROUNDED))
        _left_wall = property(lambda _: State(_LEFT_WALL))
        _right_wall = property(lambda _: State(_RIGHT_WALL))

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
