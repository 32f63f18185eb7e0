"""The real commands and scripts. The game presses the keys, so that no other process has to."""

import os
import shlex
import subprocess
import sys

import pytest

from hoptick.project import find_game, project_of
from hoptick.replay import read_recording

WINDOW = {"SDL_VIDEODRIVER": "dummy"}
SCRIPT = """
import sys
from pathlib import Path

import pygame

import hoptick
from hoptick import Body, Entity, Game, ticks

SPEED = 1


def press(name):
    for kind in pygame.KEYDOWN, pygame.KEYUP:
        pygame.event.post(pygame.Event(kind, scancode=getattr(pygame, "KSCAN_" + name)))


def close():
    pygame.event.post(pygame.Event(pygame.QUIT))


async def act(hero):
    await ticks(3)
    has_window = hero.world.live and pygame.display.get_init()
{act}


class Hero(Entity):
    body = Body(8, 8)
    behaviours = (act,)


{end}
"""
PLAY = 'hoptick.play(Game("P.\\n##", Hero))'
CRASH = """
    if has_window:
        press("SPACE")
    await hero.controls["jump"].press()
    1 / 0
"""
WRITE_TEST = """
    if has_window:
        press("F2")
        await ticks(20)
        close()
"""
EDIT = """
    if SPEED == 1:
        file = Path(__file__)
        file.write_text(file.read_text().replace("SPEED = 1", "SPEED = 2", 1))
    else:
        print("reloaded")
        close()
"""
THREE_RUNS = """
from hoptick import Game, Level, ticks

async def flow(app):
    for name in app.game.named_levels:
        with app.play(name) as world:
            await ticks(3)
            world.finished = name != "given up"

game = Game({"given up": Level(), "été": Level(), "last": Level()}, flow=flow)
"""


def run_script(folder, act, end=PLAY):
    (folder / "it's $mine.py").write_text(SCRIPT.format(act=act, end=end))
    command = [sys.executable, "it's $mine.py"]
    return subprocess.run(
        command, env=os.environ | WINDOW, capture_output=True, encoding="utf-8", timeout=60
    )


def test_a_crash_prints_a_command_that_crashes_the_same_way(folder, hoptick_command):
    (folder / "crash-main.json").write_text("mine")
    crash = run_script(folder, CRASH)
    *_, cause, advice = crash.stderr.splitlines()
    assert (crash.returncode, "ZeroDivisionError" in cause) == (1, True)
    program, *words = shlex.split(advice.partition("again: ")[2])
    assert (program, words[1]) == ("hoptick", "crash-main-2.json")
    again = hoptick_command(*words, cwd=folder)
    assert (again.returncode, again.stderr.splitlines()[-1]) == (1, cause)
    assert (folder / "crash-main.json").read_text() == "mine"


def test_the_projects_own_game_needs_no_option_to_replay_its_crash(pond, hoptick_command):
    file = pond / "frog.py"
    file.write_text(file.read_text().replace("fly.body.vy *= -1", "fly.wings"))
    crash = hoptick_command("play", env=WINDOW, cwd=pond)
    assert crash.stderr.endswith("again: hoptick replay crash-shore.json\n")
    assert read_recording(pond / "crash-shore.json").ticks == 15


@pytest.mark.parametrize(("frozen", "tools"), [(False, True), (True, True), (False, False)])
def test_a_script_has_the_tools_and_a_shipped_game_does_not_import_them(folder, frozen, tools):
    (folder / "pyproject.toml").touch()
    end = f"sys.frozen = {frozen}\n{PLAY[:-1]}, tools={tools})\n"
    result = run_script(folder, WRITE_TEST, end + "print('hoptick.devtools' in sys.modules)")
    has_tools = tools and not frozen
    assert (result.returncode, result.stdout) == (0, f"{has_tools}\n"), result.stderr
    assert (folder / "tests" / "test_playing_main.py").exists() is has_tools


def test_f2_writes_nothing_outside_a_project(folder):
    result = run_script(folder, WRITE_TEST)
    assert result.returncode == 0 and "pyproject.toml" in result.stderr
    assert not (folder / "tests").exists()


@pytest.mark.parametrize(
    ("settings", "is_project"), [("[project]", False), ("[tool.hoptick]\ngame = 'mine'", True)]
)
def test_a_project_names_a_game_or_holds_its_code(folder, settings, is_project):
    (folder / "pyproject.toml").write_text(settings)
    found = project_of(find_game("hoptick_game"), folder / "levels")
    assert found == (folder.resolve() if is_project else None)


@pytest.mark.parametrize(
    ("frozen", "tools", "status"), [(False, True, 1), (True, True, 0), (False, False, 0)]
)
def test_the_stall_guard_never_ends_a_shipped_game(folder, frozen, tools, status):
    act = "    import time\n    for _ in range(100): time.sleep(0.01)\n    close()"
    end = "import hoptick.launch\nhoptick.launch.STALL_SECONDS = 0.3\n"
    result = run_script(folder, act, f"{end}sys.frozen = {frozen}\n{PLAY[:-1]}, tools={tools})")
    assert result.returncode == status, result.stderr


def test_a_script_can_watch_itself(folder):
    result = run_script(folder, EDIT, 'hoptick.play(Game("P.\\n##", Hero), watch=True)')
    assert (result.returncode, result.stdout) == (0, "reloaded\n"), result.stderr


def test_play_watch_reloads_and_records_the_reloaded_run(folder, hoptick_command):
    (folder / "g.py").write_text(SCRIPT.format(act=EDIT, end='game = Game("P.\\n##", Hero)'))
    words = "play", "--watch", "--game", "g.py", "--record", "run.json"
    result = hoptick_command(*words, env=WINDOW, cwd=folder)
    assert (result.returncode, result.stdout) == (0, "reloaded\n"), result.stderr
    assert read_recording(folder / "run.json").ticks >= 3


def test_recording_keeps_a_finish_that_the_flow_has_moved_on_from(folder, hoptick_command):
    (folder / "g.py").write_text(THREE_RUNS, encoding="utf-8")
    result = hoptick_command(
        "play", "--game", "g.py", "--record", "run.json", env=WINDOW, cwd=folder
    )
    assert (result.returncode, result.stderr) == (0, "")
    assert read_recording(folder / "run.json").level == "last"
    words = "replay", "run.json", "--run", "été", "--record", "demo.json", "--game", "g.py"
    assert hoptick_command(*words, cwd=folder).returncode == 0
    demo = read_recording(folder / "demo.json")
    assert (demo.level, demo.earlier) == ("été", [])


def test_a_play_that_is_refused_leaves_the_old_recording(folder, hoptick_command):
    (folder / "g.py").write_text(THREE_RUNS.replace("flow=flow", "icon='g.py'"), encoding="utf-8")
    (folder / "run.json").write_text("old")
    words = "play", "--game", "g.py", "--record", "run.json"
    result = hoptick_command(*words, env=WINDOW, cwd=folder)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1), result.stderr
    assert (folder / "run.json").read_text() == "old"


def test_a_shipped_games_crash_carries_its_recording_and_writes_no_file(folder):
    end = f"try: {PLAY[:-1]}, tools=False)\n"
    end += "except SystemExit as ending: print(ending.__context__.recording.ticks)"
    result = run_script(folder, "    1 / 0", end)
    assert result.stdout == "3\n", result.stderr
    assert not list(folder.glob("crash*"))
