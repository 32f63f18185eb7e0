"""A whole map as one picture."""

import math
import zlib

import pygame

from hoptick.backend import images
from hoptick.backend.maps import MapPainter
from hoptick.errors import GameError
from hoptick.levels import ImageLayer, Map, MapObject, ObjectLayer, TileLayer, ValueLayer

_PAPER = (43, 47, 62)
_MOST_LABEL = 40


def picture_box(level: Map) -> tuple[int, int, int, int]:
    """Left, top, width and height in world px of what `render_map` shows.

    As in Tiled's export, this is the map, grown by its layers' offsets and to hold its image
    layers. LDtk's export is the level alone.
    """
    low, high = [level.left, level.top], [level.left + level.width, level.top + level.height]
    layers = () if level.format == "LDtk" else level.layers
    for axis in (0, 1):
        shifts = [0, *(layer.offset[axis] for layer in layers)]
        low[axis] += math.floor(min(shifts))
        high[axis] += math.ceil(max(shifts))
        for layer in (each for each in layers if isinstance(each, ImageLayer)):
            if layer.art and not (layer.repeat_x, layer.repeat_y)[axis]:
                start, length = layer.offset[axis], (layer.art.width, layer.art.height)[axis]
                low[axis] = min(low[axis], math.floor(start))
                high[axis] = max(high[axis], math.ceil(start + length))
    return low[0], low[1], max(high[0] - low[0], 1), max(high[1] - low[1], 1)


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
        for layer in level.layers:
            if isinstance(layer, TileLayer | ImageLayer):
                painter.draw(picture, layer, left, top)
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


def _color_for(name: str) -> pygame.Color:
    return pygame.Color.from_hsva(zlib.crc32(name.encode(errors="replace")) % 360, 55, 100, 100)


def _label(font: pygame.font.Font, text: str, color: pygame.typing.ColorLike) -> pygame.Surface:
    # The spaces give width to a text that has none, which SDL would refuse.
    plain = "".join(letter if letter.isprintable() else " " for letter in text[:_MOST_LABEL])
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
        picture.blit(_label(font, each.text.text, each.text.color), (x, y))
        return
    color = _color_for(each.class_name or each.name)
    if len(set(points)) == 1:
        pygame.draw.circle(picture, color, points[0], 3)
    elif not each.tile:
        pygame.draw.lines(picture, color, each.shape != "polyline", points)
    if name := each.name or each.class_name:
        label = _label(font, name, color)
        rect = label.get_rect(midbottom=(x + each.bounds.width / 2, y - 2))
        rect.clamp_ip(picture.get_rect())
        picture.fill(_PAPER, rect)
        picture.blit(label, rect)
