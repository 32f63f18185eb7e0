"""Naming a file, and writing it so that it is never left half written."""

import os
import re
import unicodedata
import uuid
from pathlib import Path

from hoptick.errors import GameError

_LONGEST_NAME = 40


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
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise GameError(f"{path}: cannot write this file: {error.strerror}") from None
