"""Every hero, by name. Any of them can play any level, and the first is the default."""

from hoptick_game.heroes.basic import Basic
from hoptick_game.heroes.meadow import Meadow

HEROES = {"meadow": Meadow, "basic": Basic}
