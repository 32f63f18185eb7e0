"""The recording format."""

import json

import pytest
from hypothesis import given, settings

from hoptick import GameError, Level
from hoptick.replay import DivergenceError, Recording, Replay, read_recording, write_recording
from hoptick.testing import open_sim
from hoptick.testing.search import player_input

ROOM = "#..........#\n#..P....=..#\n#####.######"


@pytest.fixture
def file(sim, tmp_path):
    sim.load(ROOM)
    sim.run._hashing = True
    sim.hold("right")
    for _ in range(10):
        sim.run.step()
    write_recording(sim.run.recording, path := tmp_path / "run.json")
    return path


def finish(replay):
    while not replay.done:
        replay.step()
    return replay.world.state()


@pytest.mark.trio
@settings(derandomize=True, deadline=None, database=None, max_examples=20)
@given(holds=player_input(["left", "right", "jump", "down"], 90))
async def test_any_run_written_and_read_replays_to_the_same_state(tmp_path_factory, holds):
    path = tmp_path_factory.mktemp("runs") / "run.json"
    async with open_sim() as sim:
        sim.load(ROOM, seed=len(holds))
        sim.perform(holds, 90)
        write_recording(sim.run.recording, path)
        assert finish(Replay.open(sim.stage, sim.game, path)) == sim.world.state()


async def test_a_recording_saved_by_an_editor_reads_the_same(sim, file):
    clean = read_recording(file)
    text = json.dumps(json.loads(file.read_text()), indent=2)
    file.write_text(text + "\n\n", encoding="utf-8-sig", newline="\r\n")
    assert read_recording(file) == clean


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 3}, "version 3.*upgrade hoptick"),
        ({"format": "save"}, "not a hoptick recording"),
        ({"ticks": 11}, "10 hashes for 11 ticks"),
        ({"ticks": 10**12}, "damaged"),
        ({"seed": "x"}, "damaged.*seed"),
        ({"hashes": "!"}, "damaged.*hashes"),
        ({"inputs": [[11, [[], [0, 0], []]]]}, "tick 11 is out of order or past the end"),
        ({"inputs": [[1, [[[0, "left", 7]], [0, 0], []]]]}, "out of range"),
        ({"inputs": [[1, [[[0, "fly", 1]], [0, 0], []]]]}, "unknown action 'fly'"),
        ({"file": "a\0.txt"}, "not one that a file can have"),
        ({"hero": "nobody"}, "unknown hero"),
    ],
)
async def test_a_damaged_recording_names_the_file_and_the_cause(sim, file, change, message):
    file.write_text(json.dumps(json.loads(file.read_text()) | change))
    with pytest.raises(GameError, match=f"run.json: .*{message}"):
        Replay.open(sim.stage, sim.game, file)


async def test_a_changed_input_is_noticed_on_its_tick(sim, file):
    recording = read_recording(file)
    recording.inputs.append((6, recording.inputs[0][1]._replace(held=())))
    with pytest.raises(DivergenceError, match="tick 6"):
        finish(Replay(sim.stage, sim.game, recording))


@pytest.mark.parametrize("place", ["hoptick.world.World.state", "hoptick.replay.run.checksums"])
async def test_a_tick_that_ctrl_c_cuts_short_is_left_out(sim, file, monkeypatch, place):
    def interrupt(world):
        raise KeyboardInterrupt

    whole = read_recording(file)
    sim.run._records_checksums = True
    sim.hold("jump")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(place, interrupt)
        sim.run.step()
    write_recording(sim.run.recording, file)
    assert read_recording(file) == whole


def test_a_name_that_is_not_text_is_refused_and_the_old_file_stays(tmp_path):
    (path := tmp_path / "run.json").write_text("old")
    recording = Recording("", 1, level="\udce9", seed=0, ticks=0, inputs=[], hashes=bytearray())
    with pytest.raises(GameError, match=r"run\.json: .*not UTF-8"):
        write_recording(recording, path)
    assert path.read_text() == "old"


async def test_a_second_player_on_an_unlisted_level_is_replayed(sim):
    sim.load(Level(ROOM, players=2))
    await sim.tap("right", player=1, ticks=10)
    assert len(sim.world.find_all(type(sim.hero))) == 2
    assert finish(Replay(sim.stage, sim.game, sim.run.recording)) == sim.world.state()


async def test_a_recording_can_be_read_from_any_tick(sim):
    sim.load("#.P....#\n########")
    for action in "right", "jump", "left":
        await sim.tap(action, ticks=2)
        await sim.step(2)
    recording = sim.run.recording
    whole = list(recording.snapshots())
    assert [bool(snapshot.held) for snapshot in whole] == [True, True, False, False] * 3
    for tick in range(recording.ticks + 2):
        assert list(recording.snapshots(after=tick)) == whole[tick:]
