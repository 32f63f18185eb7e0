"""What a visual looks like at one scale, in the form that is fastest to place.

mypyc compiles this.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, Final, TypeAlias

from hoptick.levels import Flip
from hoptick.rendering.geometry import HALF
from hoptick.rendering.images import Size, Stamp, turned_by_a_quarter
from hoptick.rendering.page import Page

Box: TypeAlias = tuple[float, float, float, float]
"""Left, top, width and height in target px, from the point that a visual turns about."""
MakeStamp: TypeAlias = Callable[[Size, Flip, bool], Stamp | None]
"""Takes a size, a flip, and whether the stamp is for turning."""
Write: TypeAlias = Callable[[Page, Any, float, float, float], None]
"""Takes a page, the visual, the point that it turns about (plus `HALF`), and its angle."""


class Look:
    """Either one stamp in a box, or a function that writes commands of its own.

    A look never refers to its visual: visuals share looks, and a renderer keeps no game alive.
    """

    __slots__ = (
        "_box",
        "_flip",
        "_make",
        "_quarters",
        "_sizes",
        "centre_x",
        "centre_y",
        "ends_between_pixels",
        "height",
        "is_off_centre",
        "left",
        "reach",
        "room_x",
        "room_y",
        "shift_x",
        "shift_y",
        "stamp",
        "top",
        "turned",
        "turned_left",
        "turned_top",
        "uses_room",
        "width",
        "write",
    )

    def __init__(
        self,
        box: Box = (0.0, 0.0, 0.0, 0.0),
        shift: tuple[float, float] = (0.0, 0.0),
        make: MakeStamp | None = None,
        flip: Flip | None = None,
        *,
        write: Write | None = None,
        reach: float | None = None,
    ) -> None:
        """`shift` leads from the visual's position to the point that it turns about.

        Without a `flip`, the stamp has one size and cannot be flipped.
        """
        left, top, width, height = self._box = box
        self._make, self._flip, self.write = make, flip, write
        self.shift_x, self.shift_y = shift
        if reach is None:
            reach = math.hypot(max(-left, left + width), max(-top, top + height))
        # It lies within this many px of the visual's position, at any angle.
        self.reach = reach + abs(shift[0]) + abs(shift[1]) + 2.0
        # Whether it holds only on an anchor of one width and height, which are these.
        self.uses_room, self.room_x, self.room_y = False, 0.0, 0.0
        self.left, self.top = float(left + shift[0]), float(top + shift[1])
        self.width, self.height = float(width), float(height)
        # From the point that it turns about to its centre.
        self.centre_x, self.centre_y = left + width / 2, top + height / 2
        self.is_off_centre = abs(self.centre_x) + abs(self.centre_y) > 1e-6
        # A stamp that moves is rounded up, so that it keeps its size and leaves no gap.
        size = math.ceil(width - 1e-6), math.ceil(height - 1e-6)
        self.ends_between_pixels = size[0] - width > 1e-6 or size[1] - height > 1e-6
        self.turned_left = shift[0] - size[0] / 2 - HALF
        self.turned_top = shift[1] - size[1] / 2 - HALF
        self._sizes: dict[Size, Stamp | None] = {}
        self._quarters: dict[int, Look] = {}
        # The stamp for any angle but a right one, once `make_turned` has been called.
        self.turned: Stamp | None = None
        self.stamp: Stamp | None = None if make is None else self.sized(size)

    def sized(self, size: Size) -> Stamp | None:
        """Return the upright stamp at a size within a px of the exact one."""
        if size not in self._sizes and self._make is not None:
            seen = size[0] > 0 and size[1] > 0
            self._sizes[size] = self._make(size, self._flip or Flip.NONE, False) if seen else None
        return self._sizes.get(size)

    def make_turned(self) -> bool:
        """Make the stamp for turning, and return whether there is one."""
        if self.stamp is not None and self._make is not None:
            self.turned = self._make(self.stamp.size, self._flip or Flip.NONE, True)
        return self.turned is not None

    def at_angle(self, angle: float) -> tuple[Look, float]:
        """Return the look and angle to draw. A right angle becomes a flip, as it is for a tile."""
        if angle % 90.0 or self._flip is None or not angle:
            return self, angle
        quarters = round(angle / 90) % 4
        if quarters not in self._quarters:
            (left, top, width, height), flip = self._box, self._flip
            for _ in range(quarters):
                left, top, width, height = -top - height, left, height, width
                flip = turned_by_a_quarter(flip)
            shift = self.shift_x, self.shift_y
            self._quarters[quarters] = Look((left, top, width, height), shift, self._make, flip)
        return self._quarters[quarters], 0.0


HIDDEN: Final = Look(reach=-math.inf)
"""The look of what is not seen. No place is within its reach."""


def box_about(origin: Sequence[float], width: float, height: float, flip: Flip = Flip.NONE) -> Box:
    """Return the box of something that is flipped about its origin."""
    across, down = origin
    if flip is not _FLIPS[0]:  # The operators of an enum are slow.
        across = 1 - across if flip & Flip.X else across
        down = 1 - down if flip & Flip.Y else down
    return -across * width, -down * height, width, height


_FLIPS = (Flip.NONE, Flip.X, Flip.Y, Flip.X | Flip.Y)


def flip_of(scale_x: float, scale_y: float) -> Flip:
    """Return the flip that the signs of two scales stand for."""
    return _FLIPS[(scale_x < 0) + 2 * (scale_y < 0)]
