"""Live reload: which saves matter, and what to do about one."""

from collections.abc import Callable
from pathlib import Path

from hoptick import levels
from hoptick.backend import images
from hoptick.devtools.reload import Code
from hoptick.devtools.rerun import SlicedTask
from hoptick.devtools.timeline import Timeline
from hoptick.devtools.watching import Watcher
from hoptick.world.loading import arguments, colliders

_PICTURES = (".png", ".svg", ".jpg", ".jpeg", ".gif", ".bmp", ".webp", ".ase", ".aseprite")
_MEDIA = (*_PICTURES, ".ttf", ".otf", ".wav", ".ogg", ".mp3", ".flac")
_SOURCES = (".py", *levels.SUFFIXES)


class LiveReload:
    """Keeps a timeline's game the same as its files."""

    def __init__(self, timeline: Timeline, on_reload: Callable[[bool], None]) -> None:
        self._timeline, self._on_reload = timeline, on_reload
        self._code, self._watcher = Code(timeline.game), Watcher()
        self._level_files: set[Path] = set()
        self._map: object = None
        self.unloaded: set[Path] = set()
        """The files that were saved since the last good load."""
        self._watcher.cover([self._code.folder, *timeline.game.library.folders])
        self._follow_level()

    def is_due(self) -> bool:
        """Whether a file of the game has been saved since this was last asked."""
        self._follow_level()
        if saved := self._watcher.saved():
            known = self._code.files() | self._level_files | self._atlases()
            # Logs, saves and tests look like levels and code, so those count only if they were
            # read. But after a bad edit, the mend may lie in a file that never has been.
            suffixes = _MEDIA + _SOURCES if self.unloaded else _MEDIA
            saved = {path for path in saved if path in known or path.suffix.lower() in suffixes}
            # macOS writes a `._` file of metadata beside each file on some disks.
            saved = {path for path in saved if not path.name.startswith("._")}
            self.unloaded |= saved
        return bool(saved)

    def load(self, *, live: bool) -> SlicedTask:
        changed = set(self.unloaded)
        for path in changed:
            if path.suffix.lower() in _PICTURES and path.is_file():
                images.read(path)
        for cache in arguments, colliders:
            cache.forget()
        with self._code.reloaded(changed) as game:
            yield from self._timeline.switch(game, live=live)
        self._on_reload(any(path.suffix.lower() in (*_MEDIA, ".json") for path in changed))
        self.unloaded -= changed
        self._watcher.cover(game.library.folders)

    def close(self) -> None:
        self._watcher.close()

    def _atlases(self) -> set[Path]:
        used = self._timeline.game.library._files_used()
        return {path.resolve() for path in used if path.suffix.lower() == ".json"}

    def _follow_level(self) -> None:
        run = self._timeline.run
        if run is not None and (level := run.world.map) is not None and level is not self._map:
            files = [*level.files, *([level.source] if level.source else [])]
            self._map, self._level_files = level, {file.resolve() for file in files}
            self._watcher.cover(file.parent for file in self._level_files)
