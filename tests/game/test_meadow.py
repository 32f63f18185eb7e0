"""The rules of the meadow level and its hero, and of the basic hero."""

import pytest

from hoptick import Level, Tile
from hoptick_game.heroes.meadow import Meadow

FLAT = "\n".join(["." * 40] * 8 + ["." * 5 + "P", "#" * 40])
LEDGE = "\n".join([".P......", "##......", *["........"] * 12, "########"])


async def test_a_run_gains_until_it_passes_ten_units_a_second(sim):
    sim.load(FLAT)
    sim.hold("right")
    await sim.step(16)
    assert sim.hero.body.vx == pytest.approx(9.6 * 16)
    await sim.step(20)
    assert sim.hero.body.vx == pytest.approx(10.2 * 16)


@pytest.mark.parametrize(("keys", "kept"), [((), 0.8), (("jump",), 1)])
async def test_friction_acts_only_on_the_ground(sim, keys, kept):
    sim.load(FLAT)
    sim.hold("right", *keys)
    await sim.step(10)
    speed = sim.hero.body.vx
    sim.release("right")
    await sim.step()
    assert sim.hero.body.vx == pytest.approx(speed * kept)


@pytest.mark.parametrize(("ticks_in_the_air", "jumps"), [(4, True), (5, False)])
async def test_a_late_press_jumps_on_the_first_four_ticks_in_the_air(sim, ticks_in_the_air, jumps):
    hero = sim.load(LEDGE).find(Meadow)
    sim.hold("right")
    await sim.until(~hero.body.grounded)
    await sim.step(ticks_in_the_air - 1)
    await sim.tap("jump")
    assert (hero.body.vy < 0) is jumps


async def test_gravity_doubles_from_the_release_to_the_landing(sim):
    body = sim.load(FLAT).find(Meadow).body
    await sim.tap("jump", ticks=5)
    assert body.gravity_scale == 1
    await sim.step()
    assert body.gravity_scale == 2
    await sim.until(body.grounded)
    assert body.gravity_scale == 1


async def test_a_full_jump_rises_just_over_six_units(sim):
    body = sim.load(FLAT).find(Meadow).body
    floor = body.bottom
    sim.hold("jump")
    await sim.step()
    await sim.until(body.grounded)
    assert (floor - min(y for _, y in sim.trail()[0])) / 16 == pytest.approx(6.04, abs=0.005)


@pytest.mark.parametrize(("height", "climbs"), [(6, True), (6.5, False)])
async def test_an_edge_of_six_pixels_lifts_the_hero(sim, height, climbs):
    top = 1 - height / 32
    sim.load("P.__\n####", legend={"_": Tile(outline=((0, top), (1, top), (1, 1), (0, 1)))})
    sim.hold("right")
    await sim.step(30)
    assert sim.hero.body.bottom == (32 - height if climbs else 32)


async def test_jumping_wins_over_walking_but_a_fall_is_no_jump(sim):
    hero = sim.load(LEDGE).find(Meadow)
    assert hero.sprite.picture.endswith("stand.svg")
    sim.hold("right")
    await sim.until(~hero.body.grounded)
    assert hero.sprite.picture.endswith("walk_*.svg") and not hero.sprite.flip_x
    await sim.until(hero.body.grounded)
    sim.release("right")
    sim.hold("left", "jump")
    await sim.step()
    assert hero.sprite.picture.endswith("jump.svg") and hero.sprite.flip_x


async def test_the_hero_dies_at_the_death_line_and_starts_again(sim):
    world = sim.load("meadow")
    first = sim.hero
    assert (first.x, first.y) == (-320, 0)
    sim.hold("left")
    await sim.until(lambda: first.y + first.body.vy / 60 >= 240)
    assert first.y < 240 and not first.ended
    await sim.step()
    assert first.ended and world.deaths == 1
    assert (sim.hero.x, sim.hero.y) == (-320, 0)


async def test_a_second_player_joins_and_can_stand_on_and_jump_off_the_first(sim):
    world = sim.load("meadow")
    await sim.until(sim.hero.body.grounded)
    assert len(world.find_all(Meadow)) == 1
    await sim.tap("down", player=1)
    first, second = world.find_all(Meadow)
    await sim.until(second.body.grounded)
    assert second.body.bottom == first.body.top
    await sim.tap("jump", player=1)
    assert second.body.vy < 0 and first.body.grounded


@pytest.mark.parametrize(("x", "aim"), [(399, 0), (401, 800)])
async def test_the_camera_closes_a_tenth_of_the_way_to_the_heros_screen(sim, x, aim):
    camera = sim.load("meadow").camera
    sim.hero.body.teleport(x, -100)
    await sim.step(2)
    assert (camera.x, camera.y, camera.view) == (pytest.approx(aim * 0.19), 0, (800, 480))


@pytest.mark.parametrize(("feet", "finishes"), [((59, -23), True), ((55, -17), False)])
async def test_standing_on_the_top_platform_finishes_the_level(sim, feet, finishes):
    world = sim.load("meadow")
    sim.hero.body.teleport(feet[0] * 16, feet[1] * 16 - 30)
    await sim.step(30)
    assert sim.hero.body.grounded and bool(world.finished) is finishes


async def test_a_plain_box_with_no_ledge_help_can_climb_the_last_ledges(sim):
    sim.load("meadow")
    body = sim.hero.body
    body.step = 0
    body.teleport(886, -80 - 24)
    sim.hold("right", "jump")
    await sim.step()
    await sim.until(body.grounded)
    assert body.bottom == -11 * 16


async def test_the_basic_hero_does_not_jump_again_while_the_button_is_held(sim):
    sim.load(FLAT, "basic")
    sim.hold("jump")
    await sim.step()
    assert sim.hero.body.vy == -540
    await sim.until(sim.hero.body.grounded)
    await sim.step(5)
    assert sim.hero.body.grounded


async def test_the_basic_hero_falls_at_most_twelve_pixels_a_tick(sim):
    sim.load(Level("P\n" + ".\n" * 40), "basic")
    await sim.step(29)
    assert sim.hero.body.vy == pytest.approx(11.6 * 60)
    await sim.step(10)
    assert sim.hero.body.vy == 12 * 60
