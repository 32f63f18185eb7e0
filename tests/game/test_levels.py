"""The levels as places: what they hold, what the camera shows, and what their goals need."""

import pytest

from hoptick import Panel
from hoptick.input.holds import Hold
from hoptick.replay import Replay, read_recording
from hoptick_game import game
from hoptick_game.things.checkpoint import Checkpoint
from hoptick_game.things.enemies import CarefulPatroller, Chaser, Patroller
from hoptick_game.things.goal import Goal
from hoptick_game.things.pickups import Coin, Emblem
from hoptick_game.things.platforms import Lift, Mover, Shelf
from hoptick_game.things.tally import tally

LABS = [f"lab-{number}" for number in range(1, 11)]
FOUNDATIONS = ["foundation-1", "foundation-2"]


def demo_of(name):
    return read_recording(game.file(game.levels[name].demo))


def test_the_levels_come_in_order_each_with_a_title_of_its_own():
    assert list(game.levels)[:15] == ["meadow", "basic", "classic", *LABS, *FOUNDATIONS]
    titles = {level.title for level in game.levels.values()} - {""}
    assert len(titles) == len(game.levels)


@pytest.mark.parametrize("name", LABS)
async def test_a_lab_is_one_512_by_288_room_with_its_own_hero_and_a_caption(sim, name):
    world = sim.load(name)
    assert (world.map.width, world.map.height) == world.camera.view == (512, 288)
    assert type(sim.hero) is game.heroes[name]
    assert any(isinstance(each, Panel) and each.words for each in world.scene.visuals)


@pytest.mark.parametrize("number", range(2, 9))
async def test_the_hero_before_does_not_finish_a_lab_on_the_same_input(sim, number):
    recording = demo_of(f"lab-{number}")
    recording.hero = f"lab-{number - 1}"
    replay = Replay(sim.stage, game, recording, check=False)
    while not replay.done:
        replay.step()
    assert not replay.world.finished


@pytest.mark.parametrize(("hero", "window"), [("lab-3", range(1)), ("lab-4", range(7, 10))])
async def test_only_coyote_time_crosses_the_last_gap_of_lab_4(sim, hero, window):
    crossings = 0
    for press in range(1, 40):
        world = sim.load("lab-4", hero)
        sim.hero.body.x = 290
        sim.perform([Hold("right", 1, 90), Hold("jump", press, 90)], 90)
        crossings += bool(world.finished)
    assert crossings in window


@pytest.mark.parametrize(("ticks", "deaths"), [(1, 0), (9, 0), (14, 1)])
async def test_a_tap_is_safe_under_the_spikes_of_lab_5_and_a_held_jump_is_not(sim, ticks, deaths):
    world = sim.load("lab-5")
    sim.hero.body.x = 150
    await sim.step()
    await sim.tap("jump", ticks=ticks)
    await sim.step(40)
    assert world.deaths.value == deaths


async def test_classic_stands_on_invisible_16_px_blocks(sim):
    world = sim.load("classic")
    x, y = sim.hero.body.feet
    assert (world.map.tile_width, world.map.tile_height) == (16, 16)
    assert world.space.solid_at(x, y + 1)
    assert not world.space.solid_at(x, y - 1)
    assert len(world.find_all(Goal)) == 1


@pytest.mark.parametrize("name", FOUNDATIONS)
async def test_a_foundation_level_is_several_screens_long_and_uses_every_thing(sim, name):
    world = sim.load(name)
    assert world.map.width > 4 * world.camera.view[0]
    kinds = {Shelf, Mover, Lift, Chaser, Patroller, CarefulPatroller, Coin, Emblem, Checkpoint}
    assert {type(each) for each in world.entities.values()} >= {*kinds, Goal}


async def test_the_camera_shows_600_px_and_centres_the_hero_within_the_bounds(sim):
    world = sim.load("foundation-1")
    camera = world.camera
    assert camera.view[1] == 600
    assert (camera.x, camera.y) == (camera.view[0] / 2, world.map.height - 300)
    sim.hero.body.feet = 2000, 512
    await sim.step()
    assert (camera.x, camera.y) == (sim.hero.x, sim.hero.y)


@pytest.mark.parametrize("name", ["classic", *FOUNDATIONS])
async def test_a_hero_who_waits_at_the_start_or_a_checkpoint_is_safe(sim, name):
    world = sim.load(name)
    for feet in [sim.hero.body.feet, *(lamp.body.feet for lamp in world.find_all(Checkpoint))]:
        sim.hero.body.teleport(feet[0], feet[1] - 16)
        await sim.step()
        sim.hero.end()
        await sim.step()
        deaths = world.deaths.value
        await sim.step(300)
        assert world.deaths.value == deaths, feet


@pytest.mark.parametrize("name", ["classic", *LABS, *FOUNDATIONS])
async def test_every_emblem_can_be_had_as_the_demo_shows(sim, name):
    replay = Replay.demo(sim.stage, game, name, check=False)
    while not replay.done:
        replay.step()
    counts = tally(replay.world)
    assert counts.emblems.value == counts.all_emblems > 0


def test_the_demo_of_foundation_1_lasts_a_minute():
    assert demo_of("foundation-1").ticks >= 60 * game.rate
