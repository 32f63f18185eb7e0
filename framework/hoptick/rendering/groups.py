"""Works out where the children of a group are drawn, and how. mypyc compiles this."""

from __future__ import annotations

import math
from collections.abc import Hashable
from operator import attrgetter
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, Final

from hoptick.rendering.geometry import RADIANS
from hoptick.rendering.look import Look
from hoptick.rendering.motion import smooth_turn, teleported
from hoptick.scene import Group, Light, Line, Rectangle, Shape, Visual
from hoptick.scene.order import Run
from hoptick.scene.places import Place
from hoptick.scene.visual import NOWHERE

if TYPE_CHECKING:
    from hoptick.rendering.page import Page

_LAYER: Final = attrgetter("_settings.layer")


class _Pose:
    """Stands in for a child whose look is known already, which is all that placing it needs."""

    __slots__ = ("_revision", "angle", "x", "y")

    def __init__(self, revision: Hashable) -> None:
        self._revision = revision
        self.x = self.y = self.angle = 0.0


def children_of(page: Page, group: Group, angle: float) -> Run:
    """Return stand-ins for the children of a group that is drawn at `angle`.

    Each stand-in has the group's turn, scale and paint worked into its own. Its position is
    already interpolated, and is measured from the point that the group turns about.
    """
    scales: tuple[float, float] = page.scales_of(group)
    scale_x, scale_y = scales
    if not 0.0 < abs(scale_x * scale_y) < math.inf:
        return Run(page.fixed, group.layer, (1, 1), None, [])
    cos, sin = math.cos(angle * RADIANS), math.sin(angle * RADIANS)
    known: dict[Hashable, Look] = page.looks
    places: dict[Visual, Place] = page.scene._places
    back: float = page.back if page.scene._remembers else 0.0
    stand_ins = []
    room: tuple[float, ...] | None = None
    for child in sorted(group._children, key=_LAYER):
        if room is None:
            anchor = places[child._groups()[-1]].anchor
            room = () if anchor is NOWHERE else (anchor.width, anchor.height)
        x, y, own_angle = _interpolated(page, places[child], back)
        if not (child._settings.visible and abs(own_angle) < math.inf):
            continue
        across, down = _along(own_angle, scale_x, scale_y)
        revision: Hashable = child._revision, group._revision, across, down, room
        look = known.get(revision)
        is_scaling = group in page.was_scales or child in page.was_scales
        stand_in: Any = _Pose(revision)
        if look is None or look.stamp is None or is_scaling:
            stand_in = _stand_in(page, group, child, across, down, room, is_scaling)
            stand_in._revision = (revision, "scaling") if is_scaling else revision
        x, y = x * scale_x, y * scale_y
        stand_in.x, stand_in.y = x * cos - y * sin, x * sin + y * cos
        stand_in.angle = angle + (own_angle if scale_x * scale_y > 0.0 else -own_angle)
        stand_ins.append(Place(stand_in, NOWHERE))
    return Run(page.fixed, group.layer, (1, 1), None, stand_ins)


def _interpolated(page: Page, place: Place, back: float) -> tuple[float, float, float]:
    """Return a child's x, y and angle within its group, `back` of a tick ago."""
    x: float = place.visual.x
    y: float = place.visual.y
    angle: float = place.visual.angle
    if back != 0.0 and (x != place.x or y != place.y or angle != place.angle):
        dx, dy = x - place.x, y - place.y
        if not teleported(place, dx, dy, page.scene._scheduler.rate):
            x, y = x - dx * back, y - dy * back
        angle -= smooth_turn(angle - place.angle) * back
    return x, y, angle


def _along(angle: float, scale_x: float, scale_y: float) -> tuple[float, float]:
    """Return how much a group's scales stretch the two sides of a child at `angle`."""
    if not angle or abs(scale_x) == abs(scale_y):
        return scale_x, scale_y
    cos, sin = math.cos(angle * RADIANS), math.sin(angle * RADIANS)
    return (
        math.copysign(math.hypot(scale_x * cos, scale_y * sin), scale_x),
        math.copysign(math.hypot(scale_x * sin, scale_y * cos), scale_y),
    )


def _stand_in(
    page: Page,
    group: Group,
    child: Visual,
    across: float,
    down: float,
    room: tuple[float, ...],
    is_scaling: bool,
) -> Visual:
    """Return a copy of `child` that is stretched so many times, and painted as its group is."""
    mean = math.sqrt(abs(across * down))
    changes: dict[str, Any] = {
        "alpha": min(child.alpha, 1) * min(group.alpha, 1),
        "flash": group.flash or child.flash,
        "blend": child.blend if group.blend == "normal" else group.blend,
        "fixed": group.fixed,
    }
    scales = None
    if isinstance(child, Light):
        changes["radius"] = child.radius * mean
    elif hasattr(child, "scale_x"):
        own_x, own_y = page.scales_of(child)
        scales = changes["scale_x"], changes["scale_y"] = own_x * across, own_y * down
    if isinstance(child, Shape):
        changes["outline_width"] = child.outline_width * mean
        if is_scaling:
            changes["reshaped"] = True
    if isinstance(child, Line):
        changes["width"] = child.width * mean
    elif isinstance(child, Rectangle):
        changes["radius"] = child.radius * mean
        if room:
            changes["width"] = room[0] if child.width is None else child.width
            changes["height"] = room[1] if child.height is None else child.height

    # `copy.copy` would restart a sprite's animation, and copy all that a group holds.
    stand_in: Visual = object.__new__(child._unchecked)
    state: Any = child.__getstate__()
    for name, value in (state[1] | (state[0] or {})).items():
        object.__setattr__(stand_in, name, value)
    stand_in._settings = SimpleNamespace(**vars(child._settings) | changes)
    if is_scaling and scales is not None:
        page.was_scales[stand_in] = scales
    return stand_in
