"""Describes a crash to a game's developer, and saves a recording that reproduces it."""

import tempfile
import traceback
from pathlib import Path

from hoptick.errors import BehaviourError, GameError
from hoptick.files import slug, unused_path
from hoptick.project import replay_command
from hoptick.replay import DivergenceError, Playthrough, Replay, write_recording
from hoptick.replay.determinism import is_game_code


def keep_crash(run: Playthrough | None, error: BaseException) -> None:
    """If a tick of this run raised `error`, write its recording and note how to replay it."""
    if run is None or not run._crashed or isinstance(run, Replay):
        return
    name = f"crash-{slug(run.recording.level, 'level')}.json"
    try:
        path = unused_path(Path(name))
        write_recording(run.recording, path)
    except GameError:  # The current folder may be read-only.
        path = Path(tempfile.mkdtemp(prefix="hoptick-"), name)
        write_recording(run.recording, path)
    error.add_note(f"to see this crash again: {replay_command(path, run.game, Path.cwd())}")


def explain(error: BaseException) -> list[str]:
    """Describe an error in a few lines that point at the game's own code."""
    notes = list(getattr(error, "__notes__", ()))
    if isinstance(error, BehaviourError | DivergenceError):
        return [str(error), *notes]
    if isinstance(error, SyntaxError):
        where = f"{error.filename}:{error.lineno}: {type(error).__name__}: {error.msg}"
        source = [error.text.strip()] if error.text else []
        return [where, *source, *notes]
    cause = str(error) if isinstance(error, GameError) else f"{type(error).__name__}: {error}"
    places = [
        f"{frame.f_code.co_filename}:{line}: "
        for frame, line in traceback.walk_tb(error.__traceback__)
        if is_game_code(frame)
    ]
    innermost = places[-1] if places else ""
    return [innermost + cause, *notes]
