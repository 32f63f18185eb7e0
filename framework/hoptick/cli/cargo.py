"""Which of a game's files go into its bundle, and where."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

from hoptick.errors import GameError
from hoptick.world import Game

MARK = "hoptick-bundle"
"""The file by which a bundle is known. It holds the version of the bundle's layout."""
MOST_FILES = 20_000
_CODE = (".py", ".pyc", ".pyi")
_NOT_FOR_PLAYERS = ("build", "dist", "tests", "pyproject.toml")  # at the top of a project


def import_root(module: ModuleType) -> Path:
    """The folder that a module's top package, or a lone script, is imported from."""
    top = _top(module)
    return (_package_folder(top) or Path(top.__file__ or "")).absolute().parent


def submodules(module: ModuleType) -> list[str]:
    """All modules of the game's package, since it may load some by name."""
    names = [module.__name__]
    if package := _package_folder(_top(module)):
        for path in _walk(package):
            parts = path.relative_to(package.parent).with_suffix("").parts
            if path.suffix == ".py" and not parts[-1].startswith(("test_", "conftest", "__main")):
                names.append(".".join(parts).removesuffix(".__init__"))
    return sorted(set(names))


def cargo(game: Game, module: ModuleType) -> dict[str, Path]:
    """Each data file by its place in the bundle, which keeps paths from `__file__` true."""
    given = [game.assets] if isinstance(game.assets, str | Path) else game.assets
    folders = [Path(each) for each in given]
    for level in game.named_levels.values():
        folders += [each.parent for each in (level.source, level.demo) if isinstance(each, Path)]
    if package := _package_folder(_top(module)):
        folders.append(package)
    root, files = import_root(module), {}
    for folder in dict.fromkeys(folders):
        if not folder.is_absolute():
            raise GameError(
                f"{folder}: a bundle is started from any folder, so write this path as "
                f"Path(__file__).parent / {folder.as_posix()!r}"
            )
        folder = Path(os.path.normpath(folder))
        place = _place(folder, root)
        for path in _walk(folder, _NOT_FOR_PLAYERS if folder == root else ()):
            if path.suffix not in _CODE:
                files[(place / path.relative_to(folder)).as_posix()] = path
    return files


def _top(module: ModuleType) -> ModuleType:
    return sys.modules[module.__name__.partition(".")[0]]


def _package_folder(module: ModuleType) -> Path | None:
    paths = getattr(module, "__dict__", {}).get("__path__", ())
    return next((Path(path).absolute() for path in paths), None)


def _place(folder: Path, root: Path) -> Path:
    packages = [
        _package_folder(each) for name, each in list(sys.modules.items()) if "." not in name
    ]
    homes = [(each, each.parent) for each in packages if each is not None]
    # The innermost wins: a virtual environment, with its packages, may lie inside the root.
    for home, base in sorted([(root, root), *homes], key=lambda pair: -len(pair[0].parts)):
        for inner, outer in (folder, home), (folder.resolve(), home.resolve()):
            if inner.is_relative_to(outer):
                return home.relative_to(base) / inner.relative_to(outer)
    raise GameError(f"{folder}: cannot go into a bundle, as it is not within {root}; move it there")


def _walk(top: Path, skipped: tuple[str, ...] = ()) -> Iterator[Path]:
    """Its files, without hidden ones, environments and earlier bundles."""
    count = 0
    for folder, inner, names in os.walk(top, followlinks=True):
        here = Path(folder)
        unwanted = ("__pycache__", *(skipped if here == top else ()))
        if here != top and ("pyvenv.cfg" in names or (here / "_internal" / MARK).is_file()):
            inner.clear()
            continue
        for listing in inner, names:
            listing[:] = sorted(n for n in listing if n[0] != "." and n not in unwanted)
        count += len(names)
        if count > MOST_FILES:
            raise GameError(
                f"{top}: is past the limit of {MOST_FILES:,} files for a bundle; give the Game an "
                "`assets` folder of its own"
            )
        yield from (here / name for name in names if (here / name).is_file())
