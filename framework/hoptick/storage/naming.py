"""Chooses the folder for a game's saves, inside the user's data folder.

A game with no title is named after the path at which it first ran. Two small files let it keep that
name when it moves. An id file beside the script holds the name. An owner file among the saves
records where the script was last seen, which tells a moved game from a copy of it.
"""

import contextlib
import itertools
import json
import os
import re
import sys
from pathlib import Path

from hoptick.errors import GameError
from hoptick.files import replace_file
from hoptick.world import Game

FOLDER_VARIABLE = "HOPTICK_DATA_DIR"
_OWNER_FILE = ".owner"

bundled_name: str | None = None
"""In a bundled game, the folder name that was chosen when the bundle was built."""


def user_folder(name: str) -> Path:
    """Return the folder in which this system keeps the user's data for a program called `name`.

    If the environment variable HOPTICK_DATA_DIR is set, that folder is returned instead. The folder
    is not created.
    """
    if chosen := os.environ.get(FOLDER_VARIABLE):
        return Path(chosen).expanduser().absolute()
    return _platform_folder(name)


def game_folder(game: Game) -> Path:
    """Return the folder in which `play` keeps a game's saves.

    For a game with no `title` or `save_folder`, this writes a hidden id file beside its script,
    by which the saves are found after the script's folder has moved.
    """
    return user_folder("" if os.environ.get(FOLDER_VARIABLE) else folder_name(game))


def is_untitled(game: Game) -> bool:
    return not game.save_folder and game.title == Game.title


def folder_name(game: Game) -> str:
    """Return the name of a game's folder inside the user's data folder."""
    if not is_untitled(game):
        return game.save_name
    if bundled_name is not None:
        # Version 1 named the folder after the path of the bundle. Move those saves over.
        old, new = _platform_folder(game.save_name), _platform_folder(bundled_name)
        if old.is_dir() and not new.exists():
            try:
                old.rename(new)
            except OSError:
                return game.save_name
        return bundled_name
    if getattr(sys, "frozen", False) or not game._script.is_file():
        return game.save_name
    return _name_for_script(game._script.resolve(), game.save_name)


def _platform_folder(name: str) -> Path:
    name = re.sub(r"\W+", "-", name).strip("-") or "game"
    if sys.platform == "emscripten":  # There it only names a part of the browser's storage.
        return Path(name)
    import platformdirs

    return platformdirs.user_data_path(name, False)


def _name_for_script(script: Path, name_from_path: str) -> str:
    """Return the folder name of an untitled game, and record that its script owns the name."""
    # A folder keeps its inode when it moves within a disk. A copy, or a new one, gets another.
    here = {"script": str(script), "inode": script.parent.stat().st_ino}
    name = written = _read(_id_file(script))
    if not name or _is_copy(name, here):
        numbered = (f"{name_from_path}-{number}" for number in itertools.count(2))
        names = itertools.chain([name_from_path], numbered)
        name = next(each for each in names if _owner(each) in ({}, here))
    # If the id file cannot be written, no owner is recorded, and the next run picks the same name.
    with contextlib.suppress(GameError):
        if name != written:
            replace_file(_id_file(script), f"{name}\n".encode())
        if _owner(name) != here:
            replace_file(_platform_folder(name) / _OWNER_FILE, json.dumps(here).encode())
    return name


def _is_copy(name: str, here: dict[str, object]) -> bool:
    """Whether the script that owns this name is another one, and is still in its place."""
    owner = _owner(name)
    if not owner or owner.get("inode") == here["inode"] or owner.get("script") == here["script"]:
        return False
    script = Path(str(owner.get("script")))
    return _read(_id_file(script)) == name and script.is_file()


def _owner(name: str) -> dict[str, object]:
    try:
        return dict(json.loads(_read(_platform_folder(name) / _OWNER_FILE)))
    except (ValueError, TypeError):
        return {}


def _id_file(script: Path) -> Path:
    return script.with_name(f".{script.stem}.hoptick-id")


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig").strip()
    except (OSError, ValueError):
        return ""
