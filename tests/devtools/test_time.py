import json
import sys
from dataclasses import dataclass

import pygame
import pytest

from hoptick import Body, Entity, Game, Level, tick, ticks
from hoptick.devtools import workbench
from hoptick.devtools.panels import colors
from hoptick.input.holds import Hold, feed
from hoptick.project import find_game
from hoptick.replay import Playthrough, Replay


def play_a_while(desk):
    """Gives the hash of every tick. It ends on tick 90, in the air, with Right held."""
    states = desk.states(40)
    desk.down("right")
    desk.ticks(35)
    desk.down("space")
    desk.ticks(10)
    desk.up("space")
    desk.ticks(5)
    return states


async def test_pause_holds_time_until_it_is_pressed_again(sim, open_desk, level):
    with open_desk(sim, level) as desk:
        desk.ticks(10)
        first = desk.run
        desk.press("f5")
        desk.ticks(30)
        assert desk.tick == 10
        desk.press("f5")
        desk.ticks(5)
        assert (desk.tick, desk.run) == (15, first)


async def test_a_step_plays_one_tick_on_the_keys_that_are_down(sim, open_desk, level):
    with open_desk(sim, level) as desk:
        desk.ticks(10)
        desk.down("right")
        desk.press("f7", "f7")
        desk.ticks(20)
        assert desk.tick == 12
        assert desk.world.hero.body.vx > 0


async def test_slow_motion_goes_through_its_speeds_and_back(sim, open_desk, level):
    with open_desk(sim, level) as desk:
        gains = []
        for _ in range(4):
            desk.press("f8")
            before = desk.tick
            desk.ticks(40)
            gains.append(desk.tick - before)
        assert gains == [20, 10, 4, 40]


async def test_rewinding_to_any_tick_gives_the_hash_it_first_had(sim, open_desk, level):
    with open_desk(sim, level) as desk:
        states = play_a_while(desk)
        for number in range(89, -1, -1):
            desk.press("f6")
            assert (desk.tick, desk.world.state()) == (number, states[number])
        desk.press("f6")
        assert desk.tick == 0
        assert len(sim.stage._schedulers) == 3  # the menus, the run as played, and the one shown


async def test_scrubbing_keeps_the_future_until_play_goes_on(sim, open_desk, level):
    with open_desk(sim, level) as desk:
        states, first = play_a_while(desk), desk.run
        desk.press("f5")
        for number in 20, 80, 41, 90:
            desk.scrub_to(number)
            assert (desk.tick, desk.world.state()) == (number, states[number])
        assert desk.run is first
        desk.scrub_to(50)
        desk.press("f7")
        assert desk.world.state() == states[51]
        desk.press("f5")
        desk.ticks(3)
        assert desk.bench.timeline.recording.ticks == 54


async def test_dragging_the_bar_and_holding_a_step_key_both_scrub(sim, open_desk, level):
    with open_desk(sim, level) as desk:
        states = play_a_while(desk)
        desk.press("f5")
        desk.post(pygame.MOUSEBUTTONDOWN, pos=(700, 430), button=1)
        desk.post(pygame.MOUSEMOTION, pos=(400, 100))
        desk.post(pygame.MOUSEBUTTONUP, pos=(400, 100), button=1)
        desk.post(pygame.MOUSEMOTION, pos=(100, 430))
        desk.settle()
        assert desk.tick == 45
        desk.down("f6")
        desk.frames(2, 0.1)
        assert desk.bench.timeline.target == 44
        desk.frames(7, 0.1)
        desk.up("f6")
        desk.settle()
        assert 10 < desk.tick < 35
        assert desk.world.state() == states[desk.tick]


async def test_playing_on_matches_a_straight_run(sim, open_desk, level):
    with open_desk(sim, level, hashing=True) as desk:
        play_a_while(desk)
        desk.up("right")
        desk.press("f5")
        desk.scrub_to(60)
        desk.down("left")
        desk.press("f5")
        desk.ticks(30)
        assert desk.loop.app.run is desk.run
        sim.load(level, game=find_game(), seed=7)
        await sim.step(40)
        await sim.tap("right", ticks=20)
        await sim.tap("left", ticks=30)
        assert desk.world.state() == sim.world.state()
        replay = Replay(sim.stage, find_game(), desk.run.recording)
        while not replay.done:
            replay.step()
        assert (replay.check, replay.world.state()) == (True, sim.world.state())


@pytest.mark.parametrize("still_down", [False, True])
async def test_only_keys_that_are_really_down_stay_held(sim, open_desk, level, still_down):
    with open_desk(sim, level) as desk:
        play_a_while(desk)
        if not still_down:
            desk.up("right")
        desk.press("f5")
        desk.scrub_to(80)
        assert desk.world.controls()["jump"].down
        desk.press("f5")
        desk.ticks(1)
        controls = desk.world.controls()
        assert (bool(controls["right"]), bool(controls["jump"])) == (still_down, False)
        desk.up("right")
        desk.ticks(1)
        assert not controls["right"]


