"""Tiled's terrain sets, which say what lies at each edge and corner of a tile."""

from collections.abc import Callable
from functools import cached_property

import msgspec

from hoptick.levels.model import Flip, Tile, TileArt
from hoptick.levels.tiled import schema

Terrains = tuple[int, ...]
"""The terrain at a tile's top edge, its top-right corner and so on clockwise. 0 is none."""

_PLACES = 8
# Where each flip takes a place from.
_MIRRORS = ((Flip.DIAGONAL, 6), (Flip.X, 0), (Flip.Y, 4))


class TerrainSets:
    """Those of one tileset. They are read only when a tile of a map is changed."""

    def __init__(self, records: object, art: Callable[[int], TileArt]) -> None:
        self._records, self._art = records, art

    @cached_property
    def _sets(self) -> list[dict[int, Terrains]]:
        try:
            records = msgspec.convert(self._records, list[schema.TerrainSet], strict=False)
        except msgspec.ValidationError:
            return []  # Before Tiled 1.5 they had another form. Such tiles are left as they are.
        return [{tile.tileid: tile.wangid for tile in each.wangtiles} for each in records]

    def _set_of(self, tile: Tile) -> dict[int, Terrains]:
        return next((each for each in self._sets if tile.art.id in each), {})

    def terrains(self, tile: Tile) -> Terrains | None:
        """Return the terrains of a tile as it is flipped, or None if it is in no set."""
        found = self._set_of(tile).get(tile.art.id)
        for flip, axis in _MIRRORS:
            if found and tile.flip & flip:
                found = tuple([found[(axis - place) % _PLACES] for place in range(_PLACES)])
        return found

    def nearest(self, tile: Tile, wanted: Terrains, inside: int) -> Tile:
        """Return the tile of this one's set that best fits, and that shows some of `inside`."""
        members = self._set_of(tile)
        used = [place for place in range(_PLACES) if any(it[place] for it in members.values())]

        def misfit(other: Tile) -> int:
            found = self.terrains(other) or ()
            return sum(2 - place % 2 for place in used if found[place] != wanted[place])

        others = (Tile(self._art(number)) for number, it in members.items() if inside in it)
        alike = (each for each in others if each.art.class_name == tile.art.class_name)
        return min((tile, *filter(is_square, alike)), key=misfit)


def is_square(tile: Tile) -> bool:
    """Return whether a tile is no slope, so that another may take its place over the same shape."""
    return all(shape.shape == "rectangle" for shape in tile.art.shapes)
