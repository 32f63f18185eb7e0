"""Wrong files to write, games that cannot be imported, and output that cannot be printed."""

import json
import os
import subprocess
import sys

import pytest

from hoptick.replay import read_recording

ROOM = "#.P.#\n#####\n"
GAME = 'from hoptick import Game, Level\ngame = Game({"home": Level(title="森")})\n'
WINDOW = {"SDL_VIDEODRIVER": "dummy"}
TILED = {
    "type": "map",
    "orientation": "orthogonal",
    "width": 3,
    "height": 4,
    "tilewidth": 16,
    "tileheight": 16,
    "tilesets": [{"firstgid": 1, "name": "t", "tilewidth": 16, "tileheight": 16, "tilecount": 1}],
    "layers": [
        {"type": "tilelayer", "name": "rock", "width": 3, "height": 4, "data": [0] * 9 + [1] * 3}
    ],
}
posix = pytest.mark.skipif(os.name == "nt", reason="needs pipes and signals as POSIX has them")


def refusal(result):
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    return result.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("play basic --record folder", "it is a folder"),
        ("simulate basic --ticks 1 --png room.txt/a/b.png", "room.txt is no folder"),
        ("simulate basic --ticks 1 --record room.txt", "is no recording"),
        ("demo basic --gif map.json", "is no GIF"),
        ("map room.txt --png room.txt", "is no PNG"),
        ("simulate map.json --ticks 1 --record map.json", "is part of the level"),
        ("play map.json --record ./map.json", "is part of the level"),
    ],
)
def test_a_wrong_file_to_write_is_refused_before_the_run(
    hoptick_command, tmp_path, arguments, cause
):
    files = {tmp_path / "room.txt": ROOM, tmp_path / "map.json": json.dumps(TILED)}
    for path, text in files.items():
        path.write_text(text)
    (tmp_path / "folder").mkdir()
    assert cause in refusal(hoptick_command(*arguments.split()))
    assert {path: path.read_text() for path in files} == files


@posix
def test_a_special_file_is_not_replaced(hoptick_command, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe.json")
    result = hoptick_command("simulate", "basic", "--ticks", 1, "--record", pipe)
    assert "no ordinary file" in refusal(result) and pipe.is_fifo()


def test_a_recording_is_replaced_whatever_its_name_and_keeps_the_terrain(hoptick_command, tmp_path):
    (tmp_path / "map.json").write_text(json.dumps(TILED))
    (tmp_path / "run").touch()
    for ticks in 1, 2:
        options = "--ticks", ticks, "--last", "--solid", "rock", "--record", "run"
        result = hoptick_command("simulate", "map.json", *options)
        assert read_recording(tmp_path / "run").ticks == ticks
    assert read_recording(tmp_path / "run").drop_in.solid == ("rock",)
    assert hoptick_command("replay", "run").stdout == result.stdout


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("mine.py", "\ndef jump(:", "mine.py:2: SyntaxError"),
        ("mine.py", "\nimport not_installed", "mine.py:2: ModuleNotFoundError"),
        ("mine.py", GAME + "Game(rate=0)", "mine.py:3: a Game's rate"),
        ("random.py", GAME, "another module called 'random'; rename yours"),
        ("mine.v2.py", GAME, "cannot import this name"),
    ],
)
def test_a_game_that_cannot_be_imported_gets_one_line(hoptick_command, tmp_path, name, text, cause):
    (tmp_path / "code").mkdir()
    (tmp_path / "code" / name).write_text(text, encoding="utf-8")
    assert cause in refusal(hoptick_command("levels", "--game", f"code/{name}"))


@pytest.mark.parametrize("where", ["mon jeu", "mon jeu/mine", "mon jeu/mine/__init__.py"])
def test_a_game_is_found_by_its_project_its_package_or_its_file(hoptick_command, tmp_path, where):
    (package := tmp_path / "mon jeu" / "mine").mkdir(parents=True)
    (package.parent / "pyproject.toml").write_text('[tool.hoptick]\ngame = "mine"')
    (package / "__init__.py").write_text("from mine.made import game")
    (package / "made.py").write_text(GAME, encoding="utf-8")
    result = hoptick_command("levels", "--game", where, env={"PYTHONIOENCODING": "cp1252"})
    assert result.stdout == "home  \\u68ee\n"


def test_playing_a_missing_level_blames_only_the_file(hoptick_command):
    result = hoptick_command("play", "gone.txt", env=WINDOW)
    assert refusal(result).startswith("hoptick: gone.txt: ")


def test_a_flow_needs_no_listed_level_but_a_game_with_neither_is_refused(hoptick_command, tmp_path):
    (tmp_path / "mine.py").write_text(
        "from hoptick import Game\nasync def flow(app): print('ran')\n"
        "menus, nothing = Game(flow=flow), Game()"
    )
    assert hoptick_command("play", "--game", "mine.py:menus", env=WINDOW).stdout == "ran\n"
    assert "no levels" in refusal(hoptick_command("play", "--game", "mine.py:nothing", env=WINDOW))


def test_a_crash_in_a_setup_shows_only_the_users_frames(hoptick_command, tmp_path):
    (tmp_path / "mine.py").write_text(GAME.replace('title="森"', "setup=lambda world: 1 / 0"))
    result = hoptick_command("simulate", "home", "--ticks", 1, "--game", "mine.py")
    assert (result.returncode, result.stderr.count("  File ")) == (1, 1)
    assert "ZeroDivisionError" in result.stderr


def test_a_name_too_long_for_the_system_gets_one_line(hoptick_command):
    assert "a" * 300 in refusal(hoptick_command("simulate", "a" * 300, "--ticks", 1))


@posix
def test_a_reader_that_leaves_early_is_no_failure():
    command = [sys.executable, "-m", "hoptick", "simulate", "basic", "--ticks", "100000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_ctrl_c_during_the_imports_is_quiet(hoptick_command, tmp_path):
    (tmp_path / "click.py").write_text("raise KeyboardInterrupt")
    result = hoptick_command("levels", env={"PYTHONPATH": str(tmp_path)})
    assert (result.returncode, result.stderr) == (130, "")
