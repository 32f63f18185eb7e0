"""Finds the modules that belong to a game, and imports them again."""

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


class GameModules:
    """The modules of one game, which are those in the folder that it is imported from."""

    def __init__(self, game: Game) -> None:
        if (home := home_of(game)) is None:
            raise GameError("live reload cannot find this game: write `game = Game(...)` in a file")
        module, self._name = home
        file = Path(str(module.__file__)).resolve()
        self._module = module.__name__
        if self._module == "__main__":
            self._module = module.__spec__.name if module.__spec__ else file.stem
        depth = self._module.count(".")
        self.folder = file.parents[depth + 1 if file.stem == "__init__" else depth]
        if _is_library(file):  # The packages beside an installed game are not part of it.
            self.folder = self.folder / self._module.partition(".")[0]
        self._script = file
        self._is_owned: dict[str, bool] = {}
        self._is_main = module.__name__ == "__main__"

    def all(self) -> list[ModuleType]:
        """Return the game's modules, with the script that it was first run from."""
        script = [sys.modules["__main__"]] if self._is_main else []
        return [*script, *self._imported().values()]

    def files(self) -> set[Path]:
        return {self._script, *(Path(file).resolve() for file in self._sources())}

    @contextlib.contextmanager
    def reloaded(self, changed: Iterable[Path]) -> Iterator[Game]:
        """Import the game again for a `with` block. An error there restores the old modules."""
        before = self._imported()
        lines = {file: linecache.cache.pop(file, None) for file in self._sources()}
        for path in changed:
            # Python checks bytecode against the size and the time in whole seconds of its source,
            # so it can miss a quick edit.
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
        self.pin_sources()

    def pin_sources(self) -> None:
        """Cache the source that is running, so the inspector quotes it even after later edits."""
        for file in self._sources():
            linecache.cache.pop(file, None)
            linecache.cache[file] = 0, None, linecache.getlines(file), file

    def _sources(self) -> list[str]:
        files = [str(module.__file__) for module in self._imported().values()]
        return [*files, str(self._script)]

    def _unload(self) -> None:
        for name in self._imported():
            del sys.modules[name]
        # `typing` caches aliases such as `Signal[Hero]`, which would keep the old modules alive.
        for clear in getattr(typing, "_cleanups", ()):
            clear()

    def _imported(self) -> dict[str, ModuleType]:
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
        if file not in self._is_owned:
            path = Path(file).resolve()
            # A virtual environment often lies in the game's folder.
            is_own = _is_library(self.folder) or not _is_library(path)
            self._is_owned[file] = (
                path.suffix == ".py" and path.is_relative_to(self.folder) and is_own
            )
        return self._is_owned[file]


def _is_library(path: Path) -> bool:
    return any(map(path.is_relative_to, _LIBRARIES))
