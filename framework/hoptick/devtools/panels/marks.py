"""The debug overlay that is drawn on the world: trails, terrain, boxes and contacts."""

import itertools

from hoptick.backend.pen import LINE_PX, Pen, Point
from hoptick.devtools.panels import colors
from hoptick.physics import Body, Sensor
from hoptick.rendering import Viewport
from hoptick.replay.trail import Trail
from hoptick.world import Entity, World

_MAX_STEP_PX = 96
"""A longer move in one tick, in px of the world, is a teleport, and gets no line in a trail."""
_PICK_RADIUS_PX = 12
"""How near a click must be to pick an entity, in px of the window."""
_VELOCITY_LINE_SECONDS = 0.1


def draw_trail(pen: Pen, view: Viewport, trail: Trail, color: str) -> None:
    """Draw a line with a dot for each tick, so that the spacing of the dots shows the speed."""
    for life in trail.lives():
        points = [view.world_to_target(x, y) for x, y in life]
        for start, end in itertools.pairwise(points):
            if abs(end[0] - start[0]) + abs(end[1] - start[1]) < _MAX_STEP_PX * view.scale:
                pen.lines((start, end), color)
            pen.dot(end, 2, color)


def draw_boxes(pen: Pen, view: Viewport, world: World, picked: Entity | None) -> None:
    """Outline the terrain and the bodies in view, and label the picked entity."""
    left, top, width, height = view.rect
    corners = [view.to_world(x, y) for x in (left, left + width) for y in (top, top + height)]
    xs, ys = zip(*corners, strict=True)
    seen = min(xs), min(ys), max(xs), max(ys)
    for outline, kind in world.space.pieces(*seen):
        corners = [view.world_to_target(*point) for point in outline]
        pen.lines(corners, colors.TERRAIN.get(kind, colors.ZONE), closed=True)
    for entity in world.space.overlapping(*seen):
        if isinstance(entity, Entity):
            _draw_body(pen, view, entity.body, entity is picked)
    for engine in world.space._engines.values():
        for ends in engine.joint_ends():
            corners = [view.world_to_target(*point) for point in ends]
            pen.lines(corners, colors.CONTACT)
            for corner in corners:
                pen.dot(corner, 3, colors.CONTACT)
    if picked is not None and picked is not world.root:
        x, y = view.world_to_target(picked.x, picked.y - picked._anchor.height / 2)
        if not isinstance(picked._anchor, Body):
            pen.dot((x, y), 4, colors.PICKED)
        width = pen.measure(str(picked))
        pen.fill((x - width / 2 - 4, y - LINE_PX - 8, width + 8, LINE_PX), colors.TRANSLUCENT_PANEL)
        pen.text(str(picked), x - width / 2, y - LINE_PX - 8, colors.PICKED)


def entity_at(view: Viewport, world: World, at: Point) -> Entity | None:
    """Return the smallest body under a point of the window, or else an entity close to it."""
    x, y = view.to_world(*at)

    def rank(entity: Entity) -> tuple[float, float]:
        box = entity._anchor
        gap = max(abs(box.x - x) - box.width / 2, abs(box.y - y) - box.height / 2, 0)
        return gap, box.width * box.height or float("inf")

    best = min(world.entities.values(), key=rank, default=None)
    return best if best is not None and rank(best)[0] * view.scale <= _PICK_RADIUS_PX else None


def _draw_body(pen: Pen, view: Viewport, body: Body, picked: bool) -> None:
    left, top, right, bottom = body.left, body.top, body.right, body.bottom
    box = (left, top), (right, top), (right, bottom), (left, bottom)
    corners = [view.world_to_target(*point) for point in box]
    color = colors.PICKED if picked else colors.SENSOR if isinstance(body, Sensor) else colors.BODY
    pen.lines([view.world_to_target(*point) for point in body.outline()], color, 2, closed=True)
    contacts = body.ceiling, body.right_wall, body.grounded, body.left_wall
    for contact, side in zip(contacts, itertools.pairwise([*corners, corners[0]]), strict=True):
        if contact:
            pen.lines(side, colors.CONTACT, 4)
    if body.vx or body.vy:
        ahead = body.x + body.vx * _VELOCITY_LINE_SECONDS, body.y + body.vy * _VELOCITY_LINE_SECONDS
        pen.lines([view.world_to_target(body.x, body.y), view.world_to_target(*ahead)], color, 2)
