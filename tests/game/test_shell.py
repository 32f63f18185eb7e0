"""The game around the levels, by keyboard alone and by gamepad alone."""

import json
from types import SimpleNamespace

import pytest

from hoptick import Text, paint
from hoptick.replay import Replay
from hoptick_game.things.tally import tally

KEYBOARD = SimpleNamespace(
    ok="return", back="escape", pause="p", down="down", right="right", next="z", previous="x",
    screen="Keyboard", spare="q", jump="space",
)  # fmt: skip
PAD = SimpleNamespace(
    ok="pad a", back="pad b", pause="pad start", down="pad down", right="pad right",
    next="pad right shoulder", previous="pad left shoulder",
    screen="Gamepad", spare="pad y", jump="pad a",
)  # fmt: skip


@pytest.fixture(params=[KEYBOARD, PAD], ids=["keyboard", "pad"])
def hands(request):
    return request.param


async def choose(sim, hands, *keys):
    """Walk to each item in turn, by its key or label, and pick it."""
    for key in keys:
        menu = await sim.until(lambda: sim.app.menu)
        for _ in menu.items:
            if key not in (menu.focus.key, menu.focus.label):
                await sim.type(hands.right if menu.title in ("", "Levels") else hands.down)
        assert key in (menu.focus.key, menu.focus.label)
        await sim.type(hands.ok)


async def playing(sim, name):
    app = sim.app
    await sim.until(lambda: app.run is app._last_played is not None and sim.world.name == name)


async def finish(sim, tick):
    await sim.until(lambda: sim.tick == tick - 1)
    sim.world.root.once(paint(), lambda: setattr(sim.world.finished, "value", True))
    menu = await sim.until(lambda: sim.app.menu)
    return {item.label: item.detail for item in menu.items}


def on_screen(sim):
    return [
        v.words for v in sim.world.scene.visuals if isinstance(v, Text) and v.visible and v.fixed
    ]


async def test_one_press_on_the_title_starts_meadow(sim, hands):
    sim.launch()
    await sim.type(hands.ok)
    await playing(sim, "meadow")
    await sim.step(90)
    assert sim.hero.body.grounded and not sim.world.controls()["jump"]


async def test_demos_play_behind_the_title_in_turn_and_save_nothing(sim, tmp_path):
    app = sim.launch(folder=tmp_path)
    await sim.until(sim.world.finished, within=25)
    assert (sim.world.name, on_screen(sim), sim.sounds) == ("meadow", [], [])
    await sim.until(lambda: app.run and sim.world.name != "meadow")
    assert app.menu.focus.label == "Play" and not list(tmp_path.iterdir())


async def test_pause_resume_restart_title_and_quit(sim, hands):
    app = sim.launch("basic")
    first = sim.world
    await sim.type(hands.pause)
    assert first.paused
    await choose(sim, hands, "Resume")
    assert not first.paused
    await sim.type(hands.pause)
    await choose(sim, hands, "Restart")
    await sim.until(lambda: sim.world is not first)
    assert sim.world.name == "basic"
    await sim.type(hands.pause)
    await choose(sim, hands, "Title screen", "Quit")
    await sim.until(lambda: app.over)


async def test_a_paused_game_is_idle(sim):
    app = sim.launch("meadow")
    await sim.type("escape")
    await sim.step(30)
    before = app.ui._scheduler.rounds, sim.tick
    await sim.step(120)
    assert (app.ui._scheduler.rounds, sim.tick) == before


async def test_every_level_can_be_reached_from_the_title_and_from_a_pause(sim, hands):
    sim.launch()
    for name in sim.game.named_levels:
        await choose(sim, hands, "Levels", name)
        await playing(sim, name)
        await sim.type(hands.pause)
        assert sim.app.menu.title == "Paused"


async def test_the_goal_leads_to_the_next_level_and_the_game_continues_there(sim, hands, tmp_path):
    second = list(sim.game.named_levels)[1]
    sim.launch("meadow", folder=tmp_path)
    assert (await finish(sim, 90))["Time"] == "0:01.50"
    await sim.type(hands.ok)
    await playing(sim, second)
    app = sim.launch(folder=tmp_path)
    await sim.step()
    assert (app.menu.focus.label, app.menu.focus.key) == ("Continue", second)
    await choose(sim, hands, "Levels")
    assert [(item.key, item.detail) for item in app.menu.items if item.icon] == [
        ("meadow", "0:01.50")
    ]


async def test_only_a_faster_time_becomes_the_best(sim, tmp_path):
    shown = []
    for tick in 30, 31, 29, 60:
        sim.launch("basic", folder=tmp_path)
        shown.append({k: v for k, v in (await finish(sim, tick)).items() if "est" in k})
    assert shown == [{}, {"Best": "0:00.50"}, {"New best! It was": "0:00.50"}, {"Best": "0:00.48"}]


