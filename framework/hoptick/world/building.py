"""Turns a level's data into terrain, pictures and entities."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from hoptick import levels
from hoptick.errors import GameError, unknown
from hoptick.levels import Area, Box, Grid, Map, Point, TileArt, TileLayer, ValueLayer
from hoptick.world.entity import Entity
from hoptick.world.legend import EdgeSheet, Legend, Tile

if TYPE_CHECKING:
    from hoptick.world.world import World

TILE_LAYER = -1.0
"""The drawing layer of tiles: behind entities, whose visuals are on layer 0 by default."""
_SIDES = ((0, -1), (1, 0), (0, 1), (-1, 0))


def build(world: World, level: Map, legend: Legend) -> None:
    """Add all that a map holds to the world, and bound the camera and the heroes by it."""
    right, bottom = level.left + level.width, level.top + level.height
    world.map, world.death_line = level, bottom + level.tile_height
    world.camera.bounds = (level.left, level.top, right, bottom)
    for layer in level.layers:
        if isinstance(layer, ValueLayer):
            _build_values(world, level, layer, legend)


def place(world: World, make: Callable[[], Entity], box: Box) -> Entity:
    """Spawn an entity with its `origin` on the same point of `box`."""
    entity = make()
    (across, down), anchor = entity.origin, entity.anchor
    x = box.left + box.width * across + anchor.width * (0.5 - across)
    y = box.top + box.height * down + anchor.height * (0.5 - down)
    return world.spawn(entity, (x, y))


def lay(
    world: World,
    tiles: Grid[Tile],
    cell: tuple[int, int],
    origin: tuple[float, float] = (0, 0),
    enclosed: Area | None = None,
) -> None:
    """Make a grid of tiles solid and visible. Ground goes on unseen beyond `enclosed`."""
    kinds = {id(tile): tile for tile in tiles.palette.values()}
    blocks = {key: (block,) for key, tile in kinds.items() if (block := tile.block(*cell))}
    left, top, right, bottom = tiles.area
    area = left, top, right - left, bottom - top
    world.space.add_grid(lambda x, y: blocks.get(id(tiles.get(x, y))), area, cell, origin)
    if pictures := _dress(world, tiles, cell, enclosed):
        layer = TileLayer(
            grid=Grid.of(pictures), cell_width=cell[0], cell_height=cell[1], offset=Point(*origin)
        )
        world.scene.show_layer(layer, TILE_LAYER)


def _build_values(world: World, level: Map, layer: ValueLayer, legend: Legend) -> None:
    grid, cell = layer.grid, (layer.cell_width, layer.cell_height)
    for column, row, mark in grid.cells() if set(grid.palette.values()) - set(legend) else ():
        if mark not in legend:
            where = f"{level.source or level.name}: row {row + 1}, column {column + 1}"
            raise GameError(f"{where}: {unknown('mark', mark, legend)}")
    meanings = {code: legend[name] for code, name in grid.palette.items() if name in legend}
    tiles = {code: each for code, each in meanings.items() if isinstance(each, Tile)}
    lay(world, Grid(grid.blocks, tiles), cell, layer.offset, grid.area)
    makers = {code: each for code, each in meanings.items() if callable(each)}
    for column, row, make in Grid(grid.blocks, makers).cells():
        left, top = layer.offset.x + column * cell[0], layer.offset.y + row * cell[1]
        place(world, make, Box(left, top, *cell))


def _dress(
    world: World, grid: Grid[Tile], cell: tuple[int, int], enclosed: Area | None
) -> dict[tuple[int, int], tuple[levels.Tile, ...]]:
    if not any(tile.picture for tile in grid.palette.values()):
        return {}
    tiles = {(column, row): tile for column, row, tile in grid.cells()}
    made: dict[tuple[str | Path | EdgeSheet, int], tuple[levels.Tile, ...]] = {}

    def is_open(x: int, y: int) -> bool:
        if tile := tiles.get((x, y)):
            if isinstance(tile.picture, EdgeSheet):  # joins up even if it is only a picture
                return False
            return not (tile.is_ground and tile.picture)  # grass grows under an unseen wall
        return enclosed is None or (
            enclosed.left <= x < enclosed.right and enclosed.top <= y < enclosed.bottom
        )

    def art(picture: str | Path | EdgeSheet, x: int, y: int) -> tuple[levels.Tile, ...]:
        name, index, source = picture, 0, None
        if isinstance(name, EdgeSheet):
            index = sum(is_open(x + dx, y + dy) << n for n, (dx, dy) in enumerate(_SIDES))
            name, px = name.name, name.tile_px
            source = (index % 4 * px, index // 4 * px, px, px)
        if (picture, index) not in made:
            path = name if isinstance(name, Path) else world.game.library.path(name)
            made[picture, index] = (levels.Tile(TileArt(path, source, *cell)),)
        return made[picture, index]

    pictures = {}
    for (x, y), tile in tiles.items():
        above = tiles.get((x, y - 1))
        if picture := (tile.is_ground and above and above.under) or tile.picture:
            pictures[x, y] = art(picture, x, y)
    return pictures
