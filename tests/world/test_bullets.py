"""Bullets as data: what they hit, when they end, and that they repeat and are drawn."""

import math
import random

import pygame
import pytest

from hoptick import (
    Body,
    Bullets,
    Circle,
    Entity,
    Game,
    GameError,
    Group,
    Level,
    Property,
    Rectangle,
    Sensor,
    Tile,
    after_physics,
    seconds,
    ticks,
)
from hoptick.backend import render
from hoptick.physics.kernel.paths import span_within
from hoptick.replay import DivergenceError, Replay, write_recording


class Foe(Entity):
    body = Sensor(20, 20)


class Hero(Entity):
    body = Body(16, 24)


@pytest.fixture
def world(sim):
    return sim.load(Level(), game=Game(Level()))


def armed(world, *targets, **options):
    """Bullets, and a list of their hits."""
    shots, hits = world.spawn(Bullets(None, targets or Foe, **options)), []
    shots.on(shots.hits(), hits.append)
    return shots, hits


async def test_a_bullet_ends_at_its_first_hit_and_says_where(sim, world):
    far, near = world.spawn(Foe, (140, 0)), world.spawn(Foe, (100, 0))
    shots, hits = armed(world)
    shots.fire(0, 3, 600, 0)
    await sim.step(8)
    assert (shots.positions(), hits) == ([(80, 3)], [])
    hit = await sim.until(shots.hits())
    assert (hit.owner, hit.point, hit.normal, hit.velocity) == (near, (90, 3), (-1, 0), (600, 0))
    await sim.step(20)
    assert shots.count == 0 and far not in [each.owner for each in hits]


@pytest.mark.parametrize("speed", [60, 100_000])
async def test_it_pierces_each_body_once_in_the_order_met_at_any_speed(sim, world, speed):
    foes = [world.spawn(Foe, (x, 0)) for x in (120, 30, 90, 60)]
    shots, hits = armed(world, Foe, "sensor", pierce=2)
    shots.fire(0, 0, speed, 0)
    await sim.step(150)
    assert [hit.owner for hit in hits] == [foes[1], foes[3], foes[2]] and shots.count == 0


async def test_a_fast_target_runs_into_a_still_bullet_but_one_that_jumps_does_not(sim, world):
    runner, jumper = world.spawn(Foe, (-200, 0)), world.spawn(Foe, (-200, 0))
    runner.body.vx = 30_000
    world.start(_jump(jumper))
    shots, hits = armed(world, pierce=5)
    shots.fire(0, 0, 0, 0)
    await sim.step(3)
    assert [hit.owner for hit in hits] == [runner]


async def _jump(foe):
    await after_physics()
    foe.x = 200


async def test_it_meets_a_round_target_by_its_true_shape(sim, world):
    class Ball(Entity):
        body = Sensor(radius=20)

    world.spawn(Ball, (0, 0))
    shots, hits = armed(world, Ball, radius=2)
    shots.fire(-50, 18, 300, 300)
    shots.fire(-50, -18, 300, 300)  # It crosses a corner of the box round the ball.
    shots.fire(-50, -19, 300, 300)
    await sim.step(30)
    assert [math.hypot(*hit.point) for hit in hits] == [pytest.approx(20)]


@pytest.mark.parametrize("targets", [[Foe], [Foe, "terrain"]])
async def test_terrain_stops_it_only_if_asked_and_never_a_one_way_floor(sim, world, targets):
    world.fill(Tile(one_way=True), -16, 32, 1, 1)
    world.fill(Tile(), -16, 96, 1, 1)
    behind = world.spawn(Foe, (0, 160))
    shots, hits = armed(world, *targets)
    shots.fire(0, 0, 0, 60_000)
    await sim.step()
    expected = (None, (0, 96)) if "terrain" in targets else (behind, (0, 150))
    assert [(hit.owner, pytest.approx(hit.point)) for hit in hits] == [expected]


