"""The collision shapes of an editor's tiles and objects."""

import functools
import itertools
from collections.abc import Iterator

from hoptick import levels
from hoptick.art import mask
from hoptick.errors import GameError
from hoptick.levels import Box, MapObject, Outline, Point, TileArt
from hoptick.levels.shapes import corners, rotate_and_move
from hoptick.world.loading.names import SLOPE, NameResolver
from hoptick.world.tiles.tile import Tile

_LINE_PX = 1.0
_SLOPE_STEPS = 4  # The ends of a measured slope are rounded to quarters of its tile.


class ColliderReader:
    """Finds the collision shapes of one map's tiles and objects. It lasts for one load."""

    def __init__(self, resolver: NameResolver) -> None:
        self._resolver = resolver
        self._slope_outline = functools.cache(self._measure_slope)
        self._mask = functools.cache(mask)

    def of_tile(
        self, tile: levels.Tile, kind: Tile, cell_height: float
    ) -> Iterator[tuple[Tile, list[Outline]]]:
        """Yield each kind of terrain in a placed tile, with polygons relative to its cell.

        The shapes drawn in the editor come first. Without those, the outline of `kind` is used,
        and without that, the box of the whole picture.
        """
        art = tile.art
        if art.shapes:
            for shape, polygon in zip(art.shapes, tile.polygons(cell_height), strict=True):
                own = self._resolver.find_for(shape)
                named = own.meaning if own and isinstance(own.meaning, Tile) else kind
                yield named, _polygons(polygon, shape.shape)
        elif outline := self._slope_outline(art) if kind is SLOPE else kind.outline:
            points = [Point(x * art.width, y * art.height) for x, y in outline]
            yield kind, [tile.placed(points, cell_height)]
        else:
            yield kind, [corners(tile.box(cell_height))]

    def of_object(self, obj: MapObject, kind: Tile) -> Iterator[tuple[Tile, list[Outline]]]:
        """Yield each kind of terrain in a map object, with polygons in world pixels."""
        if obj.shape == "tile" and obj.tile:
            for named, polygons in self.of_tile(obj.tile, kind, obj.size.y):
                yield (
                    named,
                    [rotate_and_move(each, obj.points[0], obj.rotation) for each in polygons],
                )
        elif obj.shape != "text":
            yield kind, _polygons(obj.points, obj.shape)

    def _measure_slope(self, art: TileArt) -> list[tuple[int, float]] | None:
        """Return the outline of a slope that is as high at each side as its picture is."""
        if art.image is None:
            return None
        left, top, width, height = map(round, art.source or (0, 0, art.width, art.height))
        try:
            shows = self._mask(art.image, art.frame).shows
        except GameError:
            return None  # It stays a whole block. Drawing will report what is wrong with the file.
        tops = []
        for x in (left, left + width - 1):
            fraction = next((y / height for y in range(height) if shows(x, top + y)), 1)
            tops.append(round(fraction * _SLOPE_STEPS) / _SLOPE_STEPS)
        return [(0, tops[0]), (1, tops[1]), (1, 1), (0, 1)]


def _polygons(outline: Outline, shape: str) -> list[Outline]:
    """Return an outline as polygons. An open line becomes a thin wall under each segment."""
    distinct = tuple(dict.fromkeys(outline))
    if len(distinct) > 2 and (shape != "polyline" or outline[0] == outline[-1]):
        return [outline]
    path = outline if shape == "polyline" else distinct
    return [_thickened(a, b) for a, b in itertools.pairwise(path) if a != b]


def _thickened(a: Point, b: Point) -> Outline:
    if a.x == b.x:
        return corners(Box(a.x - _LINE_PX / 2, min(a.y, b.y), _LINE_PX, abs(a.y - b.y)))
    return a, b, Point(b.x, b.y + _LINE_PX), Point(a.x, a.y + _LINE_PX)
