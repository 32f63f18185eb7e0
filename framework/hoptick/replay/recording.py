"""The recording format: JSON that holds a level, a seed, the inputs and a hash of each tick."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import msgspec

from hoptick.errors import GameError
from hoptick.files import replace_file
from hoptick.input import NO_INPUT, Snapshot
from hoptick.replay.divergence import CHECKSUM_BYTES
from hoptick.world.core.hashing import VERSION
from hoptick.world.drop_in import DropIn

FORMAT = "hoptick recording"
HASH_BYTES = 4
MAX_TICKS = 60 * 60 * 60 * 24
MAX_PLAYERS = 1000
MAX_BYTES = 256 * 2**20

Change = tuple[int, Snapshot]
"""The first tick on which a snapshot applies, and the snapshot."""


class _Header(msgspec.Struct):
    format: str
    version: int


class Recording(_Header, omit_defaults=True, forbid_unknown_fields=True, kw_only=True):
    """Enough to repeat a run. It names no code: the game comes from whoever replays it."""

    level: str
    """The level's name in the game, unless `text` or `file` gives the level itself."""
    text: str | None = None
    file: str | None = None
    """In the file, relative to the recording. In memory, absolute."""
    part: str | None = None
    drop_in: DropIn | None = None
    players: Annotated[int, msgspec.Meta(ge=1, le=MAX_PLAYERS)] = 1
    hero: str | None = None
    seed: int
    ticks: Annotated[int, msgspec.Meta(ge=0, le=MAX_TICKS)]
    inputs: list[Change]
    hashes: bytearray
    """The first 4 bytes of each tick's hash, as `version` defines it; empty if none were taken."""
    clues: bytearray = msgspec.field(default_factory=bytearray)
    """8 bytes a tick that tell which entity differs: see `clues.py`. May stop early."""

    def snapshots(self) -> Iterator[Snapshot]:
        """The input of each tick, in order."""
        changes, snapshot = dict(self.inputs), NO_INPUT
        for tick in range(1, self.ticks + 1):
            snapshot = changes.get(tick, snapshot)
            yield snapshot

    def _hash_of(self, tick: int) -> bytes:
        return bytes(self.hashes[(tick - 1) * HASH_BYTES : tick * HASH_BYTES])

    def _checksums_of(self, tick: int) -> bytes:
        return bytes(self.clues[(tick - 1) * CHECKSUM_BYTES : tick * CHECKSUM_BYTES])


def write_recording(recording: Recording, path: Path) -> None:
    ticks = recording.ticks
    recording = msgspec.structs.replace(  # without what was noted of an interrupted tick
        recording,
        inputs=[change for change in recording.inputs if change[0] <= ticks],
        hashes=recording.hashes[: ticks * HASH_BYTES],
        clues=recording.clues[: ticks * CHECKSUM_BYTES],
    )
    if recording.file is not None:
        folder = path.absolute().parent
        if Path(recording.file).drive == folder.drive:
            recording.file = Path(os.path.relpath(recording.file, folder)).as_posix()
    try:
        data = msgspec.json.encode(recording)
    except UnicodeEncodeError as error:
        raise GameError(f"{path}: cannot hold the name {error.object!a}: it is not UTF-8") from None
    replace_file(path, data + b"\n")


def read_recording(path: Path) -> Recording:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise GameError(f"{path}: is past the limit of {MAX_BYTES >> 20} MB for a recording")
        text = data.decode("utf-8-sig")
        header = msgspec.json.decode(text, type=_Header)
        if header.format != FORMAT:
            raise GameError(f"{path}: is not a hoptick recording")
        if not 1 <= header.version <= VERSION:
            raise GameError(
                f"{path}: is a recording of version {header.version}, and this hoptick reads "
                f"versions 1 to {VERSION}; upgrade hoptick"
            )
        recording = msgspec.json.decode(text, type=Recording)
    except OSError as error:
        raise GameError(f"{path}: cannot read this recording: {error.strerror}") from None
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise GameError(f"{path}: is damaged, or is not a recording: {error}") from None
    if flaw := _flaw(recording):
        raise GameError(f"{path}: this recording is damaged: {flaw}")
    if recording.file is not None:
        recording.file = os.path.normpath(path.absolute().parent / recording.file)
    return recording


def _flaw(recording: Recording) -> str | None:
    if len(recording.hashes) not in (0, recording.ticks * HASH_BYTES):
        return f"it has {len(recording.hashes) // HASH_BYTES} hashes for {recording.ticks} ticks"
    if len(recording.clues) % CHECKSUM_BYTES:
        return "its clues are cut off"
    if "\0" in recording.level + (recording.file or ""):
        return "its level's name is not one that a file can have"
    last = 0
    for tick, snapshot in recording.inputs:
        if not last < tick <= recording.ticks:
            return f"the input for tick {tick} is out of order or past the end"
        if not all(
            0 <= held.player < MAX_PLAYERS and 0 < held.strength <= 1 for held in snapshot.held
        ):
            return f"the input for tick {tick} has a player or a strength out of range"
        last = tick
    return None
