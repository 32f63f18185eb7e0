"""Games, their levels, and the worlds and entities that levels become."""

from hoptick.world.core.declarations import Behaviours
from hoptick.world.core.entity import Entity
from hoptick.world.core.outside import OutsideError
from hoptick.world.core.world import World
from hoptick.world.game import Game, Level
from hoptick.world.loading.build import build
from hoptick.world.loading.legend import EdgeSheet, Legend, Tile
from hoptick.world.player import Player

__all__ = [
    "Behaviours",
    "EdgeSheet",
    "Entity",
    "Game",
    "Legend",
    "Level",
    "OutsideError",
    "Player",
    "Tile",
    "World",
    "build",
]
