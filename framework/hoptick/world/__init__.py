"""Games, their levels, and the worlds and entities that levels become."""

from hoptick.world.building import build
from hoptick.world.declarations import Behaviours
from hoptick.world.entity import Entity
from hoptick.world.game import Game, Level
from hoptick.world.legend import EdgeSheet, Legend, Tile
from hoptick.world.outside import OutsideError
from hoptick.world.player import Player
from hoptick.world.world import World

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
