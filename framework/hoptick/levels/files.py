"""Reading a level's files from disk."""

from pathlib import Path

from hoptick.errors import GameError
from hoptick.levels import limits


def read_bytes(path: Path) -> bytes:
    """The whole of a file that is within the size limit."""
    try:
        if path.stat().st_size > limits.FILE_BYTES:
            raise GameError(f"{path}: is larger than the limit of {limits.FILE_BYTES >> 20} MB")
        if not path.is_file():
            raise GameError(f"{path}: is not a file")
        return path.read_bytes()
    except OSError as error:
        raise GameError(f"{path}: cannot be read: {error.strerror}") from None


def read_text(path: Path) -> str:
    try:
        return read_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise GameError(f"{path}: is not UTF-8 text; save it as UTF-8") from None
