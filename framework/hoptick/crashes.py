"""What is said, and what is kept, when a game goes wrong."""

import tempfile
import traceback
from pathlib import Path

from hoptick.errors import BehaviourError, GameError
from hoptick.files import plain_name, unused
from hoptick.project import replay_command
from hoptick.replay import DiffersError, Replay, Run, write_recording
from hoptick.replay.determinism import is_game_code


def slug(level: str) -> str:
    """A level's name as part of the name of a file or a function."""
    return plain_name(level) or "level"


def keep_crash(run: Run | None, error: BaseException) -> None:
    """If a tick of this run raised `error`, write its recording and note how to replay it."""
    if run is None or not run._crashed or isinstance(run, Replay):
        return
    name = f"crash-{slug(run.recording.level)}.json"
    try:
        write_recording(run.recording, path := unused(Path(name)))
    except GameError:  # the game may be run from a folder that cannot be written to
        write_recording(run.recording, path := Path(tempfile.mkdtemp(prefix="hoptick-"), name))
    error.add_note(f"to see this crash again: {replay_command(path, run.game, Path.cwd())}")


def explain(error: BaseException) -> list[str]:
    """An error in a few lines that name the user's own code."""
    notes = list(getattr(error, "__notes__", ()))
    if isinstance(error, BehaviourError | DiffersError):
        return [str(error), *notes]
    if isinstance(error, SyntaxError):
        where = f"{error.filename}:{error.lineno}: {type(error).__name__}: {error.msg}"
        return [where, *([error.text.strip()] if error.text else []), *notes]
    cause = str(error) if isinstance(error, GameError) else f"{type(error).__name__}: {error}"
    places = [
        f"{frame.f_code.co_filename}:{line}: "
        for frame, line in traceback.walk_tb(error.__traceback__)
        if is_game_code(frame)
    ]
    return ["".join(places[-1:]) + cause, *notes]
