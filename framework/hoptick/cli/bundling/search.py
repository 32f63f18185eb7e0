"""Finds the data files that a game uses.

A script may sit in someone's home folder, so a file is included only for a reason: a level needs
it, the game's code or data names it, the project lists it, or it is art in a folder of assets.
"""

import contextlib
import fnmatch
import json
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import ModuleType

from hoptick import art, levels
from hoptick.cli.bundling.sources import ROOT, UNKNOWN, Sources, words_of
from hoptick.errors import GameError
from hoptick.world import Game

PICTURES = ".ase .aseprite .bmp .gif .jpeg .jpg .png .qoi .svg .tga .tif .tiff .webp"
SOUNDS = ".aif .aiff .flac .it .mid .midi .mod .mp3 .oga .ogg .opus .s3m .wav .xm"
FONTS = ".fon .otf .ttc .ttf .woff .woff2"
MAPS = ".ldtk .tmj .tmx"
MEDIA = frozenset(f"{PICTURES} {SOUNDS} {FONTS} {MAPS}".split())
"""The suffixes of files that are always included if they are in a folder of assets."""
DATA = frozenset({*levels.SUFFIXES, ".csv", ".ini", ".toml", ".tsv", ".xml", ".yaml", ".yml"})
"""The suffixes of text files, which go in only if they are named, and may name other files."""

MARKER_FILE = "hoptick-bundle"
"""The file that marks a folder as a bundle. It holds the version of the bundle's layout."""
WEB_MARK = f"hoptick/{MARKER_FILE}"
"""Where a web bundle has that file."""
MAX_FILES = 20_000
_MAX_BYTES_SEARCHED = 64 * 2**20
_MAX_LEFT_OUT_SEARCHED = 2000
_CODE = (".py", ".pyc", ".pyi")
_NOT_FOR_PLAYERS = ("build", "dist", "tests", "pyproject.toml")
_WILDCARD = re.compile(f"[*?{UNKNOWN}]")
_LITERAL_SUFFIX = re.compile(r"\.\w[\w-]*$")


def files_of_level(game: Game, name: str) -> list[Path]:
    """The files that one of the game's levels is read from."""
    level = game.named_levels[name]
    if level._has_rooms and level.source is not None:
        maps = levels.read_maps(game.file(level.source))
        return list(dict.fromkeys(path for each in maps for path in levels.needed_files(each)))
    found = game.read(name, level)
    return levels.needed_files(found) if found else []


