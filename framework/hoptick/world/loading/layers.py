"""Showing a map in a world: the drawing order of its layers, the zoom and the background."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from hoptick import levels
from hoptick.levels import Grid, Layer, Map, MapObject, ObjectLayer, TileLayer, ValueLayer
from hoptick.scene import Assets, Polygon
from hoptick.world.core.world import World
from hoptick.world.loading import names
from hoptick.world.loading.classify import ClassifiedLayer, ClassifiedMap
from hoptick.world.loading.legend import Legend
from hoptick.world.tiles.autotile import autotile
from hoptick.world.tiles.terrain import TILE_LAYER
from hoptick.world.tiles.tile import Tile

FRONT_LAYER = 1.0
"""The drawing layer of the parts of a map that hide entities."""
TILE_ON_SCREEN_PX = 32
"""The camera zooms until a tile is about this large in its view."""
_BARE_TERRAIN_COLOR = "#7083b5"


def show_layers(world: World, classified: ClassifiedMap) -> None:
    """Add a map's layers to the scene, and choose the zoom and the background to suit it."""
    tilemap = classified.map
    if tilemap.format != "text":
        zoom_to(world, tilemap, tilemap.tile_height)
        world.camera.look_at(world.camera.x, world.camera.y)  # This applies the bounds.
        world.scene.pixel_art = tilemap.tile_height <= TILE_ON_SCREEN_PX and _has_bitmap_tiles(
            tilemap
        )
    set_background(world, tilemap)

    shown = list(_visible_layers(classified, world.game.library, world.scene._font))
    front = set(map(id, classified.layers[_first_in_front(classified) :]))
    for entry, layer in shown:
        world.scene.show_layer(layer, FRONT_LAYER if id(entry) in front else TILE_LAYER)
    if all(_is_only_text(layer) for _, layer in shown):  # The map has no art, so draw its shapes.
        for block in (block for entry in classified.layers for block in entry.shapes):
            for points in block.polygons or ():
                alpha = 1 if block.solid else 0.4
                world.show(Polygon(points, _BARE_TERRAIN_COLOR, layer=TILE_LAYER, alpha=alpha))


def _is_only_text(layer: Layer) -> bool:
    return isinstance(layer, ObjectLayer) and all(each.text for each in layer.objects)


def set_background(world: World, tilemap: Map) -> None:
    if tilemap.background is not None and tilemap.background.alpha:
        world.scene.background = tilemap.background[:3]


def zoom_to(world: World, tilemap: Map, tile_px: float) -> None:
    """Zoom so that tiles have their usual size on screen, or up to twice that if the map is small.

    Above 1 the zoom is a whole number, so that pixels stay square.
    """
    width, height = world.camera.view
    zoom = TILE_ON_SCREEN_PX / tile_px
    if zoom > 1:
        zoom = round(zoom)
    fits = min(width / max(tilemap.width, 1), height / max(tilemap.height, 1), 2 * zoom)
    world.camera.zoom = max(zoom, int(fits) if fits >= 1 else fits)


def _visible_layers(
    classified: ClassifiedMap, assets: Assets, font: Path | None = None
) -> Iterator[tuple[ClassifiedLayer, Layer]]:
    """Yield each layer that has something to draw, in the form in which it is drawn.

    A value layer that the editor painted no tiles over gets the pictures of the legend's tiles.
    """
    layers = classified.map.layers
    painted = {each.name for each in layers if isinstance(each, TileLayer) and each.grid.palette}
    for entry in classified.layers:
        layer = entry.picture
        if not layer.visible:
            continue
        if isinstance(layer, ValueLayer) and entry.tiles is not None and layer.name not in painted:
            kinds = entry.tiles.palette.items()
            # The framework's stand-in art would only cover a map that has art of its own.
            own = {code: kind for code, kind in kinds if kind not in names.USUAL.values()}
            tiles = entry.tiles.with_palette(own) if painted else entry.tiles
            cell = layer.cell_width, layer.cell_height
            if (grid := autotile(tiles, cell, assets, layer.grid.area)).palette:
                yield entry, _as_tile_layer(layer, grid)
        elif isinstance(layer, ObjectLayer):
            if shown := tuple(
                _with_font(obj, font) for obj in layer.objects if obj.tile or obj.text
            ):
                yield entry, replace(layer, objects=shown)
        elif not isinstance(layer, ValueLayer):
            yield entry, layer


def _as_tile_layer(layer: ValueLayer, grid: Grid[tuple[levels.Tile, ...]]) -> TileLayer:
    return TileLayer(
        name=layer.name,
        offset=layer.offset,
        parallax=layer.parallax,
        parallax_origin=layer.parallax_origin,
        parallax_scale=layer.parallax_scale,
        grid=grid,
        cell_width=layer.cell_width,
        cell_height=layer.cell_height,
    )


def with_tile_art(tilemap: Map, legend: Legend, assets: Assets) -> Map:
    """Return a text level with its tiles as pictures. Its other marks stay letters."""
    (marks,) = tilemap.layers
    assert isinstance(marks, ValueLayer)
    palette = marks.grid.palette
    tiles = {mark: tile for mark, tile in legend.items() if isinstance(tile, Tile) and tile.picture}
    classified = ClassifiedMap(tilemap, dict.fromkeys(palette.values()) | tiles)
    layers = [layer for _, layer in _visible_layers(classified, assets)]
    others = {code: mark for code, mark in palette.items() if mark not in tiles}
    letters = replace(marks, name="letters", grid=marks.grid.with_palette(others))
    return replace(tilemap, layers=(*layers, letters))


def _with_font(obj: MapObject, font: Path | None) -> MapObject:
    return replace(obj, text=obj.text._replace(font_file=font)) if obj.text else obj


def _first_in_front(classified: ClassifiedMap) -> int:
    """Return the index of the first layer that is drawn in front of entities.

    That is the first layer named as a foreground. If the start is an object, it may be an earlier
    one: the first that comes after the start's layer, all terrain and all backgrounds.
    """
    parts = classified.layers
    named = next((n for n, entry in enumerate(parts) if names.is_in_front(entry.layer)), len(parts))
    if classified.start is None or not isinstance(classified.start.layer, ObjectLayer):
        return named
    floors = {entry.layer.name for entry in parts if entry.roles and entry.layer.visible}
    behind = [
        number
        for number, layer in enumerate(entry.layer for entry in parts)
        if layer is classified.start.layer or layer.name in floors or names.is_behind(layer)
    ]
    return min(named, behind[-1] + 1)


def _has_bitmap_tiles(tilemap: Map) -> bool:
    grids = (layer.grid for layer in tilemap.layers if isinstance(layer, TileLayer))
    images = (tile.art.image for grid in grids for stack in grid.palette.values() for tile in stack)
    return any(image and image.suffix.lower() != ".svg" for image in images)
