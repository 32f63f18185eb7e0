"""The moves of `modern`, one by one and together."""

import pytest
from pytest import approx

from hoptick import Body, Entity, Game, Platform, Tile
from hoptick.input.holds import random_holds
from hoptick.moves import Shuttle, modern, motion

WALLS = "#" + "." * 38 + "#\n"
FLAT = WALLS * 29 + "#" + "P".center(38, ".") + "#\n" + "#" * 40
FLOOR = 30 * 32
LADDER = "#.....#\n" * 5 + "###{top}###\n" + "#..H..#\n" * 4 + "#.PH..#\n#######"


class Hero(Entity):
    body = Body(24, 32)
    behaviours = modern(32)


def load(sim, level=FLAT, hero=Hero):
    sim.load(game=Game(level, hero, keys={"dash": "x"}))
    return sim.hero.body


async def rise(sim, held):
    start = sim.hero.body.bottom
    await sim.tap("jump", ticks=held)
    await sim.step(60)
    return start - min(y for _, y in sim.trail()[0])


@pytest.mark.parametrize("tile", [8, 32, 70])
@pytest.mark.parametrize(("held", "least", "most"), [(1, 0.5, 1), (40, 3.1, 3.7)])
async def test_a_tap_rises_under_a_tile_and_a_hold_over_three(sim, tile, held, least, most):
    load(sim, hero=type("Scaled", (Hero,), {"behaviours": modern(tile)}))
    assert least < await rise(sim, held) / tile < most


@pytest.mark.parametrize(
    ("speed", "held", "gain"), [(-159, True, 30), (-230, True, 60), (-159, False, 60)]
)
async def test_gravity_is_halved_near_the_top_while_the_button_is_held(sim, speed, held, gain):
    body = load(sim)
    body.y = 300
    await sim.step(10)
    sim.hold(*["jump"] * held)
    body.vy = speed
    await sim.step()
    body.vy = speed
    await sim.step()
    assert body.vy - speed == approx(gain)


async def test_down_falls_faster_until_it_is_let_go(sim):
    body = load(sim)
    body.y = 20
    await sim.step(15)
    assert body.vy == 640
    await sim.tap("down", ticks=10)
    assert body.vy == 960
    await sim.step()
    assert body.vy == 640


@pytest.mark.parametrize(("under", "passes"), [(16, True), (16.5, False)])
async def test_a_head_slips_round_a_near_corner(sim, under, passes):
    body = load(sim, "...\n" * 5 + "#..\n...\n.P.\n###")
    body.left = 32 - under
    assert (await rise(sim, 30) > 32) is passes


@pytest.mark.parametrize(("held", "speed"), [(["left"], 120), ([], 640), (["left", "down"], 960)])
async def test_steering_into_a_wall_slides_down_it(sim, held, speed):
    body = load(sim)
    body.left, body.y, body.vy = 32, 20, 600
    sim.hold(*held)
    await sim.step(20)
    assert (body.vy, bool(motion(sim.hero).sliding)) == (speed, speed == 120)


async def test_wall_jumps_climb_a_shaft(sim):
    body = load(sim, "#...#\n" * 30 + "#.P.#\n#####")
    for side in ["left", "right"] * 3:
        sim.hold(side)
        await sim.tap("jump", ticks=14)
        sim.release()
    assert body.bottom < 31 * 32 - 6 * 80


@pytest.mark.parametrize(
    ("aim", "way"),
    [([], (1, 0)), (["left"], (-1, 0)), (["up"], (0, -1)), (["down", "left"], (-0.7071, 0.7071))],
)
async def test_a_dash_flies_straight_for_nine_ticks(sim, aim, way):
    body = load(sim)
    x, body.y = body.x, 400
    await sim.tap("dash", *aim)
    await sim.step(8)
    assert (body.x - x, body.y - 400) == approx((144 * way[0], 144 * way[1]), abs=0.01)
    assert motion(sim.hero).mode == "dash"
    await sim.step()
    assert not motion(sim.hero).mode


