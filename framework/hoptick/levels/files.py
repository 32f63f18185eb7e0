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

Number = Annotated[float, msgspec.Meta(ge=-limits.REACH_PX, le=limits.REACH_PX)]
Whole = Annotated[int, msgspec.Meta(ge=-int(limits.REACH_PX), le=int(limits.REACH_PX))]
Count = Annotated[int, msgspec.Meta(ge=0, le=int(limits.REACH_PX))]
Positive = Annotated[int, msgspec.Meta(ge=1, le=int(limits.REACH_PX))]


class Flaw(Exception):
    """Something wrong in a file, said by code that need not know which file."""


@contextmanager
def blame(where: object) -> Iterator[None]:
    """Put a file's name, or a place in it, before any flaw found inside."""
    try:
        yield
    except (Flaw, msgspec.ValidationError) as error:
        raise Flaw(f"{where}: {error}") from None
    except RecursionError:
        raise Flaw(f"{where}: {too_deep()}") from None


@contextmanager
def reporting(path: Path | str) -> Iterator[None]:
    """Turn any flaw found inside into the one line that the user reads."""
    try:
        with blame(path):
            yield
    except Flaw as flaw:
        raise GameError(" ".join(str(flaw).splitlines())) from None


def too_deep() -> Flaw:
    return Flaw(f"is nested deeper than the limit of {limits.NESTING}")


class CellBudget:
    """Counts a level's cells before any memory is spent on them."""

    def __init__(self) -> None:
        self._cells = 0

    def spend(self, cells: int) -> None:
        self._cells += cells
        if self._cells > limits.CELLS:
            raise Flaw(f"the level has more than the limit of {limits.CELLS:,} cells")


def read_bytes(path: Path) -> bytes:
    """The whole of a file that is within the size limit, less any UTF-8 byte-order mark."""
    try:
        if path.stat().st_size > limits.FILE_BYTES:
            raise Flaw(f"is larger than the limit of {limits.FILE_BYTES >> 20} MB")
        if not path.is_file():
            raise Flaw("is not a file")
        return path.read_bytes().removeprefix(codecs.BOM_UTF8)
    except OSError as error:
        raise Flaw(f"cannot be read: {error.strerror}") from None


def read_text(path: Path) -> str:
    try:
        return read_bytes(path).decode()
    except UnicodeDecodeError:
        raise Flaw("is not UTF-8 text; save it as UTF-8") from None


def decode_json(data: bytes, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(data, type=kind, strict=False)
    except msgspec.ValidationError:
        raise
    except msgspec.DecodeError as error:
        raise Flaw(f"is cut off or damaged ({error})") from None
    except UnicodeDecodeError:
        raise Flaw("is not UTF-8 text; save it as UTF-8") from None


def beside(owner: Path, written: str) -> Path:
    """The path that the file `owner` means by `written`, with either kind of slash."""
    return Path(os.path.normpath(owner.absolute().parent / written.replace("\\", "/")))


def find(owner: Path, written: str, kind: str) -> Path:
    """The file that `owner` names, matched as Windows and macOS would: in any letter case."""
    wanted = beside(owner, written)
    if found := _existing(wanted):
        return found
    raise Flaw(f"the {kind} {written!r} is missing (looked for {wanted})")


def named(owner: Path, written: str) -> Path:
    """The file that a property names. It is matched as `find` does, but it need not exist."""
    wanted = beside(owner, written)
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
