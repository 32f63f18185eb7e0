"""Chooses how each shape is drawn: as a stamp, a fill, lines and triangles, or in pieces."""

import math
from itertools import starmap

from hoptick.levels import Flip
from hoptick.rendering import figures
from hoptick.rendering.commands import Fill, Triangles, overlap
from hoptick.rendering.figures import Figure
from hoptick.rendering.geometry import placed, triangulate
from hoptick.rendering.images import Size, Stamp
from hoptick.rendering.lines import HAIRLINE_PX, MAX_LINE_PX, Outline
from hoptick.rendering.look import HIDDEN, Box, Look, box_about, flip_of
from hoptick.rendering.page import Page
from hoptick.rendering.stamps import Paint, paint_of, painted
from hoptick.scene import Anchor, Circle, ColorLike, Line, Polygon, Rectangle, Shape
from hoptick.scene.colors import WHITE
from hoptick.scene.visual import NOWHERE

_MAX_STAMP_PIXELS = 2**16  # a larger shape is drawn in pieces, and only those that are in view
_PIECE_PX = 256
_MAX_KNOWN_PIECES = 256

Pair = tuple[float, float]


def shape_look(page: Page, shape: Shape, anchor: Anchor, shift: Pair, scales: Pair) -> Look:
    """Return the look of a rectangle, a circle, a polygon or a line."""
    scale_x, scale_y = scales[0] * page.scale, scales[1] * page.scale
    if isinstance(shape, Line):
        (x0, y0), (x1, y1) = shape.start, shape.end
        points = [(x0 * scale_x, y0 * scale_y), (x1 * scale_x, y1 * scale_y)]
        return _path(points, None, shape.color, shape.width * page.scale, shape, shift)
    thickness = shape.outline_width * page.scale if shape.outline else 0
    if isinstance(shape, Polygon):
        points = [(x * scale_x, y * scale_y) for x, y in shape.points]
        return _path(points, shape.color, shape.outline, thickness, shape, shift)

    if isinstance(shape, Circle):
        width = height = 2 * shape.radius
    elif isinstance(shape, Rectangle):
        veil = shape.fixed and anchor is NOWHERE
        room = [px / page.scale for px in page.size] if veil else (anchor.width, anchor.height)
        width = room[0] if shape.width is None else shape.width
        height = room[1] if shape.height is None else shape.height
    else:
        return HIDDEN
    width, height = width * abs(scale_x), height * abs(scale_y)
    if not (0 < width < math.inf and 0 < height < math.inf):
        return HIDDEN
    box = box_about(shape.origin, width, height, flip_of(scale_x, scale_y))
    if isinstance(shape, Rectangle) and veil:  # an open side runs from edge to edge
        left, top = (0 if shape.width is None else box[0]), (0 if shape.height is None else box[1])
        box = left, top, width, height
    return _boxed(page, shape, box, thickness, shift)


def _boxed(page: Page, shape: Rectangle | Circle, box: Box, thickness: float, shift: Pair) -> Look:
    """Return the look of a rectangle or an ellipse."""
    stamps, paint, color, outline = page.stamps, paint_of(shape), shape.color, shape.outline
    radius = shape.radius * page.scale if isinstance(shape, Rectangle) else None
    plain = radius == 0 and outline is None

    def figure(left: int, top: int, width: int, height: int) -> Figure:
        if radius is None:
            return figures.ellipse((left, top, width, height), color, outline, thickness)
        return figures.box((left, top, width, height), radius, color, outline, thickness)

    def make(size: Size, _flip: Flip, turning: bool) -> Stamp:
        if plain and color is not None:  # one white image serves every colour
            white = figures.box((0, 0, *size), 0, "white", None, 0).whole()
            return stamps.of_image(white, size, Paint(painted(color, paint), paint.blend), turning)
        return stamps.of_image(figure(0, 0, *size).whole(), size, paint, turning)

    def write(page: Page, _shape: Shape, x: float, y: float, angle: float) -> None:
        left, top = math.floor(x + box[0]), math.floor(y + box[1])
        size = math.floor(x + box[0] + box[2]) - left, math.floor(y + box[1] + box[3]) - top
        if plain and not angle:
            if color is not None and (area := overlap((left, top, *size), page.size)):
                page.add(Fill(area, painted(color, paint), paint.blend))
        else:
            whole = figure(left - math.floor(x), top - math.floor(y), *size)
            _write_pieces(page, whole.turned(angle), paint, x, y, {})

    if max(box[2], 1) * max(box[3], 1) > _MAX_STAMP_PIXELS or (plain and page.zooming):
        return Look(box, shift, write=write)
    if radius is None:  # nothing abuts a circle, and it must stay round wherever it stands
        box = box[0], box[1], max(round(box[2]), 1), max(round(box[3]), 1)
    return Look(box, shift, make, Flip.NONE)


