import ast
import importlib.util
import json
import runpy
import subprocess
import sys
from pathlib import Path

import pygame
import pytest

from hoptick import Level
from hoptick.devtools.testgen import literal
from hoptick.input import events
from hoptick.project import find_game
from hoptick.world import DropIn

SCRIPT = """
import random

from hoptick import Body, Entity, Game, Property, tick


async def ask():
    return {"speed": random.uniform(1, 2), "words": 'say "hi"'}


async def move(hero):
    BEFORE
    while True:
        await tick()
        hero.x += STEP


class Odd(Entity):
    body = Body(8, 8)
    mood = Property("it's \\"fine\\"")
    behaviours = (move,)


odd = Game({NAME: "P...\\n####"}, Odd)
"""


@pytest.fixture(autouse=True)
def project(folder):
    """F2 writes only inside a project."""
    (folder / "pyproject.toml").write_text('[tool.hoptick]\ngame = "hoptick_game"\n')


def odd_game(folder, step="0", before="pass", name="main"):
    text = SCRIPT.replace("STEP", step).replace("BEFORE", before).replace("NAME", repr(name))
    (folder / "odd one.py").write_text(text, encoding="utf-8")
    return find_game("odd one.py")


async def run_written(sim, path):
    [test] = [each for name, each in runpy.run_path(path).items() if name.startswith("test_")]
    await test(sim)


def tool(*words, cwd):
    return subprocess.run([sys.executable, "-m", *words], cwd=cwd, capture_output=True, text=True)


def assert_tidy(path):
    if importlib.util.find_spec("ruff") is not None:
        for words in ["check", "--select", "B,E,F,I,PT,UP,W"], ["format", "--diff"]:
            result = tool("ruff", *words, "--isolated", str(path), cwd=path.parent)
            assert result.returncode == 0, result.stdout + result.stderr


async def test_the_written_test_reads_as_the_play_and_passes_in_pytest(
    sim, open_desk, folder, level
):
    with open_desk(sim, level) as desk:
        desk.ticks(40)
        desk.post(pygame.MOUSEMOTION, pos=(100, 100))
        desk.down("right")
        desk.ticks(25)
        desk.press("space")
        desk.ticks(10)
        desk.press("f2")
        assert desk.bench.notice == f"wrote {Path('tests', f'test_playing_{level}.py')}"
    [path] = (folder / "tests").iterdir()
    lines = [line.strip() for line in path.read_text().splitlines()]
    start = lines.index("await sim.step(40)")
    assert lines[start + 1 : start + 9] == [
        'sim.hold("right")',
        "await sim.step(25)",
        'sim.hold("jump")',
        "await sim.step(1)",
        'sim.release("jump")',
        "await sim.step(9)",
        "",
        "assert sim.tick == 75",
    ]
    assert_tidy(path)
    result = tool("pytest", "-q", cwd=folder)
    assert "1 passed" in result.stdout, result.stdout


async def test_the_written_test_fails_once_the_game_changes(sim, open_desk, pond):
    with open_desk(sim, watch=True) as desk:
        desk.down("space")
        desk.ticks(10)
        desk.press("f2")
        desk.save(pond / "frog.py", "= 400", "= 401")
    sim.game = find_game()
    with pytest.raises(AssertionError):
        await run_written(sim, pond / "tests" / "test_playing_shore.py")


async def test_no_file_is_overwritten_and_a_rewound_run_ends_where_it_stands(sim, open_desk, pond):
    (pond / "tests").mkdir()
    (mine := pond / "tests" / "test_playing_shore.py").write_text("mine")
    with open_desk(sim) as desk:
        desk.ticks(10)
        desk.press("f2", "f6", "f2")
    assert mine.read_text() == "mine"
    for number, ticks in (2, 10), (3, 9):
        sim.game = find_game()
        await run_written(sim, mine.with_stem(f"test_playing_shore_{number}"))
        assert sim.tick == ticks


async def test_the_mouse_is_kept_if_the_game_reads_it(sim, open_desk, folder):
    with open_desk(sim, game=odd_game(folder, "hero.world._snapshot.pointer[0] / 1000")) as desk:
        desk.post(pygame.MOUSEMOTION, pos=(100, 50))
        desk.ticks(10)
        desk.press("f2")
    [path] = (folder / "tests").iterdir()
    assert "sim.point(120, 60)" in path.read_text()
    assert_tidy(path)
    await run_written(sim, path)


