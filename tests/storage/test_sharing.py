"""Saves that other programs hold for a moment, and saves that two copies of a game share."""

import contextlib
import json
import os
import subprocess
import sys
import threading
import time
import uuid
from dataclasses import dataclass, field

import pytest

from hoptick import Game, Level
from hoptick.app import load_settings, options
from hoptick.app.settings import Settings
from hoptick.storage import Storage, folders


@dataclass
class Slot:
    coins: int = 0


@dataclass
class Progress:
    coins: int = 0
    lives: int = 3
    bag: dict[str, int] = field(default_factory=dict)
    rooms: set[int] = field(default_factory=set)
    diary: list[str] = field(default_factory=list)
    slots: list[Slot] = field(default_factory=lambda: [Slot(), Slot()])
    at: tuple[int, int] = (0, 0)


@pytest.fixture
def told():
    return []


@pytest.fixture
def opened(tmp_path, told):
    def open_it():
        return Storage(tmp_path, told.append).open("progress", Progress)

    with open_it().edit() as progress:
        progress.coins, progress.bag, progress.rooms = 500, {"potion": 1}, {1, 2}
    return open_it


@pytest.fixture
def unreadable(tmp_path):
    @contextlib.contextmanager
    def block(name="progress.json"):
        """Root ignores chmod, so a folder takes the file's place."""
        path = tmp_path / name
        kept = path.rename(tmp_path / "kept")
        path.mkdir()
        yield
        path.rmdir()
        kept.rename(path)

    return block


def test_an_edit_sees_a_file_that_was_unreadable_at_the_start(opened, unreadable):
    with unreadable():
        saved = opened()
    held = saved.value
    with saved.edit() as progress:
        progress.coins += 1
    assert held is saved.value
    assert held == opened().value == Progress(501, bag={"potion": 1}, rooms={1, 2})


@pytest.mark.parametrize("saved_while_unreadable", [False, True])
def test_play_without_the_file_adds_to_it_and_a_clash_is_set_aside(
    opened, unreadable, tmp_path, told, saved_while_unreadable
):
    with unreadable():
        saved = opened()
        saved.value.coins, saved.value.bag, saved.value.rooms = 1, {"key": 1}, {9}
        if saved_while_unreadable:
            assert saved.save() and opened().value == saved.value
    if not saved_while_unreadable:
        assert saved.save()
    assert opened().value == Progress(500, bag={"potion": 1, "key": 1}, rooms={1, 2, 9})
    [aside] = tmp_path.glob("*.unmerged.*")
    assert json.loads(aside.read_bytes())["data"]["coins"] == 1 and aside.name in told[-1]


@pytest.mark.parametrize("then", ["quits", "saves again", "changes more"])
def test_a_change_saved_while_the_file_is_unreadable_reaches_it(opened, unreadable, tmp_path, then):
    saved = opened()
    with unreadable():
        for _ in range(2):
            with saved.edit() as progress:
                progress.coins += 1
    if then == "changes more":
        saved.value.lives = 1
    assert opened() if then == "quits" else saved.save()
    data = json.loads((tmp_path / "progress.json").read_bytes())["data"]
    assert (data["coins"], data["lives"]) == (502, saved.value.lives)
    assert [path.name for path in tmp_path.glob("*.json")] == ["progress.json"]


def test_a_file_that_was_cut_short_at_the_start_is_not_overwritten(opened, tmp_path):
    whole = (file := tmp_path / "progress.json").read_bytes()
    file.write_bytes(whole[:20])
    saved = opened()
    file.write_bytes(whole)
    saved.value.coins += 1
    assert saved.save() and opened().value.coins == 500


@pytest.mark.parametrize("comes_back", [True, False])
def test_a_change_survives_a_file_that_is_cut_short_during_play(opened, tmp_path, comes_back):
    saved, whole = opened(), (file := tmp_path / "progress.json").read_bytes()
    file.write_bytes(b"")
    with saved.edit() as progress:
        progress.lives = 1
    if comes_back:
        file.write_bytes(whole)
    assert opened().value == opened().value == saved.value and saved.value.coins == 500


