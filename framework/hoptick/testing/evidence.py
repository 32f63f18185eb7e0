"""Saves a picture of the last tick and a recording when a test fails."""

import itertools
from pathlib import Path

from hoptick.errors import BehaviourError
from hoptick.launch import on_stage
from hoptick.project import replay_command
from hoptick.replay import Playthrough, Replay, write_recording
from hoptick.scene import Circle, Line
from hoptick.scheduler import Stage
from hoptick.testing.sim import Sim

_TRAIL_COLOR = "#ff2d7a"
_TOP_LAYER = 1e9


def leave_evidence(sim: Sim, stem: Path, folder: Path) -> list[str]:
    """Write `stem` with .png and with .json added, and return lines for the test's report."""
    if (run := sim._last_run) is None:
        return []
    picture, recording = Path(f"{stem}.png"), Path(f"{stem}.json")
    for life in sim.trail():
        for start, end in itertools.pairwise(life):
            if start != end:
                run.world.show(Line(start, end, _TRAIL_COLOR, layer=_TOP_LAYER))
        run.world.show(Circle(3, _TRAIL_COLOR, x=life[-1][0], y=life[-1][1], layer=_TOP_LAYER))
    sim.picture(picture)
    write_recording(run.recording, recording)
    command = replay_command(recording, run.game, folder, "--window")
    lines = [f"picture of tick {run.world.tick}: {picture}", f"recording: {command}"]
    if not on_stage(lambda stage: _repeats(stage, run, sim._last_state)):
        lines.append("(it holds input only: what the test itself made or changed is not in it)")
    return lines


async def _repeats(stage: Stage, run: Playthrough, state: bytes) -> bool:
    """Return whether the run's recording, replayed alone, ends as the test did."""
    replay = None
    try:
        replay = Replay(stage, run.game, run.recording)
        replay.finish()
    except BehaviourError:
        return replay is not None and run.world.tick == replay.world.tick
    except Exception:  # A recording cannot name a level or a hero that the test defined.
        return False
    return replay.world.state() == state
