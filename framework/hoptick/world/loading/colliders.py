"""The collision shapes of an editor's tiles and objects."""

import functools
import itertools
from collections.abc import Iterator

from hoptick import levels
from hoptick.art import read as read_art
from hoptick.errors import GameError
from hoptick.levels import Box, MapObject, Point, Polygon, TileArt
from hoptick.levels.shapes import corners, placed
from hoptick.world.loading.names import SLOPE, NameResolver
from hoptick.world.tiles.tile import Tile

_LINE_PX = 1.0
_SLOPE_STEPS = 4  # a measured slope begins and ends on a quarter of its tile


def tile_shapes(
    tile: levels.Tile, kind: Tile, cell_height: float, glossary: NameResolver
) -> Iterator[tuple[Tile, list[Polygon]]]:
    """Each kind of terrain in a placed tile, and its shape from the cell's top-left corner.

    That is the tile's collision shapes, else the outline of its `kind`, else its whole picture.
    """
    art = tile.art
    if art.shapes:
        for shape, outline in zip(art.shapes, tile.polygons(cell_height), strict=True):
            own = glossary.about(shape)
            named = own.meaning if own and isinstance(own.meaning, Tile) else kind
            yield named, areas(outline, shape.shape)
    elif outline_parts := kind.outline or (_measured_slope(art) if kind is SLOPE else None):
        points = [Point(x * art.width, y * art.height) for x, y in outline_parts]
        yield kind, [tile.placed(points, cell_height)]
    else:
        yield kind, [corners(tile.box(cell_height))]


def object_shapes(
    thing: MapObject, kind: Tile, glossary: NameResolver
) -> Iterator[tuple[Tile, list[Polygon]]]:
    """The same for an object, in world px."""
    if thing.shape == "tile" and thing.tile:
        for named, polygons in tile_shapes(thing.tile, kind, thing.size.y, glossary):
            yield named, [placed(each, thing.points[0], thing.rotation) for each in polygons]
    elif thing.shape != "text":
        yield kind, areas(thing.points, thing.shape)


def areas(outline: Polygon, shape: str) -> list[Polygon]:
    """An outline as polygons. An open line becomes a thin wall under each of its segments."""
    distinct = tuple(dict.fromkeys(outline))
    if len(distinct) > 2 and (shape != "polyline" or outline[0] == outline[-1]):
        return [outline]
    path = outline if shape == "polyline" else distinct
    return [_thickened(a, b) for a, b in itertools.pairwise(path) if a != b]


def _thickened(a: Point, b: Point) -> Polygon:
    if a.x == b.x:
        return corners(Box(a.x - _LINE_PX / 2, min(a.y, b.y), _LINE_PX, abs(a.y - b.y)))
    return a, b, Point(b.x, b.y + _LINE_PX), Point(a.x, a.y + _LINE_PX)


def forget() -> None:
    """Measure changed pictures again."""
    _measured_slope.cache_clear()


@functools.lru_cache(256)
def _measured_slope(art: TileArt) -> list[tuple[float, float]] | None:
    from PIL import Image  # slow to import, and few maps need it

    if art.image is None:
        return None
    left, top, width, height = map(round, art.source or (0, 0, art.width, art.height))
    try:
        file = read_art(art.image)
        with file.image(art.frame) if file else Image.open(art.image) as sheet:
            picture = sheet.crop((left, top, left + width, top + height)).convert("RGBA")
    except (GameError, OSError, ValueError, Image.DecompressionBombError):
        return None  # it stays a whole block; drawing it will say what is wrong with the picture
    tops = []
    for x in (0, width - 1):
        filled = picture.crop((x, 0, x + 1, height)).getbbox()
        tops.append(round((filled[1] if filled else height) / height * _SLOPE_STEPS) / _SLOPE_STEPS)
    return [(0, tops[0]), (1, tops[1]), (1, 1), (0, 1)]
