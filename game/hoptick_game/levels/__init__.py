"""Every level, by name, in the order they are played."""

from hoptick_game.levels.basic import BASIC
from hoptick_game.levels.meadow import MEADOW

LEVELS = {"meadow": MEADOW, "basic": BASIC}
