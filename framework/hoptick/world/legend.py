"""What the marks and names in a level stand for."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from hoptick.physics import Block, Surface
from hoptick.world.entity import Entity
from hoptick.world.player import Player

Outline = Sequence[tuple[float, float]]


@dataclass(frozen=True)
class EdgeSheet:
    """A picture of 4 x 4 tiles, from which each cell takes the one that fits its neighbours.

    A tile's index, row by row, is the sum of its open sides: 1 top, 2 right, 4 bottom, 8 left.
    """

    name: str | Path
    tile_px: int = 32


@dataclass(frozen=True)
class Tile:
    """A kind of cell. Tiles are data: a million of them cost no tasks."""

    SLOPE_UP: ClassVar[Outline] = ((0, 1), (1, 0), (1, 1))
    SLOPE_DOWN: ClassVar[Outline] = ((0, 0), (1, 1), (0, 1))

    picture: str | Path | EdgeSheet | None = None
    _: KW_ONLY
    solid: bool = True
    one_way: bool = False
    zone: str | None = None
    """Makes it something to be in, not to stand on: "ladder", "deadly" or a name of yours."""
    surface: Surface | None = None
    outline: Outline | None = None
    """Its shape, in fractions of the cell. None is the whole cell."""
    category: str = "terrain"
    under: str | Path | None = None
    """A picture for the solid cell below, such as the turf that a slope continues."""

    @cached_property
    def is_ground(self) -> bool:
        return self.solid and not self.one_way and self.zone is None

    def block(self, width: float, height: float) -> Block | None:
        """What physics sees in a cell of this size."""
        if not self.solid and self.zone is None:
            return None
        outline = self.outline and (tuple((x * width, y * height) for x, y in self.outline),)
        return Block(
            outline or None,
            solid=self.zone is None,
            one_way=self.one_way,
            zone=self.zone,
            surface=self.surface,
            category=self.category,
        )


Legend = Mapping[str, Tile | Callable[..., Entity] | None]
"""From a mark or a name to a tile, to what makes an entity, or to None for nothing."""

_ART = Path(__file__).parent / "art"

DEFAULT_LEGEND: Legend = {
    "#": Tile(_ART / "wall.svg"),
    "=": Tile(_ART / "one_way.svg", one_way=True),
    "/": Tile(_ART / "slope_up.svg", outline=Tile.SLOPE_UP),
    "\\": Tile(_ART / "slope_down.svg", outline=Tile.SLOPE_DOWN),
    "H": Tile(_ART / "ladder.svg", zone="ladder"),
    "A": Tile(_ART / "spikes.svg", zone="deadly", outline=((0.15, 1), (0.5, 0.5), (0.85, 1))),
    "P": Player,
}
