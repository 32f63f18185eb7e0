"""Safe file names, and atomic writes that never leave a file half written."""

import contextlib
import os
import re
import time
import unicodedata
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO, TypeVar

from hoptick.errors import GameError

T = TypeVar("T")

DRAFT_PATTERN = f".{'[0-9a-f]' * 32}.part"
"""Matches the temporary file that `replacing` leaves behind if the program is killed."""
_MAX_SLUG_LENGTH = 40
_RETRY_SECONDS = (0.01, 0.02, 0.04, 0.08, 0.15, 0.3, 0.4)


def slug(text: str, default: str = "") -> str:
    """Turn text into lower-case ASCII words joined by `_`, to name a file or a function.

    The result has at most 40 characters. It is `default` if no letter or digit is left.
    """
    letters = unicodedata.normalize("NFKD", text.casefold()).encode("ascii", "ignore").decode()
    words = re.findall("[a-z0-9]+", letters.replace("'", ""))
    return "_".join(words)[:_MAX_SLUG_LENGTH].rstrip("_") or default


def unused_path(path: Path, separator: str = "-") -> Path:
    """Return `path` if it is free, or else the first free path with a number after its stem."""
    number, stem = 1, path.stem
    while os.path.lexists(path):
        number += 1
        path = path.with_stem(f"{stem}{separator}{number}")
    return path


def retry(action: Callable[[], T]) -> T:
    """Call `action`, and try again for up to a second while it raises `PermissionError`.

    On Windows, virus scanners and indexers hold a fresh file briefly, and it cannot be replaced,
    moved or removed until they let go.
    """
    for seconds in _RETRY_SECONDS:
        with contextlib.suppress(PermissionError):
            return action()
        time.sleep(seconds)
    return action()


def replace_file(path: Path, data: bytes) -> None:
    """Write a whole file atomically, as `replacing` does."""
    with replacing(path) as file:
        file.write(data)


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Open a file that replaces `path` atomically if the block ends with no error.

    A crash or a full disk leaves the old file whole. Missing folders are created. It raises
    `GameError` if the file cannot be written.
    """
    target = Path(os.path.realpath(path))  # Write through a link, and keep the link.
    draft = target.parent / f".{uuid.uuid4().hex}.part"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            retry(lambda: draft.replace(target))
        finally:
            with contextlib.suppress(OSError):
                draft.unlink()
    except OSError as error:
        raise GameError(f"{path}: cannot write this file: {error.strerror}") from None
