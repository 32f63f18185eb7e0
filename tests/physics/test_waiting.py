"""On which tick a body's waits come."""

import math

import pytest

from hoptick import Body, Entity, Game

ROOM = """
    ##....
    ......
    ......
    ######
"""
FLOOR = 96


@pytest.fixture
def thing(sim):
    thing = Entity()
    thing.body = Body(20, 64, gravity=3600)
    return sim.load(ROOM, game=Game()).spawn(thing, feet=(110, FLOOR))


async def ticks_of(sim, thing, wait, count=30):
    """The ticks, from now, on which `wait` comes."""
    seen, start = [], thing.world.tick
    thing.on(wait, lambda: seen.append(thing.world.tick - start))
    await sim.step(count)
    return seen


async def test_lands_comes_only_at_the_end_of_a_flight(sim, thing):
    assert await ticks_of(sim, thing, thing.body.lands()) == []
    thing.body.vy = -300
    assert await ticks_of(sim, thing, thing.body.lands()) == [9]


@pytest.mark.parametrize(("x", "grounded"), [(110, False), (32, True)])
async def test_leaves_ground_comes_after_one_step_even_under_a_ceiling(sim, thing, x, grounded):
    body, seen = thing.body, []

    async def jump(_):
        body.x, body.vy = x, -300
        await body.leaves_ground()
        seen.append(bool(body.grounded))

    thing.start(jump)
    await sim.step()
    assert seen == [grounded]


async def test_a_bump_comes_once_when_a_wall_takes_the_speed(sim, thing):
    thing.body.feet, thing.body.vx = (110, 80), -600
    thing.body.gravity = 0
    assert await ticks_of(sim, thing, thing.body.bumped) == [4]


async def test_a_bump_comes_from_a_corner_that_the_body_falls_past(sim, thing):
    body = thing.body
    body.height = 10
    body.left, body.top, body.vx, body.vy = 65, 31, -600, 300
    assert await ticks_of(sim, thing, body.bumped, 1) == [1]
    assert body.vx == 0 and not body.at_wall


@pytest.mark.parametrize(("left", "right", "first", "last"), [(140, 150, 2, 5), (141, 149, 3, 4)])
async def test_in_area_holds_from_edge_to_edge(sim, thing, left, right, first, last):
    area = thing.body.in_area(left, -math.inf, right, math.inf)
    thing.body.vx, leavings = 600, []
    thing.on(area.falls(), lambda: leavings.append(thing.world.tick))
    assert await ticks_of(sim, thing, area, 8) == [first]
    assert leavings == [last + 1]


async def test_an_area_that_nobody_waits_for_is_forgotten(sim, thing):
    waiting = thing.once(thing.body.in_area(0, 0, 1, 1), thing.end)
    await sim.step(2)
    assert len(thing.world.space._triggers) == 1
    waiting.cancel()
    await sim.step(16)
    assert not thing.world.space._triggers and not thing.ended
