"""Pickups, checkpoints, hazards and the goal, in text levels with no setup."""

import pytest

from hoptick import GameError
from hoptick_game import game
from hoptick_game.things.checkpoint import Checkpoint
from hoptick_game.things.pad import Pad
from hoptick_game.things.pickups import Coin, Emblem
from hoptick_game.things.tally import tally


def corridor(row):
    return f"{'.' * len(row)}\n{row}\n{'#' * len(row)}"


async def stand(sim, x, y):
    """Put the hero's feet there for one tick."""
    body = sim.hero.body
    body.teleport(x, y - body.height / 2)
    with body.override(gravity=0):
        await sim.step()


@pytest.mark.parametrize("hero", game.heroes)
async def test_every_mark_works_with_every_hero(sim, hero):
    marks = "".join(game.legend)
    assert set(marks) >= set("#=/\\^mecxo*CG-!vAH")
    world = sim.load(f"{'.' * 30}\nP..#{marks}\n{'#' * 30}", hero)
    await sim.step(30)
    assert sim.hero.body.feet == (16, 64)
    assert world.deaths.value == 0


@pytest.mark.parametrize(
    ("mark", "kind", "count", "reach"), [("o", Coin, "coins", 28), ("*", Emblem, "emblems", 32)]
)
async def test_a_pickup_vanishes_and_counts_once_when_touched(sim, mark, kind, count, reach):
    world = sim.load(corridor(f"P...{mark}...{mark}"), "foundation")
    counted = getattr(tally(world), count)
    await stand(sim, 144 - reach, 64)
    assert (counted.value, len(world.find_all(kind))) == (0, 2)
    await stand(sim, 144 - reach + 1, 64)
    await sim.step(10)
    assert (counted.value, len(world.find_all(kind))) == (1, 1)
    assert getattr(tally(world), f"all_{count}") == 2
    assert sim.sounds.count(f"sounds/{count[:-1]}.wav") == 1


async def test_a_death_keeps_what_was_collected(sim):
    world = sim.load(corridor("P.o.*.A.o"), "foundation")
    sim.hold("right")
    await sim.until(world.died)
    assert sim.hero.body.feet == (16, 64)
    await sim.until(world.died)
    counts = tally(world)
    assert (counts.coins.value, counts.all_coins, counts.emblems.value) == (1, 2, 1)
    assert len(world.find_all(Coin)) == 1


async def test_only_the_last_checkpoint_touched_is_lit_and_the_next_life_starts_there(sim):
    world = sim.load(corridor("P..C..C..."), "foundation")
    lamps = world.find_all(Checkpoint)
    for x, lit, start in [
        (80, [False, False], 16),
        (81, [True, False], 112),
        (208, [False, True], 208),
        (112, [True, False], 112),
    ]:
        await stand(sim, x, 64)
        assert [lamp.lit.value for lamp in lamps] == lit
        assert ["_on" in lamp.sprite.picture for lamp in lamps] == lit
        sim.hero.end()
        await sim.step()
        assert sim.hero.body.feet == (start, 64)


async def test_a_lit_checkpoint_does_not_chime_again(sim):
    sim.load(corridor("PC...A"), "foundation")
    sim.hold("right")
    await sim.until(sim.world.deaths >= 2)
    assert sim.sounds.count("sounds/checkpoint.wav") == 1


async def test_the_goal_finishes_the_level_when_touched(sim):
    world = sim.load(corridor("P...G"), "foundation")
    await stand(sim, 112, 64)
    assert not world.finished
    await stand(sim, 113, 64)
    assert world.finished


SPIKES = """
    ....v....
    .........
    .........
    P...A....
    #########
"""


@pytest.mark.parametrize(
    ("safe", "deadly"),
    [
        ((120, 128), (121, 128)),
        ((168, 128), (167, 128)),
        ((144, 116), (144, 117)),
        ((144, 44), (144, 43)),
    ],
    ids=["from the left", "from the right", "from above", "hanging, from below"],
)
async def test_spikes_hurt_only_in_their_inner_24_by_12_px(sim, safe, deadly):
    world = sim.load(SPIKES, "basic")
    await sim.step()
    for feet, deaths in (safe, 0), (deadly, 1):
        sim.hero.body.feet = feet
        world.settle()
        assert world.deaths.value == deaths


async def test_a_hero_who_falls_out_of_the_level_dies(sim):
    world = sim.load("P..\n#..", "foundation")
    await stand(sim, 80, 64 + 32 + 16 - 1)
    assert world.deaths.value == 0
    await sim.until(world.died, within=0.1)
    assert sim.hero.body.feet == (16, 32)


async def test_a_death_is_shown_where_it_happened_before_the_camera_cuts_back(sim):
    world = sim.load(corridor("P" + "." * 40 + "A" + "." * 20), "foundation")
    start = world.camera.x
    sim.hold("right")
    await sim.until(world.died)
    assert world.camera.x > start + 500
    assert world._frozen_seconds > 0
    assert "sounds/die.wav" in sim.sounds
    await sim.step()
    assert world.camera.x == start


async def test_a_pad_is_a_solid_box_in_the_lower_half_of_its_cell(sim):
    pad = sim.load(corridor("P.^."), "basic").find(Pad).body
    assert (pad.left, pad.top, pad.right, pad.bottom) == (64, 48, 96, 64)
    sim.hold("right")
    await sim.step(30)
    assert sim.hero.body.right == 64


