import math
import os
import subprocess
import sys
import types
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hoptick import Body, Entity, Game, GameError, Level, Platform, Sensor, Tile, moves, ticks
from hoptick.physics import Block, Space
from hoptick.rigid import Hinge, Motor, RigidBody, Rod, Rope, Spring, Weld

FLOOR = 320


def thing(body, *behaviours):
    return type("Thing", (Entity,), {"body": body, "behaviours": behaviours})()


def capsule(**settings):
    return RigidBody(24, 32, radius=12, fixed_rotation=True, **settings)


def yard(sim):
    world = sim.load(game=Game(Level()))
    world.fill(Tile(), -3200, FLOOR, columns=200, rows=2)
    return world


def put(world, body, x=0, bottom=FLOOR):
    return world.spawn(thing(body), feet=(x, bottom)).body


def hero_class(body, *behaviours):
    return type("Hero", (Entity,), {"body": body, "behaviours": (moves.Run(240), *behaviours)})


async def jump(hero):
    body, button = hero.body, hero.controls["jump"]
    while True:
        await button.press(buffer=0.15, when=body.grounded.within(0.1))
        body.launch(-400)
        await (button.up | body.grounded)
        with body.override(gravity_scale=2):
            await body.grounded


async def test_a_late_press_still_jumps_on_a_capsule(sim):
    Hero = hero_class(capsule(), jump)
    hero = sim.load("P...\n##..", Hero).find(Hero)
    assert hero.body.grounded
    sim.hold("right")
    await sim.until(~hero.body.grounded)
    assert hero.x > 64
    await sim.step(3)
    await sim.tap("jump")
    assert hero.body.vy < 0


@pytest.mark.parametrize("behaviour", [jump, moves.Jump(400)])
async def test_a_capsule_jumps_in_the_arc_of_a_box(sim, behaviour):
    arcs = []
    for body in Body(24, 32), capsule():
        sim.load("P.........\n##########", hero_class(body, behaviour))
        await sim.step(5)
        sim.hold("right", "jump")
        arcs.append([])
        for _ in range(55):
            await sim.step()
            arcs[-1] += sim.hero.x, sim.hero.y
        assert sim.hero.body.grounded
        sim.release("right", "jump")
    assert arcs[1] == pytest.approx(arcs[0], abs=0.5)


async def test_a_capsule_keeps_to_the_ground_over_a_hill(sim):
    sim.load("..../##\\.....\nP../####\\....\n#############", hero_class(capsule()))
    body = sim.hero.body
    sim.hold("right")
    while body.x < 380:
        await sim.step()
        assert body.grounded and body.vx == 240
        assert sim.world.tick < 110


async def test_a_capsule_stands_still_on_a_slope(sim):
    sim.load("..../##\nP../###\n#######", hero_class(capsule()))
    sim.hold("right")
    await sim.step(26)
    sim.release("right")
    await sim.step(10)
    place = sim.hero.x, sim.hero.y
    await sim.step(60)
    assert (sim.hero.x, sim.hero.y) == pytest.approx(place, abs=0.3)
    assert sim.hero.body.bottom < 50


async def test_a_capsule_neither_sinks_into_a_wall_nor_sticks_to_it(sim):
    sim.load("..#\n..#\n..#\nP.#\n###", hero_class(capsule(), jump))
    body = sim.hero.body
    sim.hold("right")
    await sim.step(30)
    assert body.right_wall and body.vx == 0 and body.right == pytest.approx(64, abs=0.2)
    sim.hold("jump")
    await sim.step(19)
    assert body.bottom == pytest.approx(128 - 63.3, abs=1)
    await sim.step(25)
    assert body.grounded


async def test_a_one_way_floor_is_passed_from_below_and_dropped_through(sim):
    sim.load("...\n===\nP..\n###", hero_class(capsule()))
    body = sim.hero.body
    body.launch(-500)
    await sim.step(70)
    assert body.grounded and body.bottom == pytest.approx(32, abs=0.2)
    assert body.drop()
    await sim.step(40)
    assert body.bottom == pytest.approx(96, abs=0.2) and not body.drop()


