"""Time, conditions, properties, signals and their combinations."""

import itertools

import pytest
import trio
from hypothesis import given, settings
from hypothesis import strategies as st

from hoptick import (
    Entity,
    GameError,
    Property,
    Signal,
    after_physics,
    all_of,
    before_physics,
    condition,
    during,
    ease,
    override,
    paint,
    race,
    seconds,
    tick,
    ticks,
    tween,
    until,
    whenever,
)

FLOOR = "P\n#"
PHASES = [tick, before_physics, after_physics, paint]


@pytest.mark.parametrize("phase", PHASES)
@pytest.mark.parametrize("count", [0, 1, 2, 7])
async def test_a_wait_of_n_ticks_from_any_phase_takes_exactly_n(sim, world, phase, count):
    async def script(_):
        await phase()
        start = world.tick
        await ticks(count)
        return world.tick - start

    await sim.until(behaviour := world.start(script))
    assert behaviour.result == count


@pytest.mark.parametrize(("time", "count"), [(0.1, 6), (0.101, 7), (0.15, 9), (1, 60), (1e-6, 1)])
async def test_seconds_round_up_to_whole_ticks(sim, world, time, count):
    await sim.until(seconds(time))
    assert world.tick == count


@pytest.mark.parametrize("make", [lambda: ticks(1.5), lambda: ticks(-1), lambda: seconds(1e999)])
def test_an_impossible_duration_is_refused(make):
    with pytest.raises(GameError, match="a duration must be"):
        make()


async def test_phases_come_in_order_whatever_the_age_of_who_waits(sim, world):
    log = []
    for phase in reversed(PHASES):
        world.root.on(phase(), lambda phase=phase: log.append((world.tick, phase)))
    await sim.step(2)
    assert log == [(number, phase) for number in (1, 2) for phase in PHASES]


async def test_a_wait_for_a_state_that_holds_returns_at_once(sim):
    world = sim.load(FLOOR)
    gone = world.spawn(Entity)
    gone.end()
    await sim.tap("sprint")
    await sim.step(3)

    async def script(hero):
        await hero.body.grounded
        await gone.ended
        await hero.controls["sprint"].up

    behaviour = sim.hero.start(script)
    world.settle()
    assert behaviour.completed


async def test_an_edge_waits_for_the_next_change_even_if_the_state_holds(sim, world):
    lit = Property(True)
    behaviour = world.start(lit.rises())
    for value, running in (True, True), (False, True), (True, False):
        lit.value = value
        await sim.step()
        assert behaviour.running is running


@pytest.mark.parametrize(("a", "b"), list(itertools.product([False, True], repeat=2)))
def test_conditions_combine_and_read_as_booleans(a, b):
    x, y = Property(a), Property(b)
    assert [bool(each) for each in (x | y, x & y, ~x, x == y)] == [a or b, a and b, not a, a == b]


async def test_a_condition_holds_when_its_waiter_resumes(sim, world):
    health = Property(3, "health")
    behaviour = world.start(health <= 0)
    await sim.step()
    health.value = 0
    health.value = 1
    await sim.step()
    assert behaviour.running and "awaits health <= 0" in sim.tree()
    health.value = -1
    await sim.step()
    assert behaviour.completed


async def test_any_function_can_be_a_condition(sim):
    sim.load("P\n.\n.\n.\n#")
    await sim.until(condition(lambda: sim.hero.body.vy > 100))
    assert sim.tick == 8


async def test_async_for_gets_every_signal_even_while_busy_and_await_gets_the_next(sim, world):
    rung, each = Signal[int](), []

    async def slow(value):
        each.append(value)
        await ticks(2)

    world.root.on(rung, slow)
    first, odd = world.start(rung), world.start(rung.where(lambda n: n % 2))
    await sim.step()
    for value in 2, 3, 4:
        rung.emit(value)
    await sim.step(6)
    assert (each, first.result, odd.result) == ([2, 3, 4], 2, 3)


async def test_once_reacts_once_and_on_a_condition_each_time_it_comes_true(sim, world):
    lit, once, each = Property(True), [], []
    world.root.once(lit.changes(), once.append)
    world.root.on(lit, lambda: each.append(world.tick))
    for value in True, True, False, True, True:
        await sim.step()
        lit.value = value
    assert (once, each) == ([False], [0, 4])


