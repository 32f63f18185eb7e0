"""A small game for the solver, which the commands can load too."""

import os
from pathlib import Path

from hoptick import Body, Entity, Game, Level, Property, Sensor, seconds
from hoptick.moves import EightWay, Jump, Pushable, Run

JUMP_PX = float(os.environ.get("JUMP_PX", 80))


async def dash(hero):
    async for _ in hero.controls["dash"].press(when=~hero.body.grounded & ~hero.spent):
        with hero.spent.override(True):
            hero.body.launch(-520)
            await hero.body.grounded


class Hero(Entity):
    body = Body(20, 28)
    keys, spent = Property(0), Property(False)
    behaviours = (Run(200), Jump(height=JUMP_PX, time_to_top=0.35), dash)


class Walker(Hero):
    body = Body(20, 20)
    behaviours = (EightWay(200),)


async def be_taken(key):
    hero = await key.body.touches(Hero)
    hero.keys += 1
    key.end()


class Key(Entity):
    body = Sensor(16, 16)
    behaviours = (be_taken,)


async def unlock(door):
    await (door.body.touching(Hero) & (door.world.hero.keys > 0))
    door.end()


class Door(Entity):
    body = Body(32, 32, solid=True, gravity=0)
    behaviours = (lambda door: later(unlock, door),)


async def later(behaviour, entity):
    await seconds(0.1)
    await behaviour(entity)


class Crate(Entity):
    body = Body(32, 64, solid=True)
    behaviours = (Pushable(100, by=Hero),)


async def win(cake):
    await cake.body.touches(Hero)
    cake.world.finished = True


class Cake(Entity):
    body = Sensor(24, 24)
    behaviours = (win,)


async def explode(mine):
    await mine.body.touches(Hero)
    raise ValueError("boom")


class Mine(Entity):
    body = Sensor(32, 400)
    behaviours = (explode,)


PITS = """
    #.....................#
    #.....................#
    #...............##....#
    #.P.....##...#####..G.#
    #####AA####AA##########
"""
WALL = """
    #.....#...#
    #.....#...#
    #.....#...#
    #.....#...#
    #.P...#.G.#
    ###########
"""
SEALED = """
    ###########
    #.....#...#
    #.P...#.G.#
    ###########
"""
LOCKED = """
    ###############
    #k#.....#.....#
    #.#.###.#.###.#
    #...#.P.D.#G..#
    ###############
"""
LEGEND = {"G": Cake, "k": Key, "D": Door, "c": Crate, "m": Mine}
game = Game(
    {
        "pits": Level(PITS, demo="pits.json"),
        "hop": "#P...G#\n##A####",
        "wall": WALL,
        "sealed": SEALED,
        "locked": Level(LOCKED, hero="walker", top_down=True),
        "mined": "#.P..m..G#\n##########",
    },
    {"hero": Hero, "walker": Walker},
    LEGEND,
    keys={"dash": ("x",)},
    assets=Path(__file__).parent,
)
