"""Bodies rebound without losing speed, and report what they hit."""

import math
import random

import pytest

from hoptick import Body, Platform, angles
from hoptick.physics import Block

pytestmark = pytest.mark.trio

ROOM = ["########", "#......#", "#..#...#", "#......#", "#L..../#", "##L../##", "########"]


def hits_of(body):
    """Return a function that lists the hits from now on."""
    first = body.hits()._signal._end

    def so_far():
        link, found = first, []
        while link:
            hit, link = link
            found.append(hit)
        return found

    return so_far


@pytest.mark.parametrize("seed", range(8))
async def test_a_full_bounce_keeps_its_speed_in_a_closed_room(room, seed):
    rng, space = random.Random(seed), room(*ROOM)
    space.add_shape(Block([[(150, 32), (224, 32), (224, 61)]]))
    speed = rng.choice([240, 900, 9000])
    vx, vy = angles.direction(45 * seed if seed < 4 else rng.uniform(0, 360), speed)
    ball = space.put(Body(radius=8, bounce=1, gravity=0, vx=vx, vy=vy), 64, 72)
    hits = hits_of(ball)
    for _ in range(400):
        space.run()
        assert math.hypot(ball.vx, ball.vy) == pytest.approx(speed, rel=1e-12)
        assert 32 < ball.x < 224 and 32 < ball.y < 192 and not ball._buried
    assert len(hits()) > 3


async def test_a_full_bounce_under_gravity_keeps_its_energy(room):
    space = room(*ROOM)
    ball = space.put(Body(8, 8, bounce=1, vx=170), 50, 60)

    def energy():
        return (ball.vx**2 + (ball.vy + 10) ** 2) / 2 - 1200 * (ball.y - 192)

    before = energy()
    space.run(1500)
    assert energy() == pytest.approx(before, rel=0.01)


async def test_a_half_bounce_comes_to_rest_and_then_reports_nothing(room):
    space = room(*ROOM)
    ball = space.put(Body(8, 8, bounce=0.5), 140, 60)
    hits = hits_of(ball)
    space.run(120)
    speeds = [hit.speed for hit in hits()]
    assert speeds[1] == pytest.approx(speeds[0] / 2, abs=20)
    space.run(60)
    assert ball.grounded and ball.vy == 0 and len(hits()) == len(speeds)


async def test_a_corner_sends_it_back_and_a_tight_corridor_lets_it_through(room):
    space = room(*ROOM)
    ball = space.put(Body(8, 8, bounce=1, gravity=0, vx=-600, vy=-600), 56, 60)
    space.run(3)
    assert (ball.vx, ball.vy) == (600, 600)
    space = room(*["#.#"] * 9)
    ball = space.put(Body(32, 32, bounce=1, gravity=0, vx=60, vy=60), 48, 32)
    space.run(60)
    assert (ball.x, ball.y, abs(ball.vx)) == pytest.approx((48, 76, 60))


async def test_a_plain_body_reports_a_landing_and_a_wall_once_each(room):
    space = room("...#", "...#", "mmm#")
    body = space.put(Body(8, 8), 16, 30)
    hits = hits_of(body)
    for _ in range(90):
        body.vx = 120
        space.run()
    floor, wall = hits()
    assert (floor.normal, floor.owner, floor.surface.name) == ((0, -1), None, "mud")
    assert floor.velocity[1] > 250 and floor.point[1] == 64
    assert (wall.normal, wall.velocity[0], wall.point) == ((-1, 0), 120, (96, 60))


async def test_a_landing_on_a_slope_gives_its_normal(room):
    space = room(".", "/")
    hits = hits_of(space.put(Body(8, 8), 16, 10))
    space.run(40)
    assert [hit.normal for hit in hits()] == [pytest.approx(angles.direction(-135))]


async def test_both_sides_hear_of_a_hit_even_if_a_platform_began_it(room):
    space = room()
    crate = space.put(Body(8, 8, gravity=0), 40, 8)
    ram = space.put(Platform(8, 8, vx=100), 0, 8)
    ours, theirs = hits_of(crate), hits_of(ram)
    space.run(60)
    assert [(hit.owner, hit.normal) for hit in ours()] == [(ram, (1, 0))]
    assert [(hit.owner, hit.normal, hit.speed) for hit in theirs()] == [(crate, (-1, 0), 100)]
