"""The commands, run as a user runs them."""

import concurrent.futures
import json

import pytest
from PIL import Image

ROOM = "#........#\n#........#\n#..P....G#\n##########\n"
HOLDS = ["--hold", "right:2-60", "--hold", "jump:5-9"]
OWN_GAME = """
import random
from hoptick import Body, Entity, Game, tick

async def drift(hero):
    while True:
        await tick()
        hero.body.vx = SPEED

class Hero(Entity):
    body = Body(8, 8)
    behaviours = (drift,)

game = Game({"home": "P...\\n####"}, Hero)
"""


@pytest.fixture
def room(tmp_path):
    (path := tmp_path / "ma pièce.txt").write_text(ROOM)
    return path


def lines(result):
    assert (result.returncode, result.stderr) == (0, "")
    return [json.loads(line) for line in result.stdout.splitlines()]


def refusal(result):
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    return result.stderr


def test_simulate_prints_a_line_for_each_tick(hoptick_command, room):
    printed = lines(hoptick_command("simulate", room, "--ticks", 50, "--hero", "basic", *HOLDS))
    assert list(printed[0]) == ["tick", "x", "y", "grounded", "deaths", "finished", "state"]
    assert [each["tick"] for each in printed] == list(range(1, 51))
    assert [(each["x"], each["y"], each["grounded"]) for each in printed[3:5]] == [
        (124, 96, True),
        (128, 87, False),
    ]
    assert not printed[10]["finished"] and printed[-1]["finished"]
    assert len({each["state"] for each in printed}) == 50


def test_a_recording_replays_to_the_same_line_from_any_folder(hoptick_command, room, tmp_path):
    options = ["--last", "--record", "runs/é.json", "--png", "last.png", *HOLDS]
    [last] = lines(hoptick_command("simulate", room.name, "--ticks", 30, *options))
    assert Image.open(tmp_path / "last.png").size == (960, 540)
    again = hoptick_command("replay", "é.json", "--gif", "run.gif", cwd=tmp_path / "runs")
    assert lines(again) == [last]
    assert Image.open(tmp_path / "runs" / "run.gif").n_frames > 5


def test_a_replay_that_differs_names_the_tick_and_the_entity(hoptick_command, room):
    lines(hoptick_command("simulate", room, "--ticks", 60, "--record", "run.json", *HOLDS))
    room.write_text(ROOM.replace("P....G", "P.G..."))
    result = hoptick_command("replay", "run.json")
    assert result.returncode == 1 and "first at tick 1, in Goal#" in result.stderr
    lines(hoptick_command("replay", "run.json", "--record", "run.json"))
    assert lines(hoptick_command("replay", "run.json"))[0]["tick"] == 60


def test_twenty_processes_with_different_hash_seeds_agree_on_every_tick(hoptick_command):
    def simulate(seed):
        holds = [*HOLDS, "--hold", "right:70-400", "--hold", "jump:80-110"]
        environment = {"PYTHONHASHSEED": str(seed)}
        return lines(hoptick_command("simulate", "meadow", "--ticks", 300, *holds, env=environment))

    with concurrent.futures.ThreadPoolExecutor(2) as pool:
        first, *others = pool.map(simulate, range(20))
    assert first[-1]["deaths"] > 0
    assert all(other == first for other in others)


def test_levels_lists_names_first_and_a_demo_finishes(hoptick_command):
    names = [line.split()[0] for line in hoptick_command("levels").stdout.splitlines()]
    assert names[:2] == ["meadow", "basic"]
    [last] = lines(hoptick_command("demo", "Meadow"))
    assert (last["finished"], last["deaths"]) == (True, 0)


def test_play_with_no_display_films_the_demo_and_overwrites_nothing(hoptick_command, tmp_path):
    (tmp_path / "basic.gif").write_text("mine")
    result = hoptick_command("play", "basic")
    assert result.returncode == 0 and "no display" in result.stdout
    assert "basic-2.gif" in result.stdout and Image.open(tmp_path / "basic-2.gif").n_frames > 20
    assert (tmp_path / "basic.gif").read_text() == "mine"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("simulate medow --ticks 1", "unknown level 'medow': did you mean 'meadow'"),
        ("play jump.py", "`--game jump.py`"),
        ("play medow", "unknown level 'medow'"),
        ("simulate gone.txt --ticks 1", "gone.txt"),
        ("simulate meadow --ticks 1 --hero basci", "unknown hero 'basci': did you mean 'basic'"),
        ("simulate meadow --ticks 1 --hold jmup:1-2", "unknown action 'jmup'"),
        ("simulate meadow --ticks 1 --hold jump", "must look like ACTION:FROM-TO"),
        ("simulate meadow --ticks 1 --hold jump:9-5", "end after that"),
        ("simulate meadow --ticks 0", "--ticks"),
        ("simulate meadow", "--ticks"),
        ("replay gone.json", "gone.json: cannot read"),
        ("levels --game nowhere", "cannot find the game 'nowhere'"),
        ("demo meadow --window", "no display"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(hoptick_command, arguments, message):
    assert message in refusal(hoptick_command(*arguments.split()))


def test_a_damaged_recording_gets_one_line_and_status_2(hoptick_command, tmp_path):
    (tmp_path / "cut.json").write_text('{"format": "hoptick recording", "vers')
    assert "cut.json: is damaged" in refusal(hoptick_command("replay", "cut.json"))


def test_commands_act_on_the_game_of_the_option_or_the_project(hoptick_command, tmp_path):
    (tmp_path / "mine.py").write_text(OWN_GAME + "SPEED = 60")
    assert hoptick_command("--game", "mine.py", "levels").stdout == "home\n"
    (tmp_path / "pyproject.toml").write_text('[tool.hoptick]\ngame = "mine"')
    assert lines(hoptick_command("simulate", "home", "--ticks", 10))[-1]["x"] == 26
    assert hoptick_command("check").stdout == "home repeats exactly\n"


def test_a_crash_shows_only_the_users_frames(hoptick_command, tmp_path):
    (tmp_path / "mine.py").write_text(OWN_GAME)
    result = hoptick_command("simulate", "home", "--ticks", 5, "--game", "mine.py")
    assert result.returncode == 1 and result.stderr.count("  File ") == 1
    assert "drift of Hero#2 on tick 1 at" in result.stderr and "mine.py:8" in result.stderr


@pytest.mark.parametrize(
    ("speed", "fault"),
    [("random.uniform(1, 9)", "the global `random`"), ("time.time() * 0", "the wall clock")],
)
def test_check_names_the_line_that_would_break_replays(hoptick_command, tmp_path, speed, fault):
    (tmp_path / "mine.py").write_text("import time" + OWN_GAME.replace("SPEED", speed))
    result = hoptick_command("check", "--ticks", 20, "--game", "mine.py")
    assert result.returncode == 1 and "mine.py:8: " in result.stdout and fault in result.stdout
    assert ("differ from tick 1, in Hero#2" in result.stdout) == ("random" in speed)
