"""Choosing the reader for a level file. A reader is imported when it is first needed."""

import re
from collections.abc import Callable
from os import PathLike
from pathlib import Path

from hoptick.errors import GameError, unknown
from hoptick.levels.model import Map
from hoptick.levels.text import parse_text

SUFFIXES = (".txt", ".tmx", ".xml", ".tmj", ".json", ".js", ".ldtk", ".ldtkl")
"""The endings of the file names that `read_map` accepts."""
_LDTK_KEY = rb'"jsonVersion"\s*:'


def read_map(path: str | PathLike[str], level: str | None = None) -> Map:
    """Read a text level, a Tiled map or a level of an LDtk project.

    `level` names one of a project's levels, and the default is the first. A file that is missing,
    damaged or past a limit, or an unknown level, raises `GameError` with the file's name.
    """
    levels = _open(Path(path))
    if level is None:
        level = next(iter(levels))
    if level in levels:
        return levels[level]()
    alike = [name for name in levels if _is_name_for(level, name)]
    if len(alike) > 1:
        raise GameError(f"{path}: the level {level!r} could be {' or '.join(alike)}")
    if not alike:
        raise GameError(f"{path}: {unknown('level', level, levels)}")
    return levels[alike[0]]()


def read_maps(path: str | PathLike[str]) -> list[Map]:
    """Read every level in a file. It raises `GameError` as `read_map` does."""
    return [read() for read in _open(Path(path)).values()]


def level_names(path: str | PathLike[str]) -> list[str]:
    """Return the names of the levels in a file. It raises `GameError` as `read_map` does.

    In an LDtk project that has several worlds, each name has the form "World/Level".
    """
    return list(_open(Path(path)))


def _is_name_for(asked: str, name: str) -> bool:
    """Whether `asked` is a level's name in any letter case, with or without its world."""
    name = name.casefold()
    return asked.casefold() in (name, name.rpartition("/")[2])


def _open(path: Path) -> dict[str, Callable[[], Map]]:
    from hoptick.levels import files

    suffix = path.suffix.lower()
    with files.as_game_error(path):
        if suffix not in SUFFIXES:
            raise files.LevelFileError(
                f"is not a level file; their names end in {', '.join(SUFFIXES)}"
            )
        if suffix == ".txt":
            text = files.read_text(path)
            return {path.stem: lambda: parse_text(text, path.stem, source=path)}
        data = files.read_bytes(path)
        # LDtk projects can be saved as .json too.
        if suffix.startswith(".ldtk") or (suffix == ".json" and re.search(_LDTK_KEY, data)):
            from hoptick.levels.ldtk.project import open_ldtk

            return open_ldtk(path, data)
        if suffix == ".js":  # Tiled wraps its JSON in a call, and starts it on a new line
            data = data[data.find(b"\n{") + 1 :].rstrip().removesuffix(b";").removesuffix(b")")
    from hoptick.levels.tiled.maps import read_tiled

    return {path.stem: lambda: read_tiled(path, data)}
