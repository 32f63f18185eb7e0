"""The legend, which says what the marks and names in a level stand for, and its defaults."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from hoptick.errors import MistakeError
from hoptick.world.core.entity import Entity
from hoptick.world.rules.player import Player
from hoptick.world.tiles.tile import Tile

Maker = Callable[..., Entity | None]
"""An entity class, or a function that makes an entity. A map object's properties are passed in."""
Meaning = Tile | Maker | None
Legend = Mapping[str, Meaning]
"""A dict that says what each mark of a text level, or each name in an editor's map, stands for.

A value is a `Tile`, an entity class, a function that makes an entity, or None to ignore the name.
"""


def check_legend(legend: Mapping[Any, object]) -> None:
    """Raise `MistakeError` for an entry of a legend that could never have an effect."""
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
"""An editor's spikes may point in any direction, so only the middle of this tile kills."""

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
