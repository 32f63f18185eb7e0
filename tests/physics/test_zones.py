"""Zones and areas are swept along the path that a body really took."""

import math

import pytest

from hoptick import Body, Entity, Game, Platform, Sensor
from hoptick.physics import Block

pytestmark = pytest.mark.trio


class Hero(Entity):
    body = Body(24, 32)


def lava(space, left, top, right, bottom):
    corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
    space.add_shape(Block([corners], solid=False, zone="lava"))


def history(space, body, area, ticks):
    """On which ticks it is in the lava that fills `area`. The area itself must agree."""
    lava(space, *area)
    in_zone, in_area, seen = body.in_zone("lava"), body.in_area(*area), []
    for tick in range(ticks):
        space.run()
        assert bool(in_zone) == bool(in_area) == (body.zone_box("lava") is not None)
        seen += [tick] * bool(in_zone)
    return seen


@pytest.mark.parametrize("height", [132, 144, 151])
async def test_a_long_fall_through_spikes_is_deadly(sim, height):
    world = sim.load(game=Game("P\n" + ".\n" * height + "A\n" + ".\n" * 8 + "#", Hero))
    await sim.until(lambda: world.deaths.value or sim.hero.body.grounded)
    assert world.deaths.value == 1


@pytest.mark.parametrize("kind", [Body, Sensor, Platform])
@pytest.mark.parametrize("px_a_tick", [90, 100_000])
@pytest.mark.parametrize(("dx", "dy"), [(1, 0), (-1, 0), (0, -1), (1, 1), (-1, -0.5)])
async def test_a_zone_holds_for_the_one_tick_that_crosses_it(room, kind, px_a_tick, dx, dy):
    space = room()
    speeds = {"vx": dx * px_a_tick * 60, "vy": dy * px_a_tick * 60}
    body = space.put(kind(8, 8, gravity=0, max_fall=math.inf, **speeds), 0, 4)
    x, y = 1.5 * dx * px_a_tick, 1.5 * dy * px_a_tick
    assert history(space, body, (x - 1, y - 1, x + 1, y + 1), 4) == [1]


async def test_leaving_a_zone_is_not_passing_through_it(room):
    space = room()
    body = space.put(Body(8, 8, gravity=0, vx=6000), 0, 4)
    assert history(space, body, (90, -5, 110, 5), 4) == [0]


async def test_a_zone_behind_a_wall_is_not_reached(room):
    space = room()
    space.box(50, -50, 51, 50)
    body = space.put(Body(8, 8, gravity=0, vx=60_000), 0, 4)
    assert history(space, body, (52, -50, 60, 50), 3) == []


@pytest.mark.parametrize(("area", "seen"), [((45, 45, 55, 55), []), ((95, 45, 105, 55), [0])])
async def test_the_path_goes_round_a_ledge_and_not_through_it(room, area, seen):
    space = room()
    space.box(-50, 4, 80, 10)
    body = space.put(Body(8, 8, gravity=0, vx=6000, vy=6000), 0, 4)
    assert history(space, body, area, 1) == seen


async def test_the_path_goes_over_a_hill(room):
    space = room("..../L....", "##########")
    body = space.put(Body(8, 8, vx=16_000), 16, 32)
    assert history(space, body, (158, -8, 162, -2), 1) == [0]


async def test_a_rider_is_swept_as_it_is_carried(room):
    space = room()
    space.put(Platform(64, 8, vx=12_000), 0, 8)
    assert history(space, space.put(Body(8, 8), 0, 0), (300, -6, 302, -2), 3) == [1]


@pytest.mark.parametrize(("y", "hit"), [(-1, False), (12, True)])
async def test_a_slanted_zone_is_swept_by_its_outline(room, y, hit):
    space = room()
    space.add_shape(Block([[(0, 100), (100, 0), (100, 100)]], solid=False, zone="lava"))
    body = space.put(Sensor(8, 8, vx=24_000, vy=-24_000), -100, 196 + y)
    in_lava = body.in_zone("lava")
    body.y -= 4
    space.run()
    assert bool(in_lava) == hit


async def test_setting_the_position_sweeps_nothing(room):
    space = room()
    lava(space, 100, -5, 110, 5)
    body = space.put(Body(8, 8, gravity=0), 0, 4)
    either = body.in_zone("lava") | body.in_area(100, -5, 110, 5)
    body.x = 200
    assert not either
    space.run()
    assert not either
