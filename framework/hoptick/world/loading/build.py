"""Turns a level's data into terrain, pictures and entities."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hoptick.levels import Grid, Map, Point, TileLayer, ValueLayer
from hoptick.physics import Block
from hoptick.world.loading.classify import ClassifiedMap
from hoptick.world.loading.colliders import overhang
from hoptick.world.loading.extent import extent
from hoptick.world.loading.layers import TILE_LAYER, show_layers
from hoptick.world.loading.legend import Legend, Tile
from hoptick.world.loading.spawning import Spawner
from hoptick.world.tiles.autotile import autotile

if TYPE_CHECKING:
    from hoptick.world.core.world import World


def build(world: World, level: Map, legend: Legend) -> None:
    """Add all that a map holds to the world, and bound the camera and the heroes by it."""
    build_classified(world, ClassifiedMap(level, legend))


def build_classified(world: World, survey: ClassifiedMap) -> None:
    """`build`, for a map that is surveyed already."""
    level = survey.level
    left, top, width, height = extent(survey)
    right, bottom = left + width, top + height
    world.map, world.death_line = level, bottom + level.tile_height
    world.upper_death_line = top - level.tile_height
    world.camera.bounds = (left, top, right, bottom)

    for part in survey.parts:
        world.terrain.update(part.roles)
        if part.cells is not None and isinstance(layer := part.layer, TileLayer | ValueLayer):
            _add_cells(world, part.cells, (layer.cell_width, layer.cell_height), layer.offset)
        for block in part.shapes:
            world.space.add_shape(block)
    show_layers(world, survey)
    spawns = [*survey.spawns, *survey.spare_starts[: world.players - 1]]
    Spawner(world, level, spawns).spawn_all()


def add_tiles(
    world: World, tiles: Grid[Tile], cell: tuple[int, int], origin: tuple[float, float] = (0, 0)
) -> None:
    """Make a grid of tiles solid and visible."""
    blocks = {code: (it,) for code, tile in tiles.palette.items() if (it := tile.block(*cell))}
    _add_cells(world, tiles.meaning(blocks), cell, origin)
    if (grid := autotile(tiles, cell, world.game.library)).palette:
        layer = TileLayer(grid=grid, cell_width=cell[0], cell_height=cell[1], offset=Point(*origin))
        world.scene.show_layer(layer, TILE_LAYER)


def _add_cells(
    world: World, cells: Grid[tuple[Block, ...]], size: tuple[int, int], origin: tuple[float, float]
) -> None:
    if cells.palette:
        left, top, right, bottom = cells.area
        reach = max(overhang(blocks, *size) for blocks in cells.palette.values())
        kinds = [block for blocks in cells.palette.values() for block in blocks]
        area = left, top, right - left, bottom - top
        world.space.add_grid(cells.get, area, size, origin, reach, kinds)
