"""No error is lost or blamed on another: not in a condition, and not before a cleanup."""

import contextlib

import pytest
import trio

from hoptick import (
    BehaviourError,
    GameError,
    Property,
    Signal,
    all_of,
    condition,
    during,
    race,
    tick,
    ticks,
    until,
)


async def inside(block):
    with block:
        await ticks(50)


@pytest.mark.parametrize(
    "use",
    [
        lambda _, bad: bad,
        lambda _, bad: inside(until(bad)),
        lambda _, bad: inside(during(~bad)),
        lambda _, bad: race(bad, ticks(50)),
        lambda _, bad: race(bad, trio.sleep_forever()),
        lambda _, bad: inside(until(all_of(bad, ticks(50)))),
        lambda me, bad: me.controls["jump"].press(when=bad),
        lambda me, bad: inside(until(me.controls["jump"].press(when=bad))),
        lambda me, bad: inside(until(me.controls["jump"].press(when=bad, buffer=0.1))),
    ],
)
async def test_an_error_in_a_condition_is_blamed_on_its_behaviour(sim, thing, use):
    def test():
        return thing.world.tick > 2 and thing.tagret

    async def slip(me):
        await use(me, condition(test))

    thing.start(slip)
    await sim.step(2)
    line = test.__code__.co_firstlineno + 1
    with pytest.raises(BehaviourError, match=rf"slip of Entity#1 on tick 3 at .*py:{line}: .*tagr"):
        await sim.tap("jump")


@pytest.mark.parametrize("kind", ["signal", "property"])
async def test_whoever_woke_the_condition_is_not_blamed(sim, thing, kind):
    hit, health = Signal(), Property(3)

    async def listener(_):
        await inside(until(hit.where(lambda n: n < 0) if kind == "signal" else health < 0))

    async def sender(_):
        await tick()
        hit.emit("a")
        health.value = "a"

    thing.start(listener)
    sending = thing.start(sender)
    with pytest.raises(BehaviourError, match=r"listener of .*test_lost_errors.*TypeError"):
        await sim.step(2)
    assert sending.completed


async def test_an_error_in_a_tests_condition_is_raised_after_a_whole_tick(sim, world):
    with pytest.raises(ZeroDivisionError):
        await sim.until(condition(lambda: 1 / (3 - world.tick) < 0))
    assert (world.tick, world._scheduler.half_tick) == (3, 7)


@pytest.mark.parametrize("test", [True, trio.sleep_forever])
def test_a_condition_needs_a_plain_function(test):
    with pytest.raises(GameError, match="`condition` needs"):
        condition(test)


class Door:
    async def __aenter__(self):
        pass

    async def __aexit__(self, *_):
        await ticks(9999)


@contextlib.asynccontextmanager
async def fading():
    try:
        yield
    finally:
        await ticks(9999)


async def in_finally():
    try:
        raise KeyError
    finally:
        await ticks(9999)


async def in_an_endless_finally():
    try:
        raise KeyError
    finally:
        while True:
            await tick()


async def in_trios_sleep():
    try:
        raise KeyError
    finally:
        await trio.sleep(999)


async def in_an_exit():
    async with Door():
        raise KeyError


async def in_a_generators_exit():
    async with fading():
        raise KeyError


async def before_a_bare_raise():
    try:
        raise KeyError
    except KeyError:
        await ticks(9999)
        raise


async def in_a_race():
    await race(in_finally(), trio.sleep_forever())


async def beside_another_tasks_cleanup():
    async def slow():
        try:
            await trio.sleep_forever()
        finally:
            with trio.CancelScope(shield=True):
                await ticks(20)

    async with trio.open_nursery() as nursery:
        nursery.start_soon(slow)
        await tick()
        raise KeyError


async def in_a_nursery():
    try:
        raise KeyError
    finally:
        await race(ticks(9999), trio.sleep_forever())


async def while_another_error_is_dealt_with():
    try:
        raise ValueError
    except ValueError:
        await in_finally()


async def while_its_cleanup_deals_with_another():
    try:
        raise KeyError
    finally:
        try:
            raise ValueError
        except ValueError:
            await ticks(9999)


async def under_an_unrelated_except():
    try:
        await in_finally()
    except ValueError:
        return


async def cut_short(sim, thing, script, way):
    async def attack(_):
        with until(ticks(5 if way == "until" else 9999)):
            with trio.move_on_after(0.1 if way == "deadline" else 999) as scope:
                scope.shield = way == "shielded close"
                await script()

    behaviour = thing.start(attack)
    await sim.step(3)
    if way.endswith("close"):
        return thing.world.close()
    {"end": thing.end, "cancel": behaviour.cancel}.get(way, list)()
    await sim.step(30)


WAYS = ["end", "cancel", "until", "deadline", "close", "shielded close"]


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    "script",
    [
        in_finally,
        in_an_endless_finally,
        in_trios_sleep,
        in_an_exit,
        in_a_generators_exit,
        before_a_bare_raise,
        in_a_race,
        beside_another_tasks_cleanup,
        in_a_nursery,
        while_another_error_is_dealt_with,
        while_its_cleanup_deals_with_another,
        under_an_unrelated_except,
    ],
)
async def test_an_error_is_not_lost_when_its_cleanup_is_cut_short(sim, thing, script, way):
    with pytest.raises(BehaviourError, match=r"attack of .*test_lost_errors.py:\d+: KeyError"):
        await cut_short(sim, thing, script, way)


async def caught():
    try:
        raise KeyError
    except KeyError:
        await ticks(9999)


async def caught_and_cleaning_up():
    try:
        raise KeyError
    except Exception as error:
        with contextlib.nullcontext(error):
            while True:
                await tick()


async def about_to_be_caught():
    try:
        await in_finally()
    except (ValueError, LookupError):
        return


async def about_to_be_caught_in_another_task():
    try:
        await race(in_finally(), trio.sleep_forever())
    except KeyError:
        return


async def about_to_be_suppressed():
    with contextlib.suppress(KeyError):
        await in_finally()


async def caught_by_a_context_manager():
    @contextlib.asynccontextmanager
    async def forgiving():
        try:
            yield
        except KeyError:
            await ticks(9999)

    async with forgiving():
        raise KeyError


async def with_a_time_out_in_its_cleanup():
    async def fail():
        try:
            raise KeyError
        finally:
            with until(ticks(1)):
                await ticks(9)
            await trio.sleep(1 / 60)

    with pytest.raises(KeyError):
        await fail()


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    "script",
    [
        caught,
        caught_and_cleaning_up,
        about_to_be_caught,
        about_to_be_caught_in_another_task,
        about_to_be_suppressed,
        caught_by_a_context_manager,
        with_a_time_out_in_its_cleanup,
    ],
)
async def test_an_error_that_the_game_deals_with_is_no_failure(sim, thing, script, way):
    await cut_short(sim, thing, script, way)
    assert not thing.world._scheduler.fibers
