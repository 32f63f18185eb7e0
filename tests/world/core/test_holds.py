"""`with world.hold():` takes whole ticks away from the rest of a level."""

import pytest
import trio
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import hoptick as ht
from hoptick import Body, Entity, Game, Level, Sprite, ticks, until
from hoptick.moves import Fall, Jump, Run
from hoptick_game import game as sample

ROOM = """
#............#
#.P..........#
####.........#
#............#
##############
"""


class Hero(Entity):
    body = Body(20, 28)
    sprite = Sprite("heroes/lab/walk_*.svg")
    behaviours = (Run(200), Fall(), Jump(height=40, time_to_top=0.3, coyote=0.1, buffer=0.3))


class Drifter(Entity):
    body = Body(8, 8, gravity=0, vx=60)
    sprite = Sprite("heroes/lab/walk_*.svg")


@pytest.fixture
def load(sim):
    return lambda: sim.load(ROOM, game=Game(Level(), Hero, assets=sample.assets))


def hold(world, wait, *exempt):
    async def holder(world):
        with world.hold(*exempt):
            await wait

    return world.start(holder)


async def busy(world, log):
    """Waits of every kind, in a loop."""
    while True:
        await ticks(7)
        log.append("timer")
        with until(ticks(5)):
            await ticks(99)
        log.append("until")
        await trio.sleep(0.05)
        log.append("sleep")
        await ht.after_physics()
        log.append(world._scheduler.phase.name)
        await ht.all_of(ht.tween(world.root, ticks(4), x=len(log)), ht.paint())
        await world.hero.sprite.reaches_frame(1)
        log.append("frame")


@settings(max_examples=25, suppress_health_check=list(HealthCheck), derandomize=True, deadline=None)
@given(start=st.integers(1, 45), length=st.integers(1, 30))
async def test_the_held_go_on_as_if_no_time_had_passed(sim, load, start, length):
    async def run(length):
        world, log, seen = load(), [], []
        world.start(busy(world, log))
        sim.hold("right")
        for number in range(60):
            if number == start and length:
                hold(world, ticks(length))
                await sim.step(length)
            await sim.step()
            hero, coyote = sim.hero, bool(sim.hero.body.grounded.within(0.1))
            seen.append((hero.x, hero.y, hero.sprite.frame, coyote, world.root.x, *log))
        return seen

    assert await run(length) == await run(0)


async def test_the_press_that_ends_a_hold_makes_no_jump_and_a_release_is_seen(sim, load):
    world = load()
    sim.hold("right")
    await sim.step(3)
    hold(world, world.controls()["jump"].press())
    presses = world.root.once(world.controls()["jump"].press(), lambda: None)
    await sim.step(2)
    assert world.held
    sim.release("right")
    y = sim.hero.y
    await sim.tap("jump")
    assert not world.held
    await sim.step(10)
    assert (sim.hero.y, sim.hero.body.vx, presses.running) == (y, 0, True)
    await sim.tap("jump", ticks=3)
    assert sim.hero.y < y


async def test_the_exempt_and_what_the_holder_spawns_and_awaits_go_on(sim, load):
    world = load()
    still, exempt = world.spawn(Drifter, (100, 10)), world.spawn(Drifter, (100, 20))
    child, errand = exempt.spawn(Drifter), still.start(ticks(10))

    async def holder(world):
        with world.hold(exempt):
            new = world.spawn(Drifter, (100, 30))
            await errand
            await still.sprite.reaches_frame(1)
            return new

    held = world.start(holder)
    await sim.until(held)
    assert still.x == 100
    assert exempt.x == child.x == held.result.x == pytest.approx(100 + world.tick)


async def test_an_entity_that_ends_while_held_cleans_up_at_once(sim, load):
    world, log = load(), []

    async def live(entity):
        try:
            await ticks(99)
        finally:
            log.append(world.tick)

    victim = world.spawn(Drifter)
    victim.start(live)
    hold(world, ticks(50))
    await sim.step(5)
    victim.end()
    world.settle()
    assert log == [5]


async def test_holds_that_begin_together_take_turns_and_end_however_their_blocks_do(sim, load):
    world = load()
    drifter = world.spawn(Drifter, (100, 10))
    first, second = hold(world, ticks(10)), hold(world, ticks(99))
    await sim.step(30)
    second.cancel()
    await sim.until(first)
    assert (world.tick, drifter.x) == (40, 100)
    await sim.step()
    assert drifter.x == 101


async def test_mistakes_with_a_hold_are_named(sim, load):
    async def forgets_with(world):
        world.hold()

    async def pauses(world):
        world.paused = True

    with pytest.raises(ht.GameError, match=r"world\.paused"), load().hold():
        pass
    for script, advice in (forgets_with, "put `with`"), (pauses, r"world\.hold\(\)"):
        load().start(script)
        with pytest.raises(ht.BehaviourError, match=advice):
            await sim.step()