class FileSearch:
    """Follows names from the code to files, and from those files to others."""

    def __init__(self, game: Game, module: ModuleType, sources: Sources) -> None:
        self.game, self.sources, self.words = game, sources, set(sources.words)
        given = [game.assets] if isinstance(game.assets, str | Path) else game.assets
        self.assets = [_absolute(Path(each)) for each in given]
        homes = [Path(module.__file__ or ""), game._script]
        self.code_folders = {folder for each in homes for folder in _normalized(each).parents}
        """The folders that hold the game's code, and so may hold anything else as well."""
        self.found: set[Path] = set()
        self._listings: dict[Path, dict[str, Path]] = {}

    def run(self, listed: Iterable[Path]) -> set[Path]:
        candidates = {*listed, *self._of_levels()}
        for folder in self.assets:
            candidates |= self._media_in(folder)
        starts = {self.sources.root, *self.assets}
        for home, pattern in self.sources.patterns:
            if not _WILDCARD.search(pattern):
                for folder in filter(Path.is_dir, self._paths(pattern, {home, *self.assets})):
                    # A bare word may match a folder by chance, so take art only for a real path.
                    if pattern.startswith(ROOT) or pattern.endswith("/"):
                        candidates |= self._media_in(folder)
                    if folder not in self.code_folders:
                        starts.add(folder)
        patterns = self.sources.patterns
        while True:
            for home, pattern in patterns:
                candidates.update(self._files_named(pattern, {home, *starts}))
            if not (new := set(map(_normalized, candidates)) - self.found):
                return self.found
            self.found |= new
            if len(self.found) > MAX_FILES:
                raise _too_many(self.sources.root)
            candidates = {each for path in new for each in self._dependencies(path, starts)}
            patterns = {each for each in patterns if UNKNOWN in each[1]}  # There may be new words.

    def left_out(self) -> list[Path]:
        near = [folder for folder in self.assets if folder in self.code_folders]
        unused = []
        for folder in near:
            for _, path in zip(range(_MAX_LEFT_OUT_SEARCHED), walk(folder), strict=False):
                if path.suffix.lower() in MEDIA and path not in self.found:
                    unused.append(path)
        return unused

    def _of_levels(self) -> Iterator[Path]:
        game = self.game
        names: list[str | Path | None] = [game.font, game.icon]
        for level in game.named_levels.values():
            names += [level.demo, None if level.text is not None else level.source]
        for name in filter(None, names):
            yield _absolute(game.file(name))
        for level_name in game.named_levels:
            yield from files_of_level(game, level_name)

    def _media_in(self, folder: Path) -> set[Path]:
        if folder in self.code_folders:
            return set()
        return {path for path in walk(folder) if path.suffix.lower() in MEDIA}

    def _dependencies(self, path: Path, starts: set[Path]) -> Iterator[Path]:
        """The files that a map or an atlas needs, or that a file of text names."""
        suffix = path.suffix.lower()
        if suffix in levels.SUFFIXES:
            with contextlib.suppress(GameError):  # Not every .json is a map.
                for each in levels.read_maps(path):
                    yield from levels.needed_files(each)
        if suffix == ".json":
            with contextlib.suppress(GameError):  # Not every .json is an atlas either.
                if atlas := art.read(path):
                    yield from atlas.needs
        if suffix in DATA | {".tsx", ".tsj", ".tx", ".tj", ".tiled-project"}:
            with path.open(encoding="utf-8-sig", errors="replace") as file:
                text = file.read(_MAX_BYTES_SEARCHED)
            self.words |= words_of(text)
            for name in _names_in(text):
                yield from self._files_named(name, {path.parent, *starts})

    def _files_named(self, pattern: str, starts: set[Path]) -> Iterator[Path]:
        """The files that a name, a glob or a computed name may stand for."""
        if pattern.lower() in MEDIA:  # It is a suffix that the code adds or looks for.
            pattern = UNKNOWN + pattern
        if not re.search(rf"/|\.[\w{UNKNOWN}]", pattern):
            return  # A legend's "*" or "key" and a label's f"{name}" are not file names.
        pattern = re.sub(r"(?<=\.ldtk)#.*", "", str(art.split_name(pattern)[0]))
        has_suffix = _LITERAL_SUFFIX.search(pattern) or not _WILDCARD.search(pattern)
        for path in filter(Path.is_file, self._paths(pattern, starts)):
            suffix = path.suffix.lower()
            is_data = suffix in DATA and path.parent not in self.code_folders
            if suffix not in _CODE and (has_suffix or is_data or suffix in MEDIA):
                yield path

    def _paths(self, pattern: str, starts: set[Path]) -> set[Path]:
        parts = re.split(r"[/\\]", unicodedata.normalize("NFC", pattern))
        if parts[0] == ROOT:
            starts, parts = {self.sources.root}, parts[1:]
        elif not parts[0]:
            return set()  # An absolute path is the author's own, and would not move with the game.
        elif parts[0] == UNKNOWN and parts[1:2] and not re.search(r"\w.*\.", parts[-1]):
            # The code lists an unknown folder. Do not take everything beside the code for that.
            paths = self._paths("/".join([".", *parts]), starts)
            return {
                path
                for path in paths
                if "*" not in parts[-1] or path.parent not in self.code_folders
            }
        # A name such as walk_{n}.png says enough by itself. In {name}.png, the name must be
        # made of words that the game has, unless a folder of art is in_named_folder out before it.
        exact = bool(_LITERAL_SUFFIX.search(parts[-1]) and re.search(r"[^\W_].*\.", parts[-1]))
        places = {(start, False) for start in starts}
        for part in parts:
            if part not in ("", "."):
                places = {each for place in places for each in self._step(*place, part, exact)}
        return {path for path, _ in places}

    def _step(
        self, folder: Path, in_named_folder: bool, part: str, exact: bool
    ) -> Iterator[tuple[Path, bool]]:
        """Match one part of a path. `in_named_folder` is true below a folder that it names."""
        if part == "..":
            yield folder.parent, False
        elif not _WILDCARD.search(part):
            if path := self._listing(folder).get(part):
                yield path, path not in self.code_folders
        else:
            spans = part == "**" or part.startswith(UNKNOWN)
            if part in ("**", UNKNOWN):
                yield folder, in_named_folder
            wanted = part.replace("[", "[[]").replace(UNKNOWN, "*")
            for name, path in self._listing(folder).items():
                if folder in self.code_folders and name in _NOT_FOR_PLAYERS:
                    continue
                allowed = in_named_folder or "*" in part or self._has_known_words(path)
                if (allowed or exact) and fnmatch.fnmatchcase(name, wanted):
                    yield path, in_named_folder
                if spans and allowed and not path.is_symlink() and path.is_dir():
                    yield from self._step(path, in_named_folder, part, exact)

    def _has_known_words(self, path: Path) -> bool:
        """Whether every word of a file's name occurs in the game's code or data."""
        stem = unicodedata.normalize("NFC", path.stem).casefold()
        return all(len(word) == 1 or word in self.words for word in words_of(stem))

    def _listing(self, folder: Path) -> dict[str, Path]:
        if folder not in self._listings:
            self._listings[folder] = {
                unicodedata.normalize("NFC", path.name): path for path in _entries(folder)
            }
        return self._listings[folder]


