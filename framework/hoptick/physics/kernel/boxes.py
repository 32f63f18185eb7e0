"""The data that a step works on."""

from __future__ import annotations

import math
from typing import Any, Final

from mypy_extensions import mypyc_attr

EPS: Final = 1e-6
"""Things this close touch, in px."""
INF: Final = math.inf
STEEPEST: Final = 1.7321
"""The rise per px of the steepest slope that can be walked: 60 degrees."""

# How a shape stops others.
OPEN: Final = 0
SOLID: Final = 1
ONE_WAY: Final = 2

# How a shape moves.
TERRAIN: Final = 0
BODY: Final = 1
SENSOR: Final = 2
PLATFORM: Final = 3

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


class Slant:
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


def below_zero(value: float, slope: float) -> tuple[float, float]:
    """The range of t in which `value + slope * t` is negative."""
    if slope == 0.0:
        return (-INF, INF) if value < 0.0 else (INF, -INF)
    return (-INF, -value / slope) if slope > 0.0 else (-value / slope, INF)


@mypyc_attr(allow_interpreted_subclasses=True)
class Shape:
    """A piece of terrain, or the part of a body that others meet: a centre and half sizes."""

    __slots__ = ("_label", "_material", "_role", "_stops", "_zone", "cx", "cy", "hh", "hw", "slant")

    def __init__(self, left: float, top: float, right: float, bottom: float) -> None:
        self.cx = (left + right) / 2.0
        self.cy = (top + bottom) / 2.0
        self.hw = (right - left) / 2.0
        self.hh = (bottom - top) / 2.0
        self.slant: Slant | None = None
        self._role: int = TERRAIN
        self._stops: int = OPEN
        self._label = ""
        self._zone = ""
        self._material: Any = None


class Patch:
    """The terrain of one part of the world."""

    __slots__ = ("solids", "zones")

    def __init__(self, solids: list[Shape], zones: list[Shape]) -> None:
        self.solids = solids
        self.zones = zones


_NO_SOLIDS: Final[dict[Box, None]] = {}  # shared by the many cells that never have one


class Cell:
    """The bodies that have claimed one square of the index."""

    __slots__ = ("boxes", "key", "solids")

    def __init__(self, key: tuple[int, int]) -> None:
        self.key = key
        self.boxes: dict[Box, None] = {}
        self.solids = _NO_SOLIDS


