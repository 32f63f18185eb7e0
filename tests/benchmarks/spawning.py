"""What it costs for entities to come and go: on average, and in the worst frame of a minute."""

import statistics
import time

import trio
from bullets import Work, fire_entities, framed_world, spawn_foes
from timing import best_seconds
from wide_cases import come_and_go
from wide_levels import Walker, load

from hoptick import open_stage

SPAWN_BUDGET = 25e-6
TICKS_A_MINUTE = 3600


async def time_spawns(count: int, rounds: int) -> list[float]:
    async with open_stage() as stage:
        world, places = load(stage, count)
        (seconds,) = await best_seconds([come_and_go(world, places, Walker)], rounds, 2)
        return [seconds / count, SPAWN_BUDGET]


def spawn_and_end(quick: bool, count: int = 1000) -> list[float]:
    """CPU seconds to spawn an entity with a body and a behaviour, run it a tick, and end it."""
    return trio.run(time_spawns, count, 4 if quick else 10)


async def time_frames(work: Work, count: int) -> list[float]:
    async with open_stage() as stage:
        world, frame = framed_world(stage)
        fire_entities(world, work, spawn_foes(world, work))
        times = []
        for _ in range(work.life + count):
            start = time.process_time()
            frame()
            times.append(time.process_time() - start)
        steady = times[work.life :]
        return [max(steady), 3 * statistics.median(steady)]


def worst_frame(quick: bool, **sizes) -> list[float]:
    """The worst frame of `bullets` at 1,020 spawns a second, and three times the median frame."""
    work = Work(**{"rate": 17, **sizes})
    return trio.run(time_frames, work, TICKS_A_MINUTE // 4 if quick else TICKS_A_MINUTE)
