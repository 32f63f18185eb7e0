"""Puts each visual where it is between two ticks, and leaves out those that are not in view."""

import cmath
import math

from hoptick.rendering.geometry import RADIANS
from hoptick.rendering.groups import children_of
from hoptick.rendering.look import HIDDEN
from hoptick.rendering.looks import Looks
from hoptick.rendering.motion import MAX_TURN, SURE_STEP_PX, smooth_turn, teleported
from hoptick.rendering.page import Page
from hoptick.rendering.viewport import HALF
from hoptick.scene import Group
from hoptick.scene.order import Run


def place(page: Page, looks: Looks, run: Run, zero: tuple[float, float] | None = None) -> None:
    """Write the commands for a run of visuals, measured from `zero` if they are a group's.

    This loop is most of the cost of a crowd. So it is one function, it keeps to floats, and it
    calls nothing for a visual whose look is known. Chained comparisons are slower than these.
    """
    scale, back, remembers = page.scale, page.back, page.scene._remembers
    (still_x, still_y), (moving_x, moving_y) = _zeros(page, run) if zero is None else (zero, zero)
    width, height = float(page.size[0]), float(page.size[1])
    sure, rate = SURE_STEP_PX**2 if remembers else -1.0, page.scene._scheduler.rate
    known, add, floor, unit = looks.known.get, page.pictures.extend, math.floor, cmath.rect
    min_turn, max_turn = -MAX_TURN, MAX_TURN

    for visual, anchor in zip(run.visuals, run.anchors, strict=True):
        look = (
            known(visual._revision)
            or known((visual._revision, anchor.width, anchor.height))
            or looks.make(page, visual, anchor)
        )
        x = anchor._x + visual.x
        y = anchor._y + visual.y
        angle = visual.angle
        if anchor._angle:
            x, y, angle = visual._pose_on(anchor)
        was = visual._was
        dx = x - was.x  # not a number if the visual is new
        dy = y - was.y
        if not dx * dx + dy * dy <= sure and (
            not remembers or teleported(visual, anchor, dx, dy, rate)
        ):
            dx = dy = 0.0
        x = x * scale + still_x if dx == 0.0 else (x - dx * back) * scale + moving_x
        y = y * scale + still_y if dy == 0.0 else (y - dy * back) * scale + moving_y
        if not (x > 0.0 and x < width and y > 0.0 and y < height):
            reach = look.reach
            if not (-reach < x < width + reach and -reach < y < height + reach):
                continue

        if remembers and angle != was.angle:
            turn = angle - was.angle
            if turn < max_turn and turn > min_turn:
                angle -= turn * back
            elif math.isfinite(angle):
                look, angle = look.at_angle(angle - smooth_turn(turn) * back)
            else:
                continue
        elif angle != 0.0:
            if not math.isfinite(angle):
                continue
            look, angle = look.at_angle(angle)

        if angle != 0.0 and (stamp := look.turned or look.make_turned()):
            x += look.turned_left
            y += look.turned_top
            if look.off_centre is not None:
                centre = look.off_centre * unit(1.0, angle * RADIANS)
                x += centre.real
                y += centre.imag
            add((stamp, x, y, angle))
        elif (stamp := look.stamp) is not None:
            x += look.left
            y += look.top
            left, top = floor(x), floor(y)
            if look.ends_between_pixels and (dx == 0.0 or dy == 0.0):
                # Each edge of what stands still is rounded on its own, as those of tiles are,
                # so that neighbours neither overlap nor leave a gap.
                across = floor(x + look.width) - left if dx == 0.0 else stamp.size[0]
                down = floor(y + look.height) - top if dy == 0.0 else stamp.size[1]
                if (stamp := look.sized((across, down))) is None:
                    continue
            add((stamp, left, top, 0.0))
        elif look.write is not None:
            look.write(page, visual, x + look.shift[0], y + look.shift[1], angle)
        elif look is not HIDDEN and isinstance(visual, Group):
            # From a whole pixel, so that the children do not wobble against each other.
            pivot = floor(x + look.shift[0]) + HALF, floor(y + look.shift[1]) + HALF
            place(page, looks, children_of(page, visual, angle), pivot)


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
