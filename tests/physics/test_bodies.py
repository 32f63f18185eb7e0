import math

import pytest
from pytest import approx

from hoptick.errors import GameError
from hoptick.physics import Block, Body, Platform, Sensor

pytestmark = pytest.mark.trio


@pytest.mark.parametrize("px_a_tick", [60, 6000])
async def test_a_fall_of_any_speed_lands_on_a_thin_floor(room, px_a_tick):
    space = room()
    space.box(-50, 1000, 50, 1000.5)
    body = space.put(Body(24, 32, vy=px_a_tick * 60), 0, 0)
    space.run(20)
    assert (body.bottom, body.vy, bool(body.grounded)) == (1000, 0, True)


async def test_sliding_down_a_wall_past_its_end_is_a_normal_fall(room):
    space = room(".#", ".#")
    body, twin = space.put(Body(24, 32), 20, 32), space.put(Body(24, 32), -99, 32)
    assert body.right_wall and not body.left_wall
    for _ in range(40):
        body.vx = 100
        space.run()
        assert body.y == twin.y
    assert body.x > 20


@pytest.mark.parametrize("speed", [60, -200, 431, -2500])
async def test_a_run_over_a_hill_keeps_its_speed_and_the_ground(room, speed):
    space = room("..../#L....", ".../###L...", "###########")
    body = space.put(Body(24, 32, vx=speed), 20 if speed > 0 else 332, 64)
    for _ in range(312 * 60 // abs(speed)):
        space.run()
        assert body.grounded and not body.at_wall and body.vx == speed
    assert body.bottom == approx(64)


@pytest.mark.parametrize(("rise", "climbs"), [(170, True), (180, False)])
async def test_slopes_past_60_degrees_are_walls_that_shed_bodies(room, rise, climbs):
    space = room()
    space.box(-500, 0, 500, 10)
    space.add_shape(Block([[(0, 0), (100, -rise), (100, 0)]]))
    walker, faller = space.put(Body(8, 8, vx=60), -20, 0), space.put(Body(8, 8), 50, -120)
    space.run(60)
    assert (walker.bottom < -50) == (faller.bottom < -50) == climbs
    assert bool(walker.right_wall) != climbs


@pytest.mark.parametrize(("size", "helped"), [(6, True), (6.1, False)])
async def test_step_and_corner_help_reach_exactly_as_far_as_set(room, size, helped):
    space = room("....", "####")
    space.box(64, 32 - size, 128, 32)
    space.box(500, -50, 600, -40)
    walker = space.put(Body(24, 32, vx=120, step=6), 30, 32)
    jumper = space.put(Body(24, 32, vy=-120, gravity=0, corner=6), 488 + size, 0)
    space.run(30)
    assert (walker.x == approx(90)) == (jumper.vy == -120) == helped


async def test_a_one_way_floor_is_solid_from_above_until_dropped_through(room):
    space = room("..", "==", "..", "#m")
    body = space.put(Body(24, 32, vy=-450), 32, 96)
    space.run(60)
    assert body.bottom == 32 and body.drop()
    space.run(60)
    assert body.bottom == 96 and not body.drop()
    assert [each.name for each in body.surfaces()] == ["", "mud"]


@pytest.mark.parametrize(("depth", "bottom"), [(16, 0), (17, 17)])
async def test_a_body_is_pushed_out_of_terrain_by_at_most_half_its_size(room, depth, bottom):
    space = room("#" * 12, "#" * 12)
    body = space.put(Body(24, 32, vx=240), 48, depth)
    space.run(60)
    assert body.feet == approx((288, bottom)) and body.grounded


async def test_probes_see_just_as_far_as_asked(room):
    space = room("#.H", "...", "##.")
    body = space.put(Body(24, 40), 45, 64)
    assert [side for side, _ in body.wall_within(1)] == [-1] and not body.wall_within(0.9)
    assert body.free(-1, 0) and not body.free(-1.1, 0)
    assert body.ground_ahead(1, 8) and not body.in_zone("ladder")
    body.x = 53
    assert not body.ground_ahead(1, 8) and body.in_zone("ladder")
    assert body.zone_box("ladder") == (64, 0, 96, 32)
    space.rows[2] = "..."
    space.changed(0, 64, 96, 96)
    assert not body.grounded


@pytest.mark.parametrize("speed", [math.nan, math.inf])
@pytest.mark.parametrize("field", ["vx", "vy"])
async def test_a_speed_that_is_not_finite_is_refused(room, field, speed):
    space = room(".", "#")
    setattr(space.put(Body(8, 8), 16, 32), field, speed)
    with pytest.raises(GameError, match="finite"):
        space.run()


async def test_a_stack_across_two_movers_is_carried_once(room):
    space = room()
    movers = [space.put(Platform(64, 32, vx=170), x, 32) for x in (-32, 32)]
    stack = [space.put(Body(24, 32, solid=True), 0, y) for y in (-32, 0)]
    for _ in range(300):
        space.run()
        assert all(each.x == approx(movers[0].right) and each.grounded for each in stack)
    assert stack[1].floor_velocity == approx((170, 0))


@pytest.mark.parametrize("tweened", [False, True])
async def test_a_lift_keeps_its_rider_through_both_turns_until_it_jumps(room, tweened):
    space = room()
    lift, body = space.put(Platform(64, 64, one_way=True), 0, 64), space.put(Body(24, 32), 0, 0)
    for speed in [200] * 50 + [-200] * 50 + [200] * 50:
        if tweened:
            lift.y += speed / 60
        else:
            lift.vy = speed
        space.run()
        assert body.grounded and body.bottom == approx(lift.top)
    lift.vy = -200
    body.launch(-400)
    space.run()
    assert not body.grounded and body.vy == approx(-380)


async def test_a_dropper_is_not_caught_again_by_a_sinking_lift(room):
    space = room()
    lift = space.put(Platform(64, 8, one_way=True, vy=120), 0, 8)
    body = space.put(Body(24, 32), 0, 0)
    assert body.drop()
    space.run(60)
    assert body.top > lift.bottom


async def test_a_sideways_push_leaves_a_fall_unchanged(room):
    space = room()
    mover = space.put(Platform(32, 2000, vx=180), -40, 1000)
    body, twin = space.put(Body(24, 32), 0, 0), space.put(Body(24, 32), 900, 0)
    space.run(30)
    assert body.left == approx(mover.right) and body.y == twin.y


async def test_touches_are_swept_and_ordered_and_a_crush_is_told(room):
    space, seen = room("...#", "####"), []
    scheduler = space.scheduler
    bullet = space.put(Sensor(4, 4, vx=600_000), 0, -100)
    coins = [space.put(Sensor(4, 4, category="coin"), x, -100, x) for x in (900, 300, 600)]
    victim = space.put(Body(24, 24), 80, 32)
    space.put(Platform(32, 32, vx=60), 46, 32)

    async def collect():
        async for owner in bullet.touches("coin"):
            seen.append(owner)
            space._remove_body(coins[2])

    async def suffer():
        await victim.crushed
        seen.append("crushed")

    scheduler.spawn(collect, "collect"), scheduler.spawn(suffer, "suffer")
    scheduler.step()
    space.run(10)
    scheduler.step()
    assert seen == [300, 900]
    space.run()
    scheduler.step()
    assert seen == [300, 900, "crushed"]
