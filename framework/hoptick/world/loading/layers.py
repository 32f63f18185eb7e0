"""How a map looks in a world: the order of its layers, the zoom and the sky."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from hoptick.levels import Layer, Map, MapObject, ObjectLayer, TileLayer, ValueLayer
from hoptick.scene import Assets, Polygon
from hoptick.world.core.world import World
from hoptick.world.loading import names
from hoptick.world.loading.classify import ClassifiedLayer, ClassifiedMap
from hoptick.world.loading.legend import Legend
from hoptick.world.tiles.autotile import autotile
from hoptick.world.tiles.terrain import TILE_LAYER
from hoptick.world.tiles.tile import Tile

FRONT_LAYER = 1.0
TILE_ON_SCREEN_PX = 32
"""The camera zooms until a tile is about this large in its view."""
_BARE_TERRAIN_COLOR = "#7083b5"


def show_layers(world: World, survey: ClassifiedMap) -> None:
    """Draw its layers, and suit the camera and the sky to it."""
    level = survey.level
    if level.format != "text":
        zoom_to(world, level, level.tile_height)
        world.camera.look_at(world.camera.x, world.camera.y)  # with no hero, nothing else will
        world.scene.pixel_art = level.tile_height <= TILE_ON_SCREEN_PX and _has_bitmap_tiles(level)
    set_background(world, level)

    shown = list(pictures(survey, world.game.library, world.scene._font))
    front = set(map(id, survey.parts[_first_in_front(survey) :]))
    for part, layer in shown:
        world.scene.show_layer(layer, FRONT_LAYER if id(part) in front else TILE_LAYER)
    if all(_is_only_text(layer) for _, layer in shown):  # a sketch made of shapes alone
        for block in (block for part in survey.parts for block in part.shapes):
            for points in block.polygons or ():
                alpha = 1 if block.solid else 0.4
                world.show(Polygon(points, _BARE_TERRAIN_COLOR, layer=TILE_LAYER, alpha=alpha))


def _is_only_text(layer: Layer) -> bool:
    return isinstance(layer, ObjectLayer) and all(each.text for each in layer.objects)


def set_background(world: World, level: Map) -> None:
    if level.background is not None and level.background.alpha:
        world.scene.background = level.background[:3]


def zoom_to(world: World, level: Map, tile_px: float) -> None:
    """Suit the tiles, then let a small map grow into the view, to at most twice that.

    Above 1 the zoom is a whole number, so that pixels stay square.
    """
    (width, height), zoom = world.camera.view, TILE_ON_SCREEN_PX / tile_px
    zoom = round(zoom) if zoom > 1 else zoom
    fits = min(width / max(level.width, 1), height / max(level.height, 1), 2 * zoom)
    world.camera.zoom = max(zoom, int(fits) or fits)


def pictures(
    survey: ClassifiedMap, library: Assets, font: Path | None = None
) -> Iterator[tuple[ClassifiedLayer, Layer]]:
    """The layers that have something to show. Values that no tiles show get the legend's art."""
    layers = survey.level.layers
    painted = {each.name for each in layers if isinstance(each, TileLayer) and each.grid.palette}
    for part in survey.parts:
        layer = part.picture
        if not layer.visible:
            continue
        if isinstance(layer, ValueLayer) and part.tiles is not None and layer.name not in painted:
            kinds = part.tiles.palette.items()
            # The framework's stand-in art would only cover a map that has art of its own.
            own = {code: kind for code, kind in kinds if kind not in names.USUAL.values()}
            tiles = part.tiles.meaning(own) if painted else part.tiles
            cell = layer.cell_width, layer.cell_height
            if (grid := autotile(tiles, cell, library, layer.grid.area)).palette:
                yield (
                    part,
                    TileLayer(
                        name=layer.name,
                        offset=layer.offset,
                        parallax=layer.parallax,
                        parallax_origin=layer.parallax_origin,
                        parallax_scale=layer.parallax_scale,
                        grid=grid,
                        cell_width=cell[0],
                        cell_height=cell[1],
                    ),
                )
        elif isinstance(layer, ObjectLayer):
            if shown := tuple(_in_font(it, font) for it in layer.objects if it.tile or it.text):
                yield part, replace(layer, objects=shown)
        elif not isinstance(layer, ValueLayer):
            yield part, layer


def with_tile_art(level: Map, legend: Legend, assets: Assets) -> Map:
    """Return a text level with its tiles as pictures. Its other marks stay letters."""
    (marks,) = level.layers
    assert isinstance(marks, ValueLayer)
    palette = marks.grid.palette
    tiles = {mark: tile for mark, tile in legend.items() if isinstance(tile, Tile) and tile.picture}
    survey = ClassifiedMap(level, dict.fromkeys(palette.values()) | tiles)
    layers = [layer for _, layer in pictures(survey, assets)]
    others = {code: mark for code, mark in palette.items() if mark not in tiles}
    letters = replace(marks, name="letters", grid=marks.grid.meaning(others))
    return replace(level, layers=(*layers, letters))


def _in_font(thing: MapObject, font: Path | None) -> MapObject:
    return replace(thing, text=thing.text._replace(font_file=font)) if thing.text else thing


def _first_in_front(survey: ClassifiedMap) -> int:
    """Layers hide entities from one named for it on, or once past the start and all terrain."""
    parts = survey.parts
    named = next((n for n, part in enumerate(parts) if names.is_in_front(part.layer)), len(parts))
    if survey.start is None or not isinstance(survey.start.layer, ObjectLayer):
        return named
    floors = {part.layer.name for part in parts if part.roles and part.layer.visible}
    behind = [
        number
        for number, layer in enumerate(part.layer for part in parts)
        if layer is survey.start.layer or layer.name in floors or names.is_behind(layer)
    ]
    return min(named, behind[-1] + 1)


def _has_bitmap_tiles(level: Map) -> bool:
    grids = (layer.grid for layer in level.layers if isinstance(layer, TileLayer))
    images = (tile.art.image for grid in grids for stack in grid.palette.values() for tile in stack)
    return any(image and image.suffix.lower() != ".svg" for image in images)
