"""Chooses the files that go into a bundle, and where each one goes."""

import glob
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from hoptick.cli.bundling.search import FileSearch, walk
from hoptick.cli.bundling.sources import Sources, package_folder
from hoptick.errors import GameError
from hoptick.project import read_settings
from hoptick.world import Game

_PROJECT = "project"


@dataclass(frozen=True)
class Contents:
    """What a bundle holds. A file's place is its path relative to the bundle's data folder."""

    files: dict[str, Path]
    """Each data file by its place."""
    modules: dict[str, Path]
    """The file of each of the game's own modules, by the module's name."""
    root: Path
    """The folder that the game is imported from."""
    root_place: str
    """The place of `root`. It is "." unless the game uses files from above that folder."""
    left_out: list[Path]
    """Pictures, sounds, fonts and maps near the game that nothing in it seems to use."""
    imports: frozenset[str] = frozenset()
    """The top-level names of the libraries that the game's own modules import."""


def choose(game: Game, module: ModuleType, include: Sequence[str] = ()) -> Contents:
    """Decide what goes into a game's bundle. `include` holds globs for files to add."""
    sources = Sources(module)
    search = FileSearch(game, module, sources)
    listed = [*_matching(Path.cwd(), include, "--include"), *_listed_by_project(sources.root)]
    found = search.run(listed)
    files, root_place = _lay_out(found, sources)
    left_out = search.left_out()
    return Contents(files, sources.files, sources.root, root_place, left_out, sources.libraries)


def _listed_by_project(root: Path) -> Iterator[Path]:
    for folder in (root, root.parent) if root.name == "src" else (root,):
        file = folder / "pyproject.toml"
        globs = (read_settings(folder) or {}).get("include", [])
        if not isinstance(globs, list) or not all(isinstance(each, str) for each in globs):
            raise GameError(f'{file}: write include as a list, such as ["data/*.csv"]')
        yield from _matching(folder, globs, f"{file}: include")


def _matching(folder: Path, globs: Iterable[str], option: str) -> Iterator[Path]:
    for pattern in globs:
        names = glob.glob(pattern.replace("\\", "/"), root_dir=folder, recursive=True)  # noqa: PTH207
        if not names:
            raise GameError(f"{option} {pattern!r} matches no file in {folder}")
        for path in (folder / name for name in names):
            yield from walk(path) if path.is_dir() else [path]


def _lay_out(paths: set[Path], sources: Sources) -> tuple[dict[str, Path], str]:
    """Give each file a place, so that paths from `__file__` and from maps still work."""
    root, places, own = sources.root, {}, {}
    packages = [
        folder
        for name, module in list(sys.modules.items())
        if "." not in name and (folder := package_folder(module)) and folder.parent != root
    ]
    for path in paths:
        if home := next((each for each in packages if path.is_relative_to(each)), None):
            places[path.relative_to(home.parent).as_posix()] = path
        elif path.is_relative_to(real := root.resolve()):
            own[path] = root / path.relative_to(real)
        elif path.drive.casefold() != root.drive.casefold():
            raise GameError(f"{path}: is on another drive than the game; move it into {root}")
        else:
            own[path] = path
    top = Path(os.path.commonpath([root, *own.values()]))
    base = Path() if top == root else Path(_PROJECT)
    places |= {(base / seen.relative_to(top)).as_posix(): path for path, seen in own.items()}
    return dict(sorted(places.items())), (base / root.relative_to(top)).as_posix()
