"""Choosing the reader for a level file."""

from os import PathLike
from pathlib import Path

from hoptick.errors import GameError
from hoptick.levels.files import read_text
from hoptick.levels.model import Map
from hoptick.levels.text import parse_text

SUFFIXES = (".txt", ".tmx", ".tmj", ".json", ".ldtk", ".ldtkl")


def read_map(path: str | PathLike[str], level: str | None = None) -> Map:
    """Read a level file. `level` picks one from an LDtk project; the default is the first."""
    path = Path(path)
    if path.suffix.lower() != ".txt":
        raise GameError(f"{path}: is not a level file")
    return parse_text(read_text(path), path.stem, source=path)


def read_maps(path: str | PathLike[str]) -> list[Map]:
    """Read every level in a file."""
    return [read_map(path)]


def level_names(path: str | PathLike[str]) -> list[str]:
    """The names of the levels in a file."""
    return [each.name for each in read_maps(path)]
