"""Finding a place where a hero can start, in a map that marks none or marks a blocked one."""

from collections.abc import Iterator

from hoptick.levels import Box, Point
from hoptick.levels.shapes import bounding_box
from hoptick.physics import Space

Place = tuple[float, float]

_STRIP_WIDTH = 12  # This many hero widths are searched at a time, to read little of a large map.
_MAX_STRIPS = 40
_GAP_PX = 0.01


def standing_place(space: Space, area: Box, size: Place) -> Place | None:
    """Find a floor for a hero of this size, as far left and as low as possible.

    A place with room to run and jump is preferred to one where the hero only just fits.
    """
    width, height = size
    for room in ((3 * width, 3 * height), (width, 2 * height), size):
        for x, y in _ledges(space, area, width):
            inside = area.left <= x - room[0] / 2 and x + room[0] / 2 <= area.left + area.width
            if inside and y - height >= area.top and _is_free(space, (x, y), room):
                sides = x - (room[0] - width) / 2, x + (room[0] - width) / 2
                if all(space.ray((side, y - 1), (side, y + 1)) for side in sides):
                    return x, y
    return None


def nearest_free(space: Space, feet: Place, size: Place) -> Place:
    """Lift a hero's feet out of the ground, by up to three times its height."""
    x, y = feet
    for eighths in range(3 * 8 + 1):
        lifted = x, y - size[1] * eighths / 8
        if _is_free(space, lifted, size):
            return lifted
    return feet


def _ledges(space: Space, area: Box, width: float) -> Iterator[Place]:
    """Yield points on flat floors, in strips from left to right, and the lowest first in each."""
    strip = max(_STRIP_WIDTH * width, area.width / _MAX_STRIPS)
    left, bottom = float(area.left), area.top + area.height
    while left < area.left + area.width:
        right, found = left + _STRIP_WIDTH * width, set()
        for outline, kind in space.pieces(left, area.top, right, bottom):
            (x0, y0), (x1, y1) = outline[:2]
            if kind in ("solid", "one_way") and y0 == y1 and y0 <= bottom:
                x0, x1 = max(x0, left), min(x1, right)
                count = max(round((x1 - x0) / width), 1) if x1 > x0 else 0
                found |= {(round(x0 + (x1 - x0) * (n + 0.5) / count), y0) for n in range(count)}
        yield from sorted(found, key=lambda place: (-place[1], place[0]))
        left += strip


def _is_free(space: Space, feet: Place, size: Place) -> bool:
    (x, y), (width, height) = feet, size
    box = Box(
        x - width / 2 + _GAP_PX, y - height + _GAP_PX, width - 2 * _GAP_PX, height - 2 * _GAP_PX
    )
    right, bottom = box.left + box.width, box.top + box.height
    for outline, kind in space.pieces(box.left, box.top, right, bottom):
        left, top, wide, high = bounding_box(tuple(Point(*corner) for corner in outline))
        meets = left < right and box.left < left + wide and top < bottom and box.top < top + high
        if meets and kind in ("solid", "deadly"):
            return False
    return True
