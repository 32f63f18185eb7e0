"""Runs, and the recordings that repeat them."""

from hoptick.replay.recording import Change, Recording, read_recording, write_recording
from hoptick.replay.run import DiffersError, Replay, Run

__all__ = [
    "Change",
    "DiffersError",
    "Recording",
    "Replay",
    "Run",
    "read_recording",
    "write_recording",
]
