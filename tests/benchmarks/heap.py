"""A heap of 500 crates in a pit, as rigid bodies and on bare pymunk with its default settings."""

import functools

import pymunk
import trio
from timing import best_seconds

from hoptick import Entity, Game, Level, Tile, open_stage
from hoptick.rigid import RigidBody

COUNT, COLUMNS, SIDE, WIDTH, FLOOR, SETTLING_TICKS = 500, 25, 20, 640, 640, 300
FALLING_TICKS = 120
PLACES = [
    (30 + 24 * (n % COLUMNS) + 5 * (n // COLUMNS % 2), FLOOR - 20 - 24 * (n // COLUMNS))
    for n in range(COUNT)
]
WALLS = (-64, FLOOR, WIDTH + 128, 64), (-64, 0, 64, FLOOR), (WIDTH, 0, 64, FLOOR)


class Crate(Entity):
    body = RigidBody(SIDE, SIDE)


def bare_heap() -> pymunk.Space:
    space = pymunk.Space()
    space.gravity = 0, 1200
    for x, y, width, height in WALLS:
        wall = pymunk.Poly.create_box_bb(space.static_body, pymunk.BB(x, y, x + width, y + height))
        wall.friction = 1
        space.add(wall)
    for place in PLACES:
        body = pymunk.Body(1, pymunk.moment_for_box(1, (SIDE, SIDE)))
        body.position = place
        box = pymunk.Poly.create_box(body, (SIDE, SIDE))
        box.friction = 0.7
        space.add(body, box)
    return space


def build(world) -> None:
    for x, y, width, height in WALLS:
        world.fill(Tile(), x, y, columns=width // 32, rows=height // 32)
    for place in PLACES:
        world.spawn(Crate, place)


async def measure(quick: bool) -> list[float]:
    bare = bare_heap()
    async with open_stage() as stage:
        world = Game(Level(setup=build)).load(stage)
        world.settle()
        steps = [world.step, lambda: bare.step(1 / 60)]
        await best_seconds(steps, 1, SETTLING_TICKS)
        return await best_seconds(steps, 4 if quick else 10, 30)


def compare(quick: bool) -> list[float]:
    return trio.run(measure, quick)


async def measure_fall(rounds: int) -> list[float]:
    best = []
    async with open_stage() as stage:
        for _ in range(rounds):
            world, bare = Game(Level(setup=build)).load(stage), bare_heap()
            steps = [world.step, functools.partial(bare.step, 1 / 60)]
            await best_seconds(steps, 1, 1)
            best.append(await best_seconds(steps, 1, FALLING_TICKS))
            world.close()
    return [min(side) for side in zip(*best, strict=True)]


def compare_falling(quick: bool) -> list[float]:
    return trio.run(measure_fall, 2 if quick else 5)
