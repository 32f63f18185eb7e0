"""Bodies, as behaviours see them."""

from __future__ import annotations

import copy
import functools
import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar, overload

from hoptick.errors import MistakeError
from hoptick.physics.areas import InArea
from hoptick.physics.blocks import PLAIN, Rect, Surface
from hoptick.physics.kernel import probes
from hoptick.physics.kernel.boxes import (
    BLOCKED,
    BODY,
    CEILING,
    FLOOR,
    HANGING,
    PLATFORM,
    SENSOR,
    Shape,
)
from hoptick.physics.kernel.broadphase import Broadphase
from hoptick.physics.kernel.terrain import bounds
from hoptick.physics.mistakes import guard_read_only, hint_for
from hoptick.physics.names import classes_with_a_body, given_categories
from hoptick.physics.placed import Placed
from hoptick.physics.touches import Kind, TouchListener
from hoptick.scheduler import notify
from hoptick.scheduler.reports import ATTRIBUTE_HINTS
from hoptick.waits import Condition, Signal, State, Wait, after_physics, override

if TYPE_CHECKING:
    from hoptick.physics.space import Space

T = TypeVar("T")

_NONE: Mapping[Any, Any] = {}  # shared, since most bodies have no feeler and no zone
_SETTINGS = (
    *("_x", "_y", "_previous_x", "_previous_y", "_half_width", "_half_height"),
    *("_width", "_height", "vx", "vy"),
    *("_pull", "_pull_scale", "_gravity_sign", "_scale_sign", "_down", "_footing"),
    *("max_fall", "step", "corner", "_pushed_out"),
    *("_solid", "_one_way", "_stops", "_category", "_ignores", "_ignored_classes", "_surface"),
    "_ignores_place",
)