@pytest.mark.parametrize("speed", [9, 77, 400])
@pytest.mark.parametrize("shape", [{"width": 30, "height": 30}, {"radius": 10}])
async def test_nothing_catches_on_the_seams_of_a_floor(sim, speed, shape):
    world = sim.load(game=Game(Level()))
    for column in range(-2, 40):  # Columns of unlike depths are separate pieces.
        world.space.add_shape(block(32 * column, FLOOR, 32, 32 + column % 2))
    body = put(world, RigidBody(**shape, friction=0), 8, FLOOR - 30)
    await sim.step(40)
    body.vx = speed
    await sim.step(180)
    assert body.vx == pytest.approx(speed, rel=1e-3)
    assert body.bottom == pytest.approx(FLOOR, abs=0.2)


def block(x, y, width, height):
    return Block([[(x, y), (x + width, y), (x + width, y + height), (x, y + height)]])


async def test_a_stack_stands(sim):
    world = yard(sim)
    stack = [put(world, RigidBody(32, 32), 0, FLOOR - 32 * n) for n in range(8)]
    await sim.step(400)
    assert abs(stack[-1].x) < 2 and stack[-1].top == pytest.approx(FLOOR - 256, abs=1.5)


async def test_a_ball_rolls_down_a_slope(sim):
    world = sim.load("P......\n#\\.....\n##\\....\n#######", hero_class(Body(8, 8)))
    ball = world.spawn(thing(RigidBody(radius=8)), (45, 20)).body
    await sim.step(45)
    assert ball.x > 110 and ball.angular_velocity == pytest.approx(math.degrees(ball.vx / 8), 0.05)


async def test_a_tilted_polygon_falls_flat_and_its_edges_follow(sim):
    body = put(yard(sim), RigidBody(polygon=[(0, 0), (60, 0), (60, 10), (0, 10)], angle=30), 0, 250)
    await sim.step(180)
    assert body.angle == pytest.approx(0, abs=0.5)
    assert max(y for _, y in body.outline()) == pytest.approx(FLOOR, abs=0.2)


@settings(max_examples=40, derandomize=True, suppress_health_check=list(HealthCheck), deadline=None)
@given(speed=st.floats(300, 20_000), angle=st.floats(0, 90), size=st.integers(4, 40))
def test_a_fast_body_never_jumps_a_thin_wall(speed, angle, size):
    space = Space(types.SimpleNamespace(rate=60, tick=0))
    space.add_shape(block(400, -5000, 2, 10_000))
    space._add_body(body := RigidBody(size, size, vx=speed, angle=angle, gravity=0))
    for _ in range(90):
        space._step(1 / 60)
    assert body.x < 400


async def test_a_hit_gives_the_speed_before_it_and_a_ball_bounces(sim):
    world = yard(sim)
    ball = put(world, RigidBody(radius=8, bounce=0.5), 0, FLOOR - 150)
    hit = await sim.until(ball.hits("terrain"))
    assert hit.normal == (0, -1) and hit.owner is None and hit.speed == pytest.approx(600, abs=25)
    assert ball.vy == pytest.approx(-hit.speed / 2, abs=25)


async def test_an_impulse_is_divided_by_the_mass_and_spins_when_off_centre(sim):
    body = put(yard(sim), RigidBody(radius=10, mass=2, gravity=0), 0, 10)
    body.apply_impulse(100, 0, at=(0, -10))
    await sim.step(6)
    assert (body.vx, body.angular_velocity) == pytest.approx((50, math.degrees(10)))


async def test_an_ordinary_hero_pushes_a_crate_up_to_a_wall(sim):
    world = sim.load("P.......#\n#########", hero_class(Body(24, 32)))
    crate = put(world, RigidBody(40, 24), 80, 32)
    sim.hold("right")
    for _ in range(150):
        await sim.step()
        assert sim.hero.body.right < crate.left + 1 and sim.hero.body.grounded
    assert crate.right == pytest.approx(256, abs=0.7) and sim.hero.body.right_wall


async def test_an_ordinary_body_lands_on_a_crate_once_and_rides_it(sim):
    world = yard(sim)
    crate, box = put(world, RigidBody(64, 32, friction=0)), put(world, Body(16, 16), 0, 100)
    assert (await sim.until(box.touches(type(crate.owner)))) is crate.owner
    await sim.step(10)
    crate.vx = 60
    for _ in range(60):
        await sim.step()
        assert box.grounded and box.bottom == pytest.approx(crate.top, abs=0.7)
    assert box.x == pytest.approx(crate.x, abs=3) and crate.x > 40 and box.vx == 0


