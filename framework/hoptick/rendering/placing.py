"""Puts each visual where it is between two ticks, and leaves out those that are not in view.

mypyc compiles this.
"""

from __future__ import annotations

import math
from collections.abc import Hashable
from typing import TYPE_CHECKING, Any, Final

from hoptick.physics.kernel.flights import Flight
from hoptick.rendering import groups
from hoptick.rendering.geometry import HALF, RADIANS
from hoptick.rendering.look import HIDDEN, Look
from hoptick.rendering.motion import MAX_TURN, SURE_STEP_PX, smooth_turn, teleported
from hoptick.scene import Group
from hoptick.scene.places import Place

if TYPE_CHECKING:
    from hoptick.rendering.looks import Looks
    from hoptick.rendering.page import Page
    from hoptick.scene.order import Run

_UPRIGHT: Final[Any] = 0.0  # as an object, which compiled code need not make for each visual
_FAR: Final = 2**20
_FAR_PX: Final = 2.0**20
"""Added to a number, it makes `int` round down, which compiled is far quicker than `floor`."""


def place_run(page: Page, looks: Looks, run: Run, zero: tuple[float, float] | None = None) -> None:
    """Write the commands for a run of visuals, measured from `zero` if they are a group's.

    This loop is most of the cost of a crowd. So it is one function, it keeps to floats, and it
    calls little for a visual whose look is known. Chained comparisons are slower than these.
    """
    scale: float = page.scale
    back: float = page.back
    remembers: bool = page.scene._remembers
    rate: float = page.scene._scheduler.rate
    width: float = page.size[0] + 0.0
    height: float = page.size[1] + 0.0
    known: dict[Hashable, Look] = looks.known
    reaches: dict[Hashable, float] = looks.reaches
    places: list[Place] = run.places
    items: list[Any] = page.pictures
    (still_x, still_y), (moving_x, moving_y) = _zeros(page, run) if zero is None else (zero, zero)
    sure = SURE_STEP_PX * SURE_STEP_PX if remembers else -1.0

    for place in places:
        visual = place.visual
        look = known.get(visual._revision)
        if look is None or (look.uses_room and not place.has_room(look.room_x, look.room_y)):
            if reaches and _is_far(page, place, reaches, still_x, still_y):
                continue
            look = _look_of(page, looks, place)
        if place.flight is not None:
            _place_bullets(page, looks, look, place, place.flight, (moving_x, moving_y))
            continue
        x = y = angle = 0.0
        if place.is_offset:
            x, y, angle = visual.x, visual.y, visual.angle
        box = place.box
        if box is None:
            anchor = place.anchor
            anchor_x: float = anchor._x
            anchor_y: float = anchor._y
            anchor_angle: float = anchor._angle
        else:
            anchor_x, anchor_y, anchor_angle = box._x, box._y, box._angle
        x += anchor_x
        y += anchor_y
        if anchor_angle != 0.0:
            x, y, angle = visual._pose_on(place.anchor)
        dx = x - place.x  # not a number if the visual is new
        dy = y - place.y
        if not dx * dx + dy * dy <= sure and (not remembers or teleported(place, dx, dy, rate)):
            dx = dy = 0.0
        x = x * scale + still_x if dx == 0.0 else (x - dx * back) * scale + moving_x
        y = y * scale + still_y if dy == 0.0 else (y - dy * back) * scale + moving_y
        if not (x > 0.0 and x < width and y > 0.0 and y < height):
            reach = look.reach
            if not (-reach < x < width + reach and -reach < y < height + reach):
                continue

        if remembers and angle != place.angle:
            turn = angle - place.angle
            if turn < MAX_TURN and turn > -MAX_TURN:
                angle -= turn * back
            elif abs(angle) < math.inf:
                look, angle = look.at_angle(angle - smooth_turn(turn) * back)
            else:
                continue
        elif angle != 0.0:
            if not abs(angle) < math.inf:
                continue
            look, angle = look.at_angle(angle)

        if angle != 0.0 and (look.turned is not None or look.make_turned()):
            _write_turned(items, look, x, y, angle)
        elif (stamp := look.stamp) is not None:
            x += look.left
            y += look.top
            left, top = math.floor(x), math.floor(y)
            if look.ends_between_pixels and (dx == 0.0 or dy == 0.0):
                # Each edge of what stands still is rounded on its own, as those of tiles are,
                # so that neighbours neither overlap nor leave a gap.
                across = math.floor(x + look.width) - left if dx == 0.0 else stamp.size[0]
                down = math.floor(y + look.height) - top if dy == 0.0 else stamp.size[1]
                if (stamp := look.sized((across, down))) is None:
                    continue
            items.append(stamp)
            items.append(left)
            items.append(top)
            items.append(_UPRIGHT)
        else:
            _write(page, looks, look, place, x, y, angle)


