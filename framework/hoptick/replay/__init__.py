"""Recording the input of a level, and replaying it to get the same run again."""

from hoptick.replay.recording import Recording, read_recording, write_recording
from hoptick.replay.run import DiffersError, Replay, Run

__all__ = [
    "DiffersError",
    "Recording",
    "Replay",
    "Run",
    "read_recording",
    "write_recording",
]