async def test_a_bounce_flattens_the_pads_picture_which_closes_a_tenth_of_the_gap_a_tick(sim):
    pad = sim.load("...\n...\n...\n.P.\n.^.\n###", "lab-10").find(Pad)
    await sim.until(lambda: pad.sprite.scale_y < 1)
    gap = 1 - pad.sprite.scale_y
    await sim.step()
    assert 1 - pad.sprite.scale_y == pytest.approx(gap * 0.9)
    assert pad.body.height == 16


async def test_a_pad_stays_whole_under_a_hero_who_cannot_bounce(sim):
    pad = sim.load(".P.\n.^.\n###", "lab-5").find(Pad)
    await sim.until(sim.hero.body.grounded)
    await sim.step(3)
    assert pad.sprite.scale_y == 1


@pytest.mark.parametrize(("floor", "speed"), [("#", 300), ("m", 150)])
async def test_mud_halves_a_jump(sim, floor, speed):
    sim.load(f"...\n...\n.P.\n#{floor}#", "lab-6")
    await sim.step()
    await sim.tap("jump")
    assert sim.hero.body.vy == pytest.approx(-speed)


@pytest.mark.parametrize(("mark", "exclusive"), [("H", ("up",)), (".", ())])
async def test_up_stops_being_a_jump_only_where_there_are_ladders(sim, mark, exclusive):
    assert sim.load(corridor(f"P.{mark}")).input.exclusive == exclusive


@pytest.mark.parametrize("hero", game.heroes)
async def test_every_hero_climbs_a_ladder_in_every_life_and_only_on_it(sim, hero):
    world = sim.load("...\n...\n.H#\n.H#\nPH#\n###", hero)
    sim.hold("up")
    for _ in range(2):
        await sim.step(30)
        assert sim.hero.body.bottom == 160
        sim.hero.body.x = 48
        await sim.step(90)
        assert sim.hero.body.bottom == pytest.approx(64)
        sim.hero.end()
        world.settle()


@pytest.mark.parametrize(("mark", "passes"), [("%", True), ("#", False)])
async def test_a_false_wall_lets_the_hero_through(sim, mark, passes):
    sim.load(corridor(f"P.{mark}..#"), "foundation")
    sim.hold("right")
    await sim.step(60)
    assert sim.hero.body.right == (160 if passes else 64)


@pytest.mark.parametrize(("inside", "outside"), [(-43, -45), (139, 141)], ids=["left", "right"])
async def test_a_hero_dies_a_tile_past_either_side_but_not_above_the_top(sim, inside, outside):
    world = sim.load(".P.\n###", "lab-1")
    await stand(sim, inside, -500)
    assert world.deaths.value == 0
    await stand(sim, outside, 32)
    assert (world.deaths.value, sim.hero.body.feet) == (1, (48, 32))


async def test_a_level_file_with_no_start_is_refused(sim, tmp_path):
    (path := tmp_path / "sketch.txt").write_text("..\n##")
    with pytest.raises(GameError, match=r"sketch\.txt: has no start"):
        sim.load(path)
    path.write_text("P.\n##")
    assert sim.load(path).hero.body.feet == (16, 32)


LADDER = "...\n" * 6 + ".H.\n" * 4 + "PH.\n###"


async def on_the_ladder(sim, hero):
    sim.load(LADDER, hero)
    sim.hero.body.x = 48
    await sim.tap("up", ticks=30)
    await sim.step()
    return sim.hero.body


@pytest.mark.parametrize("hero", [name for name in game.heroes if name not in ("lab-1", "lab-2")])
async def test_every_hero_with_gravity_hangs_on_a_ladder_until_it_jumps_off(sim, hero):
    body = await on_the_ladder(sim, hero)
    height = body.bottom
    await sim.step(10)
    assert body.bottom == height < 352
    await sim.tap("jump", ticks=10)
    assert body.bottom < height - 30
    await sim.until(body.grounded)


async def test_a_ladder_ends_the_meadow_jump_so_the_next_is_whole(sim):
    body = await on_the_ladder(sim, "meadow")
    await sim.tap("jump", ticks=3)
    await sim.step(15)
    await sim.tap("up", ticks=2)
    height = body.bottom
    await sim.step(10)
    assert (body.bottom, sim.hero.jumping.value) == (height, False)
    await sim.tap("jump", ticks=30)
    assert height - body.bottom == pytest.approx(96.67, abs=0.01)


async def test_a_hero_with_no_gravity_does_not_float_away_from_a_ladder(sim):
    body = await on_the_ladder(sim, "lab-1")
    await sim.tap("up", "right", ticks=20)
    assert (body.left >= 64, body.vy) == (True, 0)


@pytest.mark.parametrize("zoom", [1, 4])
async def test_the_mark_of_a_death_is_the_same_size_on_screen_at_any_zoom(sim, zoom):
    world = sim.load(corridor("P.A"), "foundation")
    world.camera.zoom = zoom
    sim.hold("right")
    await sim.until(world.died)
    ring, skull = list(world.entities.values())[-1].visuals
    assert (ring.radius * zoom, skull.scale_x * zoom) == (22, 1)
