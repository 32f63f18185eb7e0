"""Recordings of version 1, as the release that wrote that version made them."""

import json
import runpy
from pathlib import Path

import pytest

from hoptick.devtools.timeline import rerun, restarted
from hoptick.replay import DivergenceError, Replay, read_recording

OLD = Path(__file__).parent / "version_1"


@pytest.fixture
def old():
    return runpy.run_path(str(OLD / "old_game.py"))


@pytest.fixture
def replay(sim, old):
    return Replay.open(sim.stage, old["game"], OLD / "old_game.json")


@pytest.mark.parametrize("level", ["lab-2", "lab-10", "meadow", "summit"])
async def test_an_old_demo_is_checked_and_finishes(sim, level):
    replay = Replay.open(sim.stage, sim.game, OLD / f"{level}.json")
    replay.finish()
    assert replay.source.version == 1 and replay.check and replay.world.finished


@pytest.mark.parametrize(
    ("change", "culprit"),
    [("chest.made += 1", "Chest"), ("chest.notes = [1]", "Chest"), ("slime.x += 1", "Slime")],
)
async def test_it_is_checked_on_what_it_covered_and_its_checksums_name_the_entity(
    replay, old, change, culprit
):
    replay.step()
    exec(change, {name.lower(): replay.world.find(old[name]) for name in ("Chest", "Slime")})
    with pytest.raises(DivergenceError, match=f"tick 2, in {culprit}#"):
        replay.step()


async def test_it_is_not_checked_on_what_it_did_not_cover(replay, old):
    replay.step()
    chest = replay.world.find(old["Chest"])
    chest.loot, chest.late.value = {"lead": 1}, 99
    replay.world.random.random()
    replay.finish()
    assert replay.check and replay.world.tick == 120


async def test_it_is_still_checked_after_a_rewind_or_a_reload(replay):
    replay.finish()
    reloaded = runpy.run_path(str(OLD / "old_game.py"))["game"]
    again = restarted(replay, reloaded)
    list(rerun(again, replay.source, lambda: 100))
    again.world.deaths += 1
    with pytest.raises(DivergenceError, match="tick 101"):
        again.step()


def test_recording_it_afresh_gives_version_2(hoptick_command, tmp_path):
    game = "--game", OLD / "old_game.py"
    first = hoptick_command("replay", OLD / "old_game.json", "--record", "new.json", *game)
    second = hoptick_command("replay", "new.json", *game)
    assert (first.returncode, second.returncode) == (0, 0), first.stderr + second.stderr
    assert json.loads(second.stdout)["x"] == 291.94444444444446
    new, old = read_recording(tmp_path / "new.json"), read_recording(OLD / "old_game.json")
    assert (new.version, new.inputs, len(new.checksums)) == (2, old.inputs, len(old.checksums))
