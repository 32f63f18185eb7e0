"""Live reload: imports a game's code again when its files are saved, and replays to the same tick.

If the new version fails, the old one is put back.
"""

from collections.abc import Callable
from pathlib import Path

from hoptick import levels
from hoptick.backend import images
from hoptick.devtools.game_modules import GameModules
from hoptick.devtools.timeline import SlicedTask, Timeline
from hoptick.devtools.watching import Watcher

_PICTURES = (".png", ".svg", ".jpg", ".jpeg", ".gif", ".bmp", ".webp", ".ase", ".aseprite")
_MEDIA = (*_PICTURES, ".ttf", ".otf", ".wav", ".ogg", ".mp3", ".flac")
_SOURCES = (".py", *levels.SUFFIXES)


class LiveReload:
    """Keeps a timeline's game up to date with its code, levels and media files."""

    def __init__(self, timeline: Timeline, on_reload: Callable[[bool], None]) -> None:
        self._timeline, self._on_reload = timeline, on_reload
        self._modules, self._watcher = GameModules(timeline.game), Watcher()
        self._modules.pin_sources()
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
