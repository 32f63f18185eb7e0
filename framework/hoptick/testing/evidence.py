"""What a failing test leaves behind: a picture of its last tick, and a recording."""

import itertools
from pathlib import Path

from hoptick.errors import BehaviourError
from hoptick.launch import on_stage
from hoptick.project import replay_command
from hoptick.replay import Replay, Run, write_recording
from hoptick.scene import Circle, Line
from hoptick.scheduler import Stage
from hoptick.testing.sim import Sim

_TRAIL_COLOR = "#ff2d7a"
_TOP = 1e9


def leave_evidence(sim: Sim, stem: Path, folder: Path) -> list[str]:
    """Write `stem` with .png and .json added, and give the lines that tell of them."""
    if (run := sim._last_run) is None:
        return []
    picture, recording = Path(f"{stem}.png"), Path(f"{stem}.json")
    for life in sim.trail():
        for start, end in itertools.pairwise(life):
            if start != end:
                run.world.show(Line(start, end, _TRAIL_COLOR, layer=_TOP))
        run.world.show(Circle(3, _TRAIL_COLOR, x=life[-1][0], y=life[-1][1], layer=_TOP))
    sim.picture(picture)
    write_recording(run.recording, recording)
    command = replay_command(recording, run.game, folder, "--window")
    lines = [f"picture of tick {run.world.tick}: {picture}", f"recording: {command}"]
    if not on_stage(lambda stage: _repeats(stage, run, sim._last_state)):
        lines.append("(it holds input only: what the test itself made or changed is not in it)")
    return lines


async def _repeats(stage: Stage, run: Run, state: bytes) -> bool:
    replay = None
    try:
        replay = Replay(stage, run.game, run.recording)
        replay.finish()
    except BehaviourError:
        return replay is not None and run.world.tick == replay.world.tick
    except Exception:  # the test's own level or hero cannot be made again from a recording
        return False
    return replay.world.state() == state
