"""The sample game: several platformers in one, each showing one way to move."""

from pathlib import Path

import hoptick_assets
from hoptick import Game, World
from hoptick_game.heroes import HEROES
from hoptick_game.heroes.guest import guest
from hoptick_game.keys import KEYS
from hoptick_game.legend import LEGEND
from hoptick_game.levels import LEVELS
from hoptick_game.levels.scenery import set_the_scene
from hoptick_game.shell import flow, show_counters


def prepare(world: World) -> None:
    set_the_scene(world)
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
