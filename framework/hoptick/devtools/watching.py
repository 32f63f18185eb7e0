"""Notices saved files, in threads, so that a frame only has to look in a queue."""

import queue
import threading
from collections.abc import Iterable
from pathlib import Path

from hoptick.errors import GameError

_QUIET_MS = 50
"""A save is over when nothing has been written for this long."""
_WAKE_MS = 100


class Watcher:
    def __init__(self) -> None:
        try:
            import watchfiles
        except ImportError:
            raise GameError("live reload needs watchfiles: pip install watchfiles") from None
        self._watch = watchfiles.watch
        self._folders: list[Path] = []
        self._threads: list[threading.Thread] = []
        self._news = queue.SimpleQueue[list[Path] | GameError]()
        self._stop = threading.Event()

    def cover(self, folders: Iterable[Path]) -> None:
        """Watch these and all below them. Whatever is saved once this has returned is noticed."""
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
        """The files that were written, moved or deleted since the last call."""
        paths: set[Path] = set()
        while not self._news.empty():
            if isinstance(news := self._news.get(), GameError):
                raise news
            paths.update(news)
        return paths

    def close(self) -> None:
        self._stop.set()
        for thread in self._threads:
            thread.join()

    def _listen(self, folder: Path, ready: threading.Event) -> None:
        try:
            for changes in self._watch(
                folder,
                step=_QUIET_MS,
                rust_timeout=_WAKE_MS,
                yield_on_timeout=True,
                stop_event=self._stop,
                ignore_permission_denied=True,
            ):
                if changes:
                    self._news.put([Path(path) for _, path in changes])
                ready.set()
        except (OSError, RuntimeError) as error:
            self._news.put(GameError(f"{folder}: cannot watch this folder: {error}"))
        finally:
            ready.set()
