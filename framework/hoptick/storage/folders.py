"""The two places where save files can be kept: a folder on disk, or memory."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from hoptick.errors import GameError
from hoptick.files import DRAFT_PATTERN, replace_file, retry

MAX_BYTES = 16 * 2**20
WRITE_WAIT_SECONDS = 5.0
EDIT_WAIT_SECONDS = 1.0
_POLL_SECONDS = 0.001


class UnreadableError(GameError):
    """A file exists but cannot be read right now. Its contents may be fine."""


class Disk:
    """Save files in a folder, which other running copies of the game may share."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def read(self, name: str) -> bytes | None:
        """Return a file's contents, or None if there is no such file."""

        def attempt() -> bytes:
            with (self.folder / name).open("rb") as file:
                return file.read(MAX_BYTES + 1)

        try:
            return retry(attempt)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise UnreadableError(f"cannot be read ({error.strerror})") from None

    def has(self, name: str) -> bool:
        return (self.folder / name).exists()

    def write(self, name: str, data: bytes) -> None:
        replace_file(self.folder / name, data)

    def remove(self, name: str) -> None:
        with contextlib.suppress(OSError):
            retry((self.folder / name).unlink)

    def write_lock(self) -> contextlib.AbstractContextManager[bool]:
        """Lock the folder for writing. The block gets False if another copy kept the lock."""
        return self._lock(".write.lock", WRITE_WAIT_SECONDS)

    def edit_lock(self, name: str) -> contextlib.AbstractContextManager[bool]:
        """Make other copies wait before they edit this save, though not for long.

        It is not the lock for writing, because an edit may last as long as a menu is open.
        """
        return self._lock(f".{name.casefold()}.edit.lock", EDIT_WAIT_SECONDS)

    def remove_drafts(self) -> bool:
        """Delete the temporary files of interrupted writes. Return whether there were any."""
        with contextlib.suppress(OSError):
            if any(self.folder.glob(DRAFT_PATTERN)):
                with self.write_lock() as locked:
                    drafts = list(self.folder.glob(DRAFT_PATTERN)) if locked else []
                    for draft in drafts:
                        draft.unlink()
                    return bool(drafts)
        return False

    @contextlib.contextmanager
    def _lock(self, name: str, seconds: float) -> Iterator[bool]:
        import filelock

        with contextlib.ExitStack() as stack:
            locked = True
            try:
                self.folder.mkdir(parents=True, exist_ok=True)
                lock = filelock.FileLock(self.folder / name, is_singleton=True)
                stack.enter_context(lock.acquire(timeout=seconds, poll_interval=_POLL_SECONDS))
            except filelock.Timeout:
                locked = False
            except (OSError, NotImplementedError):
                pass  # Locks do not work here. If writing fails too, that is reported later.
            yield locked


class Memory:
    """Save files kept in a dict, with the same methods as `Disk`."""

    folder = Path()

    def __init__(self) -> None:
        self._files: dict[str, bytes] = {}

    def read(self, name: str) -> bytes | None:
        return self._files.get(name)

    def has(self, name: str) -> bool:
        return self.read(name) is not None

    def write(self, name: str, data: bytes) -> None:
        self._files[name] = data

    def remove(self, name: str) -> None:
        self._files.pop(name, None)

    def write_lock(self) -> contextlib.AbstractContextManager[bool]:
        return contextlib.nullcontext(True)

    def edit_lock(self, name: str) -> contextlib.AbstractContextManager[bool]:
        return contextlib.nullcontext(True)

    def remove_drafts(self) -> bool:
        return False
