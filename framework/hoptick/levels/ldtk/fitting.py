"""How LDtk fits a picture to an entity's box, and a background to its level."""

import math
from dataclasses import replace
from pathlib import Path

from hoptick.levels.ldtk import schema
from hoptick.levels.model import Box, ImageLayer, NineSlice, Point, Tile, TileArt


def fitted(art: TileArt, size: Point, pivot: Point, definition: schema.EntityDef) -> Tile:
    """Return an entity's picture, as its tile render mode draws it in a box of this size."""
    mode = definition.tile_render_mode if min(size) >= 1 else "Stretch"
    zooms = size.x / art.width, size.y / art.height
    drawn = size
    if mode == "FitInside":
        drawn = Point(art.width * min(zooms), art.height * min(zooms))
    elif mode == "FullSizeUncropped":
        drawn = Point(art.width, art.height)
    elif mode in ("FullSizeCropped", "Crop"):
        drawn = Point(min(art.width, size.x), min(art.height, size.y))
        art = _cropped(art, *drawn, pivot)
    elif mode == "Cover":
        art = _cropped(art, size.x / max(zooms), size.y / max(zooms), pivot)
    elif mode in ("Repeat", "NineSlice"):
        borders = definition.nine_slice_borders[:4] if mode == "NineSlice" else []
        nine_slice = NineSlice(round(size.x), round(size.y), *borders)
        art = replace(art, width=size.x, height=size.y, nine_slice=nine_slice)
    shift = Point((size.x - drawn.x) * pivot.x, (size.y - drawn.y) * (pivot.y - 1))
    return Tile(art, shift=shift, alpha=definition.tile_opacity, size=drawn)


def _cropped(art: TileArt, width: float, height: float, pivot: Point) -> TileArt:
    """Keep the part of this size that lies around the pivot."""
    left, top = art.source[:2] if art.source else (0, 0)
    left += (art.width - width) * pivot.x
    top += (art.height - height) * pivot.y
    source = round(left, 6), round(top, 6), round(width, 6), round(height, 6)
    return replace(art, source=source, width=width, height=height)


def background(path: Path, level: schema.Level, place: schema.PicturePlace) -> ImageLayer | None:
    """Return a level's background picture, or None if it is too small to see."""
    left, top, width, height = place.crop_rect
    if min(width, height, width * place.scale[0], height * place.scale[1]) < 1:
        return None
    # The crop may pass through pixels. Take those whole, and cut the layer off where it ends.
    x, y = math.floor(left), math.floor(top)
    columns, rows = math.ceil(left + width) - x, math.ceil(top + height) - y
    (zoom_x, zoom_y), (at_x, at_y) = place.scale, place.top_left_px
    repeat = level.bg_pos == "Repeat"
    return ImageLayer(
        name="background",
        art=TileArt(path, (x, y, columns, rows), columns * zoom_x, rows * zoom_y),
        offset=Point(at_x - (left - x) * zoom_x, at_y - (top - y) * zoom_y),
        repeat_x=repeat,
        repeat_y=repeat,
        clip=Box(0, 0, level.px_wid, level.px_hei),
    )
