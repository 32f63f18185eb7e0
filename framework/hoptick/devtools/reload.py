"""Live reload: imports a game's code again when its files are saved, and replays to the same tick.

If the new version fails, the old one is put back.
"""

import contextlib
import importlib
import importlib.util
import linecache
import sys
import sysconfig
import typing
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from types import ModuleType

from hoptick import levels
from hoptick.backend import images
from hoptick.devtools.timeline import SlicedTask, Timeline
from hoptick.devtools.watching import Watcher
from hoptick.errors import GameError
from hoptick.project import home_of, import_game
from hoptick.world import Game

_PICTURES = (".png", ".svg", ".jpg", ".jpeg", ".gif", ".bmp", ".webp", ".ase", ".aseprite")
_MEDIA = (*_PICTURES, ".ttf", ".otf", ".wav", ".ogg", ".mp3", ".flac")
_SOURCES = (".py", *levels.SUFFIXES)
_LIBRARIES = tuple(
    Path(sysconfig.get_path(name)).resolve() for name in ("stdlib", "purelib", "platlib")
)


class LiveReload:
    """Keeps a timeline's game up to date with its code, levels and media files."""

    def __init__(self, timeline: Timeline, on_reload: Callable[[bool], None]) -> None:
        self._timeline, self._on_reload = timeline, on_reload
        self._modules, self._watcher = _GameModules(timeline.game), Watcher()
        self._level_files: set[Path] = set()
        self._map: object = None
        self.pending: set[Path] = set()
        """The files that were saved since the last successful load."""
        self._watcher.watch([self._modules.folder, *timeline.game.library.folders])
        self._watch_level()

    def poll(self) -> bool:
        """Return whether a file of the game has been saved since the last call."""
        self._watch_level()
        if saved := self._watcher.saved():
            known = self._modules.files() | self._level_files | self._atlases()
            # Logs, saves and tests have the same suffixes as levels and code, so such files count
            # only if the game has read them. After a failed reload all of them count, because
            # the fix may be in a new file.
            suffixes = _MEDIA + _SOURCES if self.pending else _MEDIA
            saved = {path for path in saved if path in known or path.suffix.lower() in suffixes}
            # macOS writes a `._` file of metadata beside each file on some disks.
            saved = {path for path in saved if not path.name.startswith("._")}
            self.pending |= saved
        return bool(saved)

    def load(self, *, live: bool) -> SlicedTask:
        """Load the saved files. `live` says whether the game is playing, and not paused."""
        changed = set(self.pending)
        for path in changed:
            if path.suffix.lower() in _PICTURES and path.is_file():
                images.read(path)
        with self._modules.reloaded(changed) as game:
            yield from self._timeline.switch(game, live=live)
        self._on_reload(any(path.suffix.lower() in (*_MEDIA, ".json") for path in changed))
        self.pending -= changed
        self._watcher.watch(game.library.folders)

    def close(self) -> None:
        self._watcher.close()

    def _atlases(self) -> set[Path]:
        used = self._timeline.game.library._files_used()
        return {path.resolve() for path in used if path.suffix.lower() == ".json"}

    def _watch_level(self) -> None:
        run = self._timeline.run
        if run is not None and (level := run.world.map) is not None and level is not self._map:
            files = [*level.files, *([level.source] if level.source else [])]
            self._map, self._level_files = level, {file.resolve() for file in files}
            self._watcher.watch(file.parent for file in self._level_files)


class _GameModules:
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
        self._pin_sources()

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
        self._pin_sources()

    def _pin_sources(self) -> None:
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
