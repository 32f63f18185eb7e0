"""Prints, as JSON, what a user can see of one build of the physics. test_builds.py compares two.

The argument is the folder of a compiled kernel. With none, the kernel is Python.
"""

import copy
import enum
import json
import math
import random
import sys
import weakref
from fractions import Fraction
from pathlib import Path

import builds
import trio

builds.use_kernel(Path(sys.argv[1]) if sys.argv[1:] else None)

from hoptick import Body, Entity, Game, Platform, Property, Sensor, open_stage, tick  # noqa: E402
from hoptick.physics import Block  # noqa: E402
from hoptick.project import find_game  # noqa: E402
from hoptick.replay import Replay  # noqa: E402

HILLS = r"""
    #..................#
    #.....===....==....#
    #../#\......./##\..#
    ####################
"""


class Team(enum.StrEnum):
    RED = "red"


class Heavy(Body):
    def __init__(self):
        super().__init__(10, 10, gravity_scale=2)
        self.mass = 5


class Thing(Entity):
    speed = Property(0)

    def __init__(self, body):
        self.body = body


def brawl(stage, seed):
    """The hash of each tick of a crowd on slopes and platforms, with awkward numbers."""
    world = Game(HILLS).load(stage, seed=seed)
    chance = random.Random(seed)

    def place():
        return chance.uniform(40, 600), chance.uniform(-40, 60)

    async def fidget(thing):
        while True:
            await tick()
            if chance.random() < 0.05:
                thing.body.vx = chance.choice((0, 90, -113.0, chance.uniform(-400, 400)))
                thing.body.vy = chance.uniform(-300, 50)
                thing.speed = thing.body.vx

    world.space.add_shape(Block([[place() for _ in range(5)]]))
    for kind in [Body] * 20 + [Platform] * 3 + [Sensor] * 3:
        size = chance.uniform(5, 40), chance.uniform(5, 30)
        body = kind(*size, solid=chance.random() < 0.4, step=3.3, corner=2.1)
        world.spawn(Thing(body), place()).start(fidget)
    return [world.step() or world.state().hex() for _ in range(400)]


def demo(stage, game, level):
    run = Replay.demo(stage, game, level, check=False)
    while not run.done:
        run.step()
    return run.recording.hashes.hex()


def trials(stage):
    def stepped(body=None, **fields):
        world = Game(HILLS).load(stage)
        body = world.spawn(Thing(body or Body(10, 10)), (60, 20)).body
        for name, value in fields.items():
            setattr(body, name, value)
        for _ in range(30):
            world.step()
        return repr(body), world.state().hex()

    def overridden():
        body = Body(10, 10)
        with body.override(gravity_scale=2, solid=1, vx=3):
            inside = body.gravity_scale == 2, body.solid, body.vx == 3
        return inside, body.gravity_scale, body.solid, body.vx

    def listed_grid():
        world = Game(HILLS).load(stage)
        world.space.add_grid(lambda x, y: (Block(solid=1),), [0, -1, 1, 1], [8, 8], [0, 0], 0)
        return world.space.solid_at(4, -4)

    def weak(body):
        return weakref.ref(body)() is body

    return {
        "subclass": lambda: stepped(Heavy()),
        "copy": lambda: (copy.copy(Heavy()).mass, stepped(copy.copy(Heavy()))),
        "deep copy": lambda: stepped(copy.deepcopy(Heavy())),
        "weak reference": lambda: [weak(kind()) for kind in (Body, Sensor, Platform, Heavy)],
        "ints for floats": lambda: stepped(vx=50, vy=-3, gravity=900, step=2, x=70, width=12),
        "ints for bools": lambda: stepped(solid=1, one_way=0, pushed_out=0),
        "other numbers": lambda: stepped(vx=Fraction(1, 2), gravity_scale=True),
        "mypyc's error value": lambda: stepped(vx=-113.0, gravity=-113.0),
        "enum for a category": lambda: stepped(category=Team.RED, ignores=[Team.RED]),
        "lists for tuples": listed_grid,
        "override": overridden,
        "bad category": lambda: Body(10, 10, category=None),
        "bad field": lambda: stepped(speed=3),
        "bad override": lambda: Body().override(gravty=0).__enter__(),
        "bad size": lambda: Body(-1, 10),
        "bad speed": lambda: stepped(vx=math.inf),
        "bad place": lambda: stepped(x=math.nan),
        "bad probe": lambda: Body().free(1, 0),
    }


def outcome(trial):
    try:
        return repr(trial())
    except Exception as error:
        return f"raised {type(error).__name__}: {error}"


async def main():
    game = find_game("hoptick_game")
    async with open_stage() as stage:
        hashes = {f"brawl {seed}": brawl(stage, seed) for seed in range(6)}
        hashes |= {level: demo(stage, game, level) for level in game.named_levels}
        outcomes = {name: outcome(trial) for name, trial in trials(stage).items()}
    print(json.dumps({"hashes": hashes, "outcomes": outcomes}))


trio.run(main)
