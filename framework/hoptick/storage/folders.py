"""Where saves are kept: on a disk, or for tests in memory."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from hoptick.errors import GameError
from hoptick.files import DRAFTS, replace_file, retry

MAX_BYTES = 16 * 2**20
WRITE_WAIT_SECONDS = 5.0
EDIT_WAIT_SECONDS = 1.0
_POLL_SECONDS = 0.001


class UnreadableError(GameError):
    """A file is there, but the system will not give its contents now. It may be sound."""


class Disk:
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

    def write(self, name: str, data: bytes) -> None:
        replace_file(self.folder / name, data)

    def remove(self, name: str) -> None:
        with contextlib.suppress(OSError):
            retry((self.folder / name).unlink)

    def writing(self) -> contextlib.AbstractContextManager[bool]:
        """Keep other copies of the game from writing. It gives False if one would not let go."""
        return self._lock(".write.lock", WRITE_WAIT_SECONDS)

    def editing(self, name: str) -> contextlib.AbstractContextManager[bool]:
        """Make other copies wait before they edit this save, though not for long.

        It is not the lock for writing, because an edit may last as long as a menu is open.
        """
        return self._lock(f".{name.casefold()}.edit.lock", EDIT_WAIT_SECONDS)

    def sweep(self) -> bool:
        """Remove what a write that was killed left behind, and say whether there was any."""
        with contextlib.suppress(OSError):
            if any(self.folder.glob(DRAFTS)):
                with self.writing() as locked:
                    drafts = list(self.folder.glob(DRAFTS)) if locked else []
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
                pass  # This folder has no locks. If it takes no writes either, the write says so.
            yield locked


class Memory:
    folder = Path()

    def __init__(self) -> None:
        self._files: dict[str, bytes] = {}

    def read(self, name: str) -> bytes | None:
        return self._files.get(name)

    def write(self, name: str, data: bytes) -> None:
        self._files[name] = data

    def remove(self, name: str) -> None:
        self._files.pop(name, None)

    def writing(self) -> contextlib.AbstractContextManager[bool]:
        return contextlib.nullcontext(True)

    def editing(self, name: str) -> contextlib.AbstractContextManager[bool]:
        return contextlib.nullcontext(True)

    def sweep(self) -> bool:
        return False
