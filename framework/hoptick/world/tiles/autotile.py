"""Autotiling: choosing each cell's picture from its kind of tile and from its neighbours."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import overload

from hoptick import levels
from hoptick.errors import GameError
from hoptick.levels import CellRange, Grid, TileArt
from hoptick.levels.grid import Chunk
from hoptick.levels.model import Frame
from hoptick.scene import Assets
from hoptick.scene.pictures import DEFAULT_FPS, clip, sheet_cel
from hoptick.world.tiles.tile import EdgeSheet, Tile

Look = tuple[str | Path | EdgeSheet, int]
"""A picture, and for an `EdgeSheet` the number of one of its tiles."""
Beyond = Callable[[int, int], Tile | None]
"""Gives the tile that an empty cell counts as, so that no edge is drawn along a map's border."""

_MAX_CODES_KEPT = 2**14
_SIDES = ((0, -1), (1, 0), (0, 1), (-1, 0))  # Top, right, bottom and left, as in `EdgeSheet`.


def autotile(
    tiles: Grid[Tile], cell_size: tuple[int, int], assets: Assets, beyond: Beyond | None = None
) -> Grid[tuple[levels.Tile, ...]]:
    """Return a grid of the pictures for a grid of tiles. Each is chosen when it is first drawn."""
    codes: dict[Look, int] = {}
    for kind in tiles.palette.values():
        for picture in filter(None, (kind.picture, kind.under)):
            for index in range(2 ** len(_SIDES) if isinstance(picture, EdgeSheet) else 1):
                codes.setdefault((picture, index), len(codes) + 1)

    @functools.lru_cache(_MAX_CODES_KEPT)  # Zooming asks for each cell in view on every frame.
    def code_at(x: int, y: int) -> int:
        look = look_at(tiles, x, y, beyond)
        return codes[look] if look else 0

    palette = {code: stack_of(look, cell_size, assets) for look, code in codes.items()}
    return Grid((Chunk(area, _LazyCodes(area, code_at)) for area, _ in tiles.chunks), palette)


def look_at(tiles: Grid[Tile], x: int, y: int, beyond: Beyond | None) -> Look | None:
    """Choose the picture for one cell, or None if it shows nothing."""
    if (tile := tiles.get(x, y)) is None:
        return None
    above = tiles.get(x, y - 1) or (beyond(x, y - 1) if beyond else None)
    picture = above.under if above and above.under and tile.is_ground else tile.picture
    if not picture:
        return None
    index = 0
    if isinstance(picture, EdgeSheet):
        for bit, (dx, dy) in enumerate(_SIDES):
            if not _joins(
                tiles.get(x + dx, y + dy) or (beyond(x + dx, y + dy) if beyond else None)
            ):
                index += 2**bit
    return picture, index


def _joins(tile: Tile | None) -> bool:
    """Return whether no edge is drawn against a tile. An invisible wall leaves the edge open."""
    if tile is None:
        return False
    return isinstance(tile.picture, EdgeSheet) or bool(tile.is_ground and tile.picture)


def stack_of(look: Look, cell_size: tuple[int, int], assets: Assets) -> tuple[levels.Tile, ...]:
    return (levels.Tile(_art(look, cell_size, assets)),)


def _art(look: Look, cell_size: tuple[int, int], assets: Assets) -> TileArt:
    picture, index = look
    if isinstance(picture, EdgeSheet):
        px, cel = picture.tile_px, sheet_cel(picture.name, assets)
        return TileArt(
            cel.path, (index % 4 * px, index // 4 * px, px, px), *cell_size, frame=cel.frame
        )
    frames = clip(picture, assets)
    if any(cel.path is None for cel in frames.cels):
        raise GameError(f"a tile's picture must be a file among the assets, not {picture!r}")
    first, *others = arts = [
        TileArt(cel.path, None, *cell_size, frame=cel.frame) for cel in frames.cels
    ]
    if not others:
        return first
    seconds = frames.seconds or [1 / DEFAULT_FPS] * len(arts)
    return replace(first, animation=tuple(map(Frame, arts, seconds)))


class _LazyCodes(Sequence[int]):
    """The palette codes of an area's cells, row by row, each worked out when it is asked for."""

    def __init__(self, area: CellRange, code_at: Callable[[int, int], int]) -> None:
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
