"""Path-finding on a map of 200 x 200 tiles: one path against arcade's A*, and 300 chasers.

ARCADE_PYTHON may name another Python that has arcade.
"""

import json
import math
import os
import random
import statistics
import subprocess
import sys
import time
from importlib.util import find_spec

import paths_peer
import trio
from paths_peer import BODY, SIDE, TILE, open_cells, time_each, walls

from hoptick import Body, Entity, Game, open_stage
from hoptick.moves import Chase, walk_path

CHASERS, BUDGET = 300, 0.002


class Quarry(Entity):
    body = Body(BODY, BODY)


class Chaser(Entity):
    body = Body(BODY, BODY)
    behaviours = (Chase(100, near=math.inf, far=math.inf, kind=Quarry),)


def centre(cell):
    return (cell[0] + 0.5) * TILE, (cell[1] + 0.5) * TILE


def load(stage):
    solid = walls()
    rows = ["".join(".#"[(x, y) in solid] for x in range(SIDE)) for y in range(SIDE)]
    return Game("\n".join(rows), top_down=True).load(stage)


async def time_paths() -> list[float | None]:
    async with open_stage() as stage:
        world = load(stage)
        body = world.spawn(Quarry).body

        def find(a, b):
            body.teleport(*centre(a))
            return world.space.path(body, centre(b))

        return time_each(find)


def one_path(quick: bool):
    """The mean CPU seconds of the paths that arcade finds too, once each side knows the map."""
    if "ARCADE_PYTHON" not in os.environ and not find_spec("arcade"):
        return "it needs arcade: pip install -e '.[bench]'"
    command = [os.environ.get("ARCADE_PYTHON", sys.executable), paths_peer.__file__]
    theirs = json.loads(subprocess.check_output(command).splitlines()[-1])
    ours = trio.run(time_paths)
    assert None not in ours, "a path was not found"
    both = [pair for pair in zip(ours, theirs, strict=True) if pair[1] is not None]
    return [statistics.mean(side) for side in zip(*both, strict=True)]


async def time_chase(ticks: int) -> float:
    async with open_stage() as stage:
        world, cells, chance = load(stage), open_cells(), random.Random(3)
        quarry = world.spawn(Quarry, centre(cells[0]))
        crowd = [world.spawn(Chaser, centre(cell)) for cell in chance.sample(cells, CHASERS)]

        async def flee(quarry):
            while True:
                path = world.space.path(quarry, centre(chance.choice(cells[:4000])))
                await walk_path(quarry, path, 140)

        quarry.start(flee)
        for _ in range(30):  # The crowd's first search also reads the whole map.
            world.step()
        before = statistics.mean(each.body.distance_to(quarry) for each in crowd)
        start = time.process_time()
        for _ in range(ticks):
            world.step()
        seconds = (time.process_time() - start) / ticks
        after = statistics.mean(each.body.distance_to(quarry) for each in crowd)
        assert after < before - 300, "the crowd did not close in"
        return seconds


def chasers(quick: bool):
    """The mean CPU seconds of a whole tick, with a quarry that never stops, and the budget."""
    return trio.run(time_chase, 600 if quick else 2400), BUDGET
