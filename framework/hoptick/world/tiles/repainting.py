"""Redrawing what an editor painted for a layer of terrain, after one of its cells has changed."""

from collections import Counter
from itertools import product

from hoptick import levels
from hoptick.levels import CellRange, Grid, TileLayer
from hoptick.levels.ldtk.rules import Placed, Rules
from hoptick.levels.tiled.terrain_sets import Terrains, is_square
from hoptick.scene.visual import MapLayer
from hoptick.world.tiles.edited_grid import Cell, EditedGrid, Stack, pictures_of
from hoptick.world.tiles.tile import Tile

_AROUND = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))  # as `Terrains`
_SURVEY_CELLS = 16  # How far round a change its layer is searched for examples.
_SHARE_ON_TERRAIN = 0.75  # A layer with this part of its tiles over hidden terrain is its picture.


class RulePainter:
    """Keeps a layer that LDtk's rules painted in step with the values of its IntGrid."""

    def __init__(self, visual: MapLayer, rules: Rules) -> None:
        self._visual, self._rules = visual, rules
        self._edits: dict[Cell, int] = {}
        self._matched: dict[Cell, list[Placed]] = {}
        self._stacks: dict[Stack, Stack] = {}

    def repaint(self, changed: Cell, code: int | None, kinds: EditedGrid[Tile]) -> None:
        rules, pictures = self._rules, pictures_of(self._visual)
        reached = rules.change(self._edits, changed, max(code or 0, 0))
        stale: set[Cell] = set()
        for cell in reached:
            old, new = self._tiles_for(cell), rules.tiles_for(cell, self._edits)
            if new != old:
                self._matched[cell] = new
                stale.update(each.cell for each in (*old, *new))
        for x, y in stale:
            reach = range(-rules.stamp_reach, rules.stamp_reach + 1)
            near = (self._tiles_for((x + dx, y + dy)) for dy, dx in product(reach, reach))
            stack = rules.stacked([each for tiles in near for each in tiles if each.cell == (x, y)])
            pictures.set((x, y), self._stacks.setdefault(stack, stack) or None)

    def _tiles_for(self, cell: Cell) -> list[Placed]:
        return self._matched.get(cell, self._rules.editors_tiles(cell))


class TilePainter:
    """Keeps a layer of hand-laid tiles in step with the terrain, and joins up its terrain sets.

    The layer is the terrain's own picture if `is_own`. Otherwise the terrain is hidden, and the
    layer follows it only where nearly all of its tiles lie over it.
    """

    def __init__(self, visual: MapLayer, *, is_own: bool) -> None:
        assert isinstance(visual.source, TileLayer)
        self._visual, self._original, self._is_own = visual, visual.source.grid, is_own
        self._laid = EditedGrid(self._original)  # each cell's picture, before edges are joined
        self._stacks: dict[levels.Tile, Stack] = {}
        self._surveys: dict[object, tuple[int, int]] = {}

    def repaint(self, changed: Cell, code: int | None, kinds: EditedGrid[Tile]) -> None:
        (x, y), far, kind = changed, _SURVEY_CELLS, kinds.get(*changed)
        area = CellRange(x - far, y - far, x + far + 1, y + far + 1)
        stack = self._original.palette.get(code or 0)
        if not self._is_own:
            under = [(it, kinds.original.get(*at)) for *at, it in self._original.cells(area)]
            if sum(each is not None for _, each in under) < _SHARE_ON_TERRAIN * len(under):
                return
            looks = Counter(
                self._original.get(*at)
                for *at, each in kinds.original.cells(area)
                if kind and each.role == kind.role
            )
            stack = max(looks, key=looks.__getitem__, default=None)
            if kind == kinds.original.get(x, y):
                stack = self._original.get(x, y)
        self._laid.set(changed, stack)
        pictures = pictures_of(self._visual)
        for dx, dy in (0, 0), *_AROUND:
            pictures.set((x + dx, y + dy), self._joined((x + dx, y + dy), kinds, area))

    def _joined(self, cell: Cell, kinds: EditedGrid[Tile], area: CellRange) -> Stack | None:
        """Return a cell's picture, with the edges and corners that the changes call for."""
        stack, kind = self._laid.get(*cell), kinds.get(*cell)
        if not (stack and kind and is_square(tile := stack[0])):
            return stack
        if not ((sets := tile.art._terrain_sets) and (terrains := sets.terrains(tile))):
            return stack
        is_new = kind != kinds.original.get(*cell)
        now, before = _joins(kinds, cell, kind), _joins(kinds.original, cell, kind)
        if now == before and not is_new:
            return stack
        key = tile.art, kind.role
        if key not in self._surveys:
            self._surveys[key] = self._terrains_of(tile, terrains, kind, kinds.original, area)
        inside, outside = self._surveys[key]
        wanted = tuple(
            terrain if was == joined and not is_new else inside if joined else outside
            for terrain, was, joined in zip(terrains, before, now, strict=True)
        )
        best = sets.nearest(tile, wanted, inside)
        return self._stacks.setdefault(best, (best,))

    def _terrains_of(
        self, tile: levels.Tile, own: Terrains, kind: Tile, kinds: Grid[Tile], area: CellRange
    ) -> tuple[int, int]:
        """Return the terrain that a tile is made of, and the one that its like show to the air."""
        sets, outward = tile.art._terrain_sets, Counter[int]()
        for x, y, (other, *_) in self._original.cells(area):
            if sets and other.art._terrain_sets is sets and kinds.get(x, y):
                sides = zip(_joins(kinds, (x, y), kind), sets.terrains(other) or (), strict=False)
                for joined, terrain in sides:
                    outward[terrain] += 0 if not terrain else -1 if joined else 1
        outside = next((it for it, count in outward.most_common(1) if count > 0), 0)
        others = (it for it in (*own, *outward) if it not in (0, outside))
        return next(others, outside), outside


def _joins(kinds: Grid[Tile], cell: Cell, kind: Tile) -> list[bool]:
    """Return for each edge and corner of a cell whether all that share it have this one's role."""
    left, top, right, bottom = kinds.area
    near = [
        each.role == kind.role
        if (each := kinds.get(x, y))
        else not (left <= x < right and top <= y < bottom)
        for x, y in ((cell[0] + dx, cell[1] + dy) for dx, dy in _AROUND)
    ]
    return [it and (n % 2 == 0 or (near[n - 1] and near[(n + 1) % 8])) for n, it in enumerate(near)]
