"""Choosing the reader for a level file. A reader is imported when it is first needed."""

import re
from collections.abc import Callable
from os import PathLike
from pathlib import Path

from hoptick.errors import GameError, unknown
from hoptick.levels.model import Map
from hoptick.levels.text import parse_text

SUFFIXES = (".txt", ".tmx", ".xml", ".tmj", ".json", ".js", ".ldtk", ".ldtkl")
_LDTK_KEY = rb'"jsonVersion"\s*:'


def read_map(path: str | PathLike[str], level: str | None = None) -> Map:
    """Read a level file. `level` picks one from an LDtk project; the default is the first."""
    levels = _open(Path(path))
    if level is None or level in levels:
        return levels[next(iter(levels)) if level is None else level]()
    wanted = level.casefold()
    alike = [name for name in levels if wanted in (n := name.casefold(), n.rpartition("/")[2])]
    if len(alike) > 1:
        raise GameError(f"{path}: the level {level!r} could be {' or '.join(alike)}")
    if not alike:
        raise GameError(f"{path}: {unknown('level', level, levels)}")
    return levels[alike[0]]()


def read_maps(path: str | PathLike[str]) -> list[Map]:
    """Read every level in a file."""
    return [read() for read in _open(Path(path)).values()]


def level_names(path: str | PathLike[str]) -> list[str]:
    """The names of a file's levels: "World/Level" in an LDtk project with several worlds."""
    return list(_open(Path(path)))


def _open(path: Path) -> dict[str, Callable[[], Map]]:
    from hoptick.levels import files

    suffix = path.suffix.lower()
    with files.reporting(path):
        if suffix not in SUFFIXES:
            raise files.Flaw(f"is not a level file; their names end in {', '.join(SUFFIXES)}")
        if suffix == ".txt":
            text = files.read_text(path)
            return {path.stem: lambda: parse_text(text, path.stem, source=path)}
        data = files.read_bytes(path)
        # LDtk projects can be saved as .json too.
        if suffix.startswith(".ldtk") or (suffix == ".json" and re.search(_LDTK_KEY, data)):
            from hoptick.levels.ldtk.project import open_ldtk

            return open_ldtk(path, data)
        if suffix == ".js":  # Tiled's JSON, from the start of a line, as the argument of a call
            data = data[data.find(b"\n{") + 1 :].rstrip().removesuffix(b";").removesuffix(b")")
    from hoptick.levels.tiled.maps import read_tiled

    return {path.stem: lambda: read_tiled(path, data)}
