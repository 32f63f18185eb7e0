"""Choosing the reader for a level file. A reader is imported when it is first needed."""

import re
from collections.abc import Collection
from os import PathLike
from pathlib import Path

from hoptick.errors import GameError, unknown
from hoptick.levels.model import Map
from hoptick.levels.rooms import Listing
from hoptick.levels.text import parse_text

SUFFIXES = (".txt", ".tmx", ".xml", ".tmj", ".json", ".js", ".ldtk", ".ldtkl", ".world")
"""The endings of the file names that `read_map` accepts."""
_LDTK_KEY = rb'"jsonVersion"\s*:'


def read_map(path: str | PathLike[str], level: str | None = None) -> Map:
    """Read a text level, a Tiled map, or one level of an LDtk project or a Tiled world.

    `level` names one of a project's levels, and the default is the first. A file that is missing,
    damaged or past a limit, or an unknown level, raises `GameError` with the file's name.
    """
    levels = list_levels(Path(path))
    return levels[find_level(path, level, levels)].read()


def find_level(where: object, asked: str | None, names: Collection[str]) -> str:
    """Return the name among `names` that was asked for. With None, that is the first."""
    if asked is None:
        return next(iter(names))
    if asked in names:
        return asked
    alike = [name for name in names if _is_name_for(asked, name)]
    if len(alike) > 1:
        raise GameError(f"{where}: the level {asked!r} could be {' or '.join(alike)}")
    if not alike:
        raise GameError(f"{where}: {unknown('level', asked, names)}")
    return alike[0]


def read_maps(path: str | PathLike[str]) -> list[Map]:
    """Read every level in a file. It raises `GameError` as `read_map` does."""
    return [each.read() for each in list_levels(Path(path)).values()]


def level_names(path: str | PathLike[str]) -> list[str]:
    """Return the names of the levels in a file. It raises `GameError` as `read_map` does.

    In an LDtk project that has several worlds, each name has the form "World/Level".
    """
    return list(list_levels(Path(path)))


def _is_name_for(asked: str, name: str) -> bool:
    """Whether `asked` is a level's name in any letter case, with or without its world."""
    name = name.casefold()
    return asked.casefold() in (name, name.rpartition("/")[2])


def list_levels(path: Path) -> dict[str, Listing]:
    """Open a file, and list its levels by name."""
    from hoptick.levels import files

    suffix = path.suffix.lower()
    with files.as_game_error(path):
        if suffix not in SUFFIXES:
            raise files.LevelFileError(
                f"is not a level file; their names end in {', '.join(SUFFIXES)}"
            )
        if suffix == ".txt":
            text = files.read_text(path)
            return {path.stem: Listing.of(lambda: parse_text(text, path.stem, source=path))}
        data = files.read_bytes(path)
        # LDtk projects can be saved as .json too.
        if suffix.startswith(".ldtk") or (suffix == ".json" and re.search(_LDTK_KEY, data)):
            from hoptick.levels.ldtk.project import open_ldtk

            return open_ldtk(path, data)
        if suffix == ".world":
            from hoptick.levels.tiled.worlds import open_world

            return open_world(path, data)
        if suffix == ".js":  # Tiled wraps its JSON in a call, and starts it on a new line
            data = data[data.find(b"\n{") + 1 :].rstrip().removesuffix(b";").removesuffix(b")")
    from hoptick.levels.tiled.maps import read_tiled

    return {path.stem: Listing.of(lambda: read_tiled(path, data))}
