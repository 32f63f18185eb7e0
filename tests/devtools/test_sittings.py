"""One recording covers a whole sitting, and the tools work anywhere in it."""

import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner
from PIL import Image

from hoptick import BehaviourError, Game, GameError, Level
from hoptick.app.export import save_gif
from hoptick.cli.check import hoptick
from hoptick.project import find_game
from hoptick.replay import DivergenceError, Replay, read_recording, write_recording

TRIP = """
from dataclasses import dataclass, field

from hoptick import Game, Level, tick

@dataclass
class Bag:
    steps: int = 0
    seen: list[str] = field(default_factory=list)

@dataclass
class Totals:
    finishes: int = 0

async def walk(world):
    world.carry.seen.append(world.name)
    for _ in range(20):
        await tick()
        world.carry.steps += 1 if world.controls()["right"].down else 0
        if world.tick == 5:
            world.save()
    world.finished = True

async def flow(app):
    saved, totals = app.storage.open("bag", Bag), app.storage.open("totals", Totals)
    bag = saved.value
    for name in app.game.named_levels:
        with app.play(name, carry=bag) as world:
            await world.finished
        bag = world.carry
        saved.save(bag)
        with totals.edit() as counts:
            counts.finishes += 1
    await app.ui.controls()["back"].press()

game = Game({name: Level() for name in ("one", "two", "three")}, setup=walk, flow=flow, carry=Bag)
"""


@pytest.fixture
def trip(folder):
    (folder / "pyproject.toml").write_text('[tool.hoptick]\ngame = "trip"\n')
    (folder / "trip.py").write_text(TRIP)
    (folder.parent / "data").mkdir()
    (folder.parent / "data/bag.json").write_text('{"version": 1, "data": {"steps": 100}}')
    return folder / "trip.py"


def saves(trip):
    return {path.name: path.read_text() for path in (trip.parents[1] / "data").glob("*.json")}


def play_into(desk, name, tick):
    desk.down("right")
    for _ in range(100):
        if (desk.world.name, desk.tick) == (name, tick):
            return
        desk.frames()
    raise AssertionError(f"play never reached {name}: {desk.bench.error}")


def place(desk):
    return desk.world.name, desk.tick, desk.world.carry.steps


@pytest.fixture
async def sitting(sim, trip, open_desk):
    with open_desk(sim, hashing=True) as desk:
        play_into(desk, "three", 10)
        write_recording(desk.bench.app.recording, path := trip.with_name("sitting.json"))
    (trip.parents[1] / "data/bag.json").write_text("not a save")
    return path


async def test_a_sitting_replays_level_after_level_without_the_save(sim, trip, sitting):
    before = saves(trip)
    replay = Replay.open(sim.stage, find_game(), sitting)
    assert (replay.world.name, replay.world.carry.steps, replay.check) == ("one", 100, True)
    replay.finish()
    assert (replay.world.carry.steps, replay.world.carry.seen) == (150, ["one", "two", "three"])
    assert [run.hashes for run in replay.recording.runs] == [
        run.hashes for run in replay.source.runs
    ]
    assert saves(trip) == before


async def test_a_difference_is_reported_with_its_run(sim, sitting):
    recording = read_recording(sitting)
    recording.earlier[1].carry["steps"] = 0
    with pytest.raises(DivergenceError, match=r"tick 1, .*in run 2 \(two\)"):
        Replay(sim.stage, find_game(), recording).finish()


async def test_a_gif_shows_every_level(sim, sitting, tmp_path):
    save_gif(replay := Replay.open(sim.stage, find_game(), sitting), tmp_path / "all.gif")
    with Image.open(tmp_path / "all.gif") as gif:
        lengths = [gif.seek(frame) or gif.info["duration"] for frame in range(gif.n_frames)]
    assert replay.world.name == "three" and sum(lengths) >= 50 / 60 * 1000 - 40


async def test_a_window_replays_and_scrubs_through_a_sitting(sim, sitting, open_desk):
    with open_desk(sim, replay=Replay.open(sim.stage, find_game(), sitting)) as desk:
        desk.frames(30)
        assert desk.world.name == "two"
        desk.bench.go_to(3)
        desk.settle()
        assert place(desk) == ("one", 3, 103)
        desk.press("f5")
        desk.frames(52)
        assert desk.world.name == "three" and not desk.bench.error


async def test_a_level_takes_its_demo_from_a_sitting(sim, sitting):
    game = find_game()
    game = Game({"two": Level(demo=sitting)}, setup=game.setup, carry=game.carry)
    (demo := Replay.demo(sim.stage, game, "two")).finish()
    assert demo.world.finished and demo.world.carry.steps == 140


async def test_rewinding_crosses_levels_both_ways_and_saves_nothing(sim, trip, open_desk):
    with open_desk(sim) as desk:
        play_into(desk, "three", 1)
        before = saves(trip)
        desk.press("f6", "f6", "f6")
        assert place(desk) == ("two", desk.tick, 100 + 20 + desk.tick) and desk.tick >= 19
        desk.bench.go_to(8)
        desk.settle()
        assert place(desk) == ("one", 8, 108)
        desk.bench.go_to(999)
        desk.settle()
        assert place(desk) == ("three", 1, 141)
        assert saves(trip) == before


