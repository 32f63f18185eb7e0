"""Laying a grid of tiles: colliders go to the physics space, and pictures to the scene."""

from hoptick.levels import Grid, Point, TileLayer
from hoptick.physics import Block, Space
from hoptick.scene import Assets, Scene
from hoptick.world.tiles.autotile import autotile
from hoptick.world.tiles.tile import Tile

TILE_LAYER = -1.0
"""The drawing layer of tiles. It is behind entities, whose visuals are on layer 0 by default."""

Colliders = Grid[tuple[Block, ...]]
"""The colliders in each cell of a grid."""


def colliders_of(tiles: Grid[Tile], cell_size: tuple[int, int]) -> Colliders:
    blocks = {code: tile.block(*cell_size) for code, tile in tiles.palette.items()}
    return tiles.with_palette({code: (block,) for code, block in blocks.items() if block})


def add_colliders(
    space: Space, colliders: Colliders, cell_size: tuple[int, int], origin: tuple[float, float]
) -> None:
    """Add a grid of colliders whose cell (0, 0) has its top-left corner at `origin`."""
    if blocks := [block for cell in colliders.palette.values() for block in cell]:
        left, top, right, bottom = colliders.area
        area = left, top, right - left, bottom - top
        reach = max(_overhang(block, *cell_size) for block in blocks)
        space.add_grid(colliders.get, area, cell_size, origin, reach, blocks)


def show_tiles(
    scene: Scene,
    assets: Assets,
    tiles: Grid[Tile],
    cell_size: tuple[int, int],
    origin: tuple[float, float],
) -> None:
    """Draw a grid of tiles whose cell (0, 0) has its top-left corner at `origin`."""
    pictures = autotile(tiles, cell_size, assets)
    if pictures.palette:
        width, height = cell_size
        offset = Point(*origin)
        layer = TileLayer(grid=pictures, cell_width=width, cell_height=height, offset=offset)
        scene.show_layer(layer, TILE_LAYER)


def _overhang(block: Block, width: float, height: float) -> float:
    """Return how far a collider reaches out of a cell of this size, in pixels."""
    points = (point for polygon in block.polygons or () for point in polygon)
    return max((max(-x, -y, x - width, y - height, 0) for x, y in points), default=0)