async def test_an_ordinary_body_tips_a_seesaw(sim):
    world = yard(sim)
    plank = put(world, RigidBody(200, 8), 0, FLOOR - 30)
    box = put(world, Body(16, 16), 60, FLOOR - 40)
    with Hinge(plank):
        await sim.step(90)
        assert plank.angle > 10 and box.grounded and box.bottom > plank.y


async def test_a_crate_rests_on_an_ordinary_body(sim):
    world = yard(sim)
    box, crate = put(world, Body(40, 16)), put(world, RigidBody(20, 20), 0, 200)
    await sim.step(90)
    assert crate.bottom == pytest.approx(box.top, abs=0.3) and box.bottom == FLOOR


@pytest.mark.parametrize("rider", [RigidBody(20, 20), capsule()])
async def test_a_platform_carries_a_rigid_body(sim, rider):
    world = yard(sim)
    lift, body = put(world, Platform(96, 8, vx=40, vy=-30), 0, 208), put(world, rider, 0, 200)
    await sim.step(120)
    assert body.bottom == pytest.approx(lift.top, abs=0.7)
    assert body.x == pytest.approx(lift.x, abs=3)


async def test_what_is_ignored_is_passed_through_and_sensors_are_touched(sim):
    world = yard(sim)
    put(world, RigidBody(32, 32, category="ghost"))
    coin = put(world, Sensor(8, 8, category="coin"), 0, 200)
    body = put(world, RigidBody(16, 16, ignores="ghost"), 0, 100)
    assert await sim.until(body.touches("coin")) is coin.owner
    await sim.step(60)
    assert body.bottom == pytest.approx(FLOOR, abs=0.2)
    assert world.space.ray((-50, 300), (50, 300)).point[0] == pytest.approx(-16, abs=0.1)


async def test_a_body_falls_when_its_tile_is_cleared(sim):
    world = sim.load("P...\n####\n....\n####", hero_class(Body(8, 8)))
    crate = put(world, RigidBody(20, 20), 80, 32)
    await sim.step(10)
    world.set_tile(80, 40, None)
    await sim.step(60)
    assert crate.bottom == pytest.approx(96, abs=0.2)


async def test_a_capsule_walks_from_room_to_room(sim):
    rooms = {"a": (0, 0, "P...\n####"), "b": (4, 0, "....#\n#####")}
    world = sim.load(game=Game(Level(rooms=rooms), hero_class(capsule())))
    sim.hold("right")
    await sim.step(90)
    assert world.room.name == "b" and sim.hero.body.grounded and sim.hero.body.right_wall


@pytest.mark.parametrize("exempts", [False, True])
async def test_a_hold_keeps_rigid_bodies_and_joints_as_they_are(sim, exempts):
    world = yard(sim)
    bob, free = put(world, RigidBody(radius=8), 100, 108), put(world, RigidBody(8, 8), 300, 0)

    async def wait(world):
        with world.hold(*[free.owner] * exempts):
            await ticks(30)

    with Rod(bob, (0, 100)):
        await sim.step(10)
        world.start(wait)
        await sim.step(3)
        state, height = (bob.x, bob.y, bob.vx, bob.vy), free.y
        await sim.step(20)
        with Motor(bob, speed=9):  # One can begin while its body is held.
            await sim.step()
        assert (bob.x, bob.y, bob.vx, bob.vy) == state and (free.y > height) == exempts
        await sim.step(20)
        assert bob.y > state[1]
        assert math.hypot(bob.x, bob.y - 100) == pytest.approx(100, abs=2)


async def test_a_top_down_level_has_no_gravity_and_damping_stops_a_body(sim):
    world = sim.load(game=Game(Level(), top_down=True))
    body = world.spawn(thing(RigidBody(8, 8, vx=100, damping=5))).body
    await sim.step(120)
    assert (body.x, body.y, body.vx) == pytest.approx((20, 0, 0), abs=0.1)


async def test_a_joint_lasts_for_its_block(sim):
    body = put(yard(sim), RigidBody(radius=8), 0, 58)
    with Rope(body, (0, 0), 100) as rope:
        await sim.step(90)
        assert body.y == pytest.approx(100, abs=0.5) and rope.ends == ((body.x, body.y), (0, 0))
    await sim.step(90)
    assert body.grounded


