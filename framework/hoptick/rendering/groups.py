"""Works out where the children of a group are drawn, and how."""

import cmath
import math
from operator import attrgetter
from types import SimpleNamespace
from typing import Any

from hoptick.rendering.geometry import RADIANS
from hoptick.rendering.motion import smooth_turn, teleported
from hoptick.rendering.page import Page
from hoptick.scene import Group, Light, Line, Rectangle, Shape, Visual
from hoptick.scene.order import Run
from hoptick.scene.places import Place
from hoptick.scene.visual import NOWHERE


def children_of(page: Page, group: Group, angle: float) -> Run:
    """Return stand-ins for the children of a group that is drawn at `angle`.

    Each stand-in has the group's turn, scale and paint worked into its own. Its position is
    already interpolated, and is measured from the point that the group turns about.
    """
    scale_x, scale_y = page.scales_of(group)
    stand_ins = []
    if 0 < abs(scale_x * scale_y) < math.inf:
        spin = cmath.rect(1.0, angle * RADIANS)
        for child in sorted(group._children, key=attrgetter("layer")):
            x, y, own_angle = _interpolated(page, child)
            if not (child.visible and math.isfinite(own_angle)):
                continue
            stand_in = _stand_in(page, group, child, *_along(own_angle, scale_x, scale_y))
            position = complex(x * scale_x, y * scale_y) * spin
            stand_in.x, stand_in.y = position.real, position.imag
            stand_in.angle = angle + (own_angle if scale_x * scale_y > 0 else -own_angle)
            stand_ins.append(Place(stand_in, NOWHERE))
    return Run(page.fixed, group.layer, (1, 1), None, stand_ins)


def _interpolated(page: Page, child: Visual) -> tuple[float, float, float]:
    """Return a child's x, y and angle within its group, at the moment that the page shows."""
    x, y, angle, was = child.x, child.y, child.angle, page.scene._places[child]
    if page.scene._remembers:
        dx, dy = x - was.x, y - was.y
        if not teleported(was, dx, dy, page.scene._scheduler.rate):
            x, y = x - dx * page.back, y - dy * page.back
        angle -= smooth_turn(angle - was.angle) * page.back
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


def _stand_in(page: Page, group: Group, child: Visual, across: float, down: float) -> Visual:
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
    is_scaling = group in page.was_scales or child in page.was_scales
    if isinstance(child, Shape):
        changes["outline_width"] = child.outline_width * mean
        if is_scaling:
            changes["reshaped"] = True
    if isinstance(child, Line):
        changes["width"] = child.width * mean
    elif isinstance(child, Rectangle):
        changes["radius"] = child.radius * mean
        anchor = page.scene._places[child._groups()[-1]].anchor
        if anchor is not NOWHERE:
            changes["width"] = anchor.width if child.width is None else child.width
            changes["height"] = anchor.height if child.height is None else child.height

    # `copy.copy` would restart a sprite's animation, and copy all that a group holds.
    stand_in: Visual = object.__new__(child._unchecked)
    state: Any = object.__getstate__(child)
    for name, value in (state[1] | (state[0] or {})).items():
        object.__setattr__(stand_in, name, value)
    stand_in._settings = SimpleNamespace(**vars(child._settings) | changes)
    stand_in._revision = child._revision, *changes.values()
    if is_scaling and scales is not None:
        page.was_scales[stand_in] = scales
    return stand_in
