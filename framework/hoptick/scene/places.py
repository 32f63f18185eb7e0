"""Where each visual that is shown stands, and where it stood before. mypyc compiles this."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Final

from hoptick.physics.kernel.boxes import Box
from hoptick.physics.kernel.flights import Flight

if TYPE_CHECKING:
    from hoptick.scene.visual import Anchor, Visual

_UNKNOWN: Final = math.nan


class Place:
    """A visual in a scene, and where it was before each of the last two ticks, or else NaN."""

    __slots__ = (
        "age",
        "anchor",
        "angle",
        "box",
        "earlier_x",
        "earlier_y",
        "flight",
        "is_offset",
        "visual",
        "x",
        "y",
    )

    def __init__(self, visual: Visual, anchor: Anchor, age: int = 0) -> None:
        self.visual = visual
        self.anchor = anchor
        # The anchor again, if it is a body, which compiled code reads many times as fast.
        self.box: Box | None = anchor if isinstance(anchor, Box) else None
        # The bullets at each of which the visual is drawn, if its entity is a `Bullets`.
        self.flight: Flight | None = getattr(anchor, "flight", None) if self.box is None else None
        # How many visuals the scene had shown before this one.
        self.age = age
        # False promises that the visual's own x, y and angle are 0, which spares reading them.
        self.is_offset = True
        self.x: float = _UNKNOWN
        self.y: float = _UNKNOWN
        self.angle: float = _UNKNOWN
        self.earlier_x: float = _UNKNOWN
        self.earlier_y: float = _UNKNOWN

    def has_room(self, width: float, height: float) -> bool:
        """Return whether its anchor has this size."""
        box = self.box
        if box is not None and box._outline is None:
            return box._half_width * 2.0 == width and box._half_height * 2.0 == height
        return bool(self.anchor.width == width and self.anchor.height == height)


def remember(places: dict[Visual, Place], in_a_row: bool) -> None:
    """Note where each visual is. `in_a_row` says that the same was done one tick ago."""
    for place in places.values():
        visual, box = place.visual, place.box
        place.earlier_x = place.x if in_a_row else _UNKNOWN
        place.earlier_y = place.y if in_a_row else _UNKNOWN
        if box is None:
            anchor = place.anchor
            anchor_x: float = anchor._x
            anchor_y: float = anchor._y
            anchor_angle: float = anchor._angle
        else:
            anchor_x, anchor_y, anchor_angle = box._x, box._y, box._angle
        x = y = angle = 0.0
        if place.is_offset:
            x, y, angle = visual.x, visual.y, visual.angle
        place.x, place.y, place.angle = x + anchor_x, y + anchor_y, angle
        if anchor_angle != 0.0:
            place.x, place.y, place.angle = visual._pose_on(place.anchor)
