"""Rigid bodies land, are crushed and are drawn between ticks as ordinary bodies are."""

import pygame
import pytest

from hoptick import Body, Entity, Game, Level, Platform, Rectangle, Tile
from hoptick.backend import render
from hoptick.rigid import RigidBody

BODIES = {
    "crate": lambda: RigidBody(24, 32),
    "ball": lambda: RigidBody(radius=16),
    "capsule": lambda: RigidBody(24, 32, radius=12, fixed_rotation=True),
}
each_body = pytest.mark.parametrize("make", BODIES.values(), ids=BODIES)


@pytest.fixture
def world(sim):
    world = sim.load(game=Game(Level()))
    world.fill(Tile(), -320, 320, columns=40, rows=2)
    return world


def put(world, body, x=0, bottom=320):
    return world.spawn(type("Thing", (Entity,), {"body": body}), feet=(x, bottom))


def ticks_of(entity, wait):
    seen = []

    async def note():
        async for _ in wait:
            seen.append(entity.world.tick)

    entity.start(note())
    return seen


@each_body
@pytest.mark.parametrize("height", [3, 10, 47, 101, 333])
async def test_it_lands_once_on_the_tick_on_which_a_box_does(sim, world, make, height):
    things = [put(world, body, x, 320 - height) for body, x in [(Body(24, 32), 100), (make(), 0)]]
    box, rigid = (ticks_of(each, each.body.lands()) for each in things)
    await sim.step(90)
    assert rigid == box != []


async def test_a_capsule_hits_the_floor_once_at_the_speed_of_its_fall(sim, world):
    thing = put(world, BODIES["capsule"](), bottom=220)
    hits = ticks_of(thing, thing.body.hits())
    hit = await sim.until(thing.body.hits())
    assert (hit.normal, thing.body.vy, bool(thing.body.grounded)) == ((0, -1), 0, True)
    assert hit.speed == pytest.approx(thing.body.impact_vy, abs=20) == pytest.approx(480, abs=25)
    await sim.step(30)
    assert len(hits) == 1


@each_body
@pytest.mark.parametrize("speed", [20, 120, 600])
async def test_a_platform_crushes_it_against_the_floor(sim, world, make, speed):
    thing = put(world, make())
    press = put(world, Platform(200, 32, vy=speed), bottom=268).body
    await sim.until(thing.body.crushed)
    assert 288 < press.bottom <= 290 + 3 * speed / 60


@each_body
@pytest.mark.parametrize("speed", [20, 300])
async def test_a_platform_that_only_shoves_or_lifts_it_does_not(sim, world, make, speed):
    shoved, lifted = put(world, make(), -200), put(world, make(), 600, 100)
    put(world, Platform(32, 60, vx=speed), -240, 319)
    put(world, Platform(100, 16, vy=-speed), 600, 200)
    crushes = [ticks_of(each, each.body.crushed) for each in (shoved, lifted)]
    await sim.step(60)
    assert crushes == [[], []] and shoved.x > -195


async def test_a_frame_between_ticks_shows_it_half_way_and_half_turned(sim, world):
    thing = put(world, RigidBody(80, 8, gravity=0, vx=1200, angular_velocity=3600), 300, 104)
    thing.show(Rectangle(80, 8, "red"))
    world.scene.background = "black"
    world.scene.remember()
    await sim.step()
    assert (thing.x, thing.body.angle) == pytest.approx((320, 60))
    with render.filming() as capture:
        red = pygame.mask.from_threshold(
            capture([(world.scene, 0.5)], (960, 540)), "red", [128] * 3
        )
    (box,) = red.get_bounding_rects()
    assert box.center == pytest.approx((310, 100), abs=1)
    assert box.size == pytest.approx((73, 47), abs=2)  # at 30 degrees


@each_body
async def test_a_tile_that_is_set_on_it_pushes_it_out_and_not_into_the_floor(sim, world, make):
    thing = put(world, make(), 20)
    await sim.step(10)
    world.set_tile(16, 300, Tile())
    await sim.step(30)
    assert thing.body.left > 31 and thing.body.bottom == pytest.approx(320, abs=0.2)
