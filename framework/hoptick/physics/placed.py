"""The place, size and make of a body: fields whose every change reaches the index."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, cast

from hoptick.errors import GameError
from hoptick.physics.blocks import PLAIN, Surface
from hoptick.physics.kernel import probes, riders
from hoptick.physics.kernel.boxes import (
    BODY,
    EPS,
    FLOOR,
    HANGING,
    ONE_WAY,
    OPEN,
    SENSOR,
    SOLID,
    Box,
)
from hoptick.physics.kernel.broadphase import check
from hoptick.physics.mistakes import number
from hoptick.physics.names import authors_line, given_categories, split_kinds
from hoptick.physics.touches import Kind

if TYPE_CHECKING:
    from hoptick.physics.body import Body
    from hoptick.physics.space import Space

LONGEST_SIDE = 1e6
LARGEST_AREA = 1e9
_MIN_HALF = 1e-5
"""Even a point is wider than a contact, so that it cannot slip through a seam."""


class Placed(Box):
    """The settable fields of a `Body`."""

    __slots__ = (
        "__weakref__",
        "_gravity_sign",
        "_height",
        "_ignores_place",
        "_one_way",
        "_scale_sign",
        "_solid",
        "_width",
        "space",
    )

    def __init__(self) -> None:
        super().__init__()
        self.space: Space | None = None
        self._width = self._height = 0.0
        self._solid = self._one_way = False
        self._ignores_place: str | None = None
        # The signs that `gravity` and `gravity_scale` had when they were last not zero.
        self._gravity_sign = self._scale_sign = 1.0

    def teleport(self, x: float, y: float) -> None:
        """Put its centre there, with nothing carried along and nothing drawn in between."""
        self._place(x, y, True)

    def _place(self, x: float, y: float, jump: bool = False) -> None:
        check(self, x, y)
        dx, dy = x - self._x, y - self._y
        self._x, self._y = float(x), float(y)
        if jump or self.space is None:
            self._previous_x, self._previous_y, self._shift_x, self._shift_y = (
                self._x,
                self._y,
                0.0,
                0.0,
            )
        if self.space is not None:
            self.space._body_moved(cast("Body", self), dx, dy, jump)

    def _remake(self) -> None:
        self._settings_changed = True
        self._stops = ONE_WAY if self._one_way else SOLID if self._solid else OPEN
        if self.space is not None:
            self.space._body_changed(cast("Body", self))

    def _resize(self, width: float, height: float) -> None:
        number("width", width)
        number("height", height)
        sides_fit = 0 <= width <= LONGEST_SIDE and 0 <= height <= LONGEST_SIDE
        if not sides_fit or width * height > LARGEST_AREA:
            raise GameError(
                f"a body cannot be {width:g} x {height:g} px: each side must be from 0 to "
                f"{LONGEST_SIDE:g}, and the area at most {LARGEST_AREA:g}"
            )
        if self.space is not None:
            if width > self._width and self._role == BODY:
                probes.widen(self.space.index, self, max(width / 2, _MIN_HALF))
            if height > self._height and self._stops != OPEN:
                riders.lift_riders(self.space.index, self, float(height - self._height))
            self._y -= self._down * (height - self._height) / 2
            if self._role == SENSOR and not self._moving:
                self._previous_y = self._y  # no step will bring this up to date
        self._width, self._height = width, height
        self._half_width, self._half_height = max(width / 2, _MIN_HALF), max(height / 2, _MIN_HALF)
        self._remake()

    @property
    def x(self) -> float:
        """Its centre, like `y`. Setting it is a jump: nothing on the way stops it."""
        return self._x

    @x.setter
    def x(self, value: float) -> None:
        self._place(value, self._y)

    @property
    def y(self) -> float:
        return self._y

    @y.setter
    def y(self, value: float) -> None:
        self._place(self._x, value)

    @property
    def left(self) -> float:
        return self._x - self._width / 2

    @left.setter
    def left(self, value: float) -> None:
        self.x = value + self._width / 2

    @property
    def right(self) -> float:
        return self._x + self._width / 2

    @right.setter
    def right(self, value: float) -> None:
        self.x = value - self._width / 2

    @property
    def top(self) -> float:
        return self._y - self._height / 2

    @top.setter
    def top(self, value: float) -> None:
        self.y = value + self._height / 2

    @property
    def bottom(self) -> float:
        return self._y + self._height / 2

    @bottom.setter
    def bottom(self, value: float) -> None:
        self.y = value - self._height / 2

    @property
    def feet(self) -> tuple[float, float]:
        """The middle of its bottom edge."""
        return self._x, self.bottom

    @feet.setter
    def feet(self, value: tuple[float, float]) -> None:
        self._place(value[0], value[1] - self._height / 2)

    @property
    def width(self) -> float:
        return self._width

    @width.setter
    def width(self, value: float) -> None:
        self._resize(value, self._height)

    @property
    def height(self) -> float:
        """Changing it in a world leaves the edge that it stands on in place, as a crouch does."""
        return self._height

    @height.setter
    def height(self, value: float) -> None:
        self._resize(self._width, value)

    @property
    def gravity(self) -> float:
        """Its acceleration in px a second squared. A negative one pulls it up."""
        return self._pull

    @gravity.setter
    def gravity(self, value: float) -> None:
        self._pull = number("gravity", value)
        self._update_acceleration()
        if value * self._gravity_sign < 0:
            self._gravity_sign = -self._gravity_sign
            self._turn_over()

    @property
    def gravity_scale(self) -> float:
        """Multiplies `gravity`. A negative one turns the body upside down."""
        return self._pull_scale

    @gravity_scale.setter
    def gravity_scale(self, value: float) -> None:
        self._pull_scale = float(value)
        self._update_acceleration()
        if value * self._scale_sign < 0:
            self._scale_sign = -self._scale_sign
            self._turn_over()

    @property
    def _gravity_factor(self) -> float:
        """What the stock moves multiply its gravity by."""
        return self._pull_factor

    @_gravity_factor.setter
    def _gravity_factor(self, value: float) -> None:
        self._pull_factor = float(value)
        self._update_acceleration()

    def _update_acceleration(self) -> None:
        self._acceleration = self._pull * self._pull_scale * self._pull_factor
        self._settings_changed = True

    @property
    def gravity_direction(self) -> int:
        """1 if its gravity pulls down, and -1 if it pulls up.

        Setting `gravity` or `gravity_scale` to zero leaves the direction as it was.
        """
        return int(self._down)

    def _turn_over(self) -> None:
        self._down = -self._down
        self._footing = FLOOR if self._down > 0 else HANGING
        if self.space is not None:
            self.space._gravity_flipped(cast("Body", self))

    @property
    def solid(self) -> bool:
        """Whether it stops other bodies."""
        return self._solid

    @solid.setter
    def solid(self, value: bool) -> None:
        self._solid = bool(value)
        self._remake()

    @property
    def one_way(self) -> bool:
        """Whether it stops other bodies, but only those that fall onto it."""
        return self._one_way

    @one_way.setter
    def one_way(self, value: bool) -> None:
        self._one_way = bool(value)
        self._remake()

    @property
    def category(self) -> str:
        return self._category

    @category.setter
    def category(self, value: str) -> None:
        if not isinstance(value, str):
            raise GameError(f"a category is a name, not {value!r}")
        self._category = value
        given_categories.add(value)
        self._remake()

    @property
    def ignores(self) -> tuple[Kind, ...]:
        """The categories, and the classes of entity, that it neither stops nor is stopped by."""
        return *self._ignores, *self._ignored_classes

    @ignores.setter
    def ignores(self, value: Kind | Iterable[Kind]) -> None:
        kinds = (
            (value,)
            if isinstance(value, str | type) or not isinstance(value, Iterable)
            else tuple(value)
        )
        categories, classes = split_kinds(kinds)
        if self.space is not None:
            for kind in kinds:
                self.space._vocabulary.check_kind(kind)
        elif kinds:  # a space will check them later, far from this line
            self._ignores_place = authors_line()
        self._ignores, self._ignored_classes = categories, classes
        self._remake()

    @property
    def surface(self) -> Surface:
        return cast(Surface, self._surface)

    @surface.setter
    def surface(self, value: Surface | None) -> None:
        self._surface, self._settings_changed = value or PLAIN, True

    @property
    def pushed_out(self) -> bool:
        """Whether a step frees it from terrain that it was put into."""
        return self._pushed_out

    @pushed_out.setter
    def pushed_out(self, value: bool) -> None:
        self._pushed_out, self._settings_changed = bool(value), True

    @property
    def previous(self) -> tuple[float, float]:
        """Its centre before the last step."""
        return self._previous_x, self._previous_y

    def distance_to(self, other: Any) -> float:
        """The gap between its box and that of another body, or of an entity that has one."""
        x, y = self._gaps(other)
        x, y = max(x, 0.0), max(y, 0.0)
        return math.sqrt(x * x + y * y)

    def overlaps(self, other: Any) -> bool:
        """Whether the boxes overlap. Lying side against side is not enough."""
        return max(self._gaps(other)) < -EPS

    def _gaps(self, other: Any) -> tuple[float, float]:
        box: Box = other if isinstance(other, Box) else other.body
        return abs(box._x - self._x) - box._half_width - self._half_width, abs(
            box._y - self._y
        ) - box._half_height - self._half_height

    def __str__(self) -> str:
        kind = type(self).__name__.lower()
        nameless = self.owner is None or self.owner is self
        return f"a {kind}" if nameless else f"the {kind} of {self.owner}"

    def __repr__(self) -> str:
        return f"<{self}: {self._width:g} x {self._height:g} at ({self._x:g}, {self._y:g})>"
