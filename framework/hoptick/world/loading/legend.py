"""What the marks and names in a level stand for."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from hoptick.errors import MistakeError, near_miss
from hoptick.physics import Block, Surface
from hoptick.world.core.entity import Entity
from hoptick.world.player import Player

Outline = Sequence[tuple[float, float]]

_BUILT_IN_NAMES = {"zone": ("ladder", "deadly"), "category": ("terrain", "platform")}


@dataclass(frozen=True)
class EdgeSheet:
    """A picture of 4 x 4 tiles, from which each cell takes the one that fits its neighbours.

    A tile's index, row by row, is the sum of its open sides: 1 top, 2 right, 4 bottom, 8 left.
    """

    name: str | Path
    tile_px: int = 32


@dataclass(frozen=True)
class Tile:
    """A kind of cell. Tiles are data: a million of them cost no tasks.

    A `zone` or `category` that is a near miss of a built-in one raises `GameError`.
    """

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
        return self.solid and not self.one_way and self.zone is None

    @property
    def role(self) -> str:
        """In a word: its zone, "one-way", "solid", or "" if nothing meets it."""
        return self.zone or ("" if not self.solid else "one-way" if self.one_way else "solid")

    def block(self, width: float, height: float) -> Block | None:
        """What physics sees in a cell of this size."""
        outline = [(x * width, y * height) for x, y in self.outline or ()]
        return self.shaped([outline] if outline else None)

    def shaped(self, polygons: Sequence[Outline] | None) -> Block | None:
        """What physics sees of this kind of terrain, in a shape given in px."""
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


Maker = Callable[..., Entity | None]
"""An entity class, or a function that makes one. An editor's properties are its arguments."""
Meaning = Tile | Maker | None
Legend = Mapping[str, Meaning]
"""From a mark or a name to a tile, to what makes an entity, or to None for nothing."""


def check_legend(legend: Mapping[Any, object]) -> None:
    """Raise `MistakeError` for a line of a legend that could never have an effect."""
    for name, meaning in legend.items():
        if not isinstance(name, str):
            raise MistakeError(f"a legend's keys are marks or names in quotes, not {name!r}")
        if name.strip() in ("", ".") and meaning is not None:
            raise MistakeError(
                f"a legend cannot give {name!r} a meaning, because dots and spaces are always "
                "empty cells; use another mark, such as ','"
            )
        if meaning is Tile:
            raise MistakeError(f"the legend's {name!r} needs brackets: Tile()")
        if isinstance(meaning, Entity):
            kind = type(meaning).__name__
            raise MistakeError(
                f"the legend's {name!r} is one {kind}, but each mark needs its own: give the "
                f"class with no brackets, or functools.partial({kind}, ...)"
            )
        if not (meaning is None or isinstance(meaning, Tile) or callable(meaning)):
            raise MistakeError(
                f"the legend's {name!r} must be a Tile, an entity class or None, not {meaning!r}; "
                "for a picture, write Tile(picture)"
            )


_ART = Path(__file__).parent.parent / "tiles" / "art"

SOLID = Tile(_ART / "wall.svg")
ONE_WAY = Tile(_ART / "one_way.svg", one_way=True)
LADDER = Tile(_ART / "ladder.svg", zone="ladder")
DEADLY = Tile(
    _ART / "spikes.svg", zone="deadly", outline=((0.2, 0.3), (0.8, 0.3), (0.8, 0.8), (0.2, 0.8))
)
"""Which way an editor's spikes point is unknown, so it is the middle of the cell that kills."""

DEFAULT_LEGEND: Legend = {
    "#": SOLID,
    "=": ONE_WAY,
    "/": Tile(_ART / "slope_up.svg", outline=Tile.SLOPE_UP),
    "\\": Tile(_ART / "slope_down.svg", outline=Tile.SLOPE_DOWN),
    "H": LADDER,
    "A": Tile(_ART / "spikes.svg", zone="deadly", outline=((0.15, 1), (0.5, 0.5), (0.85, 1))),
    "P": Player,
}
"""The marks that every text level may use."""