async def test_the_flow_follows_the_run_that_is_played_on(sim, open_desk, pond):
    with open_desk(sim) as desk:
        desk.down("right")
        desk.ticks(60)
        [counter] = desk.loop.app.ui.scene.visuals
        assert counter.words == "flies: 1"
        desk.press("f5")
        desk.scrub_to(10)
        desk.press("f5")
        [counter] = desk.loop.app.ui.scene.visuals
        assert counter.words == "flies: 0"
        desk.ticks(220)
        assert [name for name, _ in sys.modules["pond"].finishes] == ["shore"]
        assert desk.world.name == "lily"
        assert len(sim.stage._schedulers) == 2


async def test_going_back_makes_no_sound_and_tells_the_flow_nothing(sim, open_desk, pond):
    with open_desk(sim, "lily") as desk:
        heard = []
        desk.loop.audio.start = lambda path, *_: heard.append(path)
        desk.press("space")
        desk.ticks(45)
        desk.down("right")
        while not desk.world.finished:
            desk.press("f7")
        assert len(heard) == 1
        desk.press("f6", "f6")
        assert not desk.world.live
        desk.press("f7", "f7")
        assert desk.world.finished
        assert (len(heard), sys.modules["pond"].finishes) == (1, [])


async def test_saves_are_written_by_play_and_never_by_going_back(sim, open_desk, tmp_path):
    @dataclass
    class Progress:
        laps: int = 0

    async def count_laps(world):
        while True:
            await ticks(10)
            with apps[-1].storage.open("progress", Progress).edit() as progress:
                progress.laps = world.tick // 10

    async def flow(app):
        apps.append(app)
        with app.play(app.level) as world:
            await world.finished

    def laps():
        return json.loads((tmp_path / "data" / "progress.json").read_text())["data"]["laps"]

    apps = []
    with open_desk(sim, game=Game(Level(setup=count_laps), flow=flow)) as desk:
        desk.ticks(35)
        desk.press("f5")
        desk.scrub_to(15)
        assert laps() == 3
        desk.press("f5")
        desk.ticks(5)
        assert laps() == 2


async def test_a_pad_keeps_its_player_across_a_rewind(sim, open_desk):
    with open_desk(sim, "meadow") as desk:
        pad = {"instance_id": 5, "button": pygame.CONTROLLER_BUTTON_DPAD_LEFT}
        desk.press("right")
        desk.post(pygame.CONTROLLERBUTTONDOWN, **pad)
        desk.ticks(10)
        desk.press("f6", "f5")
        desk.ticks(1)
        assert [desk.world.controls(player).x for player in (0, 1)] == [0, -1]


async def test_a_long_rerun_shows_progress_and_can_be_closed(sim, open_desk, pond, monkeypatch):
    monkeypatch.setattr(workbench, "SLICE_SECONDS", 0)
    with open_desk(sim) as desk:
        desk.ticks(200)
        desk.down("f6")
        desk.up("f6")
        seen = []
        for _ in range(10):
            desk.frames()
            seen.append((desk.bench.progress, desk.pixels(colors.TRAIL)))
        assert desk.bench.busy
        assert all(a < b for a, b in zip(seen[0], seen[-1], strict=True))
        desk.post(pygame.QUIT)
        desk.frames()
        assert desk.loop.over
    assert len(sim.stage._schedulers) == 2


async def test_a_replay_can_be_scrubbed_ahead_and_then_goes_on_by_itself(sim, open_desk, level):
    game = find_game()
    played = Playthrough(sim.stage, game, level, hashing=True)
    for _ in feed(played.world.input, [Hold("right", 20, 70), Hold("jump", 40, 45)], 80):
        played.step()
    straight = Replay(sim.stage, game, played.recording)
    with open_desk(sim, replay=Replay(sim.stage, game, played.recording)) as desk:
        desk.press("f5")
        desk.scrub_to(60)
        desk.scrub_to(30)
        desk.press("f5")
        desk.ticks(20)
        for _ in range(50):
            straight.step()
        assert desk.world.state() == straight.world.state()


async def test_a_key_that_the_game_binds_stays_the_games(sim, open_desk):
    with open_desk(sim, game=Game(Level(), keys={"quicksave": "f5"})) as desk:
        desk.down("f5")
        desk.ticks(2)
        assert desk.world.controls()["quicksave"].down


async def test_outside_work_is_not_done_again_by_going_back(sim, open_desk):
    calls = []

    async def ask():
        calls.append(1)
        return 50

    async def move(hero):
        hero.x += await hero.world.outside(ask)
        await tick()

    class Asker(Entity):
        body = Body(8, 8)
        behaviours = (move,)

    with open_desk(sim, game=Game("P...\n####", Asker)) as desk:
        while desk.world.hero.x == 16:
            desk.frames()
            await desk.world._checkpoint()
        desk.ticks(2)
        desk.press("f6")
        await desk.world._checkpoint()
        assert (desk.world.hero.x, calls) == (66, [1])


async def test_the_tools_leave_a_run_alone_while_they_are_off(sim, open_desk, level):
    with open_desk(sim, level) as desk:
        desk.ticks(5)
        assert desk.run._observers == []
        desk.press("f1", "f5", "f5")
        desk.ticks(5)
        assert desk.run._observers
        desk.press("f1")
        assert desk.run._observers == []
        fibers = desk.world._scheduler.fibers
        assert all(fiber.run == fiber.task.context.run for fiber in fibers)
        straight = Playthrough(sim.stage, find_game(), level, seed=7)
        for _ in range(10):
            straight.step()
        assert desk.world.state() == straight.world.state()