@mypyc_attr(allow_interpreted_subclasses=True)
class Box(Shape):
    """A shape that moves.

    `claim_*` bounds where its centre may go before it must claim other cells. `room_*` bounds
    where its centre may go and touch nothing, except a flat floor when it is at `room_floor`.
    """

    __slots__ = (
        "_acceleration",
        "_contacts",
        "_down",
        "_dropped",
        "_ejects",
        "_fall_limit",
        "_footing",
        "_loaded",
        "_moving",
        "_near",
        "_order",
        "_packed_from",
        "_packed_settings",
        "_passes",
        "_passes_classes",
        "_pull",
        "_pull_factor",
        "_pull_scale",
        "_ride",
        "_settings_changed",
        "_stays",
        "_traced",
        "arrival_vy",
        "buried",
        "cells",
        "claim_bottom",
        "claim_left",
        "claim_right",
        "claim_top",
        "corner",
        "floor_slope",
        "floor_vx",
        "floor_vy",
        "max_fall",
        "owner",
        "packed",
        "packed_contacts",
        "packed_vx",
        "packed_vy",
        "packed_x",
        "packed_y",
        "px",
        "py",
        "room_bottom",
        "room_floor",
        "room_left",
        "room_right",
        "room_top",
        "shift_x",
        "shift_y",
        "stale",
        "step",
        "vx",
        "vy",
    )

    def __init__(self) -> None:
        super().__init__(0.0, 0.0, 0.0, 0.0)
        self.vx = 0.0
        self.vy = 0.0
        # A body's `gravity` and `gravity_scale`.
        self._pull = 0.0
        self._pull_scale = 1.0
        # The direction of its gravity (1 or -1), and the contact that means it is standing.
        self._down = 1.0
        self._footing: int = FLOOR
        # The stock moves change these two, so that they leave the game's own settings alone.
        # The first multiplies gravity. The second replaces `max_fall` unless it is negative.
        self._pull_factor = 1.0
        self._fall_limit = -1.0
        # The product of the pull, its scale and its factor.
        self._acceleration = 0.0
        self.max_fall = INF
        self.step = 0.0
        self.corner = 0.0
        self._ejects = True
        self.owner: Any = None
        # The categories, and the classes of owner, that it ignores.
        self._passes: tuple[str, ...] = ()
        self._passes_classes: tuple[type, ...] = ()
        self._order = 0
        # Where it was before the last step.
        self.px = 0.0
        self.py = 0.0
        # How far a script has moved a platform since the last step.
        self.shift_x = 0.0
        self.shift_y = 0.0
        self._moving = False
        self._contacts = 0
        self.stale = False
        self.buried = False
        self.floor_slope = 0.0
        self.floor_vx = 0.0
        self.floor_vy = 0.0
        self.arrival_vy = 0.0
        """The vy of its last step, even if a floor or a ceiling then stopped it."""
        # The platform or body that it stands on, or stood on before it left the ground.
        self._ride: Box | None = None
        # Whether a carrier has slid under it while it stood on something else.
        self._stays = False
        # Whether a body may be standing on this one.
        self._loaded = False
        # Whether anyone needs to know the turns in its path.
        self._traced = False
        self._dropped: list[Box] | None = None
        self.cells: list[Cell] = []
        self._near: list[Shape] | None = None
        self.claim_left = INF
        self.claim_top = INF
        self.claim_right = -INF
        self.claim_bottom = -INF
        self.room_left = INF
        self.room_top = INF
        self.room_right = -INF
        self.room_bottom = -INF
        self.room_floor = INF
        # Its part of the last hash, and what that was made from.
        self.packed = b""
        self.packed_x = self.packed_y = self.packed_vx = self.packed_vy = 0.0
        self.packed_contacts = -1
        self._packed_settings = b""
        self._packed_from = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
        self._settings_changed = True


def by_order(box: Box) -> int:
    return box._order


def is_moving(shape: Shape) -> bool:
    """Whether it is a platform or a body that moved in its last step."""
    if not isinstance(shape, Box):
        return False
    if shape._role == BODY:
        return shape.cx != shape.px or shape.cy != shape.py
    return shape._moving


def set_ride(box: Box, ride: Box | None, stays: bool) -> None:
    if ride is not box._ride or stays != box._stays:
        box._ride, box._stays, box._settings_changed = ride, stays, True


def load(box: Box) -> None:
    """Note that something stands on `box`. If it is a body, its next move looks for riders."""
    if box._role == BODY:
        box._loaded, box.room_left = True, INF


def overlap(shape: Shape, x: float, y: float, hw: float, hh: float) -> bool:
    """Whether a box with that centre and those half sizes is in `shape`, not just against it."""
    if abs(shape.cx - x) >= shape.hw + hw - EPS or abs(shape.cy - y) >= shape.hh + hh - EPS:
        return False
    slant = shape.slant
    return slant is None or (
        slant.highest(x, hw - EPS) < y + hh - EPS and slant.lowest(x, hw - EPS) > y - hh + EPS
    )


def collides(box: Box, other: Box) -> bool:
    """Whether `other`, which is solid, can stop `box`."""
    if other is box or other._label in box._passes or box._label in other._passes:
        return False
    if box._passes_classes and isinstance(other.owner, box._passes_classes):
        return False
    if other._passes_classes and isinstance(box.owner, other._passes_classes):
        return False
    dropped = box._dropped
    return dropped is None or other not in dropped
