"""The kernel's data: terrain shapes, moving boxes and the cells of the broadphase."""

from __future__ import annotations

import math
from typing import Any, Final

from mypy_extensions import mypyc_attr

from hoptick.physics.kernel.convex import Outline

EPS: Final = 1e-6
"""Two things that are within this many px of each other are in contact."""
INF: Final = math.inf
STEEPEST: Final = 1.7321
"""The rise per px of the steepest slope that can be walked: 60 degrees."""

# How a shape stops others.
OPEN: Final = 0
SOLID: Final = 1
ONE_WAY: Final = 2

# A shape's role, which decides how it moves.
TERRAIN: Final = 0
BODY: Final = 1
SENSOR: Final = 2
PLATFORM: Final = 3
RIGID: Final = 4

# Contacts, as bits.
FLOOR: Final = 1
CEILING: Final = 2
LEFT: Final = 4
RIGHT: Final = 8
WALLS: Final = 12
HANGING: Final = 16
"""It stands on a ceiling, because its gravity pulls up."""
BLOCKED: Final = 32
"""Its gravity pulls up, and its bottom is against something."""


# When things collide in a step. Times from 0 to 1 are fractions of a box's path.
PUSH_TIME: Final = 0.0
WALL_TIME: Final = 1.0
FLOOR_TIME: Final = 2.0


class Slope:
    """The outline of a piece of terrain with upright sides whose top or bottom slopes.

    Methods that take `down`, the direction of a box's gravity, describe the face that such a box
    can stand on: the top for 1, and the bottom for -1.
    """

    __slots__ = ("bottom", "bottom_slope", "left", "right", "top", "top_slope")

    def __init__(
        self, left: float, right: float, top: tuple[float, float], bottom: tuple[float, float]
    ) -> None:
        self.left = left
        self.right = right
        self.top = top[0]
        self.bottom = bottom[0]
        self.top_slope = (top[1] - top[0]) / (right - left)
        self.bottom_slope = (bottom[1] - bottom[0]) / (right - left)

    def top_at(self, x: float) -> float:
        return self.top + self.top_slope * (min(max(x, self.left), self.right) - self.left)

    def bottom_at(self, x: float) -> float:
        return self.bottom + self.bottom_slope * (min(max(x, self.left), self.right) - self.left)

    def ground_at(self, x: float, down: float) -> float:
        return self.top_at(x) if down > 0.0 else self.bottom_at(x)

    def ground_slope(self, down: float) -> float:
        """How far the face sinks, in the direction of gravity, for each px to the right."""
        return self.top_slope if down > 0.0 else -self.bottom_slope

    def highest(self, x: float, half: float) -> float:
        """The y of its highest point within `half` of `x`."""
        return self.top_at(x + half if self.top_slope < 0.0 else x - half)

    def lowest(self, x: float, half: float) -> float:
        return self.bottom_at(x + half if self.bottom_slope > 0.0 else x - half)

    def span(self, top: float, bottom: float) -> tuple[float, float]:
        """From which x to which it reaches between two heights. Reversed if it does not."""
        low, high = below_zero(self.top - bottom, self.top_slope)
        start, end = below_zero(top - self.bottom, -self.bottom_slope)
        return self.left + max(0.0, max(low, start)), min(self.right, self.left + min(high, end))


def below_zero(value: float, gradient: float) -> tuple[float, float]:
    """The range of t in which `value + gradient * t` is negative."""
    if gradient == 0.0:
        return (-INF, INF) if value < 0.0 else (INF, -INF)
    return (-INF, -value / gradient) if gradient > 0.0 else (-value / gradient, INF)


@mypyc_attr(allow_interpreted_subclasses=True)
class Shape:
    """A piece of terrain, or the part of a body that others meet: a centre and half sizes."""

    __slots__ = (
        "_category",
        "_half_height",
        "_half_width",
        "_role",
        "_slope",
        "_stops",
        "_surface",
        "_x",
        "_y",
        "_zone",
    )

    def __init__(self, left: float, top: float, right: float, bottom: float) -> None:
        self._x = (left + right) / 2.0
        self._y = (top + bottom) / 2.0
        self._half_width = (right - left) / 2.0
        self._half_height = (bottom - top) / 2.0
        self._slope: Slope | None = None
        self._role: int = TERRAIN
        self._stops: int = OPEN
        self._category = ""
        self._zone = ""
        self._surface: Any = None


