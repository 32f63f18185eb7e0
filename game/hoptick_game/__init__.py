"""The sample game: several platformers, each showing one way to move, and an adventure."""

from pathlib import Path

import hoptick_assets
from hoptick import Game, World
from hoptick_game.caverns.hero import Bag, Lamplighter
from hoptick_game.heroes import HEROES
from hoptick_game.heroes.guest import guest
from hoptick_game.keys import KEYS
from hoptick_game.legend import LEGEND
from hoptick_game.levels import LEVELS
from hoptick_game.palette import SKY
from hoptick_game.shell import flow, show_counters
from hoptick_game.shell.adventure import ADVENTURE
from hoptick_game.things.death import show_deaths
from hoptick_game.things.tally import tally
from hoptick_game.waypoints import CAVERNS


def prepare(world: World) -> None:
    """Set up what all levels share. This runs before a level's own setup."""
    world.scene.background = SKY
    if "ladder" in world.terrain:
        world.input.exclusive = ("up",)  # Up and W now climb, and no longer jump.
    # Spawn the tally now. If a menu were the first to ask for it, the run would not replay.
    tally(world)
    if world.name != ADVENTURE:  # It has looks of its own.
        world.start(show_deaths)
        world.start(show_counters)


game = Game(
    {**LEVELS, ADVENTURE: CAVERNS},
    {**HEROES, "lamplighter": Lamplighter},
    LEGEND,
    title="hoptick",
    keys=KEYS,
    assets=Path(hoptick_assets.__file__).parent,
    font="fonts/round.ttf",
    icon="ui/icon.svg",
    save_folder="hoptick-sample",
    guest=guest,
    setup=prepare,
    flow=flow,
    carry=Bag,
)