def _path(
    points: list[Pair],
    fill: ColorLike | None,
    stroke: ColorLike | None,
    thickness: float,
    shape: Shape,
    shift: Pair,
) -> Look:
    """Return the look of a line or a polygon.

    Hairlines, and shapes that turn or change, are drawn as lines and triangles, which cost the
    same for every frame. An image is made of the rest, and where the parts would overlap visibly.
    """
    reach = max(starmap(math.hypot, points)) + thickness / 2
    if not reach < math.inf or (fill is None and (stroke is None or thickness <= 0)):
        return HIDDEN
    paint = paint_of(shape)
    inside = None if fill is None else painted(fill, paint)
    edge = None if stroke is None or thickness <= 0 else painted(stroke, paint)
    opaque = (inside is None or inside[3] == 255) and (edge is None or edge[3] == 255)
    direct = opaque and paint.blend == "normal" and reach < MAX_LINE_PX
    if direct and inside is None and edge is not None and thickness <= HAIRLINE_PX:
        return Look(shift=shift, write=Outline(points, edge, thickness).write, reach=reach)
    # A hairline in the fill's own colour smooths the edges of its triangles.
    write_outline = Outline(points, edge or inside or WHITE, thickness if edge else 1.0).write
    reshaped, corners = shape._is_reshaped, list(starmap(complex, points))
    triangles: list[tuple[int, int, int]] | None = None
    figure: Figure | None = None
    upright: dict[Size, Stamp] = {}

    def write(page: Page, shape: Shape, x: float, y: float, angle: float) -> None:
        nonlocal triangles, figure
        changes = direct and (angle or reshaped)
        if changes and inside is not None:
            if triangles is None:
                triangles = triangulate(corners) or []
            if triangles:
                at = placed(points, x, y, angle)
                page.add(Triangles(inside, [(at[a], at[b], at[c]) for a, b, c in triangles]))
        if changes and (inside is None or triangles):
            write_outline(page, shape, x, y, angle)
        else:
            figure = figure or figures.path(corners, fill, stroke, thickness)
            _write_pieces(page, figure.turned(angle), paint, x, y, {} if angle else upright)

    return Look(shift=shift, write=write, reach=reach)


def _write_pieces(
    page: Page, figure: Figure, paint: Paint, x: float, y: float, known: dict[Size, Stamp]
) -> None:
    """Write the squares of a figure that are in view. `known` keeps their stamps by place."""
    left, top, width, height = figure.area
    x, y = math.floor(x) + left, math.floor(y) + top
    if (seen := overlap((-x, -y, *page.size), (width, height))) is None:
        return
    side = _PIECE_PX
    for down in range(seen[1] // side * side, seen[1] + seen[3], side):
        for across in range(seen[0] // side * side, seen[0] + seen[2], side):
            if (stamp := known.get((across, down))) is None:
                if len(known) > _MAX_KNOWN_PIECES:
                    known.clear()
                size = min(side, width - across), min(side, height - down)
                piece = figure.part(left + across, top + down, *size)
                stamp = known[across, down] = page.stamps.of_image(piece, size, paint)
            page.pictures += stamp, x + across, y + down, 0.0
