"""Finds the visual that is drawn at a point of the screen.

It reads only the scene, and never a renderer or a font, so a run without pictures picks the same.
Points are complex numbers, x + yj.
"""

import math
from collections.abc import Container, Hashable, Iterable, Iterator
from operator import attrgetter
from typing import Any

from hoptick import angles
from hoptick.levels import Flip
from hoptick.scene.group import Group
from hoptick.scene.order import foot_of
from hoptick.scene.pictures import cel_size
from hoptick.scene.scene import Scene
from hoptick.scene.shapes import Circle, Line, Polygon, Rectangle
from hoptick.scene.sprite import Sprite
from hoptick.scene.text import LETTER_WIDTH, Panel, Text
from hoptick.scene.view import View
from hoptick.scene.visual import NOWHERE, Anchor, Visual

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, from the point that a visual turns about, before its scale."""

_LINE_HEIGHT = 1.3  # of the font's size
_LINE_REACH_PX = 3  # so that a hairline can be hit
_EVERYWHERE = 1e9
_SPARE_REACHES = 1024
_NO_POINT = complex(math.nan, math.nan)


def top_at(
    scene: Scene, visuals: Iterable[Visual], point: complex, ignored: Container[Visual] = ()
) -> Visual | None:
    """Return the frontmost of these visuals at a point of the screen. A group gives its part."""
    width, height = scene.camera.view
    if not (0 <= point.real < width and 0 <= point.imag < height):
        return None
    under = scene._view_at(point.real, point.imag)
    hits = []
    for visual in _near(scene, visuals, under, point):
        view = view_of(visual, under)
        if view and (hit := _hit(scene, visual, to_parent(visual, view, point), ignored)):
            hits.append(hit)
    if len(hits) < 2:
        return hits[0] if hits else None
    return max(hits, key=lambda visual: _depth(scene, visual))


def _near(scene: Scene, visuals: Iterable[Visual], under: View, point: complex) -> Iterator[Visual]:
    """Yield the visuals that a point of the screen may be on. This is quick for all the others."""
    reaches, places = scene._reaches, scene._places
    if len(reaches) > 2 * len(places) + _SPARE_REACHES:
        reaches.clear()
    points: dict[Hashable, complex] = {}  # where the point is in each space
    for visual in visuals:
        place = places.get(visual)
        if place is None or visual._group is not None or (anchor := place.anchor)._angle:
            yield visual
            continue
        known = reaches.get(visual._revision)
        if known is None or not place.has_room(known[0], known[1]):
            known = reaches[visual._revision] = _measured(scene, visual, anchor)
        _, _, space, reach = known
        if (at := points.get(space)) is None:
            view = view_of(visual, under)
            at = points[space] = _NO_POINT if view is None else to_parent(visual, view, point)
        dx, dy = anchor._x + visual.x - at.real, anchor._y + visual.y - at.imag
        if abs(dx) <= reach and abs(dy) <= reach:
            yield visual


def _measured(scene: Scene, visual: Visual, anchor: Anchor) -> tuple[float, float, Hashable, float]:
    """Return its anchor's size, a name for its space, and how far it reaches from its position."""
    own, reach = visual._settings, math.inf
    changes_by_itself = (isinstance(visual, Text) and not isinstance(visual.text, str)) or (
        isinstance(visual, Sprite) and len({cel.size or cel for cel in visual._clip.cels}) > 1
    )
    if not changes_by_itself and _is_seen(visual) and (box := box_of(scene, visual)):
        scale = max(abs(own.scale_x), abs(own.scale_y))
        across, down = own.origin
        shift = abs(across - 0.5) * anchor.width + abs(down - 0.5) * anchor.height
        reach = 1.5 * max(map(abs, box)) * scale + shift + 1  # A corner is under 1.5 times as far.
    space = own.fixed, id(own.view), repr(own.parallax)
    return anchor.width, anchor.height, space, reach


def view_of(visual: Visual, under: View) -> View | None:
    """Return the view that shows a visual where `under` is the frontmost view, if any does."""
    groups = visual._groups()
    if not all(map(_is_seen, groups)):
        return None
    root, main = groups[-1] if groups else visual, under.scene._views[0]
    if root.fixed and root.view in (None, main):
        return main
    return under if under.visible and root.view in (None, under) else None


def to_parent(visual: Visual, view: View, point: complex) -> complex:
    """Convert a point of the screen to the space of a visual's group, or else of its world."""
    if (group := visual._group) is not None:
        return to_own(view.scene, group, to_parent(group, view, point))
    point -= complex(*view._corner)
    if visual.fixed:
        return point
    camera, speed = view.camera, visual.parallax
    across, down = (speed, speed) if isinstance(speed, int | float) else speed
    offset = _turned(point - complex(*camera.view) / 2, camera.angle)
    return complex(
        camera.x * across + offset.real / camera.zoom, camera.y * down + offset.imag / camera.zoom
    )


def to_own(scene: Scene, visual: Visual, point: complex) -> complex:
    """Undo a visual's position, turn, scale and flip."""
    anchor, own = _anchor_of(scene, visual), vars(visual._settings)
    across, down = own["origin"]
    point -= complex(
        anchor._x + visual.x + (across - 0.5) * anchor.width,
        anchor._y + visual.y + (down - 0.5) * anchor.height,
    )
    point = _turned(point, -visual.angle)
    scale_x = own.get("scale_x", 1) * (-1 if own.get("flip_x") else 1)
    scale_y = own.get("scale_y", 1) * (-1 if own.get("flip_y") else 1)
    return complex(point.real / scale_x, point.imag / scale_y) if scale_x and scale_y else _NO_POINT


