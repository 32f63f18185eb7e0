"""Recording the input of a level, and replaying it to get the same run again."""

from hoptick.replay.recording import Recording, read_recording, write_recording
from hoptick.replay.run import DivergenceError, Playthrough, Replay

__all__ = [
    "DivergenceError",
    "Playthrough",
    "Recording",
    "Replay",
    "read_recording",
    "write_recording",
]
