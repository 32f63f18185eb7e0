"""Pictures for a grid of the legend's tiles, chosen for each cell when it is first seen."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import overload

from hoptick import levels
from hoptick.levels import Area, Grid, TileArt
from hoptick.levels.grid import Block
from hoptick.levels.model import Frame
from hoptick.scene import Assets
from hoptick.scene.pictures import DEFAULT_FPS, clip, sheet_cel
from hoptick.world.tiles.tile import EdgeSheet, Tile

Look = tuple[str | Path | EdgeSheet, int]
"""A picture, and for an `EdgeSheet` the number of one of its tiles."""

_MAX_CODES_KEPT = 2**14
_SIDES = ((0, -1), (1, 0), (0, 1), (-1, 0))


def autotile(
    tiles: Grid[Tile], cell: tuple[int, int], library: Assets, enclosed: Area | None = None
) -> Grid[tuple[levels.Tile, ...]]:
    """The picture of each tile. Ground goes on unseen beyond `enclosed`."""
    codes: dict[Look, int] = {}
    for kind in tiles.palette.values():
        for picture in filter(None, (kind.picture, kind.under)):
            for index in range(2 ** len(_SIDES) if isinstance(picture, EdgeSheet) else 1):
                codes.setdefault((picture, index), len(codes) + 1)

    def is_open(x: int, y: int) -> bool:
        if tile := tiles.get(x, y):
            if isinstance(tile.picture, EdgeSheet):  # joins up even if it is only a picture
                return False
            return not (tile.is_ground and tile.picture)  # grass grows under an unseen wall
        return enclosed is None or (
            enclosed.left <= x < enclosed.right and enclosed.top <= y < enclosed.bottom
        )

    @functools.lru_cache(_MAX_CODES_KEPT)  # a zoom asks for each cell in view on every frame
    def code_at(x: int, y: int) -> int:
        if (tile := tiles.get(x, y)) is None:
            return 0
        above = tiles.get(x, y - 1)
        if not (picture := (tile.is_ground and above and above.under) or tile.picture):
            return 0
        sides = _SIDES if isinstance(picture, EdgeSheet) else ()
        return codes[picture, sum(is_open(x + i, y + j) << n for n, (i, j) in enumerate(sides))]

    palette = {code: (levels.Tile(_art(look, cell, library)),) for look, code in codes.items()}
    return Grid((Block(area, _Codes(area, code_at)) for area, _ in tiles.blocks), palette)


def _art(look: Look, cell: tuple[int, int], library: Assets) -> TileArt:
    picture, index = look
    if isinstance(picture, EdgeSheet):
        px, cel = picture.tile_px, sheet_cel(picture.name, library)
        return TileArt(cel.path, (index % 4 * px, index // 4 * px, px, px), *cell, frame=cel.frame)
    frames = clip(picture, library)
    first, *others = arts = [TileArt(cel.path, None, *cell, frame=cel.frame) for cel in frames.cels]
    if not others:
        return first
    seconds = frames.seconds or [1 / DEFAULT_FPS] * len(arts)
    return replace(first, animation=tuple(map(Frame, arts, seconds)))


class _Codes(Sequence[int]):
    """The codes of an area, row by row, worked out when asked for."""

    def __init__(self, area: Area, code_at: Callable[[int, int], int]) -> None:
        self._area, self._code_at = area, code_at
        self._places = range((area.right - area.left) * (area.bottom - area.top))

    def __len__(self) -> int:
        return len(self._places)

    @overload
    def __getitem__(self, index: int) -> int: ...
    @overload
    def __getitem__(self, index: slice) -> list[int]: ...
    def __getitem__(self, index: int | slice) -> int | list[int]:
        if isinstance(index, slice):
            return [self[place] for place in self._places[index]]
        left, top, right, _ = self._area
        row, column = divmod(self._places[index], right - left)
        return self._code_at(left + column, top + row)
