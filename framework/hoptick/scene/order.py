"""The order in which a scene's visuals are drawn."""

import itertools
import math
from collections.abc import Mapping
from operator import attrgetter
from typing import NamedTuple

from hoptick.scene.view import View
from hoptick.scene.visual import NOWHERE, Anchor, MapLayer, Visual


class Run(NamedTuple):
    """Visuals of one layer that are drawn one after another, and that scroll alike."""

    fixed: bool
    layer: float
    parallax: tuple[float, float]
    view: View | None
    visuals: list[Visual]
    anchors: list[Anchor]


_DEPTH = attrgetter("_settings.fixed", "_settings.layer")
_KIND = attrgetter("_settings.fixed", "_settings.layer", "_settings.parallax", "_settings.view")


def sort_into_runs(anchors: Mapping[Visual, Anchor]) -> list[Run]:
    """Sort visuals, which are given oldest first, from the back to the front.

    Those in a group are left out, because the group draws them.
    """
    ungrouped = itertools.filterfalse(attrgetter("_group"), anchors)
    return split_into_runs(sorted(ungrouped, key=_DEPTH), anchors)


def split_into_runs(visuals: list[Visual], anchors: Mapping[Visual, Anchor]) -> list[Run]:
    """Split visuals that are in the order of drawing wherever their kind of run changes."""
    runs = []
    for (fixed, layer, speed, view), alike in itertools.groupby(visuals, _KIND):
        members = list(alike)
        parallax = (speed, speed) if isinstance(speed, int | float) else speed
        their_anchors = list(map(anchors.__getitem__, members))
        runs.append(Run(bool(fixed), layer, parallax, view, members, their_anchors))
    return runs


def foot_of(visual: Visual, anchor: Anchor) -> float:
    """Return the y that a visual stands on, by which `y_sort` orders a layer."""
    if anchor is not NOWHERE:
        return anchor._y + anchor.height / 2
    return -math.inf if isinstance(visual, MapLayer) else visual.y