def _names_in(text: str) -> set[str]:
    """What looks like the name of a usable file in JSON, XML, CSV or plain text."""
    names = {each.strip() for each in re.split(r"""["\n,;\t<>=]|: """, text) if "." in each}
    names |= {word.strip("'()[]") for each in names for word in each.split()}
    names = {str(art.split_name(each)[0]) for each in names}
    usable = {each for each in names if each.lower().endswith((*MEDIA, *DATA))}
    for name in list(usable):
        with contextlib.suppress(ValueError):
            usable.add(json.loads(f'"{name}"'))
    return {name for name in usable if name.lower() not in MEDIA and not name.startswith("*")}


def _entries(folder: Path) -> list[Path]:
    """List a folder without its hidden files. A virtual environment or a bundle counts as empty."""
    try:
        paths = sorted(folder.iterdir())
        marks = (
            "pyvenv.cfg",
            f"_internal/{MARKER_FILE}",
            f"Contents/Resources/{MARKER_FILE}",
            WEB_MARK,
        )
        if any((folder / mark).exists() for mark in marks) and not any(folder.glob("*.py")):
            return []
    except OSError:
        return []
    return [path for path in paths if not path.name.startswith((".", "__pycache__"))]


def walk(top: Path) -> Iterator[Path]:
    folders, count = [top], 0
    for folder in folders:
        for path in _entries(folder):
            if (count := count + 1) > MAX_FILES:
                raise _too_many(top)
            if path.is_file():
                yield path
            elif not (path.is_symlink() and folder.resolve().is_relative_to(path.resolve())):
                folders.append(path)


def _too_many(folder: Path) -> GameError:
    return GameError(f"{folder}: is past the limit of {MAX_FILES:,} files for a bundle")


def _normalized(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))


def _absolute(path: Path) -> Path:
    if not path.is_absolute():
        raise GameError(
            f"{path}: a bundle is started from any folder, so write this path as "
            f"Path(__file__).parent / {path.as_posix()!r}"
        )
    return _normalized(path)
