"""Each hero's rules, on both sides of their boundaries. Speeds here are px a tick."""

import pytest
from pytest import approx

from hoptick_game.heroes import HEROES
from hoptick_game.things.enemies import Patroller

SKY = "#" + "." * 38 + "#\n"
FLAT = SKY * 12 + "#" + "P".center(38, ".") + "#\n" + "#" * 40
LEDGE = SKY * 4 + "#.P\n###\n" + SKY * 30 + "#" * 40
SHAFT = "#...#\n" * 20 + "#.P.#\n#####"


def speed(sim):
    return sim.hero.body.vx / 60, sim.hero.body.vy / 60


def vx(sim):
    return speed(sim)[0]


def vy(sim):
    return speed(sim)[1]


def place(sim, **edges):
    for edge, value in edges.items():
        setattr(sim.hero.body, edge, value)


async def jumps(sim, launch=-5):
    """Press on the next tick, and say whether that launched the hero."""
    await sim.tap("jump")
    return vy(sim) == approx(launch)


async def walk_off(sim, hero):
    sim.load(LEDGE, hero)
    sim.hold("right")
    await sim.until(~sim.hero.body.grounded)


def on(mark, hero, sim):
    """Stand the hero on a tile or a pad that spans x from 64 to 96."""
    sim.load(SKY * 8 + f"#P\n##{mark}\n#####", hero)
    place(sim, x=80, bottom=9 * 32 + 16 * (mark == "^"))


@pytest.mark.parametrize("hero", HEROES)
@pytest.mark.parametrize(("floor", "lands_at"), [("===", 160), ("###", 64)])
async def test_down_drops_through_a_one_way_floor_only(sim, hero, floor, lands_at):
    sim.load(f"...\n.P.\n{floor}\n...\n...\n###", hero)
    await sim.step(5)
    assert sim.hero.body.bottom == 64
    await sim.tap("down")
    await sim.step(90)
    assert sim.hero.body.bottom == approx(lands_at)


@pytest.mark.parametrize("hero", HEROES)
async def test_every_hero_can_stomp_and_comes_to_rest_after(sim, hero):
    enemy = sim.load(SKY * 8 + "#P......e\n" + "#" * 40, hero).find(Patroller)
    place(sim, x=enemy.x, bottom=enemy.body.top - 1, vy=300)
    await sim.step()
    assert enemy.ended
    await sim.step(120)
    assert (sim.world.deaths.value, vy(sim)) == (0, 0)


@pytest.mark.parametrize(
    ("hero", "stand", "air", "ticks_a_frame"),
    [
        ("lab-3", "walk_1", "walk_2", 15),
        ("classic", "stand", "jump", 2),
        ("foundation", "stand", "jump", 5),
        ("summit", "stand", "jump", 5),
    ],
)
async def test_poses_and_a_walk_that_starts_at_its_first_frame(
    sim, hero, stand, air, ticks_a_frame
):
    sim.load(FLAT, hero)
    sprite = sim.hero.sprite
    for side in "left", "right":
        assert sprite.picture.endswith(f"{stand}.svg")
        sim.hold(side)
        await sim.step(ticks_a_frame)
        assert (sprite.frame, sprite.flip_x) == (0, side == "left")
        await sim.step()
        assert sprite.frame == 1
        sim.release()
        await sim.step()
    await sim.tap("jump")
    assert sprite.picture.endswith(f"{air}.svg")


async def test_lab_closes_a_quarter_of_the_gap_to_three(sim):
    sim.load(FLAT, "lab-1")
    await sim.tap("right", ticks=2)
    assert vx(sim) == approx(3 * (1 - 0.75**2))
    await sim.step()
    assert vx(sim) == approx(0.75 * 3 * (1 - 0.75**2))


