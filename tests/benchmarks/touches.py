"""A crowd in which a few large bodies listen for many small ones, against plain pygame."""

import random
from typing import NamedTuple

import pygame
import trio
from timing import best_seconds

from hoptick import Entity, Game, Sensor, World, open_stage

TICKS_A_SECOND = 60
QUERY_BUDGET = 5e-6


class Work(NamedTuple):
    many: int = 2000
    few: int = 300
    small: float = 8
    large: float = 20
    speed: float = 40
    width: float = 960
    height: float = 540


def fill(world: World, work: Work) -> tuple[list[Entity], list[Entity]]:
    """Spawn the small bodies and the large ones, which drift at random."""

    class Small(Entity):
        body = Sensor(work.small, work.small)

    class Large(Entity):
        body = Sensor(work.large, work.large)

        def setup(self):
            self.on(self.body.touches(Small), lambda: None)

    chance = random.Random(2)
    for kind in [Small] * work.many + [Large] * work.few:
        place = chance.uniform(0, work.width), chance.uniform(0, work.height)
        body = world.spawn(kind, place).body
        body.vx, body.vy = (chance.uniform(-work.speed, work.speed) for _ in "xy")
    return world.find_all(Small), world.find_all(Large)


def rect_of(entity: Entity) -> pygame.FRect:
    body = entity.body
    return pygame.FRect(body.left, body.top, body.width, body.height)


async def race(work: Work, rounds: int) -> list[float]:
    async with open_stage() as stage:
        world = World(stage, Game())
        smalls, larges = fill(world, work)
        movers = [
            (rect_of(each), each.body.vx / TICKS_A_SECOND, each.body.vy / TICKS_A_SECOND)
            for each in smalls + larges
        ]
        rects = [rect for rect, _, _ in movers]
        small_rects, large_rects = rects[: work.many], rects[work.many :]

        def theirs():
            for rect, dx, dy in movers:
                rect.move_ip(dx, dy)
            return [rect.collidelistall(small_rects) for rect in large_rects]

        await best_seconds([world.step, theirs], 1, 5)
        seconds = await best_seconds([world.step, theirs], rounds, 20)
        world.step()
        differing = [
            large
            for large, met in zip(larges, theirs(), strict=True)
            if bool(large.body.touching(type(smalls[0]))) != bool(met)
        ]
        assert len(differing) <= 1 + work.few / 100, "only pygame's rounding may differ"
        return seconds


def compare(quick: bool, **sizes) -> list[float]:
    """CPU seconds a tick: ours and pygame's."""
    return trio.run(race, Work(**sizes), 5 if quick else 10)


async def query(work: Work, rounds: int) -> list[float]:
    async with open_stage() as stage:
        world = World(stage, Game())
        smalls, larges = fill(world, work)
        kind, overlapping = type(smalls[0]), world.space.overlapping
        areas = [(rect.left, rect.top, rect.right, rect.bottom) for rect in map(rect_of, larges)]

        def ask():
            for left, top, right, bottom in areas:
                overlapping(left, top, right, bottom, kind)

        # A tick comes between the rounds, so that no round finds the last one's work done.
        _, seconds = await best_seconds([world.step, ask], rounds, 1)
        return [seconds / len(areas), QUERY_BUDGET]


def overlapping(quick: bool, **sizes) -> list[float]:
    """CPU seconds to find the small bodies in a rectangle the size of a large one."""
    return trio.run(query, Work(**sizes), 30 if quick else 100)