class Body(Placed):
    """A box that falls, and stops flush against terrain and solid bodies.

    Lengths are in px, speeds in px a second and gravity in px a second squared. `step` lifts it
    onto an edge at most that far above its feet; `corner` nudges it at most that far sideways,
    round the corner of a ceiling.
    """

    __slots__ = (
        "_at_wall",
        "_bumped",
        "_ceiling",
        "_crushed",
        "_grounded",
        "_head_blocked",
        "_left_wall",
        "_right_wall",
        "_standing",
        "_touch_listeners",
        "_zones",
        "_zones_entered",
    )
    _ROLE: ClassVar[int] = BODY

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
        self._blank()
        self.gravity, self.gravity_scale = gravity, float(gravity_scale)
        self.max_fall, self.vx, self.vy = float(max_fall), float(vx), float(vy)
        self.step, self.corner = float(step), float(corner)
        self._solid, self._one_way, self._pushed_out = bool(solid), bool(one_way), bool(pushed_out)
        self.category, self._surface, self.ignores = category, surface or PLAIN, ignores
        self._resize(width, height)

    def _blank(self) -> None:
        super().__init__()
        self._role = self._ROLE
        self._grounded = State("grounded")
        self._left_wall = State("against a wall on the left")
        self._right_wall = State("against a wall on the right")
        self._ceiling: State | None = None
        self._at_wall: State | None = None
        self._standing: State | None = None
        self._head_blocked: State | None = None
        self._touch_listeners: Mapping[Kind, TouchListener] = _NONE
        self._zones: Mapping[str, State] = _NONE
        self._zones_entered: Sequence[Shape] = ()
        self._bumped: Signal[None] | None = None
        self._crushed: Signal[None] | None = None

    def __set_name__(self, owner: type, name: str) -> None:
        classes_with_a_body.add(owner)

    def __copy__(self) -> Self:
        """A body with the same settings that is in no world."""
        twin = type(self).__new__(type(self))
        twin._blank()
        for name in (*_SETTINGS, *getattr(self, "__dict__", ())):
            setattr(twin, name, getattr(self, name))
        twin._update_acceleration()
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """Like a copy, with deep copies of what a subclass has added."""
        twin = memo[id(self)] = copy.copy(self)
        for name, value in getattr(self, "__dict__", {}).items():
            setattr(twin, name, copy.deepcopy(value, memo))
        return twin

    def override(self, **values: object) -> AbstractContextManager[None]:
        """Change fields for the length of a `with` block: `body.override(gravity_scale=2)`."""
        return override(self, **values)

    def launch(self, vy: float) -> None:
        """Set `vy` and leave the ground at once, so that `standing.within` stops holding too.

        `grounded.within` stops holding as well, and so does `ceiling.within` if `vy` is downward.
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
        """Fall through the one-way floor underfoot. False if any of the floor is solid."""
        dropped = probes.drop(self._index(), self)
        if dropped:
            self.y = self._y
            self.launch(max(self.vy, 0.0) if self._down > 0 else min(self.vy, 0.0))
            if self._down < 0:
                self._leave(CEILING, self.ceiling)
        return dropped

    @property
    def grounded(self) -> State:
        """Holds while it is on a floor below it, whichever way its gravity pulls."""
        return self._grounded

    @property
    def left_wall(self) -> State:
        """Holds while its left side is against a wall."""
        return self._left_wall

    @property
    def right_wall(self) -> State:
        """Holds while its right side is against a wall."""
        return self._right_wall

    @property
    def standing(self) -> State:
        """Holds while it stands on what its gravity pulls it to: a floor, or else a ceiling."""
        if self._standing is None:
            like = self._grounded if self._down > 0 else self.ceiling
            self._standing = _new_state("standing", bool(self._contacts & self._footing), like)
        return self._standing

    @property
    def head_blocked(self) -> State:
        """Holds while the side opposite to the one that it stands on is against something."""
        if self._head_blocked is None:
            like = self.ceiling if self._down > 0 else self._grounded
            side = CEILING if self._down > 0 else BLOCKED
            self._head_blocked = _new_state("blocked overhead", bool(self._contacts & side), like)
        return self._head_blocked

    @property
    def ceiling(self) -> State:
        """Holds while its top is against something, whichever way its gravity pulls."""
        if self._ceiling is None:
            self._ceiling = State("against a ceiling", clock=self._grounded.clock)
        return self._ceiling

    @property
    def at_wall(self) -> State:
        """Holds while `left_wall` or `right_wall` does."""
        if self._at_wall is None:
            left, right = self._left_wall, self._right_wall
            self._at_wall = State("against a wall", left.value or right.value, left.clock)
            self._at_wall._fell_at = max(left._fell_at, right._fell_at)
        return self._at_wall

    def wall(self, side: float) -> State:
        """`left_wall` for a negative side, else `right_wall`."""
        return self._left_wall if side < 0 else self._right_wall

    def leaves_ground(self) -> Wait[None]:
        """Resume after the next physics step, even if a ceiling has kept the body down."""
        return after_physics()

    def lands(self) -> Wait[None]:
        """The next time that it comes to stand, after being in the air."""
        return self.standing.rises()

    @property
    def bumped(self) -> Signal[None]:
        """Emitted when a wall takes its sideways speed, even one that it then falls past."""
        if self._bumped is None:
            self._bumped = Signal("a bump into a wall")
        return self._bumped

    @property
    def crushed(self) -> Signal[None]:
        """Emitted when a solid platform pushes it and it has nowhere to go."""
        if self._crushed is None:
            self._crushed = Signal("a crush")
        return self._crushed

    @overload
    def touches(self, kind: type[T]) -> Wait[T]: ...
    @overload
    def touches(self, kind: str) -> Wait[Any]: ...
    def touches(self, kind: Kind) -> Wait[Any]:
        """The owner of the next body of that class of owner, or category, that it comes to touch.

        `async for` gives each of them, except those that have left the world meanwhile. Touches
        come in the order met, and oldest first if they come at once. A class that has no body, or
        a near miss of a category, raises `GameError`.
        """
        return self._feeler(kind)

    def touching(self, kind: Kind) -> Condition:
        """Holds while it touches any body of that kind, or one stopped it, as of the last step."""
        return self._feeler(kind).state

    def _feeler(self, kind: Kind) -> TouchListener:
        if not isinstance(kind, type | str) or kind not in self._touch_listeners:
            feeler = TouchListener(kind)  # refuses what is no kind
            if kind == "terrain" and kind not in given_categories:
                raise MistakeError(
                    "terrain is never touched: wait for `grounded`, `ceiling` or `at_wall`"
                )
            if self.space is not None:
                self.space._group(kind)  # refuses a bad kind before anything has changed
            self._touch_listeners = {**self._touch_listeners, kind: feeler}
            if self.space is not None:
                self.space._listen(self, kind)
        return self._touch_listeners[kind]

    def in_zone(self, name: str) -> Condition:
        """Holds while it overlaps terrain of that zone, such as "ladder" or "water".

        It also holds after a step that took the body right through the zone. A name that is a near
        miss of a zone raises `GameError`, but one that this level merely lacks is fine.
        """
        if name not in self._zones:
            if self.space is not None:
                self.space._vocabulary.zones.ask(name)
            self._zones = {**self._zones, name: State(f"in {name}")}
            if self.space is not None:
                self.space._watch_zones(self)
        return self._zones[name]

    def in_area(self, left: float, top: float, right: float, bottom: float) -> Condition:
        """Holds while any of it is in a rectangle or on its edge. A side may be infinitely far.

        It also holds after a step that took the body right through the rectangle.
        Each step looks for those who wait, at far less cost than a `condition` would have.
        """
        return InArea(self, (left, top, right, bottom))

    def zone_box(self, name: str) -> Rect | None:
        """Left, top, right and bottom of the nearest piece of that zone that it is in."""
        self._space()._vocabulary.zones.ask(name)
        pieces = [each for each in probes.zones(self._index(), self) if each._zone == name]
        pieces = pieces or [each for each in self._zones_entered if each._zone == name]
        pieces.sort(key=lambda each: (abs(each._x - self._x), abs(each._y - self._y)))
        return bounds(pieces[0]) if pieces else None

    @property
    def floor_velocity(self) -> tuple[float, float]:
        """The velocity of the platform that it stands on or has last left, else zeros."""
        return self._floor_vx, self._floor_vy

    def surfaces(self) -> list[Surface]:
        """The surfaces under any part of its feet, from left to right, each once."""
        floors = sorted(
            probes.floors(self._index(), self), key=lambda each: each._x - each._half_width
        )
        return _once(each._surface for each in floors)

    def wall_within(self, distance: float) -> list[tuple[int, Surface]]:
        """The side (-1 or 1) and surface of each wall at most `distance` px away, nearest first."""
        walls = sorted(probes.walls(self._index(), self, distance), key=lambda wall: wall[0])
        return _once((side, shape._surface) for _, side, shape in walls)

    def free(self, dx: float, dy: float) -> bool:
        """Whether it could move that far, along x and then y. Ending flush is allowed."""
        return probes.free(self._index(), self, dx, dy)

    def ground_ahead(self, side: float, depth: float = 8) -> bool:
        """Whether there is ground at most `depth` px below its leading edge on that side."""
        return probes.ground_ahead(self._index(), self, -1.0 if side < 0 else 1.0, depth)

    def _index(self) -> Broadphase:
        return self._space().index

    def _space(self) -> Space:
        if self.space is None:
            raise MistakeError(f"{self} is in no world, so it has no surroundings to ask about")
        return self.space


class Sensor(Body):
    """A box that moves through everything, and reports touches. It has no gravity unless given."""

    __slots__ = ()
    _ROLE = SENSOR

    def __init__(self, width: float = 0, height: float = 0, **settings: Any) -> None:
        super().__init__(width, height, **{"gravity": 0, "category": "sensor", **settings})


class Platform(Body):
    """A solid box that moves before the bodies, carrying and pushing them. Only terrain stops it.

    Move it by its velocity or by setting its position. It never falls.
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
    """Make a state late, with the clock and the memory of one that has been kept all along."""
    state = State(name, value, like.clock)
    state._fell_at = like._fell_at
    return state


def _once(items: Iterable[T]) -> list[T]:
    kept: list[T] = []
    for item in items:
        if item not in kept:
            kept.append(item)
    return kept