class Patch:
    """The terrain of one part of the world."""

    __slots__ = ("solids", "zones")

    def __init__(self, solids: list[Shape], zones: list[Shape]) -> None:
        self.solids = solids
        self.zones = zones


_NO_SOLIDS: Final[dict[Box, None]] = {}  # shared by the many cells that never have one


class Cell:
    """The boxes that are in or near one square of the broadphase."""

    __slots__ = ("boxes", "key", "solids")

    def __init__(self, key: tuple[int, int]) -> None:
        self.key = key
        self.boxes: dict[Box, None] = {}
        self.solids = _NO_SOLIDS


@mypyc_attr(allow_interpreted_subclasses=True)
class Box(Shape):
    """A shape that moves. `Body` derives from it, and documents the public fields.

    The `_indexed_*` fields bound where its centre may go before the broadphase must put it in other
    cells. The `_free_*` fields bound its free area: where its centre may go and touch nothing,
    except a flat floor when its y is `_free_floor`. Setting `_indexed_left` or `_free_left` to
    infinity empties that area, so that it is worked out again.
    """

    __slots__ = (
        "_acceleration",
        "_angle",
        "_bounce",
        "_buried",
        "_carrier",
        "_cells",
        "_contacts",
        "_down",
        "_dropped",
        "_fall_limit",
        "_floor_slope",
        "_floor_vx",
        "_floor_vy",
        "_footing",
        "_free_bottom",
        "_free_floor",
        "_free_left",
        "_free_right",
        "_free_top",
        "_gravity",
        "_gravity_factor",
        "_gravity_scale",
        "_ignored_classes",
        "_ignores",
        "_indexed_bottom",
        "_indexed_left",
        "_indexed_right",
        "_indexed_top",
        "_lane",
        "_may_have_riders",
        "_moving",
        "_near",
        "_order",
        "_outline",
        "_packed",
        "_packed_contacts",
        "_packed_from",
        "_packed_settings",
        "_packed_vx",
        "_packed_vy",
        "_packed_x",
        "_packed_y",
        "_previous_x",
        "_previous_y",
        "_pushed_out",
        "_reports_hits",
        "_settings_changed",
        "_shift_x",
        "_shift_y",
        "_stale",
        "_stays",
        "_traced",
        "corner",
        "impact_vy",
        "max_fall",
        "owner",
        "step",
        "vx",
        "vy",
    )

    def __init__(self) -> None:
        super().__init__(0.0, 0.0, 0.0, 0.0)
        # The fields that every step reads come first, so that they share the processor's cache.
        # Where it was before the last step.
        self._previous_x = 0.0
        self._previous_y = 0.0
        self._indexed_left = INF
        self._indexed_top = INF
        self._indexed_right = -INF
        self._indexed_bottom = -INF
        self._angle = 0.0
        # Its exact shape, which its half sizes enclose, or None if it is just that box.
        self._outline: Outline | None = None
        self._moving = False
        self.vx = 0.0
        self.vy = 0.0
        self._gravity = 0.0
        self._gravity_scale = 1.0
        # The stock moves change these two, so that they leave the game's own settings alone.
        # The first multiplies gravity. The second replaces `max_fall` unless it is negative.
        self._gravity_factor = 1.0
        self._fall_limit = -1.0
        # The product of gravity, its scale and its factor, in px per second squared.
        self._acceleration = 0.0
        self.max_fall = INF
        # The direction of its gravity (1 or -1), and the contact that means it is standing.
        self._down = 1.0
        self._footing: int = FLOOR
        self.step = 0.0
        self.corner = 0.0
        self._pushed_out = True
        self._bounce = 0.0
        # Whether anyone has asked for its hits.
        self._reports_hits = False
        self.owner: Any = None
        # The categories, and the classes of owner, that it ignores.
        self._ignores: tuple[str, ...] = ()
        self._ignored_classes: tuple[type, ...] = ()
        # Bodies are numbered in the order that they were added, which settles every tie.
        self._order = 0
        # How far a script has moved a platform since the last step.
        self._shift_x = 0.0
        self._shift_y = 0.0
        self._contacts = 0
        # Whether its contacts must be found again, and whether it is inside solid terrain.
        self._stale = False
        self._buried = False
        self._floor_slope = 0.0
        self._floor_vx = 0.0
        self._floor_vy = 0.0
        self.impact_vy = 0.0
        # The platform or body that it stands on, or stood on before it left the ground.
        self._carrier: Box | None = None
        # Whether a carrier has slid under it while it stood on something else.
        self._stays = False
        # Whether a body may be standing on this one.
        self._may_have_riders = False
        # Whether anyone needs to know the turns in its path.
        self._traced = False
        # The bodies that it passes through for now, such as a platform that it has dropped from.
        self._dropped: list[Box] | None = None
        # Its cells in the broadphase, and a cache of the terrain in them.
        self._cells: list[Cell] = []
        self._near: list[Shape] | None = None
        self._free_left = INF
        self._free_top = INF
        self._free_right = -INF
        self._free_bottom = -INF
        self._free_floor = INF
        # The slope that it follows from `_free_left` to `_free_right`, in place of a free area.
        self._lane: Slope | None = None
        # Its part of the last hash, and what that was made from.
        self._packed = b""
        self._packed_x = self._packed_y = self._packed_vx = self._packed_vy = 0.0
        self._packed_contacts = -1
        self._packed_settings = b""
        self._packed_from = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
        self._settings_changed = True