async def test_results_of_outside_work_are_written_into_the_test(sim, open_desk, folder):
    game = odd_game(folder, "got['speed']", "got = await hero.world.outside(ask)")
    with open_desk(sim, game=game) as desk:
        while desk.world.hero.x < 30:
            desk.frames()
            await desk.world._checkpoint()
        desk.press("f2")
    await run_written(sim, folder / "tests" / "test_playing_main.py")
    assert sim.hero.x >= 30


async def test_a_run_that_does_not_repeat_gives_no_test(sim, open_desk, folder):
    with open_desk(sim, game=odd_game(folder, "random.random()")) as desk:
        desk.ticks(20)
        desk.press("f2")
        assert "hoptick check" in desk.bench.error[0]
    assert not (folder / "tests").exists()


async def test_a_levels_name_stays_text(sim, open_desk, folder):
    name = '../"); import os  # \\ é\u2028"""'
    with open_desk(sim, game=odd_game(folder, name=name)) as desk:
        desk.ticks(3)
        desk.press("f2")
    await run_written(sim, folder / "tests" / "test_playing_import_os_e.py")
    assert sim.world.name == name


@pytest.mark.parametrize("from_file", [False, True])
async def test_a_level_that_the_game_does_not_list_is_found_again(
    sim, open_desk, folder, from_file
):
    text = "P  /\\  \n#######\n"
    (folder / "it's.txt").write_text(text)
    with open_desk(sim, "it's.txt" if from_file else Level(text)) as desk:
        desk.down("right")
        desk.ticks(40)
        desk.press("f2")
    [path] = (folder / "tests").iterdir()
    assert_tidy(path)
    await run_written(sim, path)
    assert sim.hero.x > 60


async def test_a_dropped_in_map_keeps_its_chosen_terrain(sim, open_desk, folder):
    layer = {"type": "tilelayer", "name": "art", "width": 3, "height": 4, "id": 1}
    tiles = {"firstgid": 1, "name": "t", "tilewidth": 32, "tileheight": 32, "columns": 1}
    tiles |= {"image": "t.png", "imagewidth": 32, "imageheight": 32, "tilecount": 1}
    document = {"type": "map", "orientation": "orthogonal", "width": 3, "height": 4}
    document |= {"tilewidth": 32, "tileheight": 32, "tilesets": [tiles]}
    document["layers"] = [layer | {"data": [0] * 9 + [1] * 3}]
    (folder / "cave.tmj").write_text(json.dumps(document))
    pygame.image.save(pygame.Surface((32, 32)), folder / "t.png")
    with open_desk(sim, Level(folder / "cave.tmj", drop_in=DropIn(solid=("art",)))) as desk:
        desk.ticks(20)
        desk.press("f6", "f2")
    [path] = (folder / "tests").iterdir()
    assert 'DropIn(solid=("art",))' in path.read_text()
    assert_tidy(path)
    await run_written(sim, path)


@pytest.mark.parametrize(
    "value", ["", "'", '"', "'\"\\", "\n\0\ud800é", 1e300, [None, {"a'": [True, -0.5]}]]
)
def test_a_literal_reads_back_as_its_value(value):
    assert ast.literal_eval(literal(value)) == value


async def test_two_players_and_a_half_pushed_stick_are_written_down(sim, open_desk, folder):
    odd_game(folder, "hero.controls.x")
    text = (folder / "odd one.py").read_text() + (
        'from hoptick import Level\ngame = Game(Level("P..P\\n####", players=2), Odd)'
    )
    (folder / "duo.py").write_text(text)
    with open_desk(sim, game=find_game("duo.py")) as desk:
        desk.down("right")
        for strength in 0.37, 0.81, 0:
            desk.ticks(3)
            desk.loop.handle(events.Control(5, "pad stick left", strength))
        desk.press("f2")
    [path] = (folder / "tests").iterdir()
    assert 'sim.hold("left", player=1, strength=0.81)' in path.read_text()
    await run_written(sim, path)
