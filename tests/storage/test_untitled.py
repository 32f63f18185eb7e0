"""A game with no title has a folder of its own, wherever its script goes."""

import runpy
import shutil
import zlib

import platformdirs
import pytest

from hoptick import Game, GameError
from hoptick.storage import game_folder, naming


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.delenv("HOPTICK_DATA_DIR")
    monkeypatch.setattr(platformdirs, "user_data_path", lambda name, _: tmp_path / "home" / name)
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@pytest.fixture
def write(tmp_path):
    def write(name, more=""):
        (script := tmp_path / name).parent.mkdir(exist_ok=True)
        script.write_text(f"from hoptick import Game\ngame = Game()\n{more}")
        return script

    return write


def folder(script):
    return game_folder(runpy.run_path(str(script))["game"])


def first_releases_folder(home, script):
    return home / f"hoptick-{script.stem}-{zlib.crc32(bytes(script.resolve())):08x}"


def test_it_keeps_its_folder_through_moves_and_edits(write, tmp_path):
    first = folder(write("a/hop.py"))
    (tmp_path / "a").rename("é b")
    assert folder(write("é b/hop.py", "# edited")) == first
    shutil.copytree("é b", "other disk")
    shutil.rmtree("é b")
    assert folder("other disk/hop.py") == first


def test_no_two_games_share_a_folder(write):
    scripts = [write(name) for name in ("a/hop.py", "a/skip.py", "b/hop.py")]
    folders = list(map(folder, scripts))
    assert len(set(folders)) == 3 and list(map(folder, scripts)) == folders


def test_a_copy_is_another_game_and_the_original_keeps_its_saves(write):
    first = folder(write("a/hop.py"))
    shutil.copytree("a", "b")
    assert folder("b/hop.py") != first == folder("a/hop.py")


def test_a_new_game_in_the_place_of_one_that_moved_starts_afresh(write, tmp_path):
    first = folder(write("a/hop.py"))
    (tmp_path / "a").rename("b")
    assert folder(write("a/hop.py")) != first == folder("b/hop.py")


def test_the_first_releases_folder_is_found_and_follows_a_move(write, home, tmp_path):
    (old := first_releases_folder(home, write("a/hop.py"))).mkdir(parents=True)
    assert folder("a/hop.py") == old
    assert folder((tmp_path / "a").rename("b") / "hop.py") == old


def test_it_keeps_its_folder_if_the_id_file_is_deleted_or_cannot_be_written(
    write, tmp_path, monkeypatch
):
    def refuse(path, data):
        raise GameError("read-only")

    first = folder(write("a/hop.py"))
    (tmp_path / "a/.hop.hoptick-id").unlink()
    assert folder("a/hop.py") == first
    monkeypatch.setattr(naming, "replace_file", refuse)
    assert folder(write("b/hop.py")) == folder("b/hop.py") != first


def test_every_version_of_a_bundle_has_one_folder_and_takes_over_an_old_one(
    write, home, monkeypatch
):
    monkeypatch.setattr(naming, "bundled_name", "hoptick-hop-1")
    (old := first_releases_folder(home, write("v1/hop.py"))).mkdir(parents=True)
    (old / "progress.json").touch()
    assert folder("v1/hop.py") == folder(write("v2/hop.py"))
    assert (folder("v2/hop.py") / "progress.json").exists()


def test_a_title_or_a_chosen_folder_needs_no_id_file(write, home, tmp_path, monkeypatch):
    assert game_folder(Game(title="My Caves")) == home / "My-Caves"
    monkeypatch.setenv("HOPTICK_DATA_DIR", str(tmp_path / "chosen"))
    assert folder(write("a/hop.py")) == tmp_path / "chosen"
    assert not list(tmp_path.rglob(".*"))
