"""Who is carried, and by what."""

import itertools

import pytest
from pytest import approx

from hoptick import Body, Platform

pytestmark = pytest.mark.trio

EVERY_AGE = list(itertools.permutations(range(3)))


def stack(space, ages, x, bottom, **settings):
    """Two crates and a hero on top, added in the order given."""
    bodies = [Body(24, 16, solid=True, **settings), Body(24, 16, solid=True), Body(16, 16)]
    for level in ages:
        space.put(bodies[level], x, bottom - 16 * level)
    return bodies


def is_whole(bodies):
    pairs = itertools.pairwise(bodies)
    return all(up.feet == approx((low.x, low.top)) and up.grounded for low, up in pairs)


@pytest.mark.parametrize("ferry_is_older", [True, False])
@pytest.mark.parametrize(("own", "other"), [(60, -60), (60, 200), (0, -60), (0, 9000)])
async def test_a_passing_platform_does_not_steal_a_rider(room, ferry_is_older, own, other):
    space = room()
    ferry, passer = Platform(96, 16, vx=own), Platform(96, 16, vx=other)
    for platform in (ferry, passer) if ferry_is_older else (passer, ferry):
        space.put(platform, 0 if platform is ferry else 300 if other < 0 else -300, 16)
    hero = space.put(Body(24, 32), 0, 0)
    for _ in range(400):
        space.run()
        assert hero.x == approx(ferry.x) and hero.floor_velocity == approx((own, 0))


async def test_a_jump_on_the_spot_comes_back_to_the_same_platform(room):
    space = room()
    space.put(Platform(400, 16, vx=-30), 230, 16)
    ferry, hero = space.put(Platform(96, 16, vx=30), 0, 16), space.put(Body(24, 32), 0, 0)
    space.run(60)
    hero.launch(-100)
    space.run(30)
    offset = hero.x - ferry.x
    space.run(60)
    assert hero.x - ferry.x == approx(offset)


async def test_a_platform_that_passes_through_a_floor_takes_nobody_from_it(room):
    space = room("=" * 12)
    space.put(Platform(64, 8, vx=60), -40, 8)
    sitter, walker = space.put(Body(24, 32), 100, 0), space.put(Body(24, 32, vx=-30), 300, 0)
    space.run(400)
    assert (sitter.x, walker.x) == approx((100, 100))


async def test_a_ferry_that_docks_under_an_overhanging_foot_leaves_without_it(room):
    space = room("#")
    ferry, hero = space.put(Platform(64, 8, vx=-60), 100, 8), space.put(Body(24, 32), 30, 0)
    space.run(60)
    ferry.vx = 60
    space.run(60)
    assert hero.x == 30


async def test_a_body_that_steps_onto_a_ferry_leaves_with_it(room):
    space = room("#")
    ferry, hero = space.put(Platform(64, 8), 64, 8), space.put(Body(24, 32, vx=60), 16, 0)
    space.run(14)
    hero.vx, ferry.vx = 0, 60
    space.run(60)
    assert hero.x == approx(90)


@pytest.mark.parametrize("ages", EVERY_AGE)
@pytest.mark.parametrize("speed", [90, 2400])
async def test_a_stack_walks_over_a_hill_and_falls_off_a_cliff_as_one(room, ages, speed):
    space = room("../#L..", "#######")
    bodies = stack(space, ages, 16, 32, vx=speed)
    for _ in range(200):
        x = bodies[2].x
        space.run()
        assert is_whole(bodies) and bodies[2].previous[0] == x
    assert bodies[0].x == approx(16 + speed * 200 / 60) and bodies[0].y > 200


@pytest.mark.parametrize("ages", EVERY_AGE)
async def test_a_stack_jumps_until_a_ceiling_stops_its_highest_solid_body(room, ages):
    space = room("#", ".", ".", "#")
    low, high, hero = stack(space, ages, 16, 96)
    space._remove_body(hero)
    low.vy, tops = -500, []
    for _ in range(60):
        space.run()
        tops.append(high.top)
        assert is_whole([low, high])
    assert 32 <= min(tops) < 40 and low.bottom == 96


@pytest.mark.parametrize("ages", EVERY_AGE)
async def test_the_speeds_of_a_platform_and_of_a_crate_that_walks_on_it_add_up(room, ages):
    space = room()
    space.put(Platform(400, 8, vx=60, vy=45), 0, 8)
    bodies = stack(space, ages, 0, 0, vx=30)
    space.run(60)
    assert is_whole(bodies) and bodies[2].x == approx(90)
    assert bodies[2].floor_velocity == approx((90, 45))


@pytest.mark.parametrize("ages", EVERY_AGE)
async def test_a_pushed_crate_takes_its_riders_along(room, ages):
    space = room("#" * 8)
    space.put(Platform(16, 8, vx=60), 0, -2)
    bodies = stack(space, ages, 40, 0)
    space.run(90)
    assert is_whole(bodies) and bodies[0].left == approx(98)


@pytest.mark.parametrize("rider_is_older", [True, False])
async def test_a_body_lands_on_a_falling_crate_and_stays_there(room, rider_is_older):
    space = room()
    crate, hero = Body(32, 32, solid=True, vx=20), Body(8, 8, vy=300)
    for body in (hero, crate) if rider_is_older else (crate, hero):
        space.put(body, 0, -40 if body is hero else 32)
    space.run(20)
    offset = hero.x - crate.x
    space.run(20)
    assert hero.grounded and hero.feet == approx((crate.x + offset, crate.top))


async def test_a_rider_on_two_walking_crates_is_carried_once(room):
    space = room("#" * 8)
    for x in (56, 24):
        space.put(Body(32, 32, solid=True, vx=60), x, 0)
    hero = space.put(Body(24, 32), 40, -32)
    space.run(60)
    assert hero.x == approx(100)


async def test_a_wall_scrapes_a_rider_off(room):
    space = room("..#.", "....", "####")
    crate = space.put(Body(24, 32, solid=True, vx=60), 16, 64)
    hero = space.put(Body(16, 16), 16, 32)
    space.run(90)
    assert (crate.x, hero.right, hero.bottom) == approx((106, 64, 64))


async def test_without_gravity_a_body_to_the_north_of_another_is_no_rider(room):
    space = room()
    space.put(Body(32, 32, gravity=0, solid=True, vx=60), 0, 32)
    hero = space.put(Body(16, 16, gravity=0), 0, 0)
    space.run(10)
    assert hero.x == 0


@pytest.mark.parametrize("ages", EVERY_AGE)
async def test_a_crate_that_grows_lifts_its_riders(room, ages):
    space = room("#")
    bodies = stack(space, ages, 16, 0)
    bodies[0].height = 60
    space.run(10)
    assert is_whole(bodies) and bodies[2].bottom == -76