async def test_the_last_level_offers_no_next_one(sim):
    sim.launch(list(sim.game.named_levels)[-1])
    assert {"Next level", "Levels"} & set(await finish(sim, 5)) == {"Levels"}


async def test_a_level_file_or_another_hero_sets_no_record(sim, tmp_path):
    file = tmp_path / "meadow.txt"
    file.write_text(".P..\n####\n")
    for level, hero in (file, None), ("meadow", "basic"):
        sim.launch(level, hero, folder=tmp_path / "saves")
        first = sim.world
        await finish(sim, 5)
        await choose(sim, KEYBOARD, "Play again")
        await sim.until(lambda first=first: sim.world is not first)
        assert (sim.world.map is None) == (first.map is None)
    assert not (tmp_path / "saves").exists()


async def test_next_and_previous_change_rooms_only_in_the_lab(sim, hands):
    sim.launch("lab-1")
    for key, room in (hands.next, 2), (hands.previous, 1), (hands.previous, 10), (hands.next, 1):
        await sim.type(key)
        await playing(sim, f"lab-{room}")
    sim.launch("meadow")
    await sim.type(hands.next, hands.previous)
    await sim.step(30)
    assert (sim.world.name, sim.tick) == ("meadow", 34)


async def test_volume_and_rebinding_take_hold_and_are_remembered(sim, hands, tmp_path):
    app = sim.launch(folder=tmp_path)
    assert app.music_volume == 0.5
    await choose(sim, hands, "Options")
    await sim.type(hands.right)
    await choose(sim, hands, hands.screen, "Jump")
    await sim.type(hands.spare, hands.back, hands.back)
    app = sim.launch("basic", folder=tmp_path)
    assert app.music_volume == 0.6
    for key, grounded in (hands.jump, True), (hands.spare, False):
        await sim.step(5)
        await sim.type(key)
        assert bool(sim.hero.body.grounded) == grounded


async def test_the_player_is_told_of_a_damaged_save_and_can_play(sim, tmp_path):
    (tmp_path / "progress.json").write_text("{")
    app = sim.launch(folder=tmp_path)
    await sim.type("return")
    await playing(sim, "meadow")
    assert "progress.json is damaged" in app.notices[0]
    assert (tmp_path / "progress.json").read_text() == "{"


async def test_a_saved_level_that_is_gone_means_starting_at_the_first(sim, tmp_path):
    (tmp_path / "progress.json").write_text(json.dumps({"version": 1, "data": {"level": "moon"}}))
    app = sim.launch(folder=tmp_path)
    assert (app.menu.focus.label, app.menu.focus.key) == ("Play", "meadow")


async def test_the_counters_show_what_a_level_has(sim):
    world = sim.load("Po.o*\n#####")
    await sim.step()
    assert on_screen(sim) == ["0/2", "0/1"]
    sim.hold("right")
    await sim.until(tally(world).coins)
    assert on_screen(sim) == ["1/2", "0/1"]
    sim.load("basic")
    await sim.step(30)
    sim.hero.end()
    await sim.step()
    assert on_screen(sim)[-2:] == ["0:00.5", "1"]


async def test_a_run_with_pauses_replays_without_the_menus(sim):
    app = sim.launch()
    app.hashing = True
    await sim.type("return")
    await playing(sim, "meadow")
    sim.hold("right")
    await sim.step(40)
    await sim.type("escape", "down", "up", "space", "space")
    await sim.step(40)
    replay = Replay(sim.stage, sim.game, sim.run.recording)
    while not replay.done:
        replay.step()
    assert replay.check and replay.world.state() == sim.world.state()


async def test_a_fall_after_the_goal_is_not_among_the_results(sim, tmp_path):
    (level := tmp_path / "brink.txt").write_text(".P..G\n#####")
    app = sim.launch(level)
    sim.hold("right")
    await sim.until(lambda: app.menu)
    assert sim.world.deaths.value == 1
    assert {item.label: item.detail for item in app.menu.items}["Deaths"] == "0"


async def test_a_level_with_no_lives_left_offers_another_try(sim, hands):
    sim.launch("basic")
    lost = sim.world
    lost.limit_lives(1)
    await sim.step(5)
    sim.hero.end()
    assert (await sim.until(lambda: sim.app.menu)).title == "Game over"
    await choose(sim, hands, "Try again")
    await sim.until(lambda: sim.world is not lost)
    assert sim.world.name == "basic" and not sim.hero.ended
