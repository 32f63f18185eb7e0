"""The recording format: JSON that holds each level played, its inputs and a hash of each tick."""

from __future__ import annotations

import bisect
import os
from collections.abc import Iterator
from operator import itemgetter
from pathlib import Path
from typing import Annotated, Any

import msgspec

from hoptick.errors import GameError, unknown
from hoptick.files import replace_file
from hoptick.input import NO_INPUT, Snapshot
from hoptick.replay.divergence import CHECKSUM_BYTES
from hoptick.world import HASH_VERSION, DropIn, Game, Level

FORMAT = "hoptick recording"
HASH_BYTES = 4
MAX_TICKS = 60 * 60 * 60 * 24
MAX_PLAYERS = 1000
_BLOCK_BYTES = 2**20
MAX_BYTES = 256 * 2**20

Change = tuple[int, Snapshot]
"""The first tick on which a snapshot applies, and the snapshot."""


class _Header(msgspec.Struct):
    format: str
    """The words "hoptick recording", which tell a recording from any other JSON file."""
    version: int
    """The version of the format, which also says how `hashes` were computed."""


class Recording(_Header, omit_defaults=True, forbid_unknown_fields=True, kw_only=True):
    """All that is needed to repeat a run: the level, the seed and the input of each tick.

    The recording of a whole sitting describes its last run, and holds the others in `earlier`.
    A recording names no code, so opening one runs none. Whoever replays it supplies the game.
    """

    level: str
    """The level's name in the game, unless `text` or `file` gives the level itself."""
    text: str | None = None
    """The text of a level that the game does not list."""
    file: str | None = None
    """The path of an unlisted level. It is absolute, but is stored relative to the recording."""
    part: str | None = None
    """Which level of `file` was played, if the file holds several."""
    rooms: bool | dict[str, tuple[int, int, str]] = False
    """The `rooms` of a level that the game does not list."""
    drop_in: DropIn | None = None
    """How the layers of `file` were read as terrain, if it is a map made for another game."""
    players: Annotated[int, msgspec.Meta(ge=1, le=MAX_PLAYERS)] = 1
    """The greatest number of players in a level that the game does not list."""
    hero: str | None = None
    """The hero's name in the game, or None if the game has no name for it."""
    seed: int
    """The seed of `world.random`."""
    carry: dict[str, Any] | None = None
    """The fields of `world.carry` at the start, or None if all were at their defaults."""
    ticks: Annotated[int, msgspec.Meta(ge=0, le=MAX_TICKS)]
    """How many ticks were recorded."""
    inputs: list[Change]
    """Each tick on which the input changed, with the input from that tick on."""
    hashes: bytearray
    """The first 4 bytes of each tick's state hash. It is empty if no hashes were taken."""
    checksums: bytearray = msgspec.field(default_factory=bytearray, name="clues")
    """8 bytes a tick that tell a replay which entity has diverged. They may stop early."""

    finished: bool = False
    """Whether the level was finished."""
    earlier: list[Recording] = []
    """The runs that came before this one in the same sitting, oldest first."""

    @property
    def runs(self) -> list[Recording]:
        """Each run of the sitting as a recording of its own, in order. This one is the last."""
        return [*self.earlier, msgspec.structs.replace(self, earlier=[])]

    def run_of(self, level: str | int) -> Recording:
        """Return one run of the sitting, as a recording of its own.

        A number counts the runs from 1. A level's name gives its last finished run, or its last
        run if none was finished. Raises `GameError` if there is no such run.
        """
        runs = self.runs
        if isinstance(level, int):
            if not 1 <= level <= len(runs):
                raise GameError(f"there is no run {level}: the recording has 1 to {len(runs)}")
            return runs[level - 1]
        found = [each for each in runs if each.level.casefold() == level.casefold()]
        if not found:
            raise unknown("recorded level", level, list(dict.fromkeys(run.level for run in runs)))
        return ([each for each in found if each.finished] or found)[-1]

    def snapshots(self, after: int = 0) -> Iterator[Snapshot]:
        """Yield the input of each tick in order, starting with the tick that follows `after`."""
        inputs = self.inputs
        index = bisect.bisect_right(inputs, after, key=itemgetter(0))
        snapshot = inputs[index - 1][1] if index else NO_INPUT
        for tick in range(after + 1, self.ticks + 1):
            if index < len(inputs) and inputs[index][0] == tick:
                snapshot = inputs[index][1]
                index += 1
            yield snapshot

    def _described_level(self) -> str | Level:
        if self.text is not None:
            return Level(self.text, players=self.players)
        if isinstance(self.rooms, dict):
            return Level(rooms=self.rooms, part=self.part, players=self.players)
        if self.file is not None:
            file = Path(self.file)
            return Level(
                file, part=self.part, rooms=self.rooms, drop_in=self.drop_in, players=self.players
            )
        return self.level

    def _carry_in(self, game: Game) -> object:
        return None if self.carry is None else game.read_carry(self.carry)

    def _hash_of(self, tick: int) -> bytes | bytearray:
        return self.hashes[(tick - 1) * HASH_BYTES : tick * HASH_BYTES]

    def _checksums_of(self, tick: int) -> bytes:
        return bytes(self.checksums[(tick - 1) * CHECKSUM_BYTES : tick * CHECKSUM_BYTES])


