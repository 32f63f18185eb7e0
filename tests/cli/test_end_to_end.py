"""A newcomer's whole road, in fresh environments outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name == "nt", reason="uses POSIX paths")]

ROOT = Path(__file__).parents[2]
HIDDEN = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER", "PYTHONPATH", "VIRTUAL_ENV")
ENV = {name: value for name, value in os.environ.items() if name not in HIDDEN}
PLAYERS_ENV = {"PATH": "", "SDL_AUDIODRIVER": "dummy"}


def run(*command, cwd, env=ENV):
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    assert "Traceback" not in done.stderr
    return done.stdout


def assert_opens_and_closes(*command, cwd, env):
    """SDL turns the signal into the event of a closed window. Before that, it would kill."""
    env = env | {"SDL_VIDEODRIVER": "dummy", "HOPTICK_DATA_DIR": str(cwd / "saves")}
    with subprocess.Popen(command, cwd=cwd, env=env) as process:
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(6)
        process.terminate()
        assert process.wait(30) == 0


@pytest.fixture
def home(tmp_path):
    (tmp_path / "mes jeux d'été").mkdir()
    return tmp_path / "mes jeux d'été"


def from_a_wheel(source, python):
    run(python, "-m", "pip", "wheel", "--no-deps", source, cwd=source.parent)
    return next(source.parent.glob("hoptick-*.whl")).as_uri()


def from_git(source, python):
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in ["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "All"]:
        run(*git, *step, cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("origin", [from_a_wheel, from_git])
def test_new_test_play_and_bundle_work_in_a_row(home, origin, monkeypatch):
    if origin is from_git:  # Each build is bundled once.
        monkeypatch.setitem(ENV, "HOPTICK_COMPILE", "0")
    source, tools, project = home / "source", home / "venv" / "bin", home / '1 Renard\'s "café"'
    files = run("git", "ls-files", "-coz", "--exclude-standard", cwd=ROOT).split("\0")
    for name in filter(lambda name: (ROOT / name).is_file(), files):
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, source / name)
    run(sys.executable, "-m", "venv", tools.parent, cwd=home)
    python, hoptick = tools / "python", tools / "hoptick"
    run(python, "-m", "pip", "install", origin(source, python), cwd=home)

    run(hoptick, "new", project, cwd=home)
    refused = subprocess.run([hoptick, "bundle"], cwd=project, env=ENV, capture_output=True)
    assert (refused.returncode, b"pip install pyinstaller" in refused.stderr) == (2, True)
    run(python, "-m", "pip", "install", "-e", ".[dev]", cwd=project)
    assert "4 passed" in run(tools / "pytest", cwd=project)
    assert "meadow.gif" in run(hoptick, "play", cwd=project)
    assert_opens_and_closes(hoptick, "play", cwd=project, env=ENV)
    from_source = json.loads(run(hoptick, "demo", "meadow", cwd=project))
    program = project / run(hoptick, "bundle", cwd=project).splitlines()[-1]

    files = [path for path in program.parent.rglob("*") if not path.is_symlink()]
    assert sys.platform != "linux" or sum(path.stat().st_size for path in files) < 60 * 2**20

    program = shutil.move(program.parent, home / "chez un ami") / program.name
    for gone in source, tools.parent, project:
        shutil.rmtree(gone)
    assert from_source["finished"]
    assert json.loads(run(program, "demo", "meadow", cwd=home, env=PLAYERS_ENV)) == from_source
    assert_opens_and_closes(program, cwd=home, env=PLAYERS_ENV)


def test_a_lone_script_is_bundled_and_a_second_build_keeps_added_files(home):
    examples = shutil.copytree(ROOT / "game" / "examples", home / "examples")
    (examples / "shooter.py").rename(examples / "2 tireurs é.py")
    bundle = [sys.executable, "-m", "hoptick", "bundle", "--game", "2 tireurs é.py"]
    program = examples / run(*bundle, cwd=examples).splitlines()[-1]
    (program.parent / "credits.txt").write_text("mine")
    run(*bundle, cwd=examples)
    assert (program.parent / "credits.txt").read_text() == "mine"
    assert [path.name for path in (examples / "dist").iterdir()] == ["saucer"]
    fight = ["simulate", "arena", "--ticks=200", "--hold=fire:1-200", "--last", "--png=a.png"]
    assert json.loads(run(program, *fight, cwd=home, env=PLAYERS_ENV))["x"] == 480


def test_the_sample_game_is_bundled_with_its_levels(home):
    hoptick = [sys.executable, "-m", "hoptick"]
    program = home / run(*hoptick, "bundle", cwd=home).splitlines()[-1]
    for line in run(*hoptick, "levels", cwd=home).splitlines():
        simulate = ["simulate", line.split()[0], "--ticks=5", "--last", "--png=a.png"]
        assert run(program, *simulate, cwd=home, env=PLAYERS_ENV) == run(
            *hoptick, *simulate, cwd=home
        )
    assert_opens_and_closes(program, cwd=home, env=PLAYERS_ENV)


CAVES = """
import os
from dataclasses import dataclass
from pathlib import Path
from hoptick import Body, Entity, Game