async def test_it_falls_and_lasts_its_lifetime(sim, world):
    shots, _ = armed(world, gravity=3600, lifetime=ticks(3))
    shots.fire(0, 0, 60, 0)
    await sim.step(3)
    assert shots.positions() == [pytest.approx((3, 6))]
    await sim.step()
    assert shots.count == 0


async def test_a_weapon_can_be_upgraded(sim, world):
    foes = [world.spawn(Foe, (x, 25)) for x in (40, 80, 400)]
    shots, hits = armed(world)
    shots.radius, shots.pierce, shots.lifetime = 20, 5, 0.25
    shots.fan(0, 0, 0, 600, Property(1))
    await sim.step(60)
    assert [hit.owner for hit in hits] == foes[:2]


async def test_it_spares_its_parent_and_the_invulnerable_and_ends_with_its_parent(sim, world):
    gunner, ghost = world.spawn(Foe, (0, 0)), world.spawn(Foe, (40, 0))
    shots = gunner.spawn(Bullets(Circle(2), Foe))
    shots.fire(0, 0, 600, 0)
    with ghost.invulnerable():
        await sim.step(10)
    assert shots.count == 1
    gunner.end()
    shots.fire(0, 0, 600, 0)
    await sim.step()
    assert shots.count == 0 and not world.scene.visuals


async def test_hits_on_what_has_ended_meanwhile_are_skipped(sim, world):
    world.spawn(Foe, (15, 0))
    shots, killed = world.spawn(Bullets(None, Foe)), []
    shots.on(shots.hits(Foe), lambda hit: killed.append(hit.owner.end()))
    shots.fan(0, 0, 0, 600, count=3, spread=10)
    await sim.step()
    assert len(killed) == 1


@pytest.mark.parametrize(
    ("spread", "places"), [(360, [(0, 1), (-1, 0), (0, -1), (1, 0)]), (180, [(1, 0), (-1, 0)])]
)
async def test_a_fan_is_even(sim, world, spread, places):
    shots, _ = armed(world)
    shots.fan(0, 0, 90, 60, len(places), spread)
    await sim.step()
    assert shots.positions() == places


@pytest.mark.parametrize("count", [3, 400])
async def test_a_crowd_is_hit_just_where_plain_arithmetic_says(sim, world, count):
    chance = random.Random(count)
    foes = [world.spawn(Foe, [chance.uniform(-150, 150) for _ in "xy"]) for _ in range(80)]
    foes[0].body.width = 500
    shots, hits = armed(world, radius=0, pierce=99)
    expected = 0
    for _ in range(count):
        start = [chance.uniform(-150, 150) for _ in "xy"]
        move = [chance.uniform(-1, 1) * chance.choice((9, 200)) for _ in "xy"]
        shots.fire(*start, move[0] * 60, move[1] * 60)
        end = start[0] + move[0], start[1] + move[1]
        expected += sum(_crosses(start, end, foe.body) for foe in foes)
    await sim.step()
    assert len(hits) == expected > 0


def _crosses(start, end, body):
    enters, leaves = span_within((*start, *end), body.left, body.top, body.right, body.bottom)
    return enters < leaves


async def test_a_hold_stops_bullets_and_their_time(sim, world):
    async def pause(world):
        with world.hold():
            await ticks(10)

    shots, _ = armed(world, lifetime=ticks(5))
    shots.fire(0, 0, 60, 0)
    await sim.step(2)
    world.start(pause)
    await sim.step(12)
    assert shots.positions() == [(4, 0)]


async def test_bullets_stay_behind_in_their_room(sim):
    rooms = {"west": (0, 0, "#...\n#P..\n####"), "east": (4, 0, "...#\n...#\n####")}
    world = sim.load(Level(rooms=rooms), game=Game(Level(rooms=rooms), Hero))
    await sim.step()
    shots = sim.hero.spawn(Bullets(None))
    shots.fire(0, 0, 1, 0)
    await sim.step(2)
    assert shots.count == 1
    world.go_to((180, 64))
    await sim.step()
    assert (world.room.name, shots.count) == ("east", 0)


