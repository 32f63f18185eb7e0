"""Laying a map in a world: its terrain, the order of its pictures, the zoom and the background."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from hoptick.levels import Grid, Layer, Map, MapObject, ObjectLayer, TileLayer, ValueLayer
from hoptick.scene import Assets, Polygon
from hoptick.scene.visual import MapLayer
from hoptick.world.core.world import World
from hoptick.world.loading import names
from hoptick.world.loading.classify import ClassifiedLayer, ClassifiedMap
from hoptick.world.loading.legend import SOLID, Legend
from hoptick.world.tiles.autotile import autotile
from hoptick.world.tiles.layer import TerrainLayer, tile_layer
from hoptick.world.tiles.repainting import RulePainter, TilePainter
from hoptick.world.tiles.terrain import TILE_LAYER, Section
from hoptick.world.tiles.tile import Tile

FRONT_LAYER = 1.0
"""The drawing layer of the parts of a map that hide entities."""
TILE_ON_SCREEN_PX = 32
"""The camera zooms until a tile is about this large in its view."""
_BARE_TERRAIN_COLOR = "#7083b5"

Outside = Callable[[float, float], Tile | None]
"""Gives the tile that autotiling sees at a point outside a map."""


def _ground(x: float, y: float) -> Tile:
    return SOLID


def frame_map(world: World, tilemap: Map, *, grow: bool = True) -> None:
    """Choose the zoom and the background to suit a map."""
    if tilemap.format != "text":
        zoom_to(world, tilemap, tilemap.tile_height, grow=grow)
        world.camera._centre_on(world.camera.x, world.camera.y)  # This applies the bounds.
        world.scene.pixel_art = tilemap.tile_height <= TILE_ON_SCREEN_PX and _has_bitmap_tiles(
            tilemap
        )
    set_background(world, tilemap)
    world._tiles.cell_size = tilemap.tile_width, tilemap.tile_height


def lay_map(
    world: World,
    section: Section,
    classified: ClassifiedMap,
    room: str = "",
    outside: Outside = _ground,
) -> list[TerrainLayer]:
    """Add a map's colliders and pictures to a section, and return its layers of terrain."""
    tilemap, first_in_front = classified.map, _first_in_front(classified)
    terrain: dict[str, TerrainLayer] = {}
    painted: list[tuple[TileLayer, MapLayer]] = []
    has_art = False
    for number, entry in enumerate(classified.layers):
        depth = FRONT_LAYER if number >= first_in_front else TILE_LAYER
        layer, laid = entry.layer, None
        if isinstance(layer, TileLayer | ValueLayer) and entry.tiles and entry.tiles.palette:
            name = layer.name if layer.name not in terrain else f"{layer.name} {number}"
            key, cell = f"{world.name}/{room}/{name}/", (layer.cell_width, layer.cell_height)
            laid = TerrainLayer(section, key, entry.tiles, cell, layer.offset, entry.cells)
            terrain[name], laid.depth = laid, depth
            laid.beyond = partial(_beyond, layer, outside)
            if isinstance(layer, ValueLayer) and layer.visible:
                has_art |= laid.draw(_drawn_by_legend(tilemap, layer, entry.tiles), layer)
        for block in entry.shapes:
            section.add_shape(block)
        if picture := _editors_picture(entry, world.scene._font):
            has_art |= not _is_only_text(picture)
            visual = section.add_visual(MapLayer(picture, layer=depth))
            if isinstance(picture, TileLayer):
                if laid and not picture._rules:
                    laid.painters.append(TilePainter(visual, is_own=True))
                else:
                    painted.append((picture, visual))
    for name, laid in terrain.items():
        _add_painters(laid, name, painted)
    if not has_art:  # Draw its shapes instead.
        for block in (block for entry in classified.layers for block in entry.shapes):
            for points in block.polygons or ():
                alpha = 1 if block.solid else 0.4
                shape = Polygon(points, _BARE_TERRAIN_COLOR, layer=TILE_LAYER, alpha=alpha)
                section.add_visual(shape)
    for laid in terrain.values():
        world._tiles.clear_what_is_gone(laid)
    return list(terrain.values())


