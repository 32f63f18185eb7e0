"""Words for the player: on the screen, or standing in the level."""

from collections.abc import Callable, Mapping

from hoptick import Panel, World
from hoptick.app import key_hint
from hoptick_game.levels.landscape import TILE
from hoptick_game.palette import CREAM, INK

ARROWS = {"left": "←", "right": "→", "up": "↑", "down": "↓"}
SHORT_LABELS = {
    **ARROWS,
    **{f"pad {way}": arrow for way, arrow in ARROWS.items()},
    "left shift": "Shift",
}


def with_keys(world: World, words: str, player: int = 0) -> Callable[[], str]:
    """The words, with the player's own key in place of each `{action}`."""
    return key_hint(world, words, player=player, labels=SHORT_LABELS)


def caption(world: World, text: Callable[[], str]) -> Panel:
    """A hint at the top of the screen."""
    x = world.camera.view[0] / 2
    size = round(world.camera.view[1] / 30)
    return world.show(
        Panel(text, size=size, color=INK, background=CREAM, x=x, y=12, origin=(0.5, 0), fixed=True)
    )


def sign(world: World, words: str, x: float, y: float) -> None:
    """A hint in the level, with its centre at a point."""
    text = with_keys(world, words)
    panel = Panel(text, size=17, color=INK, background=CREAM, padding=(12, 7), layer=-0.8)
    panel.x, panel.y = x, y
    world.show(panel)


def signs(world: World, hints: Mapping[tuple[float, float], str]) -> None:
    """Show several signs, each placed by its column and row."""
    for (column, row), words in hints.items():
        sign(world, words, column * TILE, row * TILE)
