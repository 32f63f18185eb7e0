"""Checks the paths of output files before a command runs, so that no work or file is lost."""

import os
from pathlib import Path
from typing import Any

import click

from hoptick.errors import GameError
from hoptick.levels import Map
from hoptick.replay.recording import FORMAT

_HEAD_BYTES = 64


class Output(click.Path):
    """The path of a file to write.

    An existing file is replaced only if it is empty, or its suffix or first bytes show that it is
    of the same kind.
    """

    def __init__(self, kind: str, suffix: str, signature: bytes) -> None:
        super().__init__(path_type=Path, readable=False)
        self._kind, self._suffix, self._signature = kind, suffix, signature

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        path = Path(value)
        if problem := self._problem(path):
            raise GameError(f"{path}: cannot write this file: {problem}")
        return path

    def _problem(self, path: Path) -> str | None:
        if path.exists():
            if not path.is_file():
                return "it is a folder" if path.is_dir() else "it is no ordinary file"
            with path.open("rb") as file:
                head = file.read(_HEAD_BYTES)
            if head and self._signature not in head and path.suffix.lower() != self._suffix:
                return f"it is there already, and is no {self._kind}"
        folder = next(each for each in path.absolute().parents if each.exists())
        if not folder.is_dir():
            return f"{folder} is no folder"
        return None if os.access(folder, os.W_OK) else f"{folder} is read-only"


RECORDING = Output("recording", ".json", FORMAT.encode())
PNG = Output("PNG", ".png", b"\x89PNG")
GIF = Output("GIF", ".gif", b"GIF8")


def refuse_to_overwrite(level: Map | None, *outputs: Path | None) -> None:
    """Refuse to write over a file that the level is made of."""
    files = [] if level is None else [each for each in level.files if each.exists()]
    for path in outputs:
        if path is not None and path.exists() and any(map(path.samefile, files)):
            raise GameError(f"{path}: is part of the level, so it is not overwritten")
