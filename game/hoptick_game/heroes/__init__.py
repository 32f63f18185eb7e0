"""Every hero, by name. Any of them can play any level, and the first is the default."""

from hoptick_game.heroes.basic import Basic
from hoptick_game.heroes.classic import Classic
from hoptick_game.heroes.foundation import Foundation
from hoptick_game.heroes.hero import Hero
from hoptick_game.heroes.lab import LABS
from hoptick_game.heroes.meadow import Meadow
from hoptick_game.heroes.summit import Summit

HEROES: dict[str, type[Hero]] = {
    "meadow": Meadow,
    "basic": Basic,
    **{f"lab-{number}": hero for number, hero in enumerate(LABS, 1)},
    "classic": Classic,
    "foundation": Foundation,
    "summit": Summit,
}
