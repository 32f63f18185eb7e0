"""Importing a game's code afresh, and going back to the old code if that turns out badly."""

import contextlib
import importlib
import importlib.util
import linecache
import sys
import sysconfig
import typing
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import ModuleType

from hoptick.errors import GameError
from hoptick.project import home_of, import_game
from hoptick.world import Game

_LIBRARIES = tuple(
    Path(sysconfig.get_path(name)).resolve() for name in ("stdlib", "purelib", "platlib")
)


class Code:
    """The modules of one game: those in the folder that it is imported from."""

    def __init__(self, game: Game) -> None:
        if (home := home_of(game)) is None:
            raise GameError("live reload cannot find this game: write `game = Game(...)` in a file")
        module, self._name = home
        file = Path(str(module.__file__)).resolve()
        self._module = module.__name__
        if self._module == "__main__":
            self._module = module.__spec__.name if module.__spec__ else file.stem
        self.folder = file.parents[self._module.count(".") + (file.stem == "__init__")]
        if _is_library(file):  # an installed game: its neighbours are not its own
            self.folder = self.folder / self._module.partition(".")[0]
        self._script = file
        self._owners: dict[str, bool] = {}
        self._pin_sources()

    def files(self) -> set[Path]:
        return {self._script, *(Path(file).resolve() for file in self._sources())}

    @contextlib.contextmanager
    def reloaded(self, changed: Iterable[Path]) -> Iterator[Game]:
        """Give the game as it is on disk. An error in the block brings the old modules back."""
        before = self._modules()
        lines = {file: linecache.cache.pop(file, None) for file in self._sources()}
        for path in changed:
            # Python knows stale bytecode by size and whole seconds, which a quick edit beats.
            if path.suffix == ".py":
                with contextlib.suppress(OSError):
                    Path(importlib.util.cache_from_source(str(path))).unlink()
        self._unload()
        importlib.invalidate_caches()
        try:
            game = getattr(import_game(self._module), self._name, None)
            if not isinstance(game, Game):
                raise GameError(f"{self._script}: has no Game called {self._name!r} any more")
            yield game
        except BaseException:
            self._unload()
            sys.modules.update(before)
            linecache.cache.update({file: entry for file, entry in lines.items() if entry})
            raise
        self._pin_sources()

    def _pin_sources(self) -> None:
        """Have the inspector quote the code that runs, whatever is saved over it later."""
        for file in self._sources():
            linecache.cache.pop(file, None)
            linecache.cache[file] = 0, None, linecache.getlines(file), file

    def _sources(self) -> list[str]:
        files = [str(module.__file__) for module in self._modules().values()]
        return [*files, str(self._script)]

    def _unload(self) -> None:
        for name in self._modules():
            del sys.modules[name]
        # `Signal[Hero]` is cached, and would keep that class and its whole version alive.
        for clear in getattr(typing, "_cleanups", ()):
            clear()

    def _modules(self) -> dict[str, ModuleType]:
        return {
            name: module
            for name, module in list(sys.modules.items())
            if name.partition(".")[0] not in ("hoptick", "__main__", "__mp_main__")
            and self._owns(module)
        }

    def _owns(self, module: ModuleType) -> bool:
        file = getattr(module, "__dict__", {}).get("__file__")
        if not isinstance(file, str):
            return False
        if file not in self._owners:
            path = Path(file).resolve()
            # A virtual environment often lies in the game's folder.
            is_own = _is_library(self.folder) or not _is_library(path)
            self._owners[file] = (
                path.suffix == ".py" and path.is_relative_to(self.folder) and is_own
            )
        return self._owners[file]


def _is_library(path: Path) -> bool:
    return any(map(path.is_relative_to, _LIBRARIES))
