"""Writing a file so that it is never left half written."""

import os
import uuid
from pathlib import Path

from hoptick.errors import GameError


def unused(path: Path, joint: str = "-") -> Path:
    """`path`, or if that is taken, the first that is free with a number after its stem."""
    number, stem = 1, path.stem
    while os.path.lexists(path):
        number += 1
        path = path.with_stem(f"{stem}{joint}{number}")
    return path


def replace_file(path: Path, data: bytes) -> None:
    """Put `data` in `path` as one step. A kill or a full disk leaves the old file whole."""
    draft = path.parent / f".{uuid.uuid4().hex}.part"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise GameError(f"{path}: cannot write this file: {error.strerror}") from None
