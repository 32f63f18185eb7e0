"""What each mark of a text level stands for."""

from hoptick.world import Legend
from hoptick_game.things import tiles
from hoptick_game.things.checkpoint import Checkpoint
from hoptick_game.things.goal import Goal
from hoptick_game.things.pad import Pad
from hoptick_game.things.pickups import Coin, Emblem

GRASS = tiles.wall("grass")

LEGEND: Legend = {
    **tiles.terrain("grass"),
    "=": tiles.ONE_WAY,
    "m": tiles.MUD,
    "H": tiles.LADDER,
    "A": tiles.STANDING_SPIKES,
    "v": tiles.HANGING_SPIKES,
    "^": Pad,
    "o": Coin,
    "*": Emblem,
    "C": Checkpoint,
    "G": Goal,
}