async def test_a_run_replays_and_one_changed_bullet_is_a_divergence(sim, tmp_path):
    speed = 100

    async def gun(world):
        shots = world.spawn(Bullets(None, Foe))
        async for _ in seconds(0.1):
            shots.fan(0, 0, world.random.uniform(0, 360), speed, 5)

    def replayed():
        replay = Replay.open(sim.stage, game, tmp_path / "run.json")
        while not replay.done:
            replay.step()
        return replay.world.state()

    game = Game({"range": Level(setup=lambda world: world.start(gun))})
    sim.load("range", game=game)
    sim.run._hashing = True
    await sim.step(30)
    write_recording(sim.run.recording, tmp_path / "run.json")
    assert replayed() == sim.world.state()
    speed = 100.001
    with pytest.raises(DivergenceError):
        replayed()


def red_box(world, between):
    picture = render.Renderer().capture([(world.scene, between)], (100, 60))
    (box,) = pygame.mask.from_threshold(picture, "red", (1, 1, 1)).get_bounding_rects()
    return tuple(box)


@pytest.mark.parametrize(
    ("look", "turns", "box"),
    [
        (Rectangle(color="red"), False, (46, 21, 8, 8)),
        (Rectangle(12, 2, "red", x=5), False, (49, 24, 12, 2)),
        (Rectangle(12, 2, "red"), True, (49, 19, 2, 12)),
        (Group(Rectangle(4, 4, "red", x=10)), True, (48, 33, 4, 4)),
    ],
)
async def test_the_look_is_drawn_between_ticks_at_each_bullet(world, look, turns, box):
    world.camera.view = 100, 60
    world.camera.look_at(50, 30)
    shots = world.spawn(Bullets(look, turns=turns), (7, 7))
    shots.fire(50, 10, 0, 600)
    shots.fire(5000, 10, 0, 600)
    for _ in range(2):
        world.scene.remember()
        world.step()
    assert red_box(world, 0.5) == box


async def test_held_bullets_are_drawn_still(world):
    async def pause(world):
        with world.hold():
            await ticks(10)

    world.camera.view = 100, 60
    world.camera.look_at(50, 30)
    world.spawn(Bullets(Rectangle(color="red"))).fire(50, 10, 0, 600)
    for _ in range(3):
        world.scene.remember()
        world.step()
        world.start(pause)
    assert red_box(world, 0.1) == red_box(world, 0.9)


@pytest.mark.parametrize(
    ("slip", "words"),
    [
        (lambda world: Bullets(Foe), "takes a visual first"),
        (lambda world: Bullets(None, Foe()), "a kind is a class"),
        (lambda world: Bullets(None, radius=-1), "`radius` must be from 0"),
        (lambda world: Bullets(None, pierce=1.5), "`pierce` is a whole number of bodies"),
        (lambda world: Bullets(None, lifetime=0), "more than 0"),
        (lambda world: Bullets(None).fire(0, 0, 1, 1), "spawn them first"),
        (lambda world: Bullets(None).hits(), "has no targets"),
        (lambda world: Bullets(None, Foe).hits("terrain"), "passes through terrain"),
        (lambda world: world.spawn(Bullets(None, "terain")), "did you mean 'terrain'"),
        (lambda world: armed(world)[0].fire((0, 0), (1, 1), 0, 0), "`x` is one number"),
        (lambda world: armed(world)[0].fire(0, 0, math.nan, 0), "`vx` must be from"),
        (lambda world: armed(world)[0].fan(0, 0, 0, 9, 2.5), "whole number of bullets"),
        (lambda world: armed(world)[0].fan(0, 0, 0, 9, 10**9), "100,000 bullets"),
    ],
)
async def test_a_slip_is_explained(sim, world, slip, words):
    with pytest.raises(GameError, match=words):
        slip(world)
