"""The shape of a bundle, and what it does in a crash. Building one is in test_end_to_end.py."""

import sys
from pathlib import Path
from types import ModuleType
from unittest import mock

import click
import pygame
import pytest

from hoptick import Game, GameError
from hoptick.backend import dialogs
from hoptick.cli.bundling.command import program_name
from hoptick.cli.bundling.contents import Contents
from hoptick.cli.bundling.installing import install
from hoptick.cli.bundling.recipe import Target, write_recipe
from hoptick.cli.bundling.runtime import reporting_crashes
from hoptick.cli.bundling.trimming import excluded_modules
from hoptick.launch import exits


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(folder.name)


@pytest.fixture
def script():
    return ModuleType("lone_script")


@pytest.mark.parametrize(
    ("title", "name"),
    [("Émile's ../Quest: 2", "émiles-quest-2"), ("?!", "lone-script"), ("hoptick", "lone-script")],
)
def test_the_program_is_named_after_the_title_or_else_the_module(script, title, name):
    assert program_name(Game(title=title), script) == name


def test_a_folder_that_is_no_bundle_is_left_alone(hoptick_command, tmp_path):
    pytest.importorskip("PyInstaller")
    mine = f"dist/{Target('hoptick-game', sys.platform).folder}/mine.txt"
    touch(tmp_path, mine)
    done = hoptick_command("bundle")
    assert done.returncode == 2
    assert "is no bundle" in done.stderr
    assert (tmp_path / mine).exists()


def recipe(folder, platform):
    """Run the spec file with stand-ins for PyInstaller's classes."""
    contents = Contents({"é's.png": folder / "é's.png"}, {}, folder, ".", [])
    write_recipe(folder, Target("émiles-2", platform), contents, [], 'Émile\'s "2"')
    classes = {name: mock.MagicMock() for name in ("Analysis", "PYZ", "EXE", "COLLECT", "BUNDLE")}
    exec((folder / "game.spec").read_text(), dict(classes))
    return classes


@pytest.mark.parametrize(
    ("imports", "file", "kept"),
    [
        ("hoptick math", "a.png", ""),
        ("hoptick sqlite3", "a.WEBP", "sqlite3 PIL._webp"),
        ("pygame", "a.png", "numpy"),
        ("PIL", "a.png", "numpy PIL._imagingft PIL._webp"),
        ("hoptick noise", "a.png", "numpy PIL._imagingft PIL._webp sqlite3"),
    ],
)
def test_only_what_the_game_cannot_use_is_left_out(tmp_path, imports, file, kept):
    contents = Contents({file: tmp_path / file}, {}, tmp_path, ".", [], frozenset(imports.split()))
    spare = {"numpy", "PIL._imagingft", "PIL._webp", "sqlite3"}
    assert spare - set(excluded_modules(contents)) == set(kept.split())


def test_on_macos_the_bundle_is_an_app_with_no_console(tmp_path):
    made, target = recipe(tmp_path, "darwin"), Target("émiles-2", "darwin")
    assert made["EXE"].call_args.kwargs["console"] is False
    assert target.program == f"Contents/MacOS/{made['EXE'].call_args.kwargs['name']}"
    assert target.parts == {"Contents": "émiles-2.app/Contents"}
    made["BUNDLE"].assert_called_once_with(
        made["COLLECT"].return_value,
        name="émiles-2.app",
        bundle_identifier="hoptick.emiles-2",
        info_plist={"CFBundleName": 'Émile\'s "2"', "CFBundleDisplayName": 'Émile\'s "2"'},
    )


@pytest.mark.parametrize(("platform", "program"), [("linux", "caves"), ("win32", "caves.exe")])
def test_elsewhere_the_bundle_is_a_folder(tmp_path, platform, program):
    made = recipe(tmp_path, platform)
    made["BUNDLE"].assert_not_called()
    assert ("é's.png", str(tmp_path / "é's.png"), "DATA") in made["COLLECT"].call_args.args[3]
    assert list(Target("caves", platform).parts) == ["_internal", program]


@pytest.mark.parametrize("running", [False, True])
def test_a_new_bundle_replaces_the_last_one_wholly_or_not_at_all(tmp_path, monkeypatch, running):
    old, new, rename = tmp_path / "old", tmp_path / "new", Path.rename
    touch(old, "_internal/gone.png", "game", "credits.txt")
    touch(new, "_internal/fresh.png", "game")

    def refuse_the_program(path, place):
        if running and path == old / "game":
            raise OSError(32, "It is in use")
        return rename(path, place)

    monkeypatch.setattr(Path, "rename", refuse_the_program)
    if running:
        with pytest.raises(OSError, match="in use"):
            install(new, old)
    else:
        install(new, old)
    files = {path.name: path.read_text() for path in old.rglob("*") if path.is_file()}
    kept = {"gone.png": "old", "game": "old"} if running else {"fresh.png": "new", "game": "new"}
    assert files == kept | {"credits.txt": "old"}


@pytest.fixture
def box(monkeypatch):
    monkeypatch.setattr(dialogs, "has_display", lambda: True)
    monkeypatch.setattr(pygame.display, "get_driver", lambda: "x11")
    monkeypatch.setattr(pygame.display, "message_box", shown := mock.Mock())
    return shown


def end_with(error, playing=True):
    with (
        pytest.raises(SystemExit) as ending,
        reporting_crashes("Caves", "c", playing=playing),
        exits(),
    ):
        raise error
    return ending.value.code


@pytest.mark.parametrize(("error", "status"), [(KeyError("bat"), 1), (GameError("no bat"), 2)])
def test_a_crash_shows_a_box_that_names_the_crash_file(box, data_folder, error, status):
    assert end_with(error) == status
    [file] = data_folder.iterdir()
    assert "Traceback" in file.read_text() and "bat" in file.read_text()
    title, message, _ = box.call_args.args
    assert title == "Caves" and str(file) in message and "bat" in message


def test_a_crash_file_goes_to_the_temporary_folder_if_it_must(
    box, data_folder, tmp_path, monkeypatch
):
    data_folder.touch()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    end_with(KeyError("bat"))
    assert str(next(tmp_path.glob("crash-*.txt"))) in box.call_args.args[1]


@pytest.mark.parametrize("why", ["a command", "no display", "a dummy display"])
def test_no_box_waits_where_nobody_would_dismiss_it(box, data_folder, monkeypatch, why):
    monkeypatch.setattr(dialogs, "has_display", lambda: why != "no display")
    if why == "a dummy display":
        monkeypatch.setattr(pygame.display, "get_driver", lambda: "dummy")
    end_with(KeyError("bat"), playing=why != "a command")
    assert not box.called and len(list(data_folder.iterdir())) == 1


def test_quitting_and_mistyping_are_no_crashes(box, data_folder):
    mistyped = GameError("no such option")
    mistyped.__context__ = click.UsageError("no such option")
    endings = [SystemExit(0), SystemExit(3), KeyboardInterrupt(), mistyped]
    assert [end_with(each) for each in endings] == [0, 3, 130, 2]
    assert not box.called and not data_folder.exists()
