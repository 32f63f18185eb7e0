import errno
import json
import math
import os
import subprocess
import sys
import threading
from dataclasses import dataclass, field

import msgspec
import pytest

from hoptick import GameError
from hoptick.storage import Storage, user_folder


@dataclass
class Slot:
    name: str = ""
    coins: int = 0


@dataclass
class Save:
    lives: int = 3
    best: dict[str, float] = field(default_factory=dict)
    slots: list[Slot] = field(default_factory=list)


@pytest.fixture
def told():
    return []


@pytest.fixture
def file(tmp_path):
    (tmp_path / "mes données").mkdir()
    return tmp_path / "mes données" / "save.json"


@pytest.fixture
def reopen(file, told):
    return lambda kind=Save, migrations=(): Storage(file.parent, told.append).open(
        "save", kind, migrations
    )


def without_locks(folder):
    return [path for path in folder.iterdir() if path.suffix != ".lock"]


def document(data, version=1, **more):
    return json.dumps({"version": version, "data": data, **more}, indent=2).encode()


def test_what_is_saved_comes_back_with_its_types(reopen, told):
    with reopen().edit() as save:
        save.best, save.slots = {"forêt": 1.5, "never": math.inf}, [Slot("Zoë \udcff", 2)]
    assert reopen().value == Save(3, {"forêt": 1.5, "never": math.inf}, [Slot("Zoë \udcff", 2)])
    assert told == []


def test_a_struct_serves_as_well(reopen):
    class Seen(msgspec.Struct):
        rooms: set[int] = set()
        doors: dict[int, tuple[int, int]] = {}

    with reopen(Seen).edit() as seen:
        seen.rooms, seen.doors = {3, 1}, {7: (1, 2)}
    assert reopen(Seen).value == Seen({1, 3}, {7: (1, 2)})


def test_nothing_is_written_until_something_changes(reopen, file):
    saved = reopen()
    assert saved.save() and not file.exists()
    saved.value.lives = 2
    assert saved.save() and file.exists()


