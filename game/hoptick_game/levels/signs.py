"""Words for the player: on the screen, or standing in the level."""

from collections.abc import Mapping

from hoptick import Panel, World
from hoptick_game.levels.landscape import TILE
from hoptick_game.palette import CREAM, INK


def caption(world: World, text: str) -> Panel:
    """A hint at the top of the screen."""
    x = world.camera.view[0] / 2
    size = round(world.camera.view[1] / 30)
    return world.show(
        Panel(text, size=size, color=INK, background=CREAM, x=x, y=12, origin=(0.5, 0), fixed=True)
    )


def sign(world: World, words: str, x: float, y: float) -> None:
    """A hint in the level, with its centre at a point."""
    panel = Panel(words, size=17, color=INK, background=CREAM, padding=(12, 7), layer=-0.8)
    panel.x, panel.y = x, y
    world.show(panel)


def signs(world: World, hints: Mapping[tuple[float, float], str]) -> None:
    """Several, by column and row."""
    for (column, row), words in hints.items():
        sign(world, words, column * TILE, row * TILE)
