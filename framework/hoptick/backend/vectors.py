"""Shapes, drawn as small SVG documents because pygame's own have jagged edges."""

import io
import math
from typing import NamedTuple

import pygame

from hoptick.backend import images
from hoptick.scene import Circle, Color, Line, Polygon, Rectangle, Shape
from hoptick.scene.colors import rgba


class Figure(NamedTuple):
    """SVG markup in target px, and the box round it. Both are measured from its pivot."""

    markup: str
    left: int
    top: int
    width: int
    height: int

    def paint(self, left: int, top: int, width: int, height: int) -> pygame.Surface:
        """One part of it."""
        images.check_size((width, height))
        if not (width and height):
            return images.blank((width, height))
        document = (
            f'<svg width="{width}" height="{height}">'
            f'<g transform="translate({-left} {-top})">{self.markup}</g></svg>'
        )
        return images.converted(pygame.image.load(io.BytesIO(document.encode()), "shape.svg"))


def box(
    area: tuple[int, int, int, int],
    radius: float,
    color: Color | None,
    outline: Color | None,
    outline_px: float,
) -> Figure:
    """A rounded box, whose outline lies within it."""
    left, top, width, height = area
    markup = ""
    for paint, inset in (
        (_paint(color, None, 0), 0),
        (_paint(None, outline, outline_px), outline_px),
    ):
        # The fill stops under the outline, or it would show as a fringe round it.
        inset = (outline_px if outline else inset) / 2
        corner = max(min(radius, width / 2, height / 2) - inset, 0)
        markup += (
            f'<rect x="{left + inset:f}" y="{top + inset:f}" width="{width - 2 * inset:f}"'
            f' height="{height - 2 * inset:f}" rx="{corner:f}" {paint}/>'
        )
    return Figure(markup, *area)


def figure(shape: Shape, room: tuple[float, float], scale: float) -> Figure:
    """`shape` at `scale`. `room` gives the sides that a rectangle leaves open."""
    scale_x, scale_y = scale * shape.scale_x, scale * shape.scale_y
    thickness = shape.outline_width * scale if shape.outline else 0
    if isinstance(shape, Line | Polygon):
        if isinstance(shape, Line):
            corners, thickness = [shape.start, shape.end], shape.width * scale
            tag, paint = "polyline", _paint(None, shape.color, thickness)
        else:
            corners = list(shape.points)
            tag, paint = "polygon", _paint(shape.color, shape.outline, thickness)
        points = [(x * scale_x, y * scale_y) for x, y in corners]
        listed = " ".join(f"{x:.2f},{y:.2f}" for x, y in points)
        markup = (
            f'<{tag} points="{listed}" stroke-linejoin="round" stroke-linecap="round" {paint}/>'
        )
        return _turned(markup, points, thickness / 2, shape.angle)

    if isinstance(shape, Rectangle):
        size = (
            room[0] if shape.width is None else shape.width,
            room[1] if shape.height is None else shape.height,
        )
    elif isinstance(shape, Circle):
        size = 2 * shape.radius, 2 * shape.radius
    else:
        size = 0, 0
    width, height = round(max(size[0], 0) * abs(scale_x)), round(max(size[1], 0) * abs(scale_y))
    left, top = -round(shape.origin[0] * width), -round(shape.origin[1] * height)
    if isinstance(shape, Rectangle):
        area = left, top, width, height
        markup = box(area, shape.radius * scale, shape.color, shape.outline, thickness).markup
    else:
        markup = (
            f'<ellipse cx="{left + width / 2}" cy="{top + height / 2}"'
            f' rx="{(width - thickness) / 2:f}" ry="{(height - thickness) / 2:f}"'
            f" {_paint(shape.color, shape.outline, thickness)}/>"
        )
    points = [(x, y) for x in (left, left + width) for y in (top, top + height)]
    return _turned(markup, points, 0, shape.angle)


def turn(x: float, y: float, degrees: float) -> tuple[float, float]:
    """A point turned clockwise about (0, 0)."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return x * cos - y * sin, x * sin + y * cos


def _turned(markup: str, points: list[tuple[float, float]], margin: float, angle: float) -> Figure:
    if angle := round(angle % 360, 1):
        markup = f'<g transform="rotate({angle})">{markup}</g>'
        points = [turn(x, y, angle) for x, y in points]
    xs, ys = zip(*points, strict=True)
    left, top = math.floor(min(xs) - margin), math.floor(min(ys) - margin)
    right, bottom = math.ceil(max(xs) + margin), math.ceil(max(ys) + margin)
    return Figure(markup, left, top, right - left, bottom - top)


def _paint(fill: Color | None, stroke: Color | None, width: float) -> str:
    words = [f'stroke-width="{width:f}"']
    for part, color in ("fill", fill), ("stroke", stroke):
        if color is None:
            words.append(f'{part}="none"')
        else:
            *channels, alpha = rgba(color)
            words.append(f'{part}="#{bytes(channels).hex()}" {part}-opacity="{alpha / 255:f}"')
    return " ".join(words)