def test_an_old_file_goes_through_just_the_migrations_it_needs(reopen, file):
    steps = [lambda old: {"hearts": old["hp"] // 10}, lambda old: {"lives": old["hearts"] + 1}]
    for version, data in (1, {"hp": 40}), (2, {"hearts": 4}), (3, {"lives": 5}):
        file.write_bytes(document(data, version))
        with reopen(migrations=steps).edit() as save:
            assert save.lives == 5
            save.lives = 6
        stored = {"lives": 6, "best": {}, "slots": []}
        assert json.loads(file.read_bytes()) == {"version": 3, "data": stored}


def test_a_file_that_trips_a_migration_counts_as_damaged(reopen, file, told):
    file.write_bytes(document({}))
    assert reopen(migrations=[lambda old: {"lives": old["hp"]}]).value == Save()
    assert "cannot update it from version 1: KeyError('hp')" in told[0]


def test_unknown_fields_survive_at_every_depth_but_deleted_keys_go(reopen, file):
    slots = [{"name": n, "coins": 0, "hat": f"{n}'s"} for n in "abc"]
    file.write_bytes(document({"pet": "cat", "best": {"x": 1, "y": 2}, "slots": slots}, by="me"))
    saved = reopen()
    del saved.value.best["x"], saved.value.slots[0]
    saved.save()
    saved.value.slots[1].coins = 9
    saved.value.slots.append(Slot("d"))
    saved.save()
    stored = json.loads(file.read_bytes())
    assert (stored["by"], stored["data"]["pet"], stored["data"]["best"]) == ("me", "cat", {"y": 2})
    assert [slot.get("hat") for slot in stored["data"]["slots"]] == ["b's", "c's", None]


def test_two_windows_keep_each_others_new_entries(reopen):
    one, two = reopen(), reopen()
    one.value.best["a"], two.value.best["b"] = 1, 2
    one.save()
    two.save()
    assert reopen().value.best == {"a": 1, "b": 2}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n\r\n"])
def test_a_file_edited_by_hand_reads_the_same(reopen, file, told, encoding, line_end):
    text = '{\n"version": 1.0,\n\t"data": {"best": {"forêt": 2}}\n}\n'
    file.write_bytes(text.replace("\n", line_end).encode(encoding))
    assert (reopen().value, told) == (Save(best={"forêt": 2}), [])


UNUSABLE = {
    "empty": (b"", "is damaged"),
    "cut short": (document({"lives": 5})[:-9], "is damaged"),
    "noise": (bytes(range(128, 256)), "is damaged"),
    "a list": (b"[1]", "no version"),
    "version true": (document({}, True), "no version"),
    "no data": (b'{"version": 1}', "no data"),
    "wrong type": (document({"lives": "five"}), "$.lives"),
    "too deep": (b"[" * 100_000, "nested too deeply"),
    "too large": (b" " * 2**24 + document({}), "larger than 16 MB"),
    "newer": (document({"lives": 5}, 2), "newer version"),
}


@pytest.mark.parametrize("case", UNUSABLE)
def test_an_unusable_file_is_kept_and_saving_goes_on_beside_it(reopen, file, told, case):
    content, cause = UNUSABLE[case]
    file.write_bytes(content)
    with reopen().edit() as save:
        assert save == Save()
        save.lives = 1
    [notice] = told
    assert str(file) in notice and cause in notice and "save.2.json is used" in notice
    assert file.read_bytes() == content
    assert reopen().value.lives == 1


def test_deleting_the_damaged_file_loses_nothing_saved_since(reopen, file, told):
    file.write_bytes(b"?")
    with reopen().edit() as save:
        save.lives = 1
    file.unlink()
    assert reopen().value.lives == 1 and len(told) == 1


def test_a_file_that_turns_newer_during_play_is_kept_too(reopen, file, told):
    saved = reopen()
    file.write_bytes(newer := document({}, 2))
    saved.value.lives = 1
    assert saved.save() and file.read_bytes() == newer and "newer" in told[0]


def test_with_every_name_taken_nothing_is_saved(reopen, file, told):
    for name in ["save.json", *(f"save.{number}.json" for number in range(2, 10))]:
        file.with_name(name).mkdir()
    saved = reopen()
    saved.value.lives = 1
    assert not saved.save() and "nothing will be saved" in told[0]


def test_a_full_disk_leaves_the_old_file_and_a_later_save_catches_up(
    reopen, file, told, monkeypatch
):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    file.write_bytes(old := document({"lives": 5}))
    saved = reopen()
    saved.value.lives = 1
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        assert not saved.save()
    assert without_locks(file.parent) == [file] and file.read_bytes() == old
    assert "No space left" in told[0]
    assert saved.save() and reopen().value.lives == 1


KILLED = """
import dataclasses, os, pathlib, sys
from hoptick.storage import Storage

kind = dataclasses.make_dataclass("Save", [("lives", int, 3)])
os.fsync = lambda file: (os.ftruncate(file, 9), os._exit(9))
with Storage(pathlib.Path(sys.argv[1])).open("save", kind).edit() as save:
    save.lives = 1
"""


def test_a_kill_in_mid_write_leaves_the_old_file_and_is_told_once(reopen, file, told):
    file.write_bytes(document({"lives": 5}))
    assert subprocess.run([sys.executable, "-c", KILLED, file.parent]).returncode == 9
    assert reopen().value.lives == reopen().value.lives == 5
    [notice] = told
    assert "stopped while it was saving" in notice and without_locks(file.parent) == [file]


def test_a_value_that_could_not_be_read_back_is_refused(reopen, file):
    saved = reopen()
    saved.value.lives = "many"
    with pytest.raises(GameError, match=r"not saving save\.json.*\$\.lives"):
        saved.save()
    assert not file.exists()


def test_mistakes_in_opening_are_named():
    @dataclass
    class Needy:
        lives: int

    storage = Storage()
    assert storage.open("save", Save) is storage.open("Save", Save)
    for name, kind, words in [
        ("../save", Save, "cannot name a save"),
        ("save", Slot, "open already"),
        ("needy", Needy, "needs a default"),
    ]:
        with pytest.raises(GameError, match=words):
            storage.open(name, kind)


def test_the_user_folder_is_the_platforms_unless_one_is_named(data_folder, monkeypatch):
    assert user_folder("My Game") == data_folder
    monkeypatch.delenv("HOPTICK_DATA_DIR")
    assert user_folder("../My: Game?").name == "My-Game"


@pytest.mark.parametrize("command", ["simulate basic --ticks 5", "levels", "play basic"])
def test_commands_without_a_window_touch_no_folder(hoptick_command, data_folder, command):
    assert hoptick_command(*command.split()).returncode == 0
    assert not data_folder.exists()


def test_two_windows_do_not_undo_each_others_changes(reopen, file):
    file.write_bytes(document({"lives": 5, "best": {"a": 9, "b": 9}}))
    one, two = reopen(), reopen()
    one.value.best["a"], one.value.lives, one.value.slots = 1, 4, [Slot("one")]
    one.save()
    for seconds in 3, 2:
        two.value.best["b"], two.value.lives = seconds, 7
        two.save()
    assert reopen().value == Save(7, {"a": 1, "b": 2}, [Slot("one")])


def test_a_start_leaves_alone_the_draft_of_a_copy_that_is_saving(reopen, file, told, monkeypatch):
    starts, flush = [], os.fsync

    def slow_flush(descriptor):
        starts.append(threading.Thread(target=reopen))
        starts[0].start()
        starts[0].join(0.2)
        flush(descriptor)

    saved = reopen()
    saved.value.lives = 1
    monkeypatch.setattr(os, "fsync", slow_flush)
    assert saved.save()
    starts[0].join()
    assert (reopen().value.lives, told) == (1, [])


def test_one_bad_value_costs_only_that_value(reopen, file, told):
    data = {"lives": "five", "best": {"a": 1, "b": "?"}, "slots": [{"name": "Zoë"}], "pet": "cat"}
    file.write_bytes(content := document(data))
    with reopen().edit() as save:
        assert save == Save(3, {"a": 1}, [Slot("Zoë")])
        save.lives = 1
    assert file.read_bytes() == content and len(told) == 1
    assert reopen().value == Save(1, {"a": 1}, [Slot("Zoë")])
    assert json.loads(file.with_name("save.2.json").read_bytes())["data"]["pet"] == "cat"


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_a_save_that_is_a_link_stays_one(reopen, file, tmp_path):
    (real := tmp_path / "synced.json").write_bytes(document({"lives": 5}))
    file.symlink_to(real)
    with reopen().edit() as save:
        save.lives = 1
    assert file.is_symlink() and json.loads(real.read_bytes())["data"]["lives"] == 1
