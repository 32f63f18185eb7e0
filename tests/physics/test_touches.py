"""Touches come in the order met, and agree with what stops a body."""

import itertools
import random

import pytest

from hoptick import Body, Entity, Level, Platform, Sensor, race


class Target(Entity):
    body = Sensor(8, 32)


class Shield(Entity):
    body = Sensor(8, 32)


class Bullet(Entity):
    body = Sensor(4, 4, vx=6000)


async def touched(sim, entity, kind):
    seen = []

    async def note(_):
        async for other in entity.body.touches(kind):
            seen.append(other)

    entity.start(note)
    await sim.step(3)
    return seen


@pytest.mark.parametrize("places", list(itertools.permutations([30, 50, 70])))
@pytest.mark.parametrize("side", [1, -1])
async def test_touches_come_in_the_order_met(sim, places, side):
    world = sim.load(Level())
    for x in places:
        world.spawn(Target, (x * side, 0))
    bullet = world.spawn(Bullet)
    bullet.body.vx *= side
    assert [each.x * side for each in await touched(sim, bullet, Target)] == [30, 50, 70]


@pytest.mark.parametrize("places", list(itertools.permutations([-300, 0, 300])))
async def test_touches_that_come_at_once_come_oldest_first(sim, places):
    world = sim.load(Level())
    targets = [world.spawn(Target, (50, y)) for y in places]
    bullet = world.spawn(Bullet)
    bullet.body.height, bullet.y = 800, 0
    assert await touched(sim, bullet, Target) == targets


async def test_the_kind_met_first_wins_a_race(sim):
    world, seen = sim.load(Level()), []
    world.spawn(Target, (58, 0))
    shield = world.spawn(Shield, (50, 0))

    async def fly(bullet):
        await race(bullet.body.touches(Target), bullet.body.touches(Shield))
        seen.append("first")

    bullet = world.spawn(Bullet)
    bullet.on(bullet.body.touches(Target), lambda: seen.append("target"))
    bullet.start(fly)
    shield.on(shield.body.touches(Bullet), lambda: seen.append("shield"))
    await sim.step()
    assert seen == ["first", "shield", "target"]


async def test_a_bullet_that_a_shield_ends_never_reaches_an_older_target(sim):
    world = sim.load(Level())
    target, shield = world.spawn(Target, (58, 0)), world.spawn(Shield, (50, 0))
    bullet = world.spawn(Bullet)
    target.on(target.body.touches(Bullet), target.end)
    shield.on(shield.body.touches(Bullet), lambda: bullet.end())
    await sim.step(2)
    assert bullet.ended and not target.ended


@pytest.mark.trio
@pytest.mark.parametrize("make", [Body, Platform])
@pytest.mark.parametrize("ball_is_solid", [False, True])
async def test_a_solid_is_touched_exactly_if_it_stops_the_body(room, make, ball_is_solid):
    space, rng, outcomes = room(), random.Random(7), []
    brick = space.put(make(62, 30, gravity=0, solid=True, category="brick"), 0, 15)
    for _ in range(1000):
        corner = rng.choice([-38, 38]), rng.choice([-22, 22])
        x, y = (each + rng.uniform(-8, 8) for each in corner)
        speed = rng.choice([400, 400, 5000])
        velocity = vx, vy = rng.uniform(-speed, speed), rng.uniform(-speed, speed)
        ball = Body(14, 14, gravity=0, vx=vx, vy=vy, solid=ball_is_solid, category="ball")
        lead = rng.uniform(0, 3) / 60
        ball.teleport(x - vx * lead, y - vy * lead)
        if ball.overlaps(brick):
            continue
        space._add_body(ball, ball)
        # A signal's listener begins at the end of its chain, which fills when it is emitted.
        chains = [each._signal._end for each in (ball.touches("brick"), brick.touches("ball"))]
        space.run(5)
        stopped = (ball.vx, ball.vy) != velocity
        assert [bool(chain) for chain in chains] == [stopped, stopped], (ball, velocity)
        outcomes.append(stopped)
        space._remove_body(ball)
    assert outcomes.count(True) > 100 < outcomes.count(False)


async def test_both_bricks_that_stop_a_ball_at_their_seam_are_touched(sim):
    class Brick(Entity):
        body = Body(20, 20, gravity=0, solid=True)

    class Ball(Entity):
        body = Body(4, 4, gravity=0, vx=600, vy=6000)

    world = sim.load(Level())
    bricks = [world.spawn(Brick, (15, y)) for y in (10, -10)]
    assert await touched(sim, world.spawn(Ball), Brick) == bricks


async def test_pressing_against_a_slower_body_is_one_touch(sim):
    class Cart(Entity):
        body = Body(20, 20, gravity=0, solid=True, vx=30)

    class Pusher(Entity):
        body = Body(20, 20, gravity=0)

    world, hits = sim.load(Level()), []
    pusher = world.spawn(Pusher)
    world.spawn(Cart, (25, 0))
    pusher.on(pusher.body.touches(Cart), lambda: hits.append(world.tick))
    for _ in range(30):
        pusher.body.vx = 120
        await sim.step()
    assert len(hits) == 1
