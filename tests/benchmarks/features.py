"""Shapes, bounce, paths and rigid bodies, in small and large numbers, crowded and sparse.

It prints the CPU microseconds of a tick for each body.
"""

import argparse
import math
import random

import builds
import trio
from timing import best_seconds

COUNTS = (20, 1000)
SPACINGS = {"crowded": 28, "sparse": 160}
"""The mean distance in px between two bodies."""
DART = (12, 0), (-9, 8), (-4, 0), (-9, -8)


def cases() -> dict:
    """For each name: the body of an entity, and its behaviour or None."""
    # These import hoptick, which must come after the choice of a build.
    from hoptick import Body, Sensor, tick
    from hoptick.rigid import RigidBody

    async def feel(thing):
        async for _ in thing.body.touches(type(thing)):
            pass

    async def spin(thing, degrees=2):
        thing.start(feel)
        while True:
            thing.body.angle += degrees
            await tick()

    async def count_hits(thing):
        async for _ in thing.body.hits():
            pass

    async def look_round(thing):
        space = thing.world.space
        while True:
            space.nearest(thing.x + 40, thing.y, type(thing))
            space.ray((thing.x, thing.y), (thing.x + 200, thing.y + 90), type(thing), thing)
            await tick()

    async def seek(thing):
        goal = thing.world.find(type(thing))
        while True:
            thing.world.space.path(thing, goal)
            await tick()

    return {
        "boxes that feel each other": (Sensor(16, 16), feel),
        "circles that feel each other": (Sensor(radius=8), feel),
        "capsules that feel each other": (Sensor(24, 8, radius=4, angle=30), feel),
        "darts that feel each other": (Sensor(polygon=DART), feel),
        "darts that also turn": (Sensor(polygon=DART), spin),
        "darts that turn fast": (Sensor(polygon=DART), lambda thing: spin(thing, 15)),
        "circles: `nearest` and a `ray`": (Sensor(radius=8), look_round),
        "balls that bounce off walls": (Body(radius=6, bounce=1, gravity=0), count_hits),
        "balls that bounce off each other": (Body(radius=6, bounce=1, gravity=0, solid=True), None),
        "solid boxes that jostle": (Body(12, 12, gravity=0, solid=True), None),
        "a `path` on every tick": (Body(12, 12, gravity=0), seek),
        "rigid balls": (RigidBody(radius=6, bounce=0.9, gravity=0), None),
        "rigid crates that fall": (RigidBody(14, 14), None),
        "rigid crates that report hits": (RigidBody(14, 14), count_hits),
    }


async def seconds_each(stage, template, script, count: int, spacing: int) -> float:
    """Time a walled square with scattered posts, in which the bodies start at random velocities."""
    from hoptick import Entity, Game, Tile, World

    class Thing(Entity):
        body, behaviours = template, () if script is None else (script,)

    world, chance = World(stage, Game()), random.Random(1)
    columns = math.ceil(math.sqrt(count))
    tiles = math.ceil(columns * spacing / 32) + 1
    for left, top, across, down in (-1, -1, tiles + 2, 1), (-1, tiles, tiles + 2, 1):
        world.fill(Tile(), left * 32, top * 32, across, down)
        world.fill(Tile(), top * 32, left * 32, down, across)
    for number in range(count):
        x, y = (16 + spacing * each for each in divmod(number, columns))
        body = world.spawn(Thing, (x, y)).body
        body.vx, body.vy = chance.uniform(-90, 90), chance.uniform(-90, 90)
        if spacing > 64 and chance.random() < 0.3:
            world.fill(Tile(), x + 48, y + 48, 1, 1)
    await best_seconds([world.step], 1, 20)
    (seconds,) = await best_seconds([world.step], 3, 8)
    world.close()
    return seconds / count


async def print_table(words: list[str]) -> None:
    from hoptick import open_stage

    layouts = [(count, name) for name in SPACINGS for count in COUNTS]
    print(f"{'':34}", *(f"{f'{count:,} {name}':>14}" for count, name in layouts))
    async with open_stage() as stage:
        for name, case in cases().items():
            if not words or any(word in name for word in words):
                times = [await seconds_each(stage, *case, n, SPACINGS[way]) for n, way in layouts]
                print(f"{name:34}", *(f"{each * 1e6:14.1f}" for each in times), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only the cases whose names hold one of these")
    parser.add_argument("--compiled", action="store_true", help="use the compiled build")
    options = parser.parse_args()
    builds.use_kernel(builds.compiled_kernel() if options.compiled else None)
    trio.run(print_table, options.words)
