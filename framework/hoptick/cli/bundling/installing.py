"""Puts a new bundle in its folder, without harming what else is there."""

import functools
import shutil
import tempfile
from pathlib import Path

from hoptick.errors import GameError
from hoptick.files import retry


def check_replaceable(folder: Path, mark: str) -> None:
    """Raise `GameError` unless `folder` is absent, empty, or has a bundle's file at `mark`."""
    is_bundle = (folder / mark).is_file()
    if not is_bundle and folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise GameError(f"{folder}: is there already and is no bundle; choose another --out")


def install(built: Path, folder: Path) -> None:
    """Move a new bundle into `folder`, replacing the old one but keeping any other files.

    If a move fails, the old bundle is put back.
    """
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".bundling-", dir=folder.absolute().parent) as name:
        new, old = Path(shutil.move(built, Path(name, "new"))), Path(name, "old")
        old.mkdir()
        parts = sorted(path.name for path in new.iterdir())
        moves = [(folder / part, old / part) for part in parts if (folder / part).exists()]
        moves += [(new / part, folder / part) for part in parts]
        for done, (source, place) in enumerate(moves):
            try:
                retry(functools.partial(source.rename, place))
            except OSError:
                for back, moved in reversed(moves[:done]):
                    moved.rename(back)
                raise
