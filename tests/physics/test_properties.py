import math
import random

import pytest

from hoptick.physics import Block, Body, Platform, Sensor

pytestmark = pytest.mark.trio


def crowd(room, seed):
    rng = random.Random(seed)
    marks = "." * 30 + "###==" + "/L" * (seed % 2)
    rows = ["#" + "".join(rng.choices(marks, k=14)) + "#" for _ in range(9)]
    space = room("#" * 16, *rows, "#" * 16)
    free = [(x, y) for y, row in enumerate(space.rows) for x in range(16) if row[x] == "."]
    for x, y in rng.sample(free, 8):
        body = Body(rng.uniform(4, 30), rng.uniform(4, 30), step=rng.choice([0, 6]), corner=4)
        body.solid = seed % 3 == 0 and rng.random() < 0.3
        space.put(body, x * 32 + 16, y * 32 + 32)
    if seed % 4 == 0:
        space.put(Platform(40, 8, one_way=True, vx=30), 100, 200)
    return space, rng


def stir(space, rng):
    for body in space.bodies[:8]:
        if rng.random() < 0.1:
            body.vx = rng.uniform(-1, 1) * rng.choice([200, 200, 30_000])
        if rng.random() < 0.03:
            body.vy = rng.uniform(-600, 0)


@pytest.mark.parametrize("seed", range(12))
async def test_no_body_enters_terrain_and_the_short_cut_changes_no_bit(room, seed):
    (space, rng), (slow, same) = crowd(room, seed), crowd(room, seed)
    for _ in range(300):
        stir(space, rng), stir(slow, same)
        for body in slow.bodies:
            body._free_left = math.inf
        space.run(), slow.run()
        assert space._digest() == slow._digest()
        for body in space.bodies[:8]:
            assert not body._buried and 32 < body.x < 480 and 32 < body.y < 320


async def test_queries_agree_with_a_search_of_every_body(room):
    space, rng = room(), random.Random(1)
    bodies = [space.put(Sensor(rng.uniform(1, 200), 20), 0, 0) for _ in range(200)]
    for body in bodies:
        body.teleport(rng.uniform(-999, 999), rng.uniform(-999, 999))
    for _ in range(50):
        x, y = rng.uniform(-1200, 1200), rng.uniform(-1200, 1200)
        area, point = Sensor(300, 100), Sensor()
        area.teleport(x, y), point.teleport(x, y)
        found = space.overlapping(area.left, area.top, area.right, area.bottom)
        assert found == [each for each in bodies if each.overlaps(area)]
        assert space.nearest(x, y, Sensor) is min(bodies, key=point.distance_to)
        hit = space.ray((x, y), (x, 2000), "sensor")
        below = [max(b.top - y, 0) for b in bodies if b.left < x < b.right and b.bottom > y]
        assert (hit and hit.distance) == pytest.approx(min(below, default=None))


async def test_rays_and_points_follow_a_slope(room):
    space = room("/")
    hit = space.ray((8, -500), (8, 500))
    assert (*hit.point, *hit.normal) == pytest.approx((8, 24, -(0.5**0.5), -(0.5**0.5)))
    assert space.solid_at(8, 24.1) and not space.solid_at(8, 23.9)


@pytest.mark.parametrize("seed", range(6))
async def test_no_polygon_or_pushing_platform_gets_a_body_into_terrain(room, seed):
    rng = random.Random(seed)
    space = room("#" * 16, *["#" + "." * 14 + "#"] * 9, "#" * 16)
    for _ in range(4):
        corners = [(rng.uniform(32, 480), rng.uniform(200, 330)) for _ in range(rng.randint(3, 5))]
        space.add_shape(Block([corners]))
    bodies = [space.put(Body(20, 30, step=6, solid=n < 3), 60 + n * 50, 80) for n in range(8)]
    movers = [space.put(Platform(48, 24), x, 150) for x in (100, 250, 400)]
    for tick in range(300):
        stir(space, rng)
        if tick % 40 == 0:
            for mover in movers:
                mover.vx, mover.vy = rng.uniform(-200, 200), rng.uniform(-200, 200)
        space.run()
        assert not any(body._buried or not 32 < body.y < 320 for body in bodies)