def _place_bullets(
    page: Page, looks: Looks, own: Look, place: Place, flight: Flight, zero: tuple[float, float]
) -> None:
    """Write the commands for one visual at each bullet of a flight."""
    visual, scene = place.visual, page.scene
    scale: float = page.scale
    has_moved = scene._remembers and flight.tick == scene._scheduler.tick
    back: float = page.back if has_moved else 0.0
    offset_x: float = visual.x * scale
    offset_y: float = visual.y * scale
    own_angle: float = visual.angle
    least = -own.reach - abs(offset_x) - abs(offset_y)
    most_x: float = page.size[0] - least
    most_y: float = page.size[1] - least
    items: list[Any] = page.pictures
    zero_x, zero_y = zero
    if not abs(own_angle + offset_x + offset_y) < math.inf:
        return
    is_upright = own_angle == 0.0 and not flight.turns and own.stamp is not None
    for bullet in flight.bullets:
        x = (bullet.x - bullet.dx * back) * scale + zero_x
        y = (bullet.y - bullet.dy * back) * scale + zero_y
        if not (x > least and x < most_x and y > least and y < most_y):
            continue
        if is_upright:
            items.append(own.stamp)
            items.append(int(x + offset_x + own.left + _FAR_PX) - _FAR)
            items.append(int(y + offset_y + own.top + _FAR_PX) - _FAR)
            items.append(_UPRIGHT)
        else:
            heading = math.atan2(bullet.vy, bullet.vx) if flight.turns else 0.0
            cos, sin = math.cos(heading), math.sin(heading)
            x, y = x + offset_x * cos - offset_y * sin, y + offset_x * sin + offset_y * cos
            look, angle = own.at_angle(own_angle + heading / RADIANS)
            _write(page, looks, look, place, x, y, angle)


def _write(
    page: Page, looks: Looks, look: Look, place: Place, x: float, y: float, angle: float
) -> None:
    """Write the commands for a visual at a point of the page, whatever its look is."""
    items: list[Any] = page.pictures
    if angle != 0.0 and (look.turned is not None or look.make_turned()):
        _write_turned(items, look, x, y, angle)
    elif look.stamp is not None:
        items += look.stamp, math.floor(x + look.left), math.floor(y + look.top), _UPRIGHT
    elif look.write is not None:
        look.write(page, place.visual, x + look.shift_x, y + look.shift_y, angle)
    elif look is not HIDDEN and isinstance(place.visual, Group):
        # From a whole pixel, so that the children do not wobble against each other.
        pivot = math.floor(x + look.shift_x) + HALF, math.floor(y + look.shift_y) + HALF
        place_run(page, looks, groups.children_of(page, place.visual, angle), pivot)


def _write_turned(items: list[Any], look: Look, x: float, y: float, angle: float) -> None:
    x += look.turned_left
    y += look.turned_top
    if look.is_off_centre:
        cos, sin = math.cos(angle * RADIANS), math.sin(angle * RADIANS)
        x += look.centre_x * cos - look.centre_y * sin
        y += look.centre_x * sin + look.centre_y * cos
    items.append(look.turned)
    items.append(x)
    items.append(y)
    items.append(angle)


def _is_far(
    page: Page, place: Place, reaches: dict[Hashable, float], zero_x: float, zero_y: float
) -> bool:
    """Return whether a visual is so far out of a view that zooms that it needs no new look."""
    visual, anchor = place.visual, place.anchor
    reach = reaches.get(visual._revision)
    if reach is None or anchor._angle or place.flight is not None:
        return False
    scale: float = page.scale
    x: float = anchor._x + visual.x
    y: float = anchor._y + visual.y
    # Its next frame may be larger, and it may be drawn where it was a tick ago.
    margin = (2.0 * reach + SURE_STEP_PX) * scale
    if abs(x - place.x) + abs(y - place.y) > SURE_STEP_PX and page.scene._remembers:
        return False
    x, y = x * scale + zero_x, y * scale + zero_y
    return not (-margin < x < page.size[0] + margin and -margin < y < page.size[1] + margin)


def _look_of(page: Page, looks: Looks, place: Place) -> Look:
    visual, anchor = place.visual, place.anchor
    look: Look | None = looks.known.get((visual._revision, anchor.width, anchor.height))
    return looks.make(page, visual, anchor) if look is None else look


def _zeros(page: Page, run: Run) -> tuple[tuple[float, float], tuple[float, float]]:
    """Return where (0, 0) lies on the page for what stands still, and for what moves.

    What stands still snaps to the world's pixels, as tiles do. What moves while the camera does
    snaps to the screen's, or a followed hero would wobble by one.
    """
    if page.fixed:
        return (HALF, HALF), (HALF, HALF)
    view = page.viewport
    left, top = view.corner(run.parallax)
    still = moving_x, moving_y = HALF - left, HALF - top
    if view.panning[0]:
        moving_x = HALF + view.rect[2] / 2 - view.centre[0] * run.parallax[0] * page.scale
    if view.panning[1]:
        moving_y = HALF + view.rect[3] / 2 - view.centre[1] * run.parallax[1] * page.scale
    return still, (moving_x, moving_y)
