"""Circles, capsules and polygons touch by their true outlines, and turn with their entity."""

import itertools
import math
import random

import pytest

from hoptick import Body, Entity, GameError, Level, Platform, Rectangle, Sensor, angles, tick
from hoptick.physics import Block

CUP = [(-30, -30), (-20, -30), (-20, 20), (20, 20), (20, -30), (30, -30), (30, 30), (-30, 30)]


def put(space, body, x, y):
    body.teleport(x, y)
    space._add_body(body, body)
    return body


def random_shape(rng):
    """Return a sensor, the corners of its core as they are turned, and its radius."""
    angle, x, y = rng.choice([0, 90, rng.uniform(0, 360)]), rng.uniform(5, 30), rng.uniform(5, 30)
    radius = rng.choice([0, 0, 0, 3, min(x, y)])
    if not radius and rng.random() < 0.7:
        core = [angles.direction(45 * n, rng.uniform(5, 35)) for n in range(8)]
        body = Sensor(polygon=core[:: rng.choice([1, -1])], angle=angle)
    else:
        y = rng.choice([x, y])
        body = Sensor(2 * x, 2 * y, radius=radius or None, angle=angle)
        core = [
            (a * (x - radius), b * (y - radius)) for a, b in [(-1, -1), (1, -1), (1, 1), (-1, 1)]
        ]
    return body, [complex(*angles.rotate(*each, angle)) for each in core], radius


def sides(corners):
    return list(itertools.pairwise([*corners, corners[0]]))


def cross(a, b):
    return (a.conjugate() * b).imag


def slow_gap(ours, theirs):
    """Return the distance between two polygons, by trying every corner against every side."""
    least = math.inf
    for first, second in (ours, theirs), (theirs, ours):
        for p in first:
            spanning = [(a, b) for a, b in sides(second) if (a.imag > p.imag) != (b.imag > p.imag)]
            if sum(cross(b - a, p - a) * (b - a).imag > 0 for a, b in spanning) % 2:
                return 0
            for a, b in sides(second):
                part = min(max(((p - a) / (b - a)).real, 0), 1) if a != b else 0
                least = min(least, abs(a + (b - a) * part - p))
    for (a, b), (c, d) in itertools.product(sides(ours), sides(theirs)):
        if (
            max(
                cross(b - a, c - a) * cross(b - a, d - a), cross(d - c, a - c) * cross(d - c, b - c)
            )
            < 0
        ):
            return 0
    return least


@pytest.mark.trio
async def test_overlaps_distances_rays_and_sweeps_agree_with_a_slow_reference(room):
    rng, outcomes = random.Random(14), set()
    for _ in range(150):
        space = room()
        (a, ours, our_radius), (b, theirs, their_radius) = random_shape(rng), random_shape(rng)
        start, move = (complex(rng.uniform(-n, n), rng.uniform(-n, n)) for n in (70, 200))
        b.category = "target"
        put(space, a, start.real, start.imag)
        put(space, b, 0, 0)
        placed, radii = [each + start for each in ours], our_radius + their_radius
        gap = slow_gap(placed, theirs)
        assert a.distance_to(b) == pytest.approx(max(gap - radii, 0), abs=1e-6)
        assert a.overlaps(b) == (gap <= radii)

        end = start + move
        hit = space.ray((start.real, start.imag), (end.real, end.imag), "target")
        assert (hit is not None) == (slow_gap([start, end], theirs) <= their_radius)
        if hit and hit.distance:
            outside = complex(*hit.point) + complex(*hit.normal) * 1e-4
            assert slow_gap([outside], theirs) == pytest.approx(their_radius + 1e-4, abs=1e-6)

        swept = [[p, q, q + move, p + move] for p, q in sides(placed)]
        expected = min(slow_gap(each, theirs) for each in [placed, *swept]) <= radii
        emitted = a.touches("target")._signal._end
        a.vx, a.vy = move.real * 60, move.imag * 60
        space.run()
        assert bool(emitted) == expected
        outcomes.add((gap <= radii, expected, hit is not None))
    assert len(outcomes) >= 5


@pytest.mark.trio
async def test_queries_see_the_hollow_of_a_concave_shape_turn(room):
    space = room()
    cup = put(space, Sensor(polygon=CUP, category="cup"), 0, 0)
    coin = put(space, Sensor(radius=5, category="cup"), 0, -45)
    assert space.overlapping(-5, -28, 5, -22) == []
    assert space.nearest(0, -25, "cup") is coin
    cup.angle = 180
    assert space.overlapping(-5, -28, 5, -22) == [cup]
    assert space.nearest(0, -25, "cup") is cup


