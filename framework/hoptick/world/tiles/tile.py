"""The kinds of tile that a legend or `World.fill` can lay."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from hoptick.errors import MistakeError, near_miss
from hoptick.physics import Block, Surface

Outline = Sequence[tuple[float, float]]

_BUILT_IN_NAMES = {"zone": ("ladder", "deadly"), "category": ("terrain", "platform")}


@dataclass(frozen=True)
class EdgeSheet:
    """A tileset for autotiling: each cell takes the one of 4 x 4 tiles that fits its neighbours.

        legend = {"#": Tile(EdgeSheet("grass.png", tile_px=16))}

    The tiles are numbered from 0, row by row. A tile's number is the sum of its open sides, where
    the top counts 1, the right 2, the bottom 4 and the left 8.
    """

    name: str | Path
    """The picture's name among the assets, or its path."""
    tile_px: int = 32
    """The width and height of one tile in the picture, in pixels."""


@dataclass(frozen=True)
class Tile:
    """A kind of cell in a level: how it looks, and what happens to a body that meets it.

        legend = {
            "#": Tile("brick.png"),
            "/": Tile("ramp.png", outline=Tile.SLOPE_UP),
            "~": Tile("lava.png", zone="deadly"),
        }

    Tiles are plain data and run no behaviours, so a level may have millions of them. A `zone` or
    `category` that looks like a misspelling of a built-in one raises `GameError`.
    """

    SLOPE_UP: ClassVar[Outline] = ((0, 1), (1, 0), (1, 1))
    """The `outline` of a slope that rises to the right across the whole cell."""
    SLOPE_DOWN: ClassVar[Outline] = ((0, 0), (1, 1), (0, 1))
    """The `outline` of a slope that falls to the right across the whole cell."""

    picture: str | Path | EdgeSheet | None = None
    """The name of an asset, a path or an `EdgeSheet`. With None the tile is invisible."""
    _: KW_ONLY
    solid: bool = True
    """Whether the tile stops bodies. A tile that is not solid and has no `zone` is scenery."""
    one_way: bool = False
    """Whether bodies pass through the tile from below and from the sides."""
    zone: str | None = None
    """Makes the tile an area that bodies enter: "ladder", "deadly" or a name of your own."""
    surface: Surface | None = None
    """How the tile affects a body that stands on it, as ice or a conveyor belt does."""
    outline: Outline | None = None
    """The corners of its collision shape, in fractions of the cell. None is the whole cell."""
    category: str = "terrain"
    """The collision category, by which a body can ignore the tile."""
    under: str | Path | None = None
    """A picture for the solid cell below this one, such as the turf that continues a slope."""

    def __post_init__(self) -> None:
        for field, built_in in _BUILT_IN_NAMES.items():
            name = getattr(self, field)
            if not isinstance(name, str | None):
                raise MistakeError(
                    f"a Tile's {field} is a name such as {built_in[0]!r}, not {name!r}"
                )
            if name and (near := near_miss(name, built_in)):
                raise MistakeError(
                    f"a Tile's {field} {name!r} is not the built-in {near!r}: did you mean that? "
                    f"Give a {field} of your own a name that differs more"
                )

    @cached_property
    def is_ground(self) -> bool:
        """Whether the tile stops bodies from every side."""
        return self.solid and not self.one_way and self.zone is None

    @property
    def role(self) -> str:
        """The name of the tile's zone, or else "one-way", "solid", or "" for scenery."""
        if self.zone:
            return self.zone
        if not self.solid:
            return ""
        return "one-way" if self.one_way else "solid"

    def block(self, width: float, height: float) -> Block | None:
        """Return the tile's collider for a cell of this size in pixels, or None for scenery."""
        outline = [(x * width, y * height) for x, y in self.outline or ()]
        return self.shaped([outline] if outline else None)

    def shaped(self, polygons: Sequence[Outline] | None) -> Block | None:
        """Return a collider that acts like the tile and has these polygons, given in pixels.

        With no polygons it fills its cell. The result is None if the tile is scenery.
        """
        if not self.role:
            return None
        return Block(
            polygons,
            solid=self.zone is None,
            one_way=self.one_way,
            zone=self.zone,
            surface=self.surface,
            category=self.category,
        )