async def test_lab_1_is_lifted_even_into_a_block_and_drops_on_the_59th_tick(sim):
    sim.load("###\n.P.\n###", "lab-1")
    await sim.tap("jump")
    await sim.step(58)
    assert sim.hero.body.feet == (48, 32)
    await sim.step()
    assert sim.hero.body.feet == (48, 64)


@pytest.mark.parametrize("hero", ["lab-1", "lab-2"])
@pytest.mark.parametrize(("later", "free"), [(60, False), (61, True)])
async def test_early_labs_ignore_steering_and_presses_for_60_ticks(sim, hero, later, free):
    sim.load(FLAT, hero)
    x, floor = sim.hero.body.feet
    sim.hold("right")
    await sim.tap("jump")
    assert sim.hero.x == approx(x + 0.75)
    await sim.step(later - 1)
    await sim.tap("jump")
    assert sim.hero.x == approx(x + 0.75 + 0.75 * free)
    await sim.step(5)
    assert (sim.hero.body.bottom < floor - 1) is free


@pytest.mark.parametrize(("room", "rise"), [(60, 60), (59.9, 0)])
async def test_lab_2_needs_60_px_above(sim, room, rise):
    sim.load("###\n...\n...\n.P.\n###", "lab-2")
    place(sim, top=32 + room)
    await sim.tap("jump")
    await sim.step(30)
    assert sim.hero.body.top == approx(32 + room - rise)


@pytest.mark.parametrize(
    ("hero", "tick_in_air", "works"),
    [("lab-3", 1, False), ("lab-4", 1, True), ("lab-4", 9, True), ("lab-4", 10, False)],
)
async def test_coyote_time_is_nine_ticks_from_lab_4(sim, hero, tick_in_air, works):
    await walk_off(sim, hero)
    await sim.step(tick_in_air - 1)
    assert await jumps(sim) is works


async def test_a_jump_uses_up_coyote_time(sim):
    sim.load(FLAT, "lab-4")
    assert [await jumps(sim), await jumps(sim)] == [True, False]


@pytest.mark.parametrize(
    ("hero", "early", "works"),
    [("lab-3", 0, True), ("lab-3", 1, False), ("lab-4", 8, True), ("lab-4", 9, False)],
)
async def test_a_press_stays_good_for_eight_more_ticks_from_lab_4(sim, hero, early, works):
    sim.load(FLAT, hero)
    floor = sim.hero.body.bottom
    await sim.tap("jump")
    await sim.step()
    place(sim, vy=0, bottom=floor - 200)
    sim.hold("jump")
    await sim.step(early)
    place(sim, vy=0, bottom=floor)
    await sim.step()
    assert (vy(sim) == approx(-5)) is works


async def test_a_buffered_press_is_used_once(sim):
    sim.load(FLAT, "lab-7")
    sim.hold("jump")
    await sim.step(5)
    assert vy(sim) == approx(-5 + 4 * 0.3)


@pytest.mark.parametrize(("hero", "kept"), [("lab-4", 1), ("lab-5", 0.8)])
async def test_lab_5_slows_a_rise_with_the_button_up_but_no_fall(sim, hero, kept):
    sim.load(FLAT, hero)
    await sim.tap("jump")
    await sim.step()
    assert vy(sim) == approx(-4.7 * kept)
    await sim.until(lambda: vy(sim) > 0)
    before = vy(sim)
    await sim.step()
    assert vy(sim) == approx(before + 0.3)


@pytest.mark.parametrize(
    ("hero", "left", "bounces"), [("lab-6", 95.9, True), ("lab-6", 96, False), ("lab-5", 70, False)]
)
async def test_any_part_of_the_feet_on_a_pad_bounces_from_lab_6(sim, hero, left, bounces):
    on("^", hero, sim)
    place(sim, left=left)
    await sim.step()
    assert (vy(sim) == approx(-7.5)) is bounces


async def test_a_bounce_is_not_shortened_and_allows_no_coyote_jump(sim):
    on("^", "lab-6", sim)
    await sim.step()
    await sim.tap("jump")
    await sim.step(3)
    assert vy(sim) == approx(-7.5 + 4 * 0.3)