@pytest.mark.trio
async def test_a_circle_misses_a_zone_and_an_area_at_the_corner_of_its_box(room):
    space = room()
    space.add_shape(Block([[(8, 8), (20, 8), (20, 20), (8, 20)]], solid=False, zone="pond"))
    ball = put(space, Sensor(radius=10), 0, 0)
    wet, beyond = ball.in_zone("pond"), ball.in_area(8, 8, math.inf, math.inf)
    assert not wet and not beyond
    ball.radius = 12
    assert wet and beyond and (ball.x, ball.y) == (0, 0)
    ball.teleport(-40, 14)
    ball.vx = 6000
    space.run()
    assert wet and ball.left > 20


async def test_visuals_turn_with_the_body(sim, tmp_path):
    from PIL import Image

    class Blade(Entity):
        body = Sensor(100, 10)
        look = Rectangle(color="red", x=60)

    world = sim.load("P\n#", Entity)
    world.camera.follows = False
    blade = world.spawn(Blade, (world.camera.x, world.camera.y))
    blade.body.angle = 90
    await sim.step(2)
    sim.picture(tmp_path / "blade.png")
    picture = Image.open(tmp_path / "blade.png").convert("RGB")
    x, y = picture.width // 2, picture.height // 2
    assert picture.getpixel((x, y + 90)) == (255, 0, 0) != picture.getpixel((x + 90, y))
    assert (blade.body.width, blade.body.bottom - blade.body.top) == (100, 100)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Sensor(radius=0), "`radius` must be from"),
        (lambda: Sensor(radius=math.nan), "not NaN"),
        (lambda: Sensor(20, 40, radius=11), "does not fit"),
        (lambda: Sensor(polygon=[(0, 0), (1, 1), (0, 0)]), "at least 3"),
        (lambda: Sensor(polygon=[(0, 0), (1, 1), (2, 2)]), "no area"),
        (lambda: Sensor(polygon=[(0, 0), (9, 9), (9, 0), (0, 5)]), "crosses"),
        (lambda: Sensor(polygon=[(0, 0), (9, math.nan), (9, 0)]), "finite"),
        (lambda: Sensor(polygon=[0, 0, 9, 9, 9, 0]), "list of"),
        (lambda: Sensor(8, 8, polygon=CUP), "no size"),
        (lambda: Sensor(8, 8, angle=math.inf), "finite"),
        (lambda: Sensor(8, 8, bounce=1), "cannot bounce"),
        (lambda: Sensor(8, 8).hits(), "touches"),
        (lambda: Platform(radius=8), "upright box"),
        (lambda: Body(8, 8, bounce=2), "0 to 1"),
        (lambda: Body(8, 8, vx=math.nan), "not NaN"),
    ],
)
def test_a_bad_shape_is_refused_where_it_is_written(make, words):
    with pytest.raises(GameError, match=words):
        make()


class Fly(Entity):
    body = Sensor(radius=1)


async def swatted(sim, blade, turn, *, is_new=False):
    """Turn a blade at once, and return the bearings and distances of the flies that it touches."""
    world, touched = sim.load(Level(), Entity), set()
    places = itertools.product((-20, 10, 30, 70), (50, 70))
    flies = {place: world.spawn(Fly, angles.direction(*place)) for place in places}

    async def swat(sword):
        if not is_new:
            await tick()
            await tick()
        sword.body.angle = turn
        async for fly in sword.body.touches(Fly):
            touched.update(place for place, each in flies.items() if each is fly)

    world.spawn(type("Sword", (Entity,), {"body": blade, "behaviours": (swat,)}), (0, 0))
    await sim.step(4)
    return touched


@pytest.mark.parametrize(
    "blade", [Sensor(120, 2), Sensor(120, 2, radius=1), Sensor(polygon=[(0, -1), (60, 0), (0, 1)])]
)
async def test_a_fast_swing_touches_all_that_it_passes_and_nothing_else(sim, blade):
    assert await swatted(sim, blade, 60) == {(10, 50), (30, 50)}
    assert await swatted(sim, blade, 320) == {(-20, 50)}


async def test_aiming_a_new_body_or_turning_it_right_round_sweeps_nothing(sim):
    assert await swatted(sim, Sensor(120, 2), 60, is_new=True) == set()
    assert await swatted(sim, Sensor(120, 2), 120) == set()
