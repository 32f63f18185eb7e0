"""Tiled's objects, with their templates applied, placed in the world."""

from typing import NamedTuple

from msgspec.structs import replace

from hoptick.levels import shapes
from hoptick.levels.model import (
    ORIGIN,
    Box,
    Color,
    MapObject,
    Outline,
    Point,
    Properties,
    Shape,
    TextBlock,
)
from hoptick.levels.tiled import schema
from hoptick.levels.tiled.properties import PropertyReader, merged
from hoptick.levels.tiled.tilesets import Gids

_OUTLINE_FIELDS = ("ellipse", "capsule", "point", "polygon", "polyline", "text")
_ANCHORS = {
    "topleft": (0, 0),
    "top": (0.5, 0),
    "topright": (1, 0),
    "left": (0, 0.5),
    "right": (1, 0.5),
    "bottomleft": (0, 1),
    "bottom": (0.5, 1),
    "bottomright": (1, 1),
}


class Draft(NamedTuple):
    """An object before it is placed, with the tilesets and properties from its own file."""

    record: schema.Object
    gids: Gids
    properties: Properties


def draft(
    record: schema.Object, properties: Properties, gids: Gids, template: Draft | None
) -> Draft:
    """Combine an object with its template. What the object sets replaces what the template does."""
    if template is None:
        return Draft(record, gids, properties)
    base = template.record
    gids = gids if record.gid else template.gids
    outline = record if any(getattr(record, name) for name in _OUTLINE_FIELDS) else base
    record = replace(
        record,
        gid=record.gid or base.gid,
        name=record.name or base.name,
        type=record.type or record.class_name or base.type or base.class_name,
        width=record.width or base.width,
        height=record.height or base.height,
        **{name: getattr(outline, name) for name in _OUTLINE_FIELDS},
        **{
            name: getattr(base, name)
            for name in ("rotation", "opacity", "visible")
            if getattr(record, name) is None
        },
    )
    return Draft(record, gids, merged(template.properties, properties))


def place(drafted: Draft, reader: PropertyReader, offset: Point) -> MapObject:
    """Make the `MapObject` for a draft, in a layer that has this offset."""
    record, properties = drafted.record, drafted.properties
    class_name = record.type or record.class_name
    size = Point(record.width, record.height)
    tile = None
    shape: Shape
    if found := drafted.gids.tile(record.gid):
        tile, tileset = found
        size = Point(size.x or tile.art.width, size.y or tile.art.height)
        tile = tileset.stretched(tile, *size)
        class_name = class_name or tile.art.class_name
        properties = merged(tile.art.properties, properties)
        x, y = _anchor(tileset.record.objectalignment)
        shape, outline = "tile", shapes.corners(Box(-x * size.x, -y * size.y, *size))
    else:
        shape, outline = _outline(record)
    if shape in ("polygon", "polyline"):
        size = Point(*shapes.bounding_box(outline)[2:])
    position = Point(record.x + offset.x, record.y + offset.y)
    points = shapes.rotate_and_move(outline, position, record.rotation or 0)
    return MapObject(
        id=record.id,
        name=record.name,
        class_name=class_name,
        shape=shape,
        bounds=shapes.bounding_box(points),
        position=position,
        size=size,
        rotation=record.rotation or 0,
        points=points,
        tile=tile,
        text=_text(record.text) if record.text else None,
        visible=record.visible is not False,
        opacity=1 if record.opacity is None else record.opacity,
        properties=reader.completed(class_name, properties),
    )


def _anchor(alignment: str) -> tuple[float, float]:
    """Where in a tile object its position lies, as fractions of its size."""
    if alignment == "unspecified":
        alignment = "bottomleft"
    return _ANCHORS.get(alignment, (0.5, 0.5))


def _outline(record: schema.Object) -> tuple[Shape, Outline]:
    width, height = record.width, record.height
    if points := record.polygon or record.polyline:
        return "polygon" if record.polygon else "polyline", tuple(Point(p.x, p.y) for p in points)
    if record.point:
        return "point", (ORIGIN,)
    if record.ellipse:
        return "ellipse", shapes.rounded(width, height, width / 2, height / 2)
    if record.capsule:
        radius = min(width, height) / 2
        return "capsule", shapes.rounded(width, height, radius, radius)
    return "text" if record.text else "rectangle", shapes.corners(Box(0, 0, width, height))


def _text(text: schema.Text) -> TextBlock:
    return TextBlock(
        text.text,
        size=text.pixelsize,
        color=shapes.parse_color(text.color) or Color(0, 0, 0),
        font=text.fontfamily,
        bold=text.bold,
        italic=text.italic,
        underline=text.underline,
        strikeout=text.strikeout,
        wrap=text.wrap,
        align=text.halign,
        vertical_align=text.valign,
    )