async def test_play_resumes_in_an_earlier_level_and_the_flow_goes_on_from_there(
    sim, trip, open_desk
):
    with open_desk(sim, hashing=True) as desk:
        play_into(desk, "three", 5)
        desk.up("right")
        desk.bench.step(-15)
        desk.settle()
        before, steps = saves(trip), desk.world.carry.steps
        desk.press("f5")
        assert desk.world.name == "two" and saves(trip) == before
        desk.frames(15)
        assert (desk.world.name, desk.world.carry.steps) == ("three", steps)
        assert json.loads(saves(trip)["totals.json"])["data"] == {"finishes": 3}
        recording = desk.bench.app.recording
    assert [run.level for run in recording.runs] == ["one", "two", "three"]
    Replay(sim.stage, find_game(), recording).finish()


async def test_a_reload_keeps_the_carry_and_the_sitting_still_replays(sim, trip, open_desk):
    with open_desk(sim, watch=True, hashing=True) as desk:
        play_into(desk, "two", 10)
        desk.press("f5")
        before = saves(trip)
        desk.save(trip, "+= 1 if", "+= 2 if")
        assert place(desk) == ("two", 10, 140) and saves(trip) == before
        desk.bench.go_to(10)
        desk.settle()
        assert place(desk) == ("one", 10, 120) and desk.bench.old_trail is None
        desk.bench.go_to(999)
        desk.settle()
        desk.press("f5")
        desk.frames(15)
        Replay(sim.stage, desk.bench.app.game, desk.bench.app.recording).finish()


async def test_f2_writes_a_test_for_each_level_that_starts_from_its_carry(sim, trip, open_desk):
    with open_desk(sim) as desk:
        play_into(desk, "two", 10)
        desk.press("f2")
    assert "world.carry.steps == 130" in (trip.parent / "tests/test_playing_two.py").read_text()
    env = os.environ | {"HOPTICK_DATA_DIR": str(trip.parent / "elsewhere")}
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], capture_output=True, env=env)
    assert b"2 passed" in done.stdout, done.stdout


@pytest.mark.parametrize("level", ["one", "cave.txt"])
def test_a_crash_in_the_first_setup_writes_a_crash_file_too(trip, level):
    trip.with_name("cave.txt").write_text("..\n##")
    setup = "def walk(world):\n    1 / 0\n\nasync def flow(app):\n"
    trip.write_text(TRIP.replace("async def flow(app):\n", setup))

    def run(*words):
        command, env = [sys.executable, "-m", "hoptick", *words], {"SDL_VIDEODRIVER": "dummy"}
        done = subprocess.run(command, capture_output=True, text=True, env=os.environ | env)
        assert done.returncode == 1 and "ZeroDivisionError" in done.stderr
        return done.stderr

    run(*run("play", level).partition("to see this crash again: hoptick ")[2].split())


@pytest.mark.parametrize("steps", [120, 125], ids=["in setup", "on a tick"])
async def test_a_crash_file_holds_the_sitting(sim, trip, open_desk, steps):
    trip.write_text(
        TRIP.replace(
            "        await tick()",
            f"        1 / (world.carry.steps - {steps})\n        await tick()",
        )
    )
    with open_desk(sim) as desk, pytest.raises(BehaviourError) as caught:
        play_into(desk, "three", 1)
    assert "crash-two.json --run 2" in caught.value.__notes__[-1]
    for level in None, 2:
        with pytest.raises(BehaviourError, match="ZeroDivisionError"):
            Replay.open(
                sim.stage, find_game(), trip.with_name("crash-two.json"), level=level
            ).finish()


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"level": "gone"}, "gone"),
        ({"carry": {"steps": "many"}}, "does not fit the class Bag"),
        ({"ticks": 3}, "in run 2, "),
        ({"version": 9}, "in run 2, "),
    ],
)
async def test_damage_in_a_later_run_is_reported_at_the_start(sim, sitting, change, words):
    data = json.loads(sitting.read_text())
    data["earlier"][1] |= change
    sitting.write_text(json.dumps(data))
    with pytest.raises(GameError, match=f"sitting.json: .*{words}"):
        Replay.open(sim.stage, find_game(), sitting)


def test_check_names_the_line_at_which_a_later_level_is_changed(trip):
    waits = "            await world.finished"
    change = '            if name == "three":\n                world.carry.steps = 7\n'
    trip.write_text(text := TRIP.replace(waits, change + waits))
    line = text[: text.index("steps = 7")].count("\n") + 1
    result = CliRunner().invoke(hoptick, ["check", "--ticks", "60"])
    assert result.exit_code == 1 and result.output.count("\n") == 1
    assert f"trip.py:{line}: the flow changes the level" in result.output


def test_check_passes_a_flow_that_only_carries_and_leaves_the_saves_alone(trip):
    before = saves(trip)
    result = CliRunner().invoke(hoptick, ["check", "--ticks", "60"])
    assert (result.exit_code, saves(trip)) == (0, before)
