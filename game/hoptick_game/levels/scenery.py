"""Backdrops and captions that levels share."""

from hoptick import Panel, Sprite, World
from hoptick.levels import Grid, ValueLayer
from hoptick_game.palette import CREAM, INK, SKY
from hoptick_game.things.death import mourn
from hoptick_game.things.ladders import teach_climbing
from hoptick_game.things.tally import tally


def set_the_scene(world: World) -> None:
    """What every level starts from, before its own setup."""
    world.scene.background = SKY
    tally(world)  # now, or a menu that first asked for it would change the run
    world.start(mourn)
    if any("H" in grid.palette.values() for grid in marks(world)):
        world.input.exclusive = ("up",)
        world.start(teach_climbing)


def marks(world: World) -> list[Grid[str]]:
    """The level's grids of marks: one for a text level, and none for a level built in code."""
    layers = world.map.layers if world.map else ()
    return [layer.grid for layer in layers if isinstance(layer, ValueLayer)]


def caption(world: World, text: str) -> Panel:
    """A hint at the top of the screen."""
    x = world.camera.view[0] / 2
    size = round(world.camera.view[1] / 30)
    return world.show(
        Panel(text, size=size, color=INK, background=CREAM, x=x, y=12, origin=(0.5, 0), fixed=True)
    )


def horizon(world: World, name: str, bottom: float) -> None:
    """Two strips of distant land, such as "hills", that scroll slower than the level."""
    for strip, parallax, layer in ("far", 0.2, -9), ("near", 0.45, -8):
        picture = f"scenery/{name}_{strip}.svg"
        world.show(
            Sprite(
                picture, y=bottom, origin=(0.5, 1), repeat_x=True, parallax=parallax, layer=layer
            )
        )
