"""Where saves are kept: on a disk, or for tests in memory."""

import contextlib
import os
import re
import time
from pathlib import Path

from hoptick.errors import GameError
from hoptick.files import replace_file

FOLDER_VARIABLE = "HOPTICK_DATA_DIR"
MOST_BYTES = 16 * 2**20
DRAFT_SECONDS = 2.0
"""A draft that is younger may be that of another copy of the game, which is saving now."""
_DRAFTS = f".{'[0-9a-f]' * 32}.part"  # what `replace_file` leaves behind if it is killed


def user_folder(name: str) -> Path:
    """The platform's folder for a game's saves, unless HOPTICK_DATA_DIR names another."""
    if chosen := os.environ.get(FOLDER_VARIABLE):
        return Path(chosen).expanduser().absolute()
    import platformdirs

    return platformdirs.user_data_path(re.sub(r"\W+", "-", name).strip("-") or "game", False)


class Disk:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def read(self, name: str) -> bytes | None:
        """None if there is no such file."""
        try:
            with (self.folder / name).open("rb") as file:
                return file.read(MOST_BYTES + 1)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise GameError(f"cannot be read ({error.strerror})") from None

    def write(self, name: str, data: bytes) -> None:
        replace_file(self.folder / name, data)

    def sweep(self) -> bool:
        """Remove what a write that was killed left behind, and say whether there was any."""
        found = False
        with contextlib.suppress(OSError):  # as when the draft has become the save
            deadline = time.time() + DRAFT_SECONDS
            for draft in list(self.folder.glob(_DRAFTS)):
                while time.time() < min(draft.stat().st_mtime + DRAFT_SECONDS, deadline):
                    time.sleep(DRAFT_SECONDS / 100)
                draft.unlink()
                found = True
        return found


class Memory:
    folder = Path()

    def __init__(self) -> None:
        self._files: dict[str, bytes] = {}

    def read(self, name: str) -> bytes | None:
        return self._files.get(name)

    def write(self, name: str, data: bytes) -> None:
        self._files[name] = data

    def sweep(self) -> bool:
        return False