async def test_a_bounce_uses_a_waiting_press_and_one_jump_and_the_next_is_normal(sim):
    on("^", "lab-7", sim)
    await sim.tap("jump")
    await sim.step(3)
    assert vy(sim) == approx(-7.5 + 3 * 0.3)
    assert await jumps(sim)
    await sim.step()
    assert vy(sim) == approx(-4.7 * 0.8)
    assert not await jumps(sim)


@pytest.mark.parametrize(
    ("hero", "mark", "launch"), [("lab-6", "m", -2.5), ("lab-6", "#", -5), ("lab-5", "m", -5)]
)
async def test_mud_halves_a_jump_from_lab_6(sim, hero, mark, launch):
    on(mark, hero, sim)
    assert await jumps(sim, launch)


async def test_mud_leaves_an_air_jump_whole(sim):
    on("m", "lab-7", sim)
    assert await jumps(sim, -2.5)
    assert await jumps(sim, -5)


@pytest.mark.parametrize(("hero", "launch"), [("lab-7", -5), ("foundation", -11.5)])
async def test_two_jumps_between_landings_and_a_ledge_uses_none(sim, hero, launch):
    await walk_off(sim, hero)
    await sim.step(20)
    assert [await jumps(sim, launch) for _ in range(3)] == [True, True, False]
    await sim.until(sim.hero.body.grounded)
    assert [await jumps(sim, launch) for _ in range(3)] == [True, True, False]


@pytest.mark.parametrize(
    ("hero", "gap", "count"), [("lab-8", 1, 5), ("lab-8", 1.01, 2), ("lab-7", 0, 2)]
)
async def test_lab_8_jumps_again_and_again_within_a_px_of_a_wall(sim, hero, gap, count):
    sim.load(SHAFT, hero)
    place(sim, left=32 + gap)
    assert sum([await jumps(sim) for _ in range(5)]) == count


async def test_a_wall_jump_uses_none_of_the_two(sim):
    sim.load(SHAFT, "lab-8")
    place(sim, left=32, y=400)
    assert await jumps(sim)
    place(sim, x=80)
    assert [await jumps(sim) for _ in range(3)] == [True, True, False]


@pytest.mark.parametrize(("mark", "kick"), [("#", -6), ("^", 0)])
async def test_a_pad_is_no_wall(sim, mark, kick):
    sim.load(f"...\n..{mark}\n...\nP..\n###", "lab-9")
    place(sim, right=64, bottom=70)
    await sim.tap("jump")
    assert vx(sim) == approx(kick)


async def test_a_jump_from_the_ground_beside_a_wall_is_no_wall_jump(sim):
    sim.load(SHAFT, "lab-9")
    place(sim, left=32)
    assert await jumps(sim)
    assert vx(sim) == 0


async def test_lab_9_ignores_steering_toward_the_wall_for_20_ticks_but_not_away(sim):
    for side, steering in ("left", 0), ("right", 3):
        sim.load(FLAT, "lab-9")
        place(sim, left=32, y=200)
        sim.hold(side)
        await sim.tap("jump")
        assert vx(sim) == approx(6)
        await sim.step(20)
        assert (before := vx(sim)) == approx(steering + (6 - steering) * 0.75**20)
        await sim.step()
        assert vx(sim) == approx(0.75 * before + (0.75 if steering else -0.75))


async def test_lab_10_squashes_its_picture_and_never_its_box(sim):
    sim.load(FLAT, "lab-10")
    sprite, body = sim.hero.sprite, sim.hero.body
    sim.hold("jump", "left")
    await sim.step()
    assert sprite.scale_x == approx(0.5 - 5 / 50)
    await sim.step()
    assert sprite.scale_x == approx(0.55 - 4.7 / 50)
    await sim.until(body.grounded)
    assert (sprite.scale_x, body.width) == (1.5, 24)
    await sim.step()
    assert sprite.scale_x == approx(1.45)
    assert sprite.angle == approx(2 * vx(sim))


