"""Whether a tile layer hides all that is behind it, which saves clearing the picture."""

import functools
import math

import pygame

from hoptick.backend import images
from hoptick.backend.view import Viewport
from hoptick.levels import Tile, TileLayer
from hoptick.scene import Visual
from hoptick.scene.visual import MapLayer

_BLOCK = 8  # cells a side that are judged together
_MOST_BLOCKS = 400


def covers(visual: Visual, view: Viewport) -> bool:
    """True only if every pixel of the picture is sure to be painted over."""
    if not isinstance(visual, MapLayer) or not isinstance(layer := visual.source, TileLayer):
        return False
    moved = visual.x or visual.y or visual.fixed or visual.parallax != 1
    if moved or layer.parallax != (1, 1) or not (visual.visible and layer.visible):
        return False
    if min(visual.alpha, layer.opacity, layer.tint.alpha / 255) < 1:
        return False
    spans = []
    for axis, cell in enumerate((layer.cell_width, layer.cell_height)):
        start = view.corner()[axis] - 1 - layer.offset[axis] * view.scale
        side, end = cell * _BLOCK * view.scale, start + view.rect[2 + axis] + 2
        spans.append(range(math.floor(start / side), math.ceil(end / side)))
    if len(spans[0]) * len(spans[1]) > _MOST_BLOCKS:
        return False
    return all(_solid(layer, column, row) for column in spans[0] for row in spans[1])


def forget() -> None:
    _solid.cache_clear()
    _opaque.cache_clear()


@functools.lru_cache(2 * _MOST_BLOCKS)
def _solid(layer: TileLayer, column: int, row: int) -> bool:
    cell = layer.cell_width, layer.cell_height
    return all(
        any(_opaque(tile, cell) for tile in layer.grid.get(x, y) or ())
        for x in range(column * _BLOCK, (column + 1) * _BLOCK)
        for y in range(row * _BLOCK, (row + 1) * _BLOCK)
    )


@functools.lru_cache(4096)
def _opaque(tile: Tile, cell: tuple[int, int]) -> bool:
    art = tile.art
    if art.image is None or art.animation or tile.alpha < 1 or tile.box(cell[1]) != (0, 0, *cell):
        return False
    if art.image.suffix.lower() == ".svg":  # at another scale its seams may let light through
        return False
    size = (round(art.source[2]), round(art.source[3])) if art.source else images.size(art.image)
    picture = images.cut(art.image, art.source, size, art.color_key)
    return not pygame.image.tobytes(picture, "RGBA")[3::4].strip(b"\xff")
