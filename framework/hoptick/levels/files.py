"""Reading a level's files from disk, and finding the files that they name."""

import codecs
import os
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec

from hoptick.errors import GameError
from hoptick.levels import limits

T = TypeVar("T")

Number = Annotated[float, msgspec.Meta(ge=-limits.MAX_COORDINATE, le=limits.MAX_COORDINATE)]
Whole = Annotated[int, msgspec.Meta(ge=-int(limits.MAX_COORDINATE), le=int(limits.MAX_COORDINATE))]
Count = Annotated[int, msgspec.Meta(ge=0, le=int(limits.MAX_COORDINATE))]
Positive = Annotated[int, msgspec.Meta(ge=1, le=int(limits.MAX_COORDINATE))]


class LevelFileError(Exception):
    """An error in a level file. Its callers add the file's name and turn it into a `GameError`."""


@contextmanager
def error_context(where: object) -> Iterator[None]:
    """Put `where`, a file's name or a place in it, before any file error raised in the block."""
    try:
        yield
    except (LevelFileError, msgspec.ValidationError) as error:
        raise LevelFileError(f"{where}: {error}") from None
    except RecursionError:
        raise LevelFileError(f"{where}: {too_deep()}") from None


@contextmanager
def as_game_error(path: Path | str) -> Iterator[None]:
    """Turn any file error raised in the block into a one-line `GameError` that names `path`."""
    try:
        with error_context(path):
            yield
    except LevelFileError as flaw:
        raise GameError(" ".join(str(flaw).splitlines())) from None


def too_deep() -> LevelFileError:
    return LevelFileError(f"is nested deeper than the limit of {limits.MAX_NESTING}")


class CellBudget:
    """Counts a level's cells before any memory is spent on them."""

    def __init__(self) -> None:
        self._cells = 0

    def spend(self, cells: int) -> None:
        self._cells += cells
        if self._cells > limits.MAX_CELLS:
            raise LevelFileError(f"the level has more than the limit of {limits.MAX_CELLS:,} cells")


def read_bytes(path: Path) -> bytes:
    """Return the bytes of a file that is within the size limit, without any byte-order mark."""
    try:
        if path.stat().st_size > limits.MAX_FILE_BYTES:
            raise LevelFileError(f"is larger than the limit of {limits.MAX_FILE_BYTES >> 20} MB")
        if not path.is_file():
            raise LevelFileError("is not a file")
        return path.read_bytes().removeprefix(codecs.BOM_UTF8)
    except OSError as error:
        raise LevelFileError(f"cannot be read: {error.strerror}") from None


def read_text(path: Path) -> str:
    try:
        return read_bytes(path).decode()
    except UnicodeDecodeError:
        raise LevelFileError("is not UTF-8 text; save it as UTF-8") from None


def decode_json(data: bytes, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(data, type=kind, strict=False)
    except msgspec.ValidationError:
        raise
    except msgspec.DecodeError as error:
        raise LevelFileError(f"is cut off or damaged ({error})") from None
    except UnicodeDecodeError:
        raise LevelFileError("is not UTF-8 text; save it as UTF-8") from None


def relative_path(owner: Path, written: str) -> Path:
    """Return the path that the file `owner` means by `written`, with either kind of slash."""
    return Path(os.path.normpath(owner.absolute().parent / written.replace("\\", "/")))


def find(owner: Path, written: str, kind: str) -> Path:
    """Return the file that `owner` names, in any letter case, as Windows and macOS find it."""
    wanted = relative_path(owner, written)
    if found := _existing(wanted):
        return found
    raise LevelFileError(f"the {kind} {written!r} is missing (looked for {wanted})")


def exists(owner: Path, written: str) -> bool:
    """Return whether `find` would find this file."""
    return _existing(relative_path(owner, written)) is not None


def resolve_path(owner: Path, written: str) -> Path:
    """Return the file that a property names. It is matched as by `find`, but need not exist."""
    wanted = relative_path(owner, written)
    return _existing(wanted) or wanted


def _existing(wanted: Path) -> Path | None:
    try:
        found = wanted if wanted.is_file() else _in_any_case(wanted)
        return found if found.is_file() else None
    except (OSError, ValueError):
        return None


def _in_any_case(path: Path) -> Path:
    def folded(name: str) -> str:
        return unicodedata.normalize("NFC", name).casefold()

    found = Path(path.anchor)
    for part in path.parts[1:]:
        if not (found / part).exists():
            alike = (each.name for each in found.iterdir() if folded(each.name) == folded(part))
            part = min(alike, default=part)
        found /= part
    return found