def write_recording(recording: Recording, path: Path) -> None:
    """Save a recording as JSON. Raises `GameError` if the file cannot be written."""
    *earlier, last = [_as_stored(run, path) for run in recording.runs]
    last.earlier = earlier
    try:
        data = msgspec.json.encode(last)
    except UnicodeEncodeError as error:
        raise GameError(f"{path}: cannot hold the name {error.object!a}: it is not UTF-8") from None
    replace_file(path, data + b"\n")


def _as_stored(recording: Recording, path: Path) -> Recording:
    ticks = recording.ticks
    # Ctrl-C can leave part of one more tick in the recording, so cut that off.
    recording = msgspec.structs.replace(
        recording,
        inputs=[change for change in recording.inputs if change[0] <= ticks],
        hashes=recording.hashes[: ticks * HASH_BYTES],
        checksums=recording.checksums[: ticks * CHECKSUM_BYTES],
    )
    if recording.file is not None:
        folder = path.absolute().parent
        if Path(recording.file).drive == folder.drive:
            recording.file = Path(os.path.relpath(recording.file, folder)).as_posix()
    return recording


def read_recording(path: Path) -> Recording:
    """Read a recording of any version up to the current one.

    Raises `GameError` if the file is missing, damaged, over 256 MB or from a newer hoptick.
    """
    try:
        with path.open("rb") as file:
            # One read of the whole limit would allocate it, and a browser never takes that back.
            data = bytearray()
            while len(data) <= MAX_BYTES and (block := file.read(_BLOCK_BYTES)):
                data += block
        if len(data) > MAX_BYTES:
            raise GameError(f"{path}: is past the limit of {MAX_BYTES >> 20} MB for a recording")
        text = data.decode("utf-8-sig")
        header = msgspec.json.decode(text, type=_Header)
        if header.format != FORMAT:
            raise GameError(f"{path}: is not a hoptick recording")
        if not 1 <= header.version <= HASH_VERSION:
            raise GameError(
                f"{path}: is a recording of version {header.version}, and this hoptick reads "
                f"versions 1 to {HASH_VERSION}; upgrade hoptick"
            )
        recording = msgspec.json.decode(text, type=Recording)
    except OSError as error:
        raise GameError(f"{path}: cannot read this recording: {error.strerror}") from None
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise GameError(f"{path}: is damaged, or is not a recording: {error}") from None
    runs = recording.runs
    for number, run in enumerate(runs, 1):
        if damage := _find_damage(run):
            where = f"in run {number}, " if recording.earlier else ""
            raise GameError(f"{path}: this recording is damaged: {where}{damage}")
    if sum(run.ticks for run in runs) > MAX_TICKS:
        raise GameError(f"{path}: is past the limit of {MAX_TICKS} ticks for a recording")
    for run in *recording.earlier, recording:
        if run.file is not None:
            run.file = os.path.normpath(path.absolute().parent / run.file)
    return recording


def _find_damage(recording: Recording) -> str | None:
    if recording.earlier:
        return "it has earlier runs of its own"
    if recording.format != FORMAT or not 1 <= recording.version <= HASH_VERSION:
        return "its format or its version is unknown"
    if len(recording.hashes) not in (0, recording.ticks * HASH_BYTES):
        return f"it has {len(recording.hashes) // HASH_BYTES} hashes for {recording.ticks} ticks"
    if len(recording.checksums) % CHECKSUM_BYTES:
        return "its checksums are cut off"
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
