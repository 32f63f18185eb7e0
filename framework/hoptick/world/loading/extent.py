"""How far a level reaches, which bounds the camera and sets the line below which heroes die."""

from collections.abc import Iterator

from hoptick.levels import Box, Point
from hoptick.levels.shapes import bounding_box, corners
from hoptick.world.loading.classify import ClassifiedMap
from hoptick.world.rules.player import Player

_HEADROOM_TILES = 16
_MARGIN_TILES = 4


def extent(classified: ClassifiedMap) -> Box:
    """Return the map's box, grown to hold what its author put outside it for the hero to reach.

    A finite map grows only if a start or a floor lies outside it, because scenery, walls and
    waiting enemies are often put past its edge so as not to be seen.
    """
    tilemap = classified.map
    whole = Box(tilemap.left, tilemap.top, tilemap.width, tilemap.height)
    margin = _MARGIN_TILES * tilemap.tile_height
    floors = list(_floors(classified))
    starts = [
        each.object.bounds
        for each in classified.spawns
        if getattr(each.make, "func", each.make) is Player
    ]
    # The hero stands on the bottom of its start, so this point is within its body.
    heroes = [Point(box.centre.x, box.top + box.height - tilemap.tile_height / 2) for box in starts]
    near = _padded(whole, margin)
    if not tilemap.infinite and _contains(whole, *heroes) and _contains(near, *floors):
        return whole

    places = [*heroes, *floors, *(each.object.bounds.centre for each in classified.spawns)]
    beyond = [_padded(Box(*each, 0, 0), margin) for each in places if not _contains(whole, each)]
    highest = min([whole.top, *(each.y for each in places)])
    sky = Point(whole.left, highest - _HEADROOM_TILES * tilemap.tile_height)
    if not tilemap.infinite and highest == whole.top:
        sky = Point(whole.left, whole.top)
    return bounding_box((sky, *(corner for box in (whole, *beyond) for corner in corners(box))))


def _floors(classified: ClassifiedMap) -> Iterator[Point]:
    """Yield both ends of the top of each solid shape that is wider than it is high."""
    for block in (block for entry in classified.layers for block in entry.shapes if block.solid):
        for polygon in block.polygons or ():
            box = bounding_box(tuple(Point(*corner) for corner in polygon))
            if box.width >= box.height:
                yield from corners(box)[:2]


def _padded(box: Box, px: float) -> Box:
    return Box(box.left - px, box.top - px, box.width + 2 * px, box.height + 2 * px)


def _contains(box: Box, *points: Point) -> bool:
    left, top, width, height = box
    return all(left <= x <= left + width and top <= y <= top + height for x, y in points)
