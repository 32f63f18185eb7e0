"""Watches folders for saved files."""

import queue
import threading
from collections.abc import Iterable
from pathlib import Path

from hoptick.errors import GameError

_QUIET_MS = 50
"""A save is over when nothing has been written for this long."""
_WAKE_MS = 100
"""How often an idle thread wakes. Its first waking shows that the watch is in place."""


class Watcher:
    """Watches in threads, so that a frame only has to look in a queue.

    `watchfiles.awatch` would not do: a frame is synchronous, and `watch` must not return before the
    watch is in place.
    """

    def __init__(self) -> None:
        try:
            import watchfiles
        except ImportError:
            raise GameError("live reload needs watchfiles: pip install watchfiles") from None
        self._watchfiles = watchfiles.watch
        self._folders: list[Path] = []
        self._threads: list[threading.Thread] = []
        self._changes = queue.SimpleQueue[list[Path] | GameError]()
        self._stop = threading.Event()

    def watch(self, folders: Iterable[Path]) -> None:
        """Watch these folders and their subfolders. Every save after this returns is noticed."""
        started = []
        for folder in sorted({each.resolve() for each in folders}):
            if folder.is_dir() and not any(map(folder.is_relative_to, self._folders)):
                ready = threading.Event()
                thread = threading.Thread(
                    target=self._listen, args=(folder, ready), name="hoptick watcher", daemon=True
                )
                thread.start()
                self._folders.append(folder)
                self._threads.append(thread)
                started.append(ready)
        for ready in started:
            ready.wait()

    def saved(self) -> set[Path]:
        """Return the files that were written, moved or deleted since the last call."""
        paths: set[Path] = set()
        while not self._changes.empty():
            if isinstance(item := self._changes.get(), GameError):
                raise item
            paths.update(item)
        return paths

    def close(self) -> None:
        self._stop.set()
        for thread in self._threads:
            thread.join()

    def _listen(self, folder: Path, ready: threading.Event) -> None:
        try:
            for changes in self._watchfiles(
                folder,
                step=_QUIET_MS,
                rust_timeout=_WAKE_MS,
                yield_on_timeout=True,
                stop_event=self._stop,
                ignore_permission_denied=True,
            ):
                if changes:
                    self._changes.put([Path(path) for _, path in changes])
                ready.set()
        except (OSError, RuntimeError) as error:
            self._changes.put(GameError(f"{folder}: cannot watch this folder: {error}"))
        finally:
            ready.set()