def _add_painters(laid: TerrainLayer, name: str, painted: list[tuple[TileLayer, MapLayer]]) -> None:
    """Link terrain to what LDtk's rules paint from it, or else to tiles that may be its picture."""
    alike = [
        (it, shown) for it, shown in painted if (it.cell_width, it.cell_height) == laid.cell_size
    ]
    for picture, visual in alike:
        if picture._rules and picture.painted_from == name:
            laid.painters.append(RulePainter(visual, picture._rules))
    if not laid.painters:
        laid.painters += [
            TilePainter(visual, is_own=False)
            for picture, visual in alike
            if picture.offset == laid.origin and not (picture._rules or names.is_backdrop(picture))
        ]


def _beyond(layer: TileLayer | ValueLayer, outside: Outside, column: int, row: int) -> Tile | None:
    (left, top, right, bottom), (x, y) = layer.grid.area, layer.offset
    if left <= column < right and top <= row < bottom:
        return None
    return outside(x + (column + 0.5) * layer.cell_width, y + (row + 0.5) * layer.cell_height)


def _is_only_text(layer: Layer) -> bool:
    return isinstance(layer, ObjectLayer) and all(each.text for each in layer.objects)


def set_background(world: World, tilemap: Map) -> None:
    if tilemap.background is not None and tilemap.background.alpha:
        world.scene.background = tilemap.background[:3]


def zoom_to(world: World, tilemap: Map, tile_px: float, *, grow: bool = True) -> None:
    """Zoom so that tiles have their usual size on screen.

    With `grow`, a small map is enlarged up to twice as much. Above 1 the zoom is a whole number,
    so that pixels stay square.
    """
    width, height = world.camera.view
    zoom = TILE_ON_SCREEN_PX / tile_px
    if zoom > 1:
        zoom = round(zoom)
    fits = min(width / max(tilemap.width, 1), height / max(tilemap.height, 1), 2 * zoom)
    world.camera.zoom = max(zoom, int(fits) if fits >= 1 else fits) if grow else zoom


def _drawn_by_legend(tilemap: Map, layer: ValueLayer, tiles: Grid[Tile]) -> Grid[Tile]:
    """Return the tiles of a value layer that show their own pictures, and not the editor's."""
    layers = tilemap.layers
    painted = {each.name for each in layers if isinstance(each, TileLayer) and each.grid.palette}
    if not painted:
        return tiles
    # The framework's stand-in art would only cover a map that has art of its own.
    own = {code: kind for code, kind in tiles.palette.items() if kind not in names.USUAL.values()}
    return tiles.with_palette({} if layer.name in painted else own)


def _editors_picture(entry: ClassifiedLayer, font: Path | None) -> Layer | None:
    """Return what the editor draws of a layer, or None if that is nothing."""
    layer = entry.picture
    if not layer.visible or isinstance(layer, ValueLayer):
        return None
    if isinstance(layer, ObjectLayer):
        shown = tuple(_with_font(obj, font) for obj in layer.objects if obj.tile or obj.text)
        return replace(layer, objects=shown) if shown else None
    return layer


def with_tile_art(tilemap: Map, legend: Legend, assets: Assets) -> Map:
    """Return a text level with its tiles as pictures. Its other marks stay letters."""
    (marks,) = tilemap.layers
    assert isinstance(marks, ValueLayer)
    palette = marks.grid.palette
    tiles = {mark: tile for mark, tile in legend.items() if isinstance(tile, Tile) and tile.picture}
    kinds = {code: tiles[mark] for code, mark in palette.items() if mark in tiles}
    cell = marks.cell_width, marks.cell_height
    grid = autotile(marks.grid.with_palette(kinds), cell, assets, partial(_beyond, marks, _ground))
    layers = [tile_layer(grid, cell, marks.offset, marks)] if grid.palette else []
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