@pytest.mark.parametrize(("hero", "faces_left"), [("lab-9", True), ("lab-10", False)])
async def test_lab_10_faces_the_way_it_moves(sim, hero, faces_left):
    sim.load(FLAT, hero)
    await sim.tap("right", ticks=20)
    await sim.tap("left")
    assert (vx(sim) > 0, sim.hero.sprite.flip_x) == (True, faces_left)


@pytest.mark.parametrize("hero", ["lab-9", "lab-10", "foundation", "summit"])
async def test_jumps_and_landings_sound_and_raise_dust_from_lab_10(sim, hero):
    scene, lively = sim.load(FLAT, hero).scene, hero != "lab-9"
    await sim.tap("jump", ticks=5)
    assert len(scene._bursts) == lively
    scene._bursts.clear()
    await sim.until(sim.hero.body.grounded)
    assert len(scene._bursts) == lively
    assert sim.sounds == ["sounds/jump.wav", "sounds/land.wav"] * lively


async def test_a_bounce_is_pitched_by_its_multiplier(sim):
    on("^", "lab-10", sim)
    await sim.step()
    assert [(s.name, s.pitch) for s in sim.world.scene.sounds] == [("sounds/bounce.wav", 1.5)]


@pytest.mark.parametrize(
    ("held", "expected"), [(["right"], 4), (["left"], -4), (["left", "right"], -4), ([], 0)]
)
async def test_classic_runs_at_once_and_left_wins(sim, held, expected):
    sim.load(FLAT, "classic")
    sim.hold(*held)
    await sim.step()
    assert (vx(sim), sim.hero.sprite.flip_x) == (expected, expected < 0)


@pytest.mark.parametrize(("held", "after"), [(1, 0), (13, 0), (16, 2)])
async def test_a_release_limits_classics_rise_before_gravity(sim, held, after):
    sim.load(FLAT, "classic")
    await sim.tap("jump", ticks=held)
    assert vy(sim) == approx(-15 + held)
    await sim.step()
    assert vy(sim) == approx(after)


async def test_a_ceiling_stops_classics_rise(sim):
    sim.load("###\n...\n.P.\n###", "classic")
    await sim.tap("jump", ticks=2)
    assert vy(sim) == approx(-13)
    sim.load("###\n...\n.P.\n###", "classic")
    await sim.tap("jump", ticks=3)
    assert (sim.hero.body.top, vy(sim)) == (32, 0)


async def test_foundation_gains_half_a_px_up_to_a_limit_that_applies_at_once(sim):
    sim.load(FLAT, "foundation")
    sim.hold("right")
    seen = []
    for count, sprinting in (9, False), (3, False), (4, True), (3, True), (1, False):
        (sim.hold if sprinting else sim.release)("sprint")
        await sim.step(count)
        seen.append(vx(sim))
    assert seen == approx([4.5, 5, 7, 7.5, 5])


@pytest.mark.parametrize(("held", "expected"), [([], 0), (["left", "right"], 0), (["left"], 4.5)])
async def test_foundation_stops_dead_without_steering(sim, held, expected):
    sim.load(FLAT, "foundation")
    sim.hold("right")
    await sim.step(15)
    sim.hold(*held)
    if "right" not in held:
        sim.release("right")
    await sim.step()
    assert vx(sim) == approx(expected)


@pytest.mark.parametrize(("held", "after"), [(1, -5.75), (23, -0.25), (24, 0.5)])
async def test_a_release_halves_foundations_rise_in_place_of_gravity(sim, held, after):
    sim.load(FLAT, "foundation")
    await sim.tap("jump", ticks=held)
    await sim.step()
    assert vy(sim) == approx(after)
    await sim.step()
    assert vy(sim) == approx(after + 0.5)
