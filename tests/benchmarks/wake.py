"""What a behaviour costs when it wakes, and when it does not."""

import trio
import trio.testing
from timing import best_seconds

from hoptick import Entity, Game, Signal, World, open_stage, seconds, tick

COUNT = 1000


class Sleeper(Entity):
    alarm = Signal[None]()


def counters(stage, count: int) -> tuple[World, list[int]]:
    """A world whose behaviours only wait for the tick, and tell at its close how often it came."""
    world, totals = World(stage, Game()), []

    async def count_ticks(_):
        total = 0
        try:
            while True:
                await tick()
                total += 1
        finally:
            totals.append(total)

    for _ in range(count):
        world.spawn(Entity).start(count_ticks)
    world.settle()
    return world, totals


def race(slices: int) -> list[float]:
    lot, their_totals = trio.lowlevel.ParkingLot(), []

    async def count_ticks():
        total = 0
        try:
            while True:
                await lot.park()
                total += 1
        finally:
            their_totals.append(total)

    async def their_step():
        lot.unpark_all()
        while len(lot) < COUNT:
            await trio.lowlevel.checkpoint()

    # Each side has a Trio run to itself, or theirs would pay for our instrument.
    async def ours():
        async with open_stage() as stage:
            world, totals = counters(stage, COUNT)
            (best,) = await best_seconds([world.step], 4, 10)
        assert totals == [40] * COUNT
        return best

    async def theirs():
        their_totals.clear()
        async with trio.open_nursery() as nursery:
            for _ in range(COUNT):
                nursery.start_soon(count_ticks)
            await trio.testing.wait_all_tasks_blocked()
            (best,) = await best_seconds([their_step], 4, 10)
            nursery.cancel_scope.cancel()
        assert their_totals == [40] * COUNT
        return best

    turns = [(trio.run(ours), trio.run(theirs)) for _ in range(slices)]
    return [min(side) for side in zip(*turns, strict=True)]


def compare(quick: bool) -> list[float]:
    """CPU seconds to wake 1,000 behaviours once, and as many plain Trio tasks."""
    return race(4 if quick else 12)


async def _idle() -> list[float]:
    async with open_stage() as stage:
        crowded, bare = counters(stage, 100)[0], counters(stage, 100)[0]
        for _ in range(5000):
            sleeper = crowded.spawn(Sleeper)
            sleeper.once(sleeper.alarm, sleeper.end)
            sleeper.once(seconds(3600), sleeper.end)
        crowded.settle()
        return await best_seconds([crowded.step, bare.step], 30, 200)


def idle(quick: bool) -> list[float]:
    """CPU seconds a tick of 100 busy behaviours, with 10,000 waiting ones and without."""
    return trio.run(_idle)
