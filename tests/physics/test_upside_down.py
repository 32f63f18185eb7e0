"""Gravity that pulls up follows the same rules as gravity that pulls down."""

import random

import pytest

from hoptick import Body, Entity, Platform, Sensor
from hoptick.physics import Block, Surface


@pytest.mark.trio
@pytest.mark.parametrize("kind", [Body, Sensor])
async def test_flipped_gravity_turns_a_fall_at_its_limit_into_a_rise_at_that_limit(room, kind):
    space = room()
    body = space.put(kind(8, 8, gravity=1200, max_fall=300), 0, 0)
    space.run(30)
    assert body.vy == 300
    body.gravity_scale = -1
    space.run()
    assert body.vy == 280
    space.run(60)
    assert body.vy == -300
    body.vy = -500
    space.run()
    assert body.vy == -500


async def test_a_launch_from_a_ceiling_spends_its_coyote_time(sim):
    class Bat(Entity):
        body = Body(16, 16, gravity=-1200)

    body = sim.load("#\n.\n.\nP", Bat).hero.body
    await sim.until(body.ceiling)
    body.launch(-100)
    assert body.ceiling
    body.launch(200)
    await sim.step()
    assert not body.ceiling.within(0.1)
    await sim.until(body.ceiling, within=1)


def random_level(room, seed, down):
    """A level of free shapes, platforms and bodies. With `down` at -1 it is mirrored in y = 0."""
    space, rng = room(), random.Random(seed)

    def add(corners, **settings):
        space.add_shape(Block([[(x, y * down) for x, y in corners]], **settings))

    add([(-50, 300), (550, 300), (550, 340), (-50, 340)])
    for number in range(14):
        x, y = rng.uniform(0, 450), rng.choice([rng.uniform(80, 300), 294])
        width, rise = rng.uniform(20, 90), rng.choice([0, 0, rng.uniform(-70, 70)])
        corners = [(x, y), (x + width, y - rise), (x + width, y - rise + 12), (x, y + 12)]
        add(corners, one_way=number % 2, surface=Surface(str(number)))
    for number in range(10):
        if number < 8:
            body = Body(16, 20, gravity_scale=down, step=7, corner=5, max_fall=400)
            body.solid = number < 3
        else:
            body = Platform(70, 10, one_way=number % 2)
        body.teleport(rng.uniform(0, 500), rng.uniform(0, 250) * down)
        space._add_body(body, body)
    return space, rng


def play(space, rng, down):
    """Stir the bodies, step, and give all that they report, as if gravity pulled down."""
    for body in space.bodies:
        chance = rng.random()
        if chance < 0.05:
            body.vx = rng.uniform(0, 200) * (1 if body.x < rng.uniform(0, 500) else -1)
        elif isinstance(body, Platform):
            body.vy = rng.uniform(-80, 80) * down if chance < 0.08 else body.vy
        elif chance < 0.07 and body.standing:
            body.launch(-rng.uniform(100, 500) * down)
        elif chance < 0.08:
            body.drop()
        elif chance < 0.09:
            body.height, body.width = rng.uniform(10, 30), rng.uniform(10, 30)
    space.run()
    return [
        (
            *(body.x, body.y * down, body.vx, body.vy * down),
            *(body.floor_velocity[0], body.floor_velocity[1] * down),
            *map(bool, (body.standing, body.head_blocked, body.left_wall, body.right_wall)),
            *(body.ground_ahead(1), sum(int(each.name or 0) for each in body.surfaces())),
        )
        for body in space.bodies[:8]
    ]


@pytest.mark.trio
@pytest.mark.parametrize("seed", range(6))
async def test_a_mirrored_level_gives_the_mirrored_path(room, seed):
    upright, mirrored = random_level(room, seed, 1), random_level(room, seed, -1)
    for tick in range(300):
        for ours, theirs in zip(play(*upright, 1), play(*mirrored, -1), strict=True):
            assert ours == theirs or ours == pytest.approx(theirs, abs=1e-4), tick


@pytest.mark.trio
async def test_grounded_and_ceiling_keep_their_sides_while_standing_turns_over(room):
    space = room("#", ".", ".", "#")
    body = space.put(Body(16, 16), 16, 96)
    states = body.grounded, body.ceiling, body.standing, body.head_blocked
    assert list(map(bool, states)) == [True, False, True, False]
    body.gravity_scale = -1
    assert list(map(bool, states)) == [True, False, False, True]
    space.run(60)
    assert list(map(bool, states)) == [False, True, True, False]
    with body.override(gravity_scale=0):
        space.run()
        assert body.gravity_direction == -1 and body.standing
