"""Terrain data: the collision shapes of tiles, and their surfaces."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

from hoptick.errors import GameError

Point = tuple[float, float]
Corners = Sequence[Point]
Rect = tuple[float, float, float, float]
"""Left, top, right and bottom."""
Trapezoid = tuple[float, float, float, float, float, float]
"""Left and right; the top at each of them; the bottom at each of them."""

MAX_CORNERS = 2000
_MIN_SIZE = 1e-9


@dataclass(frozen=True)
class Surface:
    """What a floor or wall is like, such as `Surface("mud", jump=0.5)`.

    Physics only reports surfaces. Moves such as `Footing` and `Bounce` give them an effect.
    """

    name: str = ""
    """A name for your own behaviours to recognise it by."""
    jump: float = 1.0
    """The factor by which `Footing` multiplies the speed of a jump from it."""
    bounce: float = 0.0
    """The multiple of its jump speed at which `Bounce` launches an entity that stands on it."""


PLAIN = Surface()


@dataclass(frozen=True)
class Block:
    """The collision shape of a tile, or a free piece of terrain.

        world.space.add_shape(Block([[(0, 96), (64, 64), (64, 96)]]))

    A polygon with more than 2,000 corners, or with a corner that is not finite, raises `GameError`.
    """

    polygons: Sequence[Corners] | None = None
    """Its outlines, which may be concave, in px from the cell's top-left corner.

    None fills the whole cell.
    """
    solid: bool = True
    """Whether it stops bodies."""
    one_way: bool = False
    """Whether it stops only the bodies that fall onto it."""
    zone: str | None = None
    """The name under which `Body.in_zone` reports it."""
    surface: Surface | None = None
    """What it is like to stand on or lean against. None is a plain surface."""
    category: str = "terrain"
    """The name by which a body's `ignores` can refer to it."""

    def __post_init__(self) -> None:
        # The compiled kernel takes nothing else for a bool.
        object.__setattr__(self, "solid", bool(self.solid))
        object.__setattr__(self, "one_way", bool(self.one_way))
        if self.polygons is None:
            return
        polygons = tuple(tuple((float(x), float(y)) for x, y in each) for each in self.polygons)
        for polygon in polygons:
            if len(polygon) > MAX_CORNERS:
                raise GameError(f"a polygon has {len(polygon)} corners: at most {MAX_CORNERS} fit")
            if not all(math.isfinite(x + y) for x, y in polygon):
                raise GameError("the corners of a polygon must be finite numbers")
        object.__setattr__(self, "polygons", polygons)

    @functools.cached_property
    def trapezoids(self) -> list[Trapezoid]:
        """Its polygons, cut at every corner into trapezoids with upright sides."""
        return [trapezoid for polygon in self.polygons or () for trapezoid in _trapezoids(polygon)]


def _trapezoids(polygon: Corners) -> list[Trapezoid]:
    edges = [sorted(pair) for pair in itertools.pairwise([*polygon, *polygon[:1]])]
    trapezoids: list[Trapezoid] = []
    for left, right in itertools.pairwise(sorted({x for x, _ in polygon})):
        crossing = [
            (_height(a, b, left), _height(a, b, right))
            for a, b in edges
            if a[0] <= left and right <= b[0]
        ]
        crossing.sort(key=sum)
        trapezoids += [
            (left, right, *top, *bottom)
            for top, bottom in zip(crossing[::2], crossing[1::2], strict=True)
            if right - left > _MIN_SIZE and sum(bottom) - sum(top) > _MIN_SIZE
        ]
    return trapezoids


def _height(a: Point, b: Point, x: float) -> float:
    return b[1] if x == b[0] else a[1] + (b[1] - a[1]) * (x - a[0]) / (b[0] - a[0])
