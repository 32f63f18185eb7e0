"""What a failing test leaves behind: a picture of its last tick, and a recording."""

import itertools
import shlex
import sys
from pathlib import Path

from hoptick.errors import GameError
from hoptick.launch import on_stage
from hoptick.project import find_game
from hoptick.replay import Replay, Run, write_recording
from hoptick.scene import Circle, Line
from hoptick.scheduler import BehaviourError, Stage
from hoptick.testing.sim import Sim
from hoptick.world import Game

_TRAIL_COLOR = "#ff2d7a"
_TOP = 1e9


def leave_evidence(sim: Sim, stem: Path, folder: Path) -> list[str]:
    """Write `stem` with .png and .json added, and give the lines that tell of them."""
    if (run := sim.last_run) is None:
        return []
    picture, recording = Path(f"{stem}.png"), Path(f"{stem}.json")
    for life in sim.trail():
        for start, end in itertools.pairwise(life):
            if start != end:
                run.world.show(Line(start, end, _TRAIL_COLOR, layer=_TOP))
        run.world.show(Circle(3, _TRAIL_COLOR, x=life[-1][0], y=life[-1][1], layer=_TOP))
    sim.picture(picture)
    write_recording(run.recording, recording)
    command = ["hoptick", "replay", str(recording), "--window", *_game_option(run.game, folder)]
    lines = [f"picture of tick {run.world.tick}: {picture}", f"recording: {shlex.join(command)}"]
    if not on_stage(lambda stage: _repeats(stage, run, sim.last_state)):
        lines.append("(it holds input only: what the test itself made or changed is not in it)")
    return lines


async def _repeats(stage: Stage, run: Run, state: bytes) -> bool:
    try:
        replay = Replay(stage, run.game, run.recording)
        while not replay.done:
            replay.step()
    except GameError:
        return False
    except BehaviourError:
        return run.world.tick == replay.world.tick
    return replay.world.state() == state


def _game_option(game: Game, folder: Path) -> list[str]:
    if game is find_game(folder=folder):
        return []
    for module in list(sys.modules.values()):
        file = getattr(module, "__dict__", {}).get("__file__") or ""
        for name, value in vars(module).items() if file else ():
            if value is game:
                path = Path(file)
                return ["--game", f"{path.parent if path.stem == '__init__' else path}:{name}"]
    return []
