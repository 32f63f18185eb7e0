"""Finding pictures, sounds and fonts by name."""

import fnmatch
import itertools
import re
from collections import deque
from collections.abc import Hashable, Iterator
from pathlib import Path
from typing import Any

from hoptick.art import composed, natural_order
from hoptick.caching import MEGABYTE, ByteCache
from hoptick.errors import GameError, unknown
from hoptick.scene import media

_MAX_NAMES_SEARCHED = 3000  # for a near match: the folder may be someone's whole home


class Assets:
    """Files by their path within some folders, of which the first to have a name wins.

    Letter case counts on every system, so that a game made on one runs on the others.
    """

    def __init__(self, *folders: str | Path) -> None:
        self.folders = tuple(Path(folder).absolute() for folder in folders)
        """The folders that are searched, in order."""
        # The frames that `pictures.clip` has worked out from these files.
        self._clips = ByteCache[Hashable, Any](16 * MEGABYTE, lambda clip: 256 * len(clip.cels))
        self._found: dict[str | Path, tuple[Path, ...]] = {}
        self._listings: dict[Path, dict[str, Path]] = {}
        self._lengths: dict[Path, float | None] = {}
        self._checked: set[tuple[str | Path, media.Kind]] = set()

    def path(self, name: str | Path, kind: media.Kind | None = None) -> Path:
        """Return the file of this name. A `Path` stands for itself.

        Raises `GameError` if there is no such file, or if it is not of the `kind` that is given,
        which is "picture", "sound" or "font".
        """
        first, *others = self.frames(name, kind)
        if others:
            raise GameError(f"{name!r} matches {1 + len(others)} files where one is needed")
        return first

    def frames(self, glob: str | Path, kind: media.Kind | None = None) -> tuple[Path, ...]:
        """Return the files that match a name with `*` or `?` in it, walk_2 before walk_10."""
        if (found := self._found.get(glob)) is None:
            found = self._found[glob] = self._find(glob)
        if kind and (glob, kind) not in self._checked:
            for path in found:
                media.check(path, kind)
            self._checked.add((glob, kind))
        return found

    def _sound_length(self, path: Path) -> float | None:
        if path not in self._lengths:
            self._lengths[path] = media.sound_length(path)
        return self._lengths[path]

    def _files_used(self) -> set[Path]:
        """Return the files that names have led to so far."""
        return {path for paths in self._found.values() for path in paths}

    def _clear_caches(self) -> None:
        """Look at the folders afresh from now on."""
        self._clips.clear()
        self._found.clear()
        self._checked.clear()
        self._lengths.clear()
        self._listings.clear()

    def _find(self, name: str | Path) -> tuple[Path, ...]:
        if not isinstance(name, str | Path):
            raise GameError(f"give the name of a file among the assets, not {name!r}")
        if isinstance(name, Path) or Path(name).is_absolute():
            if not Path(name).is_file():
                raise GameError(f"{name}: there is no such file")
            return (Path(name),)
        parts = [part for part in re.split(r"[/\\]", composed(name)) if part not in ("", ".")]
        for _ in range(2):
            for folder in self.folders:
                paths = [folder]
                for part in parts:
                    paths = [match for path in paths for match in self._matches(path, part)]
                if files := [path for path in paths if path.is_file()]:
                    return tuple(sorted(files, key=lambda path: natural_order(path.as_posix())))
            self._listings.clear()  # the file may be newer than they are
        raise self._missing(name)

    def _matches(self, folder: Path, part: str) -> list[Path]:
        if part == "..":
            return [folder.parent]
        listing = self._listing(folder)
        if part in listing:
            return [listing[part]]
        pattern = part.replace("[", "[[]")
        return [
            path
            for name, path in listing.items()
            if not name.startswith(".") and fnmatch.fnmatchcase(name, pattern)
        ]

    def _listing(self, folder: Path) -> dict[str, Path]:
        if folder not in self._listings:
            try:
                paths = sorted(folder.iterdir())
            except OSError:
                paths = []
            self._listings[folder] = {composed(path.name): path for path in paths}
        return self._listings[folder]

    def _names(self) -> Iterator[str]:
        queue = deque(("", folder) for folder in self.folders)
        while queue:
            prefix, folder = queue.popleft()
            for name, path in self._listing(folder).items():
                if not name.startswith((".", "__")):
                    yield prefix + name
                    if not path.suffix:
                        queue.append((f"{prefix}{name}/", path))

    def _missing(self, name: str) -> GameError:
        names = [n for n in itertools.islice(self._names(), _MAX_NAMES_SEARCHED) if "." in n]
        where = f"looked in {', '.join(map(str, self.folders)) or 'no folder'}"
        pattern = name.casefold()
        if same := [each for each in names if fnmatch.fnmatchcase(each.casefold(), pattern)]:
            hint = f"letter case counts, and the file is {same[0]!r}"
        elif deeper := [n for n in names if fnmatch.fnmatchcase(n.casefold(), f"*/{pattern}")]:
            hint = f"did you mean {' or '.join(map(repr, deeper[:3]))}?"
        else:
            return GameError(f"{unknown('asset', name, names)} ({where})")
        return GameError(f"unknown asset {name!r}: {hint} ({where})")