def box_of(scene: Scene, visual: Visual) -> Box | None:
    """Return the box around a visual, or None for a group and for one that has no outline."""
    if isinstance(visual, Rectangle):
        root = (visual, *visual._groups())[-1]
        anchor = _anchor_of(scene, root)
        room = (_EVERYWHERE,) * 2 if root.fixed and anchor is NOWHERE else None
        width, height = room or (anchor.width, anchor.height)
        width = width if visual.width is None else visual.width
        height = height if visual.height is None else visual.height
    elif isinstance(visual, Sprite):
        width, height = _sprite_size(scene, visual)
    elif isinstance(visual, Circle):
        width = height = 2 * visual.radius
    elif isinstance(visual, Text):
        width, height = _text_size(visual)
    elif isinstance(visual, Polygon | Line):
        is_line = isinstance(visual, Line)
        shape: Any = visual
        xs, ys = zip(*((shape.start, shape.end) if is_line else shape.points), strict=True)
        reach = max(shape.width / 2, _LINE_REACH_PX) if is_line else 0
        return min(xs) - reach, min(ys) - reach, max(xs) + reach, max(ys) + reach
    else:
        return None
    across, down = visual.origin
    return -across * width, -down * height, (1 - across) * width, (1 - down) * height


def _hit(scene: Scene, visual: Visual, point: complex, ignored: Container[Visual]) -> Visual | None:
    """Return the frontmost part of a visual that covers a point of its parent's space."""
    if not _is_seen(visual) or visual in ignored:
        return None
    point = to_own(scene, visual, point)
    if isinstance(visual, Group):
        children = sorted(visual._children, key=attrgetter("layer"))[::-1]
        return next(filter(None, (_hit(scene, each, point, ignored) for each in children)), None)
    box = box_of(scene, visual)
    return visual if box and _covers(visual, box, point) else None


def _covers(visual: Visual, box: Box, point: complex) -> bool:
    (left, top, right, bottom), x, y = box, point.real, point.imag
    if not (left <= x < right and top <= y < bottom):
        return False
    if isinstance(visual, Circle | Rectangle):
        radius = min(visual.radius, (right - left) / 2, (bottom - top) / 2)
        across = max(left + radius - x, x - right + radius, 0)
        down = max(top + radius - y, y - bottom + radius, 0)
        return angles.length(across, down) <= radius
    if isinstance(visual, Line):
        (x0, y0), (x1, y1) = visual.start, visual.end
        dx, dy, x, y = x1 - x0, y1 - y0, x - x0, y - y0
        along = min(max((x * dx + y * dy) / (dx * dx + dy * dy or 1), 0), 1)
        reach = max(visual.width / 2, _LINE_REACH_PX)
        return angles.length(x - along * dx, y - along * dy) <= reach
    if isinstance(visual, Polygon):
        sides = zip(visual.points, (*visual.points[1:], visual.points[0]), strict=True)
        crossings = sum(
            (y0 > y) != (y1 > y) and x < x0 + (y - y0) * (x1 - x0) / (y1 - y0)
            for (x0, y0), (x1, y1) in sides
        )
        return crossings % 2 == 1
    return True


def _depth(scene: Scene, visual: Visual) -> list[float]:
    """Return a key that sorts visuals from the back to the front."""
    root, *inner = reversed([visual, *visual._groups()])
    is_on_screen = root.fixed and root.view in (None, scene._views[0])
    foot = foot_of(root, _anchor_of(scene, root)) if scene.y_sort and not root.fixed else 0
    age = scene._places[root].age if root in scene._places else -1
    key = [is_on_screen, root.fixed, root.layer, foot, age]
    for each in inner:
        key += each.layer, scene._places[each].age
    return key


def _sprite_size(scene: Scene, sprite: Sprite) -> tuple[float, float]:
    if sprite.size and not sprite.repeat_x:
        return sprite.size
    if sprite.repeat:
        anchor = _anchor_of(scene, sprite)
        return anchor.width or _EVERYWHERE, anchor.height or _EVERYWHERE
    cel = sprite._clip.cels[sprite.frame]
    width, height = sprite.size or cel_size(cel, scene._assets)
    if Flip.DIAGONAL in cel.flip:
        width, height = height, width
    return _EVERYWHERE if sprite.repeat_x else width, height


def _text_size(text: Text) -> tuple[float, float]:
    """Estimate a text's size from its number of letters."""
    widths = [len(line) * text.size * LETTER_WIDTH for line in text.words.split("\n")]
    width, rows = max(widths), len(widths)
    if wrap := text.width:
        width, rows = wrap, sum(math.ceil(each / wrap) or 1 for each in widths)
    height = rows * text.size * _LINE_HEIGHT
    if isinstance(text, Panel):
        sides = (text.padding,) * 2 if isinstance(text.padding, int | float) else text.padding
        width = max(width + 2 * sides[0], text.min_size[0])
        height = max(height + 2 * sides[1], text.min_size[1])
    return width, height


def _anchor_of(scene: Scene, visual: Visual) -> Anchor:
    """Return a visual's anchor. One that stands in for a body is not shown, but has an owner."""
    place = scene._places.get(visual)
    return getattr(visual.owner, "_anchor", NOWHERE) if place is None else place.anchor


def _is_seen(visual: Visual) -> bool:
    return visual.visible and visual.alpha > 0


def _turned(point: complex, angle: float) -> complex:
    if not angle:
        return point
    if not math.isfinite(angle + point.real + point.imag):
        return _NO_POINT
    return complex(*angles.rotate(point.real, point.imag, angle))
