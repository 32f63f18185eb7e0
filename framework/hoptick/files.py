"""Naming a file, and writing it so that it is never left half written."""

import contextlib
import os
import re
import time
import unicodedata
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from hoptick.errors import GameError

T = TypeVar("T")

DRAFTS = f".{'[0-9a-f]' * 32}.part"
"""A glob for what `replace_file` leaves behind if it is killed."""
_LONGEST_NAME = 40
_RETRY_SECONDS = (0.01, 0.02, 0.04, 0.08, 0.15, 0.3, 0.4)


def plain_name(title: str) -> str:
    """Its letters and digits in ASCII, with `_` between words: fit for a file or a function."""
    letters = unicodedata.normalize("NFKD", title.casefold()).encode("ascii", "ignore").decode()
    return "_".join(re.findall("[a-z0-9]+", letters.replace("'", "")))[:_LONGEST_NAME].rstrip("_")


def unused(path: Path, joint: str = "-") -> Path:
    """`path`, or if that is taken, the first that is free with a number after its stem."""
    number, stem = 1, path.stem
    while os.path.lexists(path):
        number += 1
        path = path.with_stem(f"{stem}{joint}{number}")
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
    """Put `data` in `path` as one step. A kill or a full disk leaves the old file whole."""
    target = Path(os.path.realpath(path))  # a link stays a link
    draft = target.parent / f".{uuid.uuid4().hex}.part"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            retry(lambda: draft.replace(target))
        finally:
            with contextlib.suppress(OSError):
                draft.unlink()
    except OSError as error:
        raise GameError(f"{path}: cannot write this file: {error.strerror}") from None
