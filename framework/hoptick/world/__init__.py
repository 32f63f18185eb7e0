"""Games, their levels, and the worlds and entities that levels become.

Imports inside this package go down this list:

- `game` describes a game, and loads its levels.
- `loading` turns a map into terrain, pictures and entities. A map object becomes an entity in
  `loading/spawning.py`.
- `rules` has the entities that start, kill and finish a hero.
- `talk` has `say` and `choose`, and `bullets` has `Bullets`.
- `core` is a level in play: `World`, `Entity` and the state hash.
- `tiles` has the kinds of tile and lays them, and `drop_in` has the options for foreign maps.
"""

from hoptick.levels import Room
from hoptick.scene.talk import TalkStyle
from hoptick.world.bullets import Bullets
from hoptick.world.core.attachments import HitBox
from hoptick.world.core.declarations import Behaviours
from hoptick.world.core.entity import Entity, end_entity, is_invulnerable
from hoptick.world.core.hashing import VERSION as HASH_VERSION
from hoptick.world.core.hashing import Hashed, attach_hashed
from hoptick.world.core.mouse import Drag, Mouse
from hoptick.world.core.outside import OutsideError
from hoptick.world.core.pausing import SELF_PAUSE
from hoptick.world.core.world import World
from hoptick.world.drop_in import DropIn
from hoptick.world.game import Game, HeroType, Level, is_level_file
from hoptick.world.journey import Journey
from hoptick.world.loading.build import build
from hoptick.world.loading.layers import with_tile_art
from hoptick.world.loading.legend import Legend
from hoptick.world.rules.player import Player
from hoptick.world.talk import Dialogue, choose, say
from hoptick.world.tiles.tile import EdgeSheet, Tile

__all__ = [
    "HASH_VERSION",
    "SELF_PAUSE",
    "Behaviours",
    "Bullets",
    "Dialogue",
    "Drag",
    "DropIn",
    "EdgeSheet",
    "Entity",
    "Game",
    "Hashed",
    "HeroType",
    "HitBox",
    "Journey",
    "Legend",
    "Level",
    "Mouse",
    "OutsideError",
    "Player",
    "Room",
    "TalkStyle",
    "Tile",
    "World",
    "attach_hashed",
    "build",
    "choose",
    "end_entity",
    "is_invulnerable",
    "is_level_file",
    "say",
    "with_tile_art",
]