async def test_the_next_dash_needs_a_landing(sim):
    body = load(sim)
    body.y = 100
    await sim.tap("dash")
    await sim.step(30)
    await sim.tap("dash")
    assert not motion(sim.hero).mode
    await sim.until(body.grounded)
    await sim.tap("dash")
    assert motion(sim.hero).mode == "dash"


async def test_a_jump_out_of_a_ground_dash_keeps_its_speed_and_the_dash(sim):
    body = load(sim)
    await sim.tap("dash")
    await sim.tap("jump", ticks=2)
    assert (body.vx > 800, body.vy < 0, bool(motion(sim.hero).dash_spent)) == (True, True, False)


async def on_the_ladder(sim, top="H"):
    body = load(sim, LADDER.format(top=top))
    body.x = 100
    await sim.tap("up", ticks=20)
    return body


async def test_a_ladder_lines_it_up_and_holds_it_until_it_jumps(sim):
    body = await on_the_ladder(sim)
    await sim.step(30)
    assert body.feet == approx((112, 11 * 32 - 60))
    sim.hold("up")
    await sim.tap("jump", ticks=5)
    assert (body.vy, motion(sim.hero).mode.value) == (approx(-420), "")


@pytest.mark.parametrize("top", ["H", "="])
async def test_it_rests_at_a_ladders_top_and_can_climb_down_or_walk_away(sim, top):
    body = await on_the_ladder(sim, top)
    if top == "=":
        sim.world.fill(Tile(zone="ladder"), 96, 160, 1, 1)
    for leaves in False, True:
        await sim.tap("up", ticks=90)
        assert [y for _, y in sim.trail()[0][-10:]] == approx([160] * 10)
        assert bool(body.grounded) is (top == "=")
        await sim.tap("right" if leaves else "down", ticks=20)
        await sim.step(20)
        assert body.bottom == approx(160 if leaves else 220, abs=3.1)
    assert (body.x > 140, bool(body.grounded)) == (True, True)


async def test_a_dash_leaves_a_ladder_and_a_ladder_gives_the_next(sim):
    await on_the_ladder(sim)
    state = motion(sim.hero)
    await sim.tap("dash", "up")
    assert state.mode == "dash"
    sim.hold("up")
    await sim.step(12)
    assert state.dash_spent
    await sim.until(~state.dash_spent)
    assert state.mode == "climb"


@pytest.mark.parametrize(("key", "jumps"), [("up", False), ("w", False), ("space", True)])
async def test_a_climber_jumps_with_space_only(sim, key, jumps):
    sim.launch(game=Game(FLAT, Hero, keys={"dash": "x"}))
    await sim.type(key)
    assert (sim.hero.body.bottom < FLOOR) is jumps


async def test_a_jump_from_a_moving_platform_comes_down_on_the_same_spot(sim):
    class Ferry(Entity):
        body = Platform(64, 16)
        behaviours = (Shuttle(vx=180),)

    body = load(sim)
    ferry = sim.world.spawn(Ferry, (200, 400))
    body.feet = 200, 392
    await sim.step(5)
    await sim.tap("jump", ticks=20)
    await sim.until(body.grounded)
    await sim.step(10)
    assert body.feet == approx((ferry.x, 392))


@pytest.mark.parametrize("seed", range(3))
async def test_any_mix_of_moves_leaves_nothing_overridden(sim, seed):
    level = "########\n#..H...#\n#==H=..#\n#..H..##\n#P.H./##\n########"
    body = load(sim, level)
    state = motion(sim.hero)
    holds = [hold for n in range(3) for hold in random_holds(sim.game.actions, 900, 3 * seed + n)]
    sim.perform(holds, 1000, lambda world: not world.space.solid_at(body.x, body.y))
    await sim.tap("down", ticks=90)
    await sim.step(30)
    assert (body.grounded.value, body.gravity_scale, body.max_fall, body.vx) == (True, 1, 640, 0)
    assert not any([state.mode, state.sliding, state.dash_spent, state.barred_side, state.drift])
