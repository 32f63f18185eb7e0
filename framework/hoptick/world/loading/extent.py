"""How far a level reaches: what the camera may show, and below which a hero has fallen out."""

from collections.abc import Iterator

from hoptick.levels import Box, Point
from hoptick.levels.shapes import around, corners
from hoptick.world.loading.classify import ClassifiedMap
from hoptick.world.rules.player import Player

_HEADROOM_TILES = 16
_MARGIN_TILES = 4


def extent(survey: ClassifiedMap) -> Box:
    """Return the map's box, grown to hold what its author put outside it for the hero to reach.

    A finite map grows only if a start or a floor lies outside it, because scenery, walls and
    waiting enemies are often put past its edge so as not to be seen.
    """
    level = survey.level
    whole = Box(level.left, level.top, level.width, level.height)
    margin = _MARGIN_TILES * level.tile_height
    floors = list(_floors(survey))
    starts = [
        each.thing.bounds
        for each in survey.spawns
        if getattr(each.make, "func", each.make) is Player
    ]
    # The hero stands on the bottom of its start, so this point is within its body.
    heroes = [Point(box.centre.x, box.top + box.height - level.tile_height / 2) for box in starts]
    near = _padded(whole, margin)
    if not level.infinite and _holds(whole, *heroes) and _holds(near, *floors):
        return whole

    places = [*heroes, *floors, *(each.thing.bounds.centre for each in survey.spawns)]
    outside = [_padded(Box(*each, 0, 0), margin) for each in places if not _holds(whole, each)]
    highest = min([whole.top, *(each.y for each in places)])
    sky = Point(whole.left, highest - _HEADROOM_TILES * level.tile_height)
    if not level.infinite and highest == whole.top:
        sky = Point(whole.left, whole.top)
    return around((sky, *(corner for box in (whole, *outside) for corner in corners(box))))


def _floors(survey: ClassifiedMap) -> Iterator[Point]:
    """Yield both ends of the top of each solid shape that is wider than it is high."""
    for block in (block for part in survey.parts for block in part.shapes if block.solid):
        for polygon in block.polygons or ():
            box = around(tuple(Point(*corner) for corner in polygon))
            if box.width >= box.height:
                yield from corners(box)[:2]


def _padded(box: Box, px: float) -> Box:
    return Box(box.left - px, box.top - px, box.width + 2 * px, box.height + 2 * px)


def _holds(box: Box, *points: Point) -> bool:
    left, top, width, height = box
    return all(left <= x <= left + width and top <= y <= top + height for x, y in points)