def copy_settings(box: Box, twin: Box) -> None:
    """Give a new box the place, the shape and the settings of another."""
    twin._x, twin._y = box._x, box._y
    twin._previous_x, twin._previous_y = box._previous_x, box._previous_y
    twin._half_width, twin._half_height = box._half_width, box._half_height
    twin._outline, twin._angle = box._outline, box._angle
    twin.vx, twin.vy = box.vx, box.vy
    twin._gravity, twin._gravity_scale = box._gravity, box._gravity_scale
    twin._acceleration = box._gravity * box._gravity_scale
    twin._down, twin._footing = box._down, box._footing
    twin.max_fall, twin.step, twin.corner = box.max_fall, box.step, box.corner
    twin._pushed_out, twin._bounce = box._pushed_out, box._bounce
    twin._stops, twin._category, twin._surface = box._stops, box._category, box._surface
    twin._ignores, twin._ignored_classes = box._ignores, box._ignored_classes


def blocking(solid: bool, one_way: bool) -> int:
    """Return how a shape with these settings stops others: `OPEN`, `SOLID` or `ONE_WAY`."""
    if one_way:
        return ONE_WAY
    return SOLID if solid else OPEN


def by_order(box: Box) -> int:
    return box._order


def is_moving(shape: Shape) -> bool:
    """Whether it is a platform or a body that moved in its last step."""
    if not isinstance(shape, Box):
        return False
    if shape._role == BODY:
        return shape._x != shape._previous_x or shape._y != shape._previous_y
    return shape._moving


def set_carrier(box: Box, current: Box | None, stays: bool) -> None:
    if current is not box._carrier or stays != box._stays:
        box._carrier, box._stays, box._settings_changed = current, stays, True


def mark_ridden(box: Box) -> None:
    """Note that something stands on `box`. If it is a body, its next move looks for riders."""
    if box._role == BODY:
        box._may_have_riders, box._free_left = True, INF


def overlap(shape: Shape, x: float, y: float, half_width: float, half_height: float) -> bool:
    """Whether a box with that centre and those half sizes is in `shape`, not just against it."""
    if (
        abs(shape._x - x) >= shape._half_width + half_width - EPS
        or abs(shape._y - y) >= shape._half_height + half_height - EPS
    ):
        return False
    slope = shape._slope
    return slope is None or (
        slope.highest(x, half_width - EPS) < y + half_height - EPS
        and slope.lowest(x, half_width - EPS) > y - half_height + EPS
    )


def collides(box: Box, other: Box) -> bool:
    """Whether `other`, which is solid, can stop `box`."""
    if other is box or other._category in box._ignores or box._category in other._ignores:
        return False
    if box._ignored_classes and isinstance(other.owner, box._ignored_classes):
        return False
    if other._ignored_classes and isinstance(box.owner, other._ignored_classes):
        return False
    dropped = box._dropped
    return dropped is None or other not in dropped
