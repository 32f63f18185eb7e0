"""The sample game: several platformers in one, each showing one way to move."""

from pathlib import Path

import hoptick_assets
from hoptick import Game, World
from hoptick_game.heroes import HEROES
from hoptick_game.heroes.guest import guest
from hoptick_game.keys import KEYS
from hoptick_game.legend import LEGEND
from hoptick_game.levels import LEVELS
from hoptick_game.palette import SKY
from hoptick_game.shell import flow, show_counters
from hoptick_game.things.death import mourn
from hoptick_game.things.tally import tally


def prepare(world: World) -> None:
    """What every level starts from, before its own setup."""
    world.scene.background = SKY
    if "ladder" in world.terrain:
        world.input.exclusive = ("up",)  # so Up and W climb, and no longer jump
    tally(world)  # now, or a menu that first asked for it would change the run
    world.start(mourn)
    world.start(show_counters)


game = Game(
    LEVELS,
    HEROES,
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
)
