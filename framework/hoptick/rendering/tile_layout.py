"""Works out which pictures of a layer fall in a part of the screen, and exactly where.

Positions are in scaled px: `round(world * scale)`. Each edge is rounded on its own, so tiles that
touch in the world touch on the screen at any scale.
"""

import math
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from typing import NamedTuple

from hoptick.errors import GameError
from hoptick.levels import Box, CellRange, ImageLayer, Layer, ObjectLayer, Point, Tile, TileLayer
from hoptick.levels.shapes import bounding_box, corners, rotate_and_move
from hoptick.rendering.images import Measurer
from hoptick.rendering.tile_text import text_tile

_PIECE_PX = 128  # a big bitmap is scaled in pieces, so that only what shows is ever enlarged
_MAX_REPEATS = 2**22


class Placed(NamedTuple):
    """A tile's box before it is turned by `degrees` about the box's centre."""

    tile: Tile
    x: int
    y: int
    width: int
    height: int
    degrees: float = 0.0


class Layout(NamedTuple):
    """Holds a layer's contents, but not the layer, so that the layer can be a weak key."""

    find: Callable[[Box, float], list[Placed]]
    """A function from a box in world px and a scale to what shows there, back to front."""
    overlapping: bool = False
    version: Callable[[Box], Hashable] | None = None
    """For a layer that may be replaced by an edited one, names what shows in a box."""


def layout_of(layer: Layer, measurer: Measurer) -> Layout:
    # Tiled rounds an offset of half a pixel up, where Python would round it to even.
    offset = Point(*(each + 1e-6 if each % 1 == 0.5 else each for each in layer.offset))
    if isinstance(layer, TileLayer):
        return _tiles(layer, offset)
    if isinstance(layer, ImageLayer) and layer.art:
        return _image(Tile(layer.art), offset, layer.repeat_x, layer.repeat_y)
    if isinstance(layer, ObjectLayer):
        return _objects(layer, measurer)
    return Layout(lambda view, scale: [])


def _place(tile: Tile, x: float, y: float, width: float, height: float, scale: float) -> Placed:
    left, top = round(x * scale), round(y * scale)
    right, bottom = round((x + width) * scale), round((y + height) * scale)
    return Placed(tile, left, top, right - left, bottom - top)


def _tiles(layer: TileLayer, offset: Point) -> Layout:
    grid, (x0, y0) = layer.grid, offset
    width, height = layer.cell_width, layer.cell_height
    boxes = {tile: tile.box(height) for stack in grid.palette.values() for tile in stack}
    cell = Box(0, 0, width, height)
    reach = bounding_box(tuple(point for box in {cell, *boxes.values()} for point in corners(box)))
    overlapping = reach != cell
    across = -1 if layer.draw_order.startswith("left") else 1
    down = -1 if layer.draw_order.endswith("up") else 1

    def near(view: Box) -> CellRange:
        return CellRange(
            math.floor((view.left - x0 - reach.left - reach.width) / width) + 1,
            math.floor((view.top - y0 - reach.top - reach.height) / height) + 1,
            math.ceil((view.left + view.width - x0 - reach.left) / width),
            math.ceil((view.top + view.height - y0 - reach.top) / height),
        )

    def version(view: Box) -> Hashable:
        return grid._version(near(view)), offset, cell, across, down, overlapping

    def find(view: Box, scale: float) -> list[Placed]:
        cells = list(grid.cells(near(view)))
        if overlapping:
            cells.sort(key=lambda each: (each[1] * down, each[0] * across))
        found = []
        for column, row, stack in cells:
            for tile in stack:
                x, y, w, h = boxes[tile]
                found.append(
                    _place(tile, x0 + column * width + x, y0 + row * height + y, w, h, scale)
                )
        if overlapping:
            found.sort(key=lambda each: each.tile.order)
        return found

    return Layout(find, overlapping or any(stack[1:] for stack in grid.palette.values()), version)


def _image(whole: Tile, offset: Point, repeat_x: bool, repeat_y: bool) -> Layout:
    art = whole.art
    is_bitmap = art.image is not None and art.image.suffix.lower() != ".svg"
    pieces: dict[tuple[int, int], Tile] = {}
    left, top, source_width, source_height = map(round, art.source or (0, 0, art.width, art.height))
    zoom_x, zoom_y = art.width / source_width, art.height / source_height

    def piece(x: int, y: int) -> Tile:
        if (x, y) not in pieces:
            width, height = min(_PIECE_PX, source_width - x), min(_PIECE_PX, source_height - y)
            source = (left + x, top + y, width, height)
            part = replace(art, source=source, width=width * zoom_x, height=height * zoom_y)
            pieces[x, y] = Tile(part)
        return pieces[x, y]

    def find(view: Box, scale: float) -> list[Placed]:
        columns = _copies(view.left - offset.x, view.width, art.width, repeat_x)
        rows = _copies(view.top - offset.y, view.height, art.height, repeat_y)
        if len(columns) * len(rows) > _MAX_REPEATS:
            raise GameError(f"{art.image}: is too small to repeat over so large a view")
        found = []
        for y in (offset.y + row * art.height for row in rows):
            for x in (offset.x + column * art.width for column in columns):
                if not is_bitmap or scale <= 1:
                    found.append(_place(whole, x, y, art.width, art.height, scale))
                    continue
                for v in _pieces(view.top - y, view.height, zoom_y, source_height):
                    for u in _pieces(view.left - x, view.width, zoom_x, source_width):
                        tile = piece(u, v)
                        size = (tile.art.width, tile.art.height)
                        found.append(_place(tile, x + u * zoom_x, y + v * zoom_y, *size, scale))
        return found

    return Layout(find)


def _copies(start: float, length: float, period: float, repeat: bool) -> range:
    first, end = math.floor(start / period), math.ceil((start + length) / period)
    return range(first, end) if repeat else range(max(first, 0), min(end, 1))


def _pieces(start: float, length: float, zoom: float, source_length: int) -> Iterator[int]:
    numbers = _copies(start, length, _PIECE_PX * zoom, repeat=True)
    end = min(numbers.stop * _PIECE_PX, source_length)
    return iter(range(max(numbers.start, 0) * _PIECE_PX, end, _PIECE_PX))


def _objects(layer: ObjectLayer, measurer: Measurer) -> Layout:
    shown = sorted(layer.objects, key=lambda o: o.position.y) if layer.top_down else layer.objects
    pictures = []
    for each in shown:
        if each.visible and (tile := each.tile or text_tile(each, measurer)):
            box = tile.box(each.size.y)
            origin = each.points[0] if each.points else Point(*each.bounds[:2])
            bounds = bounding_box(rotate_and_move(corners(box), origin, each.rotation))
            x = bounds.left + (bounds.width - box.width) / 2
            y = bounds.top + (bounds.height - box.height) / 2
            tile = tile._replace(alpha=tile.alpha * each.opacity)
            pictures.append((bounds, tile, Box(x, y, box.width, box.height), each.rotation % 360))

    def find(view: Box, scale: float) -> list[Placed]:
        right, bottom = view.left + view.width, view.top + view.height
        return [
            _place(tile, *box, scale)._replace(degrees=degrees)
            for (x, y, width, height), tile, box, degrees in pictures
            if x < right and y < bottom and x + width > view.left and y + height > view.top
        ]

    return Layout(find, overlapping=True)
