"""Every level, by name, in the order they are played."""

from hoptick_game.levels.basic import BASIC
from hoptick_game.levels.classic import CLASSIC
from hoptick_game.levels.foundation import FOUNDATION_1, FOUNDATION_2
from hoptick_game.levels.lab import LABS
from hoptick_game.levels.meadow import MEADOW
from hoptick_game.levels.summit import SUMMIT

LEVELS = {
    "meadow": MEADOW,
    "basic": BASIC,
    "classic": CLASSIC,
    **LABS,
    "foundation-1": FOUNDATION_1,
    "foundation-2": FOUNDATION_2,
    "summit": SUMMIT,
}
