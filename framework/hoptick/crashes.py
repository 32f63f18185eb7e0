"""Describes a crash to a game's developer, and saves a recording that reproduces it."""

import tempfile
import traceback
from pathlib import Path

from msgspec.structs import replace

from hoptick.app import App
from hoptick.errors import BehaviourError, GameError
from hoptick.files import slug, unused_path
from hoptick.project import replay_command
from hoptick.replay import DivergenceError, Playthrough, Recording, Replay, write_recording
from hoptick.replay.determinism import is_game_code


def keep_crash(app: App, run: Playthrough | None, error: BaseException) -> None:
    """If loading a level or a tick of `run` raised `error`, write the sitting for a replay."""
    if (recording := crash_recording(app, run, error)) is None:
        return
    path = write_crash_file(recording)
    options = ["--run", str(len(recording.runs))] if recording.earlier else []
    command = replay_command(path, app.game, Path.cwd(), *options)
    error.add_note(f"to see this crash again: {command}")


def crash_file_name(recording: Recording) -> str:
    return f"crash-{slug(recording.level, 'level')}.json"


def write_crash_file(recording: Recording) -> Path:
    """Write a recording under a new name in the current folder, or else in a temporary one."""
    name = crash_file_name(recording)
    try:
        path = unused_path(Path(name))
        write_recording(recording, path)
    except GameError:  # The current folder may be read-only.
        path = Path(tempfile.mkdtemp(prefix="hoptick-"), name)
        write_recording(recording, path)
    return path


def crash_recording(app: App, run: Playthrough | None, error: BaseException) -> Recording | None:
    """Return the sitting whose replay raises `error` again, or None if none would."""
    if app.replay is not None:
        return None
    if run is not None and run._crashed and not isinstance(run, Replay):
        return run.recording
    loading = _failed_loading(error)
    return None if loading is None else replace(loading, earlier=app._played)


def _failed_loading(error: BaseException | None) -> Recording | None:
    """The recording of a level whose own code raised the error as it loaded, if that is so."""
    while error is not None and "_recording" not in vars(error):
        error = error.__cause__
    return None if error is None or isinstance(error, GameError) else vars(error)["_recording"]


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
