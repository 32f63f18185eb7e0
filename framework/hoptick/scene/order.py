"""The order in which a scene's visuals are drawn."""

import itertools
import math
from collections.abc import Iterable
from operator import attrgetter
from typing import Any, NamedTuple

from hoptick.scene.places import Place
from hoptick.scene.view import View
from hoptick.scene.visual import NOWHERE, Anchor, MapLayer, Visual


class Run(NamedTuple):
    """Visuals of one layer that are drawn one after another, and that scroll alike."""

    fixed: bool
    layer: float
    parallax: tuple[float, float]
    view: View | None
    places: list[Place]


_DEPTH = attrgetter("visual._settings.fixed", "visual._settings.layer")
_KIND = attrgetter(*(f"visual._settings.{name}" for name in Run._fields[:4]))


class Order:
    """The runs of a scene. Showing and hiding a visual seldom needs them to be sorted again."""

    def __init__(self, places: dict[Visual, Place]) -> None:
        self._places = places
        # For each depth, from the back to the front, the kind and the members of each of its runs.
        # It is empty until a frame is drawn, and again after a change that needs a sort.
        self._depths: dict[tuple[bool, float], list[tuple[Any, dict[Place, None]]]] = {}

    def add(self, place: Place) -> None:
        """Put a visual in front of the others of its depth."""
        if self._depths:
            own = place.visual._settings
            runs = self._depths.get((own.fixed, own.layer))
            if runs and runs[-1][0] == (own.fixed, own.layer, own.parallax, own.view):
                runs[-1][1][place] = None
            else:
                self.forget()

    def remove(self, place: Place) -> None:
        if self._depths:
            own = place.visual._settings
            for _, members in self._depths.get((own.fixed, own.layer), ()):
                members.pop(place, None)

    def forget(self) -> None:
        """Have the visuals sorted again, because a depth or a kind of run is about to change."""
        self._depths.clear()

    def runs(self) -> list[Run]:
        """Return the visuals from the back to the front, but for those that a group draws."""
        if not self._depths:
            ungrouped = itertools.filterfalse(attrgetter("visual._group"), self._places.values())
            for kind, alike in itertools.groupby(sorted(ungrouped, key=_DEPTH), _KIND):
                self._depths.setdefault(kind[:2], []).append((kind, dict.fromkeys(alike)))
        depths = self._depths.values()
        return [_run(kind, members) for runs in depths for kind, members in runs if members]


def sorted_by_y(runs: list[Run]) -> list[Run]:
    """Sort each layer by where its visuals stand. Those of one entity stay together."""
    result: list[Run] = []
    for (fixed, _), alike in itertools.groupby(runs, attrgetter("fixed", "layer")):
        layer = list(alike)
        if fixed:
            result += layer
            continue
        places = sorted(itertools.chain.from_iterable(run.places for run in layer), key=_foot)
        if len(layer) == 1:
            result.append(layer[0]._replace(places=places))
        else:
            result += itertools.starmap(_run, itertools.groupby(places, _KIND))
    return result


def foot_of(visual: Visual, anchor: Anchor) -> float:
    """Return the y that a visual stands on, by which `y_sort` orders a layer."""
    if anchor is not NOWHERE:
        return anchor._y + anchor.height / 2
    return -math.inf if isinstance(visual, MapLayer) else visual.y


def _foot(place: Place) -> float:
    return foot_of(place.visual, place.anchor)


def _run(kind: Any, places: Iterable[Place]) -> Run:
    fixed, layer, speed, view = kind
    parallax = (speed, speed) if isinstance(speed, int | float) else speed
    return Run(bool(fixed), layer, parallax, view, list(places))
