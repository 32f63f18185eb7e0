"""Save files in a browser's local storage."""

import contextlib
import importlib
import re
from pathlib import Path
from urllib.parse import unquote

from hoptick.errors import GameError
from hoptick.storage.folders import Memory


def key_prefix(page_path: str, folder: Path) -> str:
    """Return how the keys of a folder's files begin, for a game at this path of its site.

    All pages of a site share one storage, so the keys hold the page's folder. Its parts that are
    only numbers are left out, since itch.io gives each upload of a game a new one.
    """
    parts = unquote(page_path).split("/")[:-1]
    named = [part for part in parts if not re.fullmatch(r"[\d-]*", part)]
    return f"hoptick:{'/'.join(named)}:{folder.as_posix()}/"


class LocalStorage(Memory):
    """Save files that outlast the page, with the same methods as `Disk`.

    It takes no locks, because a browser has none that can be waited for in mid-frame.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._window = importlib.import_module("js")
        self._prefix = key_prefix(self._window.location.pathname, folder)

    def read(self, name: str) -> bytes | None:
        try:
            text = self._window.localStorage.getItem(self._prefix + name)
        except Exception:  # Storage is turned off. The player is told at the first write.
            return None
        return text.encode(errors="replace") if isinstance(text, str) else None

    def write(self, name: str, data: bytes) -> None:
        try:
            self._window.localStorage.setItem(self._prefix + name, data.decode())
        except Exception as error:
            cause = "is full" if "quota" in str(error).lower() else "is turned off"
            raise GameError(
                f"{name}: cannot write this file: the browser's storage {cause}"
            ) from None

    def remove(self, name: str) -> None:
        with contextlib.suppress(Exception):
            self._window.localStorage.removeItem(self._prefix + name)