async def test_a_joint_lets_go_when_an_end_ends(sim):
    world = yard(sim)
    a, b = put(world, RigidBody(8, 8), 0, 50), put(world, RigidBody(8, 8, angle=20), 30, 50)
    with Weld(a), Weld(a, b):
        await sim.step(30)
        assert (b.x, b.angle) == pytest.approx((30, 20), abs=0.5)
        a.owner.end()
        await sim.step(90)
        assert b.grounded
    with pytest.raises(GameError, match="has ended"):
        Hinge(b, a.owner)


async def test_a_motor_turns_clockwise_at_its_speed(sim):
    wheel = put(yard(sim), RigidBody(radius=20), 0, 100)
    with Hinge(wheel), Motor(wheel, speed=90) as motor:
        await sim.step(60)
        assert wheel.angle == pytest.approx(90, abs=2)
        motor.speed = -45
        await sim.step(60)
        assert wheel.angle == pytest.approx(45, abs=2)


async def test_a_spring_sags_by_its_frequency(sim):
    body = put(yard(sim), RigidBody(radius=8, mass=7), 0, 58)
    with Spring(body, (0, 0), frequency=1, damping=1):
        await sim.step(180)
        assert body.y == pytest.approx(50 + 1200 / math.tau**2, abs=4)


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda body: RigidBody(), "at least 1 px"),
        (lambda body: RigidBody(0, 5), "at least 1 px"),
        (lambda body: RigidBody(polygon=[(0, 0), (5, 5), (9, 9)]), "no area"),
        (lambda body: RigidBody(8, 8, mass=0), "`mass`"),
        (lambda body: RigidBody(8, 8, step=4), "no `step`"),
        (lambda body: setattr(body, "vx", math.nan), "`vx`"),
        (lambda body: setattr(body, "x", math.nan), "finite"),
        (lambda body: setattr(body, "angular_velocity", math.inf), "`angular_velocity`"),
        (lambda body: body.apply_impulse(0, math.nan), "`y`"),
        (lambda body: Hinge(body, body), "two different"),
        (lambda body: Hinge(body, at=(math.nan, 0)), "`at`"),
        (lambda body: Hinge(body, thing(RigidBody(8, 8))), "not spawned"),
        (lambda body: Rope(body, thing(Body(8, 8))), "has a `RigidBody`"),
        (lambda body: Rope(body, (0, 0), -1), "`length`"),
        (lambda body: Motor(put(body.owner.world, capsule()), speed=1), "fixed_rotation"),
    ],
)
async def test_a_mistake_is_refused_where_it_is_made(sim, mistake, words):
    body = put(yard(sim), RigidBody(8, 8))
    with pytest.raises(GameError, match=words):
        mistake(body)
    await sim.step(2)


@pytest.mark.parametrize(
    "change", [{"angle": 1}, {"angular_velocity": 1}, {"mass": 2}, {"friction": 0}, {"vx": 1}]
)
async def test_the_hash_sees_each_field(sim, change):
    world = yard(sim)
    body = put(world, RigidBody(radius=8))
    before = world._hasher.digest()
    with body.override(**change):
        assert world._hasher.digest() != before
    assert world._hasher.digest() == before
    with Hinge(body):
        assert world._hasher.digest() != before


async def test_looking_at_contacts_changes_no_hash(sim):
    hashes = []
    for looks in False, True:
        world = yard(sim)
        bodies = [put(world, RigidBody(20, 20, angle=9 * n), 7 * n, 250 - 40 * n) for n in range(5)]
        for _ in range(90):
            await sim.step()
            seen = looks and sum(bool(each.grounded) for each in bodies)
        hashes.append(world._hasher.digest())
    assert seen and hashes[0] == hashes[1]


_PRINT_A_HASH = """
import runpy, sys, trio
from hoptick.testing import open_sim

async def main():
    async with open_sim() as sim:
        world = sim.load(game=runpy.run_path(sys.argv[1])["game"], seed=1)
        await sim.tap("release")
        sim.hold("right")
        await sim.step(200)
        print(world.state())

trio.run(main)
"""


def test_a_run_repeats_exactly_in_another_process():
    example = Path(__file__).parents[2] / "game" / "examples" / "crates.py"
    command = [sys.executable, "-c", _PRINT_A_HASH, example]
    first, second = (
        subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12"
    )
    assert first == second and first.strip()


def test_without_pymunk_the_import_says_what_to_install():
    code = "import sys; sys.modules['pymunk'] = None; import hoptick.rigid"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert 'pip install "hoptick[rigid]"' in done.stderr
