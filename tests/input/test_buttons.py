"""Presses, releases, buffers and the queue that they come through."""

import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hoptick import GameError, Property, ticks
from hoptick.input import Bindings, InputQueue


def held(queue):
    return [each.action for each in queue._take().held]


def test_a_tap_between_two_ticks_is_a_press_and_then_a_release():
    queue = InputQueue()
    queue.press(0, "jump", "space")
    queue.release("space")
    assert [held(queue) for _ in range(3)] == [["jump"], [], []]


def test_an_action_is_held_while_either_of_its_keys_is():
    queue = InputQueue()
    queue.press(0, "jump", "space")
    queue.press(0, "jump", "w")
    queue.release("space")
    assert [held(queue) for _ in range(3)] == [["jump"]] * 3
    queue.release("w")
    assert held(queue) == []


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.sampled_from(["down", "up", "tick"]), st.sampled_from("ab"))))
def test_whatever_keys_do_the_action_soon_agrees_with_them_and_no_press_is_lost(events):
    queue, keys, seen = InputQueue(), set(), []
    for what, key in events:
        if what == "down":
            queue.press(0, "jump", key)
            keys.add(key)
        elif what == "up":
            queue.release(key)
            keys.discard(key)
        else:
            seen.append(bool(held(queue)))
    seen += [bool(held(queue)) for _ in range(4)]
    assert seen[-1] == bool(keys)
    assert any(seen) == any(what == "down" for what, _ in events)


async def test_press_and_release_are_edges_that_come_on_their_own_tick(sim, world):
    button, log = world.controls()["jump"], []
    world.root.on(button.press(), lambda: log.append(("press", world.tick, button.pressed)))
    world.root.on(button.release(), lambda: log.append(("release", world.tick, button.released)))
    await sim.step(2)
    await sim.tap("jump", ticks=3)
    await sim.tap("jump")
    await sim.step(2)
    assert log == [
        ("press", 3, True),
        ("release", 6, True),
        ("press", 7, True),
        ("release", 8, True),
    ]
    assert not button.pressed and not button.released


@pytest.mark.parametrize(("wait", "taken_on"), [(7, [9]), (8, [])])
async def test_a_buffered_press_is_good_for_its_own_tick_and_eight_more(sim, world, wait, taken_on):
    ready, log = Property(False), []
    press = world.controls()["jump"].press(buffer=0.15, when=ready)
    world.root.on(press, lambda: log.append(world.tick))
    await sim.tap("jump")
    await sim.step(wait)
    ready.value = True
    await sim.step(20)
    assert log == taken_on


async def test_a_buffered_press_is_used_once_by_the_oldest_who_can(sim, world):
    button, log = world.controls()["jump"], []
    for name, able in ("wall", False), ("ground", True), ("air", True):
        press = button.press(buffer=ticks(9), when=Property(able))
        world.root.on(press, lambda name=name: log.append(name))
    await sim.tap("jump")
    await sim.step(12)
    assert log == ["ground"]


async def test_a_press_with_no_buffer_is_lost_if_its_condition_fails(sim, world):
    ready = Property(False)
    behaviour = world.start(world.controls()["jump"].press(when=ready))
    sim.hold("jump")
    await sim.step()
    ready.value = True
    await sim.step(3)
    assert behaviour.running


async def test_within_holds_on_the_first_six_ticks_that_begin_in_the_air(sim):
    world = sim.load("P.\n#.\n..\n..\n..\n..\n..", "basic")
    body, log = sim.hero.body, []
    recently = body.grounded.within(0.1)
    world.root.on(ticks(1), lambda: log.append((bool(body.grounded), bool(recently))))
    sim.hold("right")
    await sim.step(20)
    assert log.count((False, True)) == 6 and log[-1] == (False, False)


@pytest.mark.parametrize(("left", "right"), list(itertools.product([0, 0.5, 1], repeat=2)))
async def test_steering_is_right_less_left_for_each_player_alone(sim, world, left, right):
    sim.hold("left", player=1, strength=left)
    sim.hold("right", player=1, strength=right)
    await sim.step()
    assert (world.controls(0).x, world.controls(1).x) == (0, right - left)
    assert bool(world.controls(1).joined) == bool(left or right)


def test_bindings_ignore_letter_case_and_name_a_wrong_key():
    assert Bindings({"fire": "Left Shift"}).meanings("left shift") == [(0, "fire")]
    with pytest.raises(GameError, match=r"'fire'.*'spcae': did you mean 'space'"):
        Bindings({"fire": "spcae"})
