"""Where tiles are laid: colliders go to the physics space, and pictures to the scene."""

import math
from collections.abc import Sequence
from typing import TypeVar

from hoptick.levels import Grid
from hoptick.physics import Block, Space
from hoptick.physics.kernel import terrain as kernel
from hoptick.scene import Scene, Visual
from hoptick.world.tiles.tile import Tile

V = TypeVar("V", bound=Visual)

TILE_LAYER = -1.0
"""The drawing layer of tiles. It is behind entities, whose visuals are on layer 0 by default."""

Colliders = Grid[tuple[Block, ...]]
"""The colliders in each cell of a grid."""


def colliders_of(tiles: Grid[Tile], cell_size: tuple[int, int]) -> Colliders:
    blocks = {code: tile.block(*cell_size) for code, tile in tiles.palette.items()}
    return tiles.with_palette({code: (block,) for code, block in blocks.items() if block})


class Section:
    """The colliders and pictures of one room, or those that belong to no room.

    A room keeps its colliders in a `terrain` of its own, which the space reads when a body comes
    near. So loading or dropping a room changes nothing that a body can notice.
    """

    def __init__(self, space: Space, scene: Scene, *, is_room: bool = False) -> None:
        self._space, self._scene, self._is_room = space, scene, is_room
        self.assets = scene._assets
        self.terrain = kernel.Terrain() if is_room else space._broadphase.terrain
        self._visuals: list[Visual] = []
        self.is_shown = not is_room

    def add_grid(
        self, colliders: Colliders, cell_size: tuple[int, int], origin: tuple[float, float]
    ) -> kernel.Grid:
        """Add a grid of colliders whose cell (0, 0) has its top-left corner at `origin`."""
        grid = self._space._new_grid(colliders.get, (0, 0, 0, 0), cell_size, origin, 0)
        self.terrain.grids.append(grid)
        if blocks := [block for cell in colliders.palette.values() for block in cell]:
            self.update_grid(grid, colliders, blocks)
            if not self._is_room:
                self._space.changed(-math.inf, -math.inf, math.inf, math.inf)
        return grid

    def update_grid(self, grid: kernel.Grid, colliders: Colliders, new: Sequence[Block]) -> None:
        """Make a grid read these colliders, among which some blocks are `new`."""
        left, top, right, bottom = colliders.area
        grid.cell, grid.area = colliders.get, (left, top, right - left, bottom - top)
        grid.overhang = float(max([grid.overhang, *(_overhang(each, *grid.size) for each in new)]))
        self._space._vocabulary.add_blocks(new)

    def add_shape(self, block: Block) -> None:
        if self._is_room:
            self._space._vocabulary.add_blocks([block])
            self.terrain.add(block)
        else:
            self._space.add_shape(block)

    def add_visual(self, visual: V) -> V:
        self._visuals.append(visual)
        return self._scene.show(visual) if self.is_shown else visual

    def set_shown(self, shown: bool) -> None:
        if shown != self.is_shown:
            self.is_shown = shown
            for visual in self._visuals:
                (self._scene.show if shown else self._scene.hide)(visual)


def _overhang(block: Block, width: float, height: float) -> float:
    """Return how far a collider reaches out of a cell of this size, in pixels."""
    points = (point for polygon in block.polygons or () for point in polygon)
    return max((max(-x, -y, x - width, y - height, 0) for x, y in points), default=0)