class Hero(Entity):
    body = Body(24, 32)

@dataclass
class Bat(Entity):
    speed: float = 60
    def setup(self):
        print("speed", self.speed, 1 / int(os.environ.get("DIVISOR", 1)))

game = Game({"one": "one.tmx", "two": "two.tmx"}, Hero, {"Bat": Bat},
            assets=Path(__file__).parent / "assets")
"""
MAP = """<map orientation="orthogonal" width="2" height="1" tilewidth="32" tileheight="32">{}
<objectgroup name="o"><object id="1" type="Bat" x="10" y="10"/>
<object id="2" type="player" x="50" y="30"/></objectgroup></map>"""
TILES = """<tileset firstgid="1" name="t" tilewidth="32" tileheight="32">
<image source="{}" width="32" height="32"/></tileset>
<layer name="ground" width="2" height="1"><data encoding="csv">1,1</data></layer>"""


@pytest.fixture
def caves(home):
    """A project whose Tiled project file and art lie above the folder that it is imported from."""
    root = home / "source"
    for folder in "src/caves/assets", "art":
        (root / folder).mkdir(parents=True)
    speed = {"name": "speed", "type": "float", "value": 250}
    bat = {"id": 1, "name": "Bat", "type": "class", "members": [speed]}
    (root / "game.tiled-project").write_text(json.dumps({"folders": ["."], "propertyTypes": [bat]}))
    (root / "src/caves/__init__.py").write_text(CAVES)
    (root / "src/caves/assets/one.tmx").write_text(MAP.format(""))
    (root / "src/caves/assets/two.tmx").write_text(MAP.format(TILES.format("../../../art/t.png")))
    Image.new("RGB", (32, 32)).save(root / "art/t.png")
    (root / "src/caves/signing-key.pem").write_text("dummy")
    return root


def bundle_caves(root):
    command = [sys.executable, "-m", "hoptick", "bundle", "--game", "caves", "--out", "../dist"]
    env = ENV | {"XDG_DATA_HOME": str(root.parent / "author")}
    return subprocess.run(command, cwd=root, env=env, capture_output=True, encoding="utf-8")


def test_a_bundle_holds_every_file_of_every_map_and_reports_a_crash(home, caves):
    done = bundle_caves(caves)
    assert done.returncode == 0 and "t.png" in done.stdout, done.stderr
    assert not list((home / "dist").rglob("*.pem"))
    shutil.rmtree(caves)
    simulate = [home / "dist/caves/caves", "simulate", "two", "--ticks=1", "--png=a.png"]
    assert "speed 250" in run(*simulate, cwd=home, env=PLAYERS_ENV)
    env = PLAYERS_ENV | {"DIVISOR": "0", "SDL_VIDEODRIVER": "dummy", "XDG_DATA_HOME": str(home)}
    assert subprocess.run(simulate[:1], cwd=home, env=env, timeout=60).returncode == 1
    [crash] = home.glob("*/crash-*.txt")
    assert "ZeroDivisionError" in crash.read_text() and crash.parent.name in done.stdout


def test_a_later_level_that_leans_on_the_source_stops_the_build(home, caves):
    tiles = TILES.format(caves / "art/t.png")
    (caves / "src/caves/assets/two.tmx").write_text(MAP.format(tiles), encoding="utf-8")
    done = bundle_caves(caves)
    assert done.returncode == 2 and "the level 'two'" in done.stderr and "t.png" in done.stderr
    assert not list((home / "dist").iterdir())
