"""What each mark of a text level stands for."""

from functools import partial

from hoptick.world import Legend
from hoptick_game.things import tiles
from hoptick_game.things.checkpoint import Checkpoint
from hoptick_game.things.enemies import CarefulPatroller, Chaser, Patroller
from hoptick_game.things.goal import Goal
from hoptick_game.things.home import Home
from hoptick_game.things.pad import Pad
from hoptick_game.things.pickups import Coin, Emblem
from hoptick_game.things.platforms import Lift, Mover, Shelf

GRASS = tiles.wall("grass")

LEGEND: Legend = {
    **tiles.terrain("grass"),
    "=": tiles.ONE_WAY,
    "m": tiles.MUD,
    "H": tiles.LADDER,
    "A": tiles.STANDING_SPIKES,
    "v": tiles.HANGING_SPIKES,
    "^": Pad,
    "_": Shelf,
    "-": partial(Home, Mover),
    "!": partial(Home, Lift),
    "e": partial(Home, Patroller),
    "c": partial(Home, CarefulPatroller),
    "x": partial(Home, Chaser),
    "o": Coin,
    "*": Emblem,
    "C": Checkpoint,
    "G": Goal,
}
