"""Finds where to put the mouse so that it is on a thing, for `Sim.hover` and its like."""

import itertools
from collections.abc import Iterator

from hoptick.errors import MistakeError
from hoptick.scene import Group, View, Visual, picking
from hoptick.world import Entity, World

Target = Entity | Visual | tuple[float, float]

_FRACTIONS = sorted((step / 16 for step in range(1, 16)), key=lambda each: abs(each - 0.5))


def place_of(target: Target, worlds: list[World]) -> tuple[float, float]:
    """Return a px of the view at which the mouse is over `target`, and over nothing in front."""
    __tracebackhide__ = True
    if isinstance(target, tuple):
        return target
    if not isinstance(target, Entity | Visual):
        raise MistakeError(f"give an entity, a visual or a point (x, y), not {target!r}")
    for world in worlds:
        world.settle()
        mouse = world._mouse
        for part in _parts(mouse._visuals_of([target])):
            for view in world.scene.views:
                for point in _points_on(part, view):
                    if any(each is target for each in mouse._pick(target, at=point)):
                        return point.real, point.imag
    raise AssertionError(f"the mouse cannot reach {target!r}: it is hidden, covered or off screen")


def _parts(visuals: list[Visual]) -> Iterator[Visual]:
    for visual in visuals:
        yield from _parts(list(visual.children)) if isinstance(visual, Group) else [visual]


def _points_on(visual: Visual, view: View) -> Iterator[complex]:
    """Yield whole px of the screen that lie in a visual's box, starting with its middle."""
    zero, right, down = (
        picking.to_own(view.scene, visual, picking.to_parent(visual, view, point))
        for point in (0j, 1 + 0j, 1j)
    )
    right, down = right - zero, down - zero
    area, box = _cross(right, down), picking.box_of(view.scene, visual)
    if box is not None and abs(area) > 0:
        left, top, width, height = box[0], box[1], box[2] - box[0], box[3] - box[1]
        for across, below in itertools.product(_FRACTIONS, repeat=2):
            goal = complex(left + across * width, top + below * height) - zero
            yield complex(round(_cross(goal, down) / area), round(_cross(right, goal) / area))


def _cross(first: complex, second: complex) -> float:
    return first.real * second.imag - first.imag * second.real
