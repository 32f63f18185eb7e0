"""A mistake gets a message that names the entity, behaviour, tick, line and likely fix."""

import asyncio
import re
import traceback

import pytest
import trio

from hoptick import BehaviourError, GameError, Property, Signal, Sprite, seconds, tick, ticks


async def failure(sim, thing, script):
    """The message, and the source of the line that it names."""
    thing.start(script)
    with pytest.raises(BehaviourError) as caught:
        await sim.step(5)
    message = str(caught.value)
    file, line = re.search(r" at (.+?\.py):(\d+)", message).groups()
    with open(file, encoding="utf-8") as source:  # noqa: PTH123
        return message, source.readlines()[int(line) - 1].strip(), caught.value


@pytest.mark.parametrize("after", [0, 3])
async def test_a_raise_names_entity_behaviour_tick_and_line(sim, thing, after):
    async def helper():
        await ticks(after)
        return 1 / 0

    async def fragile(_):
        async with trio.open_nursery() as outer, trio.open_nursery():
            outer.start_soon(helper)

    message, line, error = await failure(sim, thing, fragile)
    assert message.startswith(f"fragile of Entity#1 on tick {after} at ")
    assert message.endswith("ZeroDivisionError: division by zero") and line == "return 1 / 0"
    assert [frame.name for frame in traceback.extract_tb(error.__cause__.__traceback__)] == [
        "helper"
    ]


async def test_a_loop_on_a_state_that_holds_is_stopped(sim, thing):
    async def eager(_):
        ready = Property(True, "ready")
        while True:
            await ready

    message, line, _ = await failure(sim, thing, eager)
    assert "`ready` holds already" in message and "await tick()" in message
    assert line == "await ready"


async def test_a_wait_with_no_await_is_reported(sim, thing):
    async def hasty(_):
        seconds(1)
        await tick()

    message, line, _ = await failure(sim, thing, hasty)
    assert "put `await` before it" in message and line == "seconds(1)"


async def test_a_helper_with_no_await_is_reported(sim, thing):
    async def helper():
        await tick()

    async def hasty(_):
        helper()
        await tick()

    message, line, _ = await failure(sim, thing, hasty)
    assert "helper(): put `await` before it" in message and line == "helper()"


async def test_a_wait_that_is_kept_but_not_needed_is_no_mistake(sim, thing):
    async def prepared(me):
        spare = seconds(1)
        async for _ in ticks(1):
            break
        me.spare = str(spare)

    assert await sim.until(thing.start(prepared)) is True


async def test_a_press_is_not_a_condition(sim, thing):
    async def confused(me):
        if me.controls["jump"].press():
            await tick()

    message, _, _ = await failure(sim, thing, confused)
    assert "`jump: press` is an event to `await`" in message


@pytest.mark.parametrize("delay", [0, 1])
async def test_an_asyncio_call_is_explained(sim, thing, delay):
    async def foreign(_):
        await asyncio.sleep(delay)

    message, line, _ = await failure(sim, thing, foreign)
    assert "cannot call asyncio" in message and line == "await asyncio.sleep(delay)"


async def test_an_unknown_action_gets_near_matches(sim, thing):
    async def typo(me):
        await me.controls["jmup"].press()

    message, _, _ = await failure(sim, thing, typo)
    assert "unknown action 'jmup': did you mean 'jump'" in message


async def test_an_unknown_picture_gets_near_matches_with_no_window(sim, thing):
    async def typo(me):
        me.show(Sprite("things/sing.svg"))

    message, _, _ = await failure(sim, thing, typo)
    assert "things/sign.svg" in message


async def test_two_behaviours_that_signal_each_other_for_ever_are_both_named(sim, thing):
    there, back = Signal(), Signal()

    async def ping(_):
        async for _ in there:
            back.emit()

    async def pong(_):
        while True:
            there.emit()
            await back

    thing.start(ping)
    message, _, _ = await failure(sim, thing, pong)
    assert "ping of Entity#1" in message and "pong of Entity#1" in message


async def test_a_test_that_awaits_a_wait_itself_is_told_to_use_until(sim):
    sim.load("P\n#")
    with pytest.raises(GameError, match=r"sim\.until"):
        await sim.hero.body.grounded
    with pytest.raises(TypeError, match=r"sim\.until"):
        await tick()