async def test_whenever_runs_now_and_once_for_changes_made_together(sim, world):
    a, b, log = Property(1), Property("x"), []
    world.root.on(whenever(a, b), lambda: log.append(f"{a}{b}"))
    await sim.step()
    a.value, b.value = 2, "y"
    await sim.step()
    a.value = 2
    await sim.step()
    assert log == ["1x", "2y"]


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
@pytest.mark.parametrize("in_coroutines", [(), (0,), (0, 1)])
async def test_of_two_waits_in_one_tick_the_first_listed_wins(sim, world, order, in_coroutines):
    signals = Signal[str](), Signal[str]()

    async def helper(signal):
        return await signal

    runners = [helper(s) if n in in_coroutines else s for n, s in enumerate(signals)]
    behaviour = world.start(race(*runners))
    await sim.step()
    for n in order:
        signals[n].emit(f"from {n}")
    await sim.step()
    assert behaviour.result == (0, "from 0")
    assert not signals[0]._watchers and not signals[1]._watchers


async def test_a_losing_coroutine_cleans_up_before_the_winner_goes_on(sim, world):
    log = []

    async def loser():
        try:
            await trio.sleep_forever()
        finally:
            log.append("cleanup")

    async def script(_):
        log.append((await race(loser(), ticks(3))).place)

    await sim.until(world.start(script))
    assert (log, world.tick, world._scheduler.timers) == (["cleanup", 1], 3, {})


async def test_all_of_gives_every_value_when_the_last_has_come(sim, world):
    rung = Signal[str]()

    async def helper():
        await ticks(5)
        return "helped"

    plain, mixed = world.start(all_of(ticks(3), rung, rung)), world.start(all_of(helper(), rung))
    await sim.step()
    rung.emit("ding")
    await sim.until(plain)
    assert (world.tick, plain.result) == (3, [None, "ding", "ding"])
    await sim.until(mixed)
    assert (world.tick, mixed.result) == (5, ["helped", "ding"])


@pytest.mark.parametrize(("work", "cut"), [(4, False), (5, True)])
async def test_until_cuts_a_block_short_when_its_wait_comes_first(sim, world, work, cut):
    async def script(_):
        with until(ticks(5)) as limit:
            await ticks(work)
        return limit.cancelled_caught

    await sim.until(behaviour := world.start(script))
    assert behaviour.result is cut and not world._scheduler.timers


async def test_during_runs_a_block_only_while_its_condition_holds(sim, world):
    log = []

    async def script(_):
        button = world.controls()["sprint"]
        await button
        with during(button):
            while True:
                log.append(world.tick)
                await tick()

    behaviour = world.start(script)
    await sim.tap("sprint", ticks=3)
    await sim.step()
    assert log == [1, 2, 3] and behaviour.completed


async def test_trio_works_inside_behaviours_in_game_time(sim, world):
    send, receive = trio.open_memory_channel(0)
    log = []

    async def produce(_):
        await trio.sleep(0.5)
        await send.send("parcel")

    async def consume(_):
        log.append((await receive.receive(), world.tick))
        with trio.move_on_after(0.25):
            await Signal()
        log.append(world.tick)

    world.start(produce)
    await sim.until(world.start(consume))
    assert log == [("parcel", 30), 45]


@settings(derandomize=True, deadline=None, database=None)
@given(st.permutations(range(5)))
def test_overrides_may_end_in_any_order(ending):
    target = Property("base")
    blocks = {n: target.override(n) for n in range(5)}
    for block in blocks.values():
        block.__enter__()
    for n in ending:
        assert target.value == max(blocks)
        blocks.pop(n).__exit__(None, None, None)
    assert target.value == "base"


def test_a_misspelt_override_changes_nothing_and_suggests_a_name():
    class Hero(Entity):
        speed = Property(1)

    hero = Hero()
    with pytest.raises(GameError, match="did you mean 'player'"), override(hero, speed=2, playr=1):
        pass
    assert hero.speed.value == 1


async def test_a_tween_steps_each_tick_and_lands_exactly(sim, thing):
    thing.colour, path = (0, 100), []
    thing.on(paint(), lambda: path.append((thing.x, thing.colour)))
    await sim.until(thing.start(tween(thing, ticks(2), ease.accelerate, x=0.3, colour=(8, 0))))
    assert path == [(0.075, (2, 75)), (0.3, (8, 0))]


@pytest.mark.parametrize("name", [name for name in vars(ease) if name[0] != "_"])
def test_every_curve_goes_from_0_to_1(name):
    assert [getattr(ease, name)(t) for t in (0, 1)] == pytest.approx([0, 1])


async def test_a_declared_property_is_set_by_assignment_and_prints_its_value(sim, world):
    world.finished = True
    world.deaths += 3
    world.deaths -= 1
    assert (str(world.deaths), f"{world.deaths:02}") == ("2", "02")
    assert await sim.until(world.finished & (world.deaths == 2)) is None and world.tick == 0
