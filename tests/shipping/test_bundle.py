"""What goes into a bundle. Building one is in test_end_to_end.py."""

import sys
from pathlib import Path
from types import ModuleType

import pytest

import hoptick_game
from hoptick import Game, GameError, Level
from hoptick.cli import cargo
from hoptick.cli.bundle import program_name


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


@pytest.fixture
def script(tmp_path, monkeypatch):
    module = ModuleType("lone_script")
    module.__file__ = str(tmp_path / "game" / "lone_script.py")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    return module


def test_a_scripts_folder_goes_in_without_what_is_not_for_players(script, tmp_path):
    folder = tmp_path / "game"
    wanted = ["art/build/wall é.png", "words.csv"]
    touch(folder, *wanted, "lone_script.py", ".env", ".git/HEAD", "tests/a.png", "dist/a.zip")
    touch(
        folder, "env/pyvenv.cfg", "env/lib/a.so", f"out/game/_internal/{cargo.MARK}", "out/game/a"
    )
    assert sorted(cargo.cargo(Game(assets=folder), script)) == wanted


def test_a_level_given_by_path_brings_its_folder(script, tmp_path):
    folder = tmp_path / "game"
    touch(folder, "art/a.png", "maps/cave.tmx", "maps/tiles.tsx", "notes.txt")
    game = Game(Level(folder / "maps" / "cave.tmx"), assets=folder / "art")
    assert sorted(cargo.cargo(game, script)) == ["art/a.png", "maps/cave.tmx", "maps/tiles.tsx"]


def test_assets_in_another_package_keep_their_place_in_it():
    assert "hoptick_assets/ui/icon.svg" in cargo.cargo(hoptick_game.game, hoptick_game)
    assert "hoptick_game.heroes.meadow" in cargo.submodules(hoptick_game)


def test_assets_that_a_bundle_could_not_find_are_refused(script, tmp_path):
    with pytest.raises(GameError, match=r"Path\(__file__\).parent / 'art'"):
        cargo.cargo(Game(assets=Path("art")), script)
    with pytest.raises(GameError, match="is not within"):
        cargo.cargo(Game(assets=tmp_path / "game" / ".." / "art"), script)


def test_a_folder_past_the_limit_is_refused(script, tmp_path, monkeypatch):
    monkeypatch.setattr(cargo, "MOST_FILES", 2)
    game = Game(assets=tmp_path / "game")
    touch(game.assets, "a.png", "b.png")
    assert len(cargo.cargo(game, script)) == 2
    touch(game.assets, "c.png")
    with pytest.raises(GameError, match="limit of 2 files"):
        cargo.cargo(game, script)


@pytest.mark.parametrize(
    ("title", "name"),
    [("Émile's ../Quest: 2", "émiles-quest-2"), ("?!", "lone-script"), ("hoptick", "lone-script")],
)
def test_the_program_is_named_after_the_title_or_else_the_module(script, title, name):
    assert program_name(Game(title=title), script) == name


def test_a_folder_that_is_no_bundle_is_left_alone(hoptick_command, tmp_path):
    pytest.importorskip("PyInstaller")
    touch(tmp_path, "dist/hoptick-game/mine.txt")
    done = hoptick_command("bundle")
    assert done.returncode == 2
    assert "is no bundle" in done.stderr
    assert (tmp_path / "dist/hoptick-game/mine.txt").exists()
