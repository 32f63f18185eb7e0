"""A whole map as one picture."""

import math
import zlib
from collections.abc import Sequence

import pygame

from hoptick.backend import images
from hoptick.backend.maps import MapPainter
from hoptick.errors import GameError
from hoptick.levels import ImageLayer, Layer, Map, MapObject, ObjectLayer, TileLayer, ValueLayer

_PAPER = (43, 47, 62)
_MAX_LABEL = 40
_PART_PX = 1024


def picture_box(level: Map) -> tuple[int, int, int, int]:
    """Return the left, top, width and height in world px of what `render_map` shows.

    As in Tiled's export, this is the map grown by its layers' offsets. In LDtk it is the level.
    """
    layers = () if level.format == "LDtk" else level.layers
    xs, ys = zip((0, 0), *(layer.offset for layer in layers), strict=True)
    left, top = math.floor(min(xs)), math.floor(min(ys))
    width = level.width - left + math.ceil(max(xs))
    height = level.height - top + math.ceil(max(ys))
    return level.left + left, level.top + top, max(width, 1), max(height, 1)


def render_map(level: Map, tiles_only: bool = False) -> pygame.Surface:
    """Draw a map at scale 1, with no parallax shift and each animation at its first frame.

    With `tiles_only`, that is its tile and image layers on transparency. Without, it also has the
    background, the objects with their names, and the values that no tile layer shows.
    """
    try:
        return _render(level, tiles_only)
    except GameError as error:
        raise GameError(f"{level.source or level.name}: {error}") from None


def _render(level: Map, tiles_only: bool) -> pygame.Surface:
    left, top, width, height = picture_box(level)
    picture = images.blank((width, height))
    painter = MapPainter(parallax=False)
    if tiles_only:
        layers = [each for each in level.layers if isinstance(each, TileLayer | ImageLayer)]
        for y in range(0, height, _PART_PX):
            for x in range(0, width, _PART_PX):
                size = (min(_PART_PX, width - x), min(_PART_PX, height - y))
                picture.blit(_stacked(painter, layers, left + x, top + y, size), (x, y))
        return picture

    pygame.font.init()
    font = pygame.font.Font(None, min(max(level.tile_height * 5 // 8, 13), 28))
    picture.fill(level.background[:3] if level.background else _PAPER)
    shown = [layer for layer in level.layers if layer.visible]
    dressed = {layer.name for layer in shown if isinstance(layer, TileLayer)}
    for layer in shown:
        painter.draw(picture, layer, left, top)
        if isinstance(layer, ValueLayer) and layer.name not in dressed:
            _draw_values(picture, layer, left, top, font)
    for layer in shown:
        for each in layer.objects if isinstance(layer, ObjectLayer) else ():
            if each.visible:
                _draw_object(picture, each, left, top, font)
    return picture


def _stacked(
    painter: MapPainter, layers: Sequence[Layer], left: int, top: int, size: tuple[int, int]
) -> pygame.Surface:
    """Draw layers on transparency. Pillow mixes them, as pygame needs an opaque picture."""
    stack = images.to_pillow(images.blank(size))
    for layer in layers:
        sheet = images.blank(size) if layer.blend == "normal" else images.from_pillow(stack)
        painter.draw(sheet, layer, left, top)
        if layer.blend == "normal":
            stack.alpha_composite(images.to_pillow(sheet))
        else:
            stack = images.to_pillow(sheet)
    return images.from_pillow(stack)


def _color_for(name: str) -> pygame.Color:
    return pygame.Color.from_hsva(zlib.crc32(name.encode(errors="replace")) % 360, 55, 100, 100)


def _label(font: pygame.font.Font, text: str, color: pygame.typing.ColorLike) -> pygame.Surface:
    # The spaces give width to a text that has none, which SDL would refuse.
    plain = "".join(letter if letter.isprintable() else " " for letter in text[:_MAX_LABEL])
    return font.render(f" {plain} ", True, color)


def _draw_values(
    picture: pygame.Surface, layer: ValueLayer, left: int, top: int, font: pygame.font.Font
) -> None:
    width, height = layer.cell_width, layer.cell_height
    stamps = {}
    for value in layer.grid.palette.values():
        stamp = stamps[value] = images.blank((width, height))
        stamp.fill(layer.colors.get(value) or _color_for(value))
        if value not in layer.colors:
            mark = _label(font, value, _PAPER)
            stamp.blit(mark, mark.get_rect(center=stamp.get_rect().center))
        stamp.set_alpha(round(255 * layer.opacity))
    x, y = round(layer.offset.x) - left, round(layer.offset.y) - top
    for column, row, value in layer.grid.cells():
        if x + column * width < picture.width and y + row * height < picture.height:
            picture.blit(stamps[value], (x + column * width, y + row * height))


def _draw_object(
    picture: pygame.Surface, each: MapObject, left: int, top: int, font: pygame.font.Font
) -> None:
    points = [(x - left, y - top) for x, y in each.points]
    far = 4 * max(picture.size)  # pygame takes long over lines that run far off the picture
    if not points or any(abs(x) > far or abs(y) > far for x, y in points):
        return
    x, y = each.bounds.left - left, each.bounds.top - top
    if each.text:
        return
    color = _color_for(each.class_name or each.name)
    if len(set(points)) == 1:
        pygame.draw.circle(picture, color, points[0], 3)
    elif not (each.tile and each.tile.art.image):
        pygame.draw.lines(picture, color, each.shape != "polyline", points)
    if name := each.name or each.class_name:
        label = _label(font, name, color)
        rect = label.get_rect(midbottom=(x + each.bounds.width / 2, y - 2))
        rect.clamp_ip(picture.get_rect())
        picture.fill(_PAPER, rect)
        picture.blit(label, rect)
