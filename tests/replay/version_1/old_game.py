"""The game in which the release that wrote version 1 recorded `old_game.json`. Do not change it."""

import enum

from hoptick import Body, Entity, Game, Level, Property, Sensor, ticks
from hoptick.moves import Patrol, modern

ROOM = """
    #..........#
    #..........#
    #.P..c...s.#
    ############
"""


class Mood(enum.Enum):
    CALM = 1
    CROSS = 2


async def fill(chest):
    chest.late = Property(0)
    while True:
        await ticks(10)
        chest.loot = {"gold": chest.world.random.random()}
        chest.notes = [chest.world.tick, (0.5, 2.0, None), {"a", "b"}, chest.world.hero, Mood.CROSS]
        chest.made += 1
        chest.late += 1


class Chest(Entity):
    body = Sensor(20, 20)
    loot = Property({})
    notes = Property(("é", Mood.CALM))
    behaviours = (fill,)

    def __init__(self):
        self.made = Property(0)


class Slime(Entity):
    body = Body(20, 16)
    behaviours = (Patrol(120),)


class Hero(Entity):
    body = Body(24, 32)
    behaviours = modern(32)


game = Game({"room": Level(ROOM)}, Hero, {"c": Chest, "s": Slime}, keys={"dash": "x"})
