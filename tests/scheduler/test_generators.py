"""A behaviour's async generator cleans up in game time, on the tick in which it is dropped."""

import contextlib
import gc

import pytest
import trio

from hoptick import BehaviourError, Body, Entity, Game, tick, ticks, until
from hoptick.replay import Replay


@pytest.fixture
def log():
    return []


@pytest.fixture
def count(world, log):
    """Makes a generator of ticks. Its cleanup waits for `linger` of them, and is logged."""

    async def count(name="closed", linger=0):
        try:
            while True:
                await tick()
                yield world.tick
        finally:
            if linger:
                with trio.CancelScope(shield=True):
                    await ticks(linger)
            log.append((name, world.tick))

    return count


async def take(generator, turns):
    for _ in range(turns):
        await anext(generator)


async def test_cleanup_runs_before_the_line_after_the_loop(sim, thing, count, log):
    async def script(_):
        async for now in count():
            if now == 3:
                break
        log.append("after")
        await ticks(9)

    thing.start(script)
    await sim.step(9)
    assert log == [("closed", 3), "after"]


@pytest.mark.parametrize("linger", [0, 2])
@pytest.mark.parametrize("kept", ["nowhere", "variable", "cycle"])
@pytest.mark.parametrize("way", ["return", "error", "cancel", "end", "until", "close"])
async def test_every_way_out_cleans_up_on_its_tick(sim, thing, count, log, way, kept, linger):
    world = thing.world

    async def loop():
        box = []

        def keep(generator):
            box.extend({"nowhere": [], "variable": [generator], "cycle": [generator, box]}[kept])
            return generator

        async for now in keep(count(linger=linger)):
            if now == 3:
                if way == "return":
                    return
                if way == "error":
                    raise KeyError
                await ticks(99)

    async def script(_):
        with until(ticks(4 if way == "until" else 99)):
            await loop()

    behaviour = thing.start(script)
    with pytest.raises(BehaviourError) if way == "error" else contextlib.nullcontext():
        await sim.step(4)
    {"cancel": behaviour.cancel, "end": thing.end, "close": world.close}.get(way, list)()
    if way != "close":
        await sim.step(5)
    assert log == [("closed", (3 if way in ("return", "error") else 4) + linger)]


@pytest.mark.parametrize("collect_on", [None, 3, 4])
async def test_the_cycle_collector_does_not_choose_the_tick(sim, thing, count, log, collect_on):
    async def script(_):
        box = [count()]
        box.append(box)
        await take(box[0], 2)
        del box
        await ticks(4)

    thing.start(script)
    for now in range(9):
        if now == collect_on:
            gc.collect()
        await sim.step()
    assert log == [("closed", 6)]


@pytest.mark.parametrize("way", ["replace", "end", "close"])
async def test_one_in_an_attribute_outlives_its_behaviour(sim, thing, count, log, way):
    thing.steps = {"walk": count()}
    for _ in range(2):
        await sim.until(thing.start(take(thing.steps["walk"], 2)))
    assert log == []
    {"replace": thing.steps.clear, "end": thing.end, "close": thing.world.close}[way]()
    if way != "close":
        await sim.step(3)
    assert log == [("closed", 4)]


async def test_a_shared_one_outlives_the_entity_that_began_it(sim, world, thing, count, log):
    shared = count()
    await sim.until(thing.start(take(shared, 1)))
    thing.end()
    await sim.until(world.start(take(shared, 2)))
    world.close()
    assert log == [("closed", 3)]


async def test_nested_ones_clean_up_from_the_inside(sim, thing, count, log):
    async def outer():
        try:
            async for now in count("inner"):
                yield now
        finally:
            log.append(("outer", thing.world.tick))

    async def script(_):
        async for _ in outer():
            break

    await sim.until(thing.start(script))
    assert log == [("inner", 1), ("outer", 1)]


@pytest.mark.parametrize("wait", [lambda: ticks(6), lambda: trio.sleep(0.1)])
@pytest.mark.parametrize(("ends_on", "expected"), [(99, ["after", 7]), (3, ["after"])])
async def test_a_cleanup_waits_beside_the_loop_and_ends_with_its_entity(
    sim, thing, log, wait, ends_on, expected
):
    async def fading():
        try:
            yield await tick()
        finally:
            await wait()
            log.append(thing.world.tick)

    async def script(_):
        async for _ in fading():
            break
        log.append("after")

    thing.start(script)
    thing.once(ticks(ends_on), thing.end)
    await sim.step(9)
    assert log == expected


@pytest.mark.parametrize("delay", [0, 2])
async def test_an_error_in_cleanup_is_blamed_on_the_behaviour(sim, thing, delay):
    async def fragile():
        try:
            yield await tick()
        finally:
            await ticks(delay)
            raise KeyError

    async def script(_):
        async for _ in fragile():
            break

    thing.start(script)
    with pytest.raises(BehaviourError, match=f"script of Entity#1 on tick {1 + delay} at .*KeyE"):
        await sim.step(9)


@pytest.mark.parametrize("linger", [0, 2])
async def test_its_scopes_and_nurseries_go_with_it(sim, thing, count, log, linger):
    async def busy():
        with until(ticks(50)):
            async with trio.open_nursery() as nursery:
                nursery.start_soon(trio.sleep_forever)
                try:
                    yield await tick()
                finally:
                    await ticks(linger)
                    log.append(thing.world.tick)

    async def script(_):
        with until(ticks(5)) as scope:
            async for _ in busy():
                break
            await ticks(9)
        return scope.cancelled_caught

    behaviour = thing.start(script)
    await sim.until(behaviour)
    assert (log, behaviour.result, sim.tick) == ([1 + linger], True, 5)
    assert not thing.world._scheduler.fibers


async def test_the_scopes_of_whoever_drops_it_stay(sim, thing, count, log):
    async def script(_):
        await take(generator := count(linger=2), 1)
        with until(ticks(4)):
            del generator
            await ticks(9)

    await sim.until(thing.start(script))
    assert (log, sim.tick) == ([("closed", 3)], 5)


async def test_a_time_out_around_a_yield_is_explained(sim, thing):
    async def limited():
        with until(ticks(2)):
            yield

    async def script(_):
        async for _ in limited():
            await ticks(9)

    thing.start(script)
    with pytest.raises(BehaviourError, match=r"script of .*test_generators.*around the `async for"):
        await sim.step(9)


async def test_finished_generators_leave_nothing_behind(sim, thing):
    async def once():
        yield await tick()

    async def script(_):
        while True:
            async for _ in once():
                pass

    thing.start(script)
    await sim.step(50)
    assert len(thing.world._scheduler.generators.started) == 1


async def test_a_test_a_launched_game_and_a_replay_agree(sim):
    async def weightless(hero):
        with hero.body.override(gravity_scale=0):
            while True:
                await tick()
                yield hero.world.tick

    async def hover(hero):
        async for now in weightless(hero):
            if now == 5:
                break

    class Hero(Entity):
        body = Body(24, 32)
        behaviours = (hover,)

    game, heights = Game("P\n.\n.\n.\n#", Hero), []
    for start in sim.launch, sim.load:
        start(game=game)
        await sim.until(lambda: sim.tick == 15)
        heights.append(sim.hero.y)
    replay = Replay(sim.stage, game, sim.run.recording, check=False)
    replay.finish()
    assert heights == [replay.world.hero.y] * 2 and replay.world.hero.body.vy > 0