async def test_the_options_keep_settings_that_were_unreadable_at_the_start(
    sim, tmp_path, unreadable
):
    async def flow(app):
        load_settings(app)
        for _ in range(3):
            await options(app)

    with Storage(tmp_path).open("settings", Settings).edit() as settings:
        settings.sound_volume, settings.keys = 0.1, {"1": {"jump": ["k"]}}
    with unreadable("settings.json"):
        app = sim.launch(game=Game(Level(), flow=flow), folder=tmp_path)
    for volume in 0.9, 0.7:
        await sim.step(2)
        app.music_volume = volume
        await sim.type("escape")
        stored = Storage(tmp_path).open("settings", Settings).value
        assert stored == Settings(volume, 0.1, keys={"1": {"jump": ["k"]}})


@pytest.mark.parametrize("refusals", [3, 99])
def test_a_replace_that_a_scanner_refuses_is_tried_again(opened, monkeypatch, refusals):
    replace, left = os.replace, list(range(refusals))

    def scanned(*paths):
        if left:
            raise PermissionError(13, f"Access is denied ({left.pop()})")
        replace(*paths)

    monkeypatch.setattr(os, "replace", scanned)
    monkeypatch.setattr(time, "sleep", lambda _: None)
    saved = opened()
    saved.value.coins = 7
    assert (saved.save(), opened().value.coins) == ((True, 7) if refusals == 3 else (False, 500))


def test_two_copies_keep_each_others_changes_inside_every_container(opened):
    one, two = opened(), opened()
    for number, saved in enumerate([one, two]):
        saved.value.rooms ^= {number + 1, number + 10}
        saved.value.diary.append(f"day {number}")
        saved.value.slots[number].coins = 5
    del one.value.bag["potion"]
    one.value.at, two.value.at = (1, 0), (0, 2)
    assert one.save() and two.save()
    expected = Progress(500, 3, {}, {10, 11}, ["day 0", "day 1"], [Slot(5), Slot(5)], (0, 2))
    assert opened().value == two.value == expected


def test_a_random_default_is_not_taken_for_another_copys_change(opened, tmp_path):
    @dataclass
    class Later(Progress):
        player: str = field(default_factory=lambda: uuid.uuid4().hex)

    saved = Storage(tmp_path).open("progress", Later)
    player = saved.value.player
    with saved.edit() as progress:
        progress.coins = 1
    assert Storage(tmp_path).open("progress", Later).value.player == player


def test_a_copy_that_holds_the_lock_for_good_stops_only_the_save(opened, tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "WRITE_WAIT_SECONDS", 0.01)
    saved, results = opened(), []
    saved.value.coins = 1
    with folders.Disk(tmp_path).write_lock():
        other = threading.Thread(target=lambda: results.append(saved.save()))
        other.start()
        other.join()
    assert results == [False] and saved.save() and opened().value.coins == 1


COUNTER = """
import dataclasses, pathlib, sys
from hoptick.storage import Storage, folders

folders.EDIT_WAIT_SECONDS = 60  # however busy the machine is
kind = dataclasses.make_dataclass("Save", [(name, int, 0) for name in ("a", "b", "both")])
saved = Storage(pathlib.Path(sys.argv[1])).open("save", kind)
print(flush=True)
input()
for count in range(1, 21):
    setattr(saved.value, sys.argv[2], count)
    assert saved.save()
    with saved.edit() as save:
        save.both += 1
"""


def test_two_copies_that_save_together_lose_no_change(tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    command = [sys.executable, "-c", COUNTER, tmp_path]
    with (
        subprocess.Popen([*command, "a"], **pipes) as one,
        subprocess.Popen([*command, "b"], **pipes) as two,
    ):
        assert one.stdout.readline() and two.stdout.readline()
        one.stdin.write(b"\n")
        two.stdin.write(b"\n")
    data = json.loads((tmp_path / "save.json").read_bytes())["data"]
    assert data == {"a": 20, "b": 20, "both": 40}
