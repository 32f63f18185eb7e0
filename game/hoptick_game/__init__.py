"""The sample game: several platformers in one, each showing one way to move."""

from pathlib import Path

import hoptick_assets
from hoptick import Game
from hoptick_game.heroes import HEROES
from hoptick_game.keys import KEYS
from hoptick_game.legend import LEGEND
from hoptick_game.levels import LEVELS
from hoptick_game.levels.scenery import set_the_scene

game = Game(
    LEVELS,
    HEROES,
    LEGEND,
    title="hoptick",
    keys=KEYS,
    assets=Path(hoptick_assets.__file__).parent,
    font="fonts/round.ttf",
    icon="ui/icon.svg",
    setup=set_the_scene,
)
