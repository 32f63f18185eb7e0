"""Chooses the files that go into a bundle, and their places in it.

A script's folder may be someone's whole home, so a file goes in only for a reason: a level needs
it, the game's code or data names it, the project lists it, or it is art in a folder of assets.
"""

import contextlib
import fnmatch
import glob
import json
import os
import re
import sys
import tomllib
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from hoptick import art, levels
from hoptick.cli.sources import HOLE, ROOT, Sources, package_folder, words_of
from hoptick.errors import GameError
from hoptick.world import Game

PICTURES = ".ase .aseprite .bmp .gif .jpeg .jpg .png .qoi .svg .tga .tif .tiff .webp"
SOUNDS = ".aif .aiff .flac .it .mid .midi .mod .mp3 .oga .ogg .opus .s3m .wav .xm"
FONTS = ".fon .otf .ttc .ttf .woff .woff2"
MAPS = ".ldtk .tmj .tmx"
MEDIA = frozenset(f"{PICTURES} {SOUNDS} {FONTS} {MAPS}".split())
"""The suffixes of files that are for a game beyond doubt, where they lie among its assets."""
DATA = frozenset({*levels.SUFFIXES, ".csv", ".ini", ".toml", ".tsv", ".xml", ".yaml", ".yml"})
"""The suffixes of text files, which go in only if they are named, and may name other files."""

MARK = "hoptick-bundle"
"""The file by which a bundle is known. It holds the version of the bundle's layout."""
MAX_FILES = 20_000
_MAX_BYTES_SEARCHED = 64 * 2**20
_MAX_LEFT_OUT_SEARCHED = 2000
_CODE = (".py", ".pyc", ".pyi")
_NOT_FOR_PLAYERS = ("build", "dist", "tests", "pyproject.toml")
_WILD = re.compile(f"[*?{HOLE}]")
_LITERAL_SUFFIX = re.compile(r"\.\w[\w-]*$")
_PROJECT = "project"


@dataclass(frozen=True)
class Contents:
    """What a bundle holds. Places are relative to its folder of files."""

    files: dict[str, Path]
    """Each data file by its place."""
    modules: dict[str, Path]
    """The file of each of the game's own modules, by the module's name."""
    root: Path
    """The folder that the game is imported from."""
    root_place: str
    """The place of `root`. It is "." unless the game uses files from above that folder."""
    left_out: list[Path]
    """Pictures, sounds, fonts and maps near the game that nothing in it seems to use."""


def choose(game: Game, module: ModuleType, include: Sequence[str] = ()) -> Contents:
    """Decide what goes into a game's bundle. `include` holds globs for files to add."""
    sources = Sources(module)
    search = _Search(game, module, sources)
    listed = [*_matching(Path.cwd(), include, "--include"), *_listed_by_project(sources.root)]
    found = search.run(listed)
    files, root_place = _lay_out(found, sources)
    return Contents(files, sources.files, sources.root, root_place, search.left_out())


def files_of_level(game: Game, name: str) -> list[Path]:
    """The files that one of the game's levels is read from."""
    found = game.read(name, game.named_levels[name])
    return levels.needed_files(found) if found else []


def _listed_by_project(root: Path) -> Iterator[Path]:
    for folder in (root, root.parent) if root.name == "src" else (root,):
        if (file := folder / "pyproject.toml").is_file():
            try:
                settings = tomllib.loads(file.read_text(encoding="utf-8-sig"))
            except ValueError as error:
                raise GameError(f"{file}: cannot be read: {error}") from None
            globs = settings.get("tool", {}).get("hoptick", {}).get("include", [])
            if not isinstance(globs, list) or not all(isinstance(each, str) for each in globs):
                raise GameError(f'{file}: write include as a list, such as ["data/*.csv"]')
            yield from _matching(folder, globs, f"{file}: include")


def _matching(folder: Path, globs: Iterable[str], asker: str) -> Iterator[Path]:
    for pattern in globs:
        names = glob.glob(pattern.replace("\\", "/"), root_dir=folder, recursive=True)  # noqa: PTH207
        if not names:
            raise GameError(f"{asker} {pattern!r} matches no file in {folder}")
        for path in (folder / name for name in names):
            yield from _walk(path) if path.is_dir() else [path]


class _Search:
    """Follows names from the code to files, and from those files to others."""

    def __init__(self, game: Game, module: ModuleType, sources: Sources) -> None:
        self.game, self.sources, self.words = game, sources, set(sources.words)
        given = [game.assets] if isinstance(game.assets, str | Path) else game.assets
        self.assets = [_absolute(Path(each)) for each in given]
        homes = [Path(module.__file__ or ""), game._script]
        self.mixed = {folder for each in homes for folder in _normal(each).parents}
        """The folders that hold the game's code, and so may hold anything else as well."""
        self.found: set[Path] = set()
        self._listings: dict[Path, dict[str, Path]] = {}

    def run(self, listed: Iterable[Path]) -> set[Path]:
        fresh = {*listed, *self._of_levels()}
        for folder in self.assets:
            fresh |= self._media_in(folder)
        starts = {self.sources.root, *self.assets}
        for home, pattern in self.sources.patterns:
            if not _WILD.search(pattern):
                for folder in filter(Path.is_dir, self._paths(pattern, {home, *self.assets})):
                    # A word in a menu may happen to be a folder's name. A path is meant.
                    if pattern.startswith(ROOT) or pattern.endswith("/"):
                        fresh |= self._media_in(folder)
                    if folder not in self.mixed:
                        starts.add(folder)
        patterns = self.sources.patterns
        while True:
            for home, pattern in patterns:
                fresh.update(self._named(pattern, {home, *starts}))
            if not (new := set(map(_normal, fresh)) - self.found):
                return self.found
            self.found |= new
            if len(self.found) > MAX_FILES:
                raise _too_many(self.sources.root)
            fresh = {each for path in new for each in self._follow(path, starts)}
            patterns = {each for each in patterns if HOLE in each[1]}  # There may be new words.

    def left_out(self) -> list[Path]:
        near = [folder for folder in self.assets if folder in self.mixed]
        unused = []
        for folder in near:
            for _, path in zip(range(_MAX_LEFT_OUT_SEARCHED), _walk(folder), strict=False):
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
        if folder in self.mixed:
            return set()
        return {path for path in _walk(folder) if path.suffix.lower() in MEDIA}

    def _follow(self, path: Path, starts: set[Path]) -> Iterator[Path]:
        """The files that a map or an atlas needs, or that a file of text names."""
        suffix = path.suffix.lower()
        if suffix in levels.SUFFIXES:
            with contextlib.suppress(
                GameError
            ):  # Not every .json is a map. Levels are tried later.
                for each in levels.read_maps(path):
                    yield from levels.needed_files(each)
        if suffix == ".json":
            with contextlib.suppress(GameError):  # Not every .json is an atlas either.
                yield from atlas.needs if (atlas := art.read(path)) else ()
        if suffix in DATA | {".tsx", ".tsj", ".tx", ".tj", ".tiled-project"}:
            with path.open(encoding="utf-8-sig", errors="replace") as file:
                text = file.read(_MAX_BYTES_SEARCHED)
            self.words |= words_of(text)
            for name in _names_in(text):
                yield from self._named(name, {path.parent, *starts})

    def _named(self, pattern: str, starts: set[Path]) -> Iterator[Path]:
        """The files that a name, a glob or a computed name may stand for."""
        if pattern.lower() in MEDIA:  # It is a suffix that the code adds or looks for.
            pattern = HOLE + pattern
        if not re.search(rf"/|\.[\w{HOLE}]", pattern):
            return  # A legend's "*" or "key" and a label's f"{name}" are no names of files.
        pattern = re.sub(r"(?<=\.ldtk)#.*", "", str(art.split_name(pattern)[0]))
        has_suffix = _LITERAL_SUFFIX.search(pattern) or not _WILD.search(pattern)
        for path in filter(Path.is_file, self._paths(pattern, starts)):
            suffix = path.suffix.lower()
            is_data = suffix in DATA and path.parent not in self.mixed
            if suffix not in _CODE and (has_suffix or is_data or suffix in MEDIA):
                yield path

    def _paths(self, pattern: str, starts: set[Path]) -> set[Path]:
        parts = re.split(r"[/\\]", unicodedata.normalize("NFC", pattern))
        if parts[0] == ROOT:
            starts, parts = {self.sources.root}, parts[1:]
        elif not parts[0]:
            return set()  # An absolute path is the author's own, and would not move with the game.
        elif parts[0] == HOLE and parts[1:2] and not re.search(r"\w.*\.", parts[-1]):
            # Some unknown folder is listed. That is no reason to take all that is beside the code.
            paths = self._paths("/".join([".", *parts]), starts)
            return {path for path in paths if "*" not in parts[-1] or path.parent not in self.mixed}
        # A name such as walk_{n}.png says enough by itself. In {name}.png, the name must be
        # made of words that the game has, unless a folder of art is spelled out before it.
        exact = bool(_LITERAL_SUFFIX.search(parts[-1]) and re.search(r"[^\W_].*\.", parts[-1]))
        places = {(start, False) for start in starts}
        for part in parts:
            if part not in ("", "."):
                places = {each for place in places for each in self._step(*place, part, exact)}
        return {path for path, _ in places}

    def _step(
        self, folder: Path, spelled: bool, part: str, exact: bool
    ) -> Iterator[tuple[Path, bool]]:
        """Match one part of a path. `spelled` is whether the pattern named a folder of art."""
        if part == "..":
            yield folder.parent, False
        elif not _WILD.search(part):
            if path := self._listing(folder).get(part):
                yield path, path not in self.mixed
        else:
            spans = part == "**" or part.startswith(HOLE)
            if part in ("**", HOLE):
                yield folder, spelled
            wanted = part.replace("[", "[[]").replace(HOLE, "*")
            for name, path in self._listing(folder).items():
                if folder in self.mixed and name in _NOT_FOR_PLAYERS:
                    continue
                allowed = spelled or "*" in part or self._can_spell(path)
                if (allowed or exact) and fnmatch.fnmatchcase(name, wanted):
                    yield path, spelled
                if spans and allowed and not path.is_symlink() and path.is_dir():
                    yield from self._step(path, spelled, part, exact)

    def _can_spell(self, path: Path) -> bool:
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
    """What a folder holds, without hidden files. An environment or a bundle holds nothing."""
    try:
        paths = sorted(folder.iterdir())
        marks = "pyvenv.cfg", f"_internal/{MARK}", f"Contents/Resources/{MARK}"
        if any((folder / mark).exists() for mark in marks) and not any(folder.glob("*.py")):
            return []
    except OSError:
        return []
    return [path for path in paths if not path.name.startswith((".", "__pycache__"))]


def _walk(top: Path) -> Iterator[Path]:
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


def _normal(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))


def _absolute(path: Path) -> Path:
    if not path.is_absolute():
        raise GameError(
            f"{path}: a bundle is started from any folder, so write this path as "
            f"Path(__file__).parent / {path.as_posix()!r}"
        )
    return _normal(path)


def _lay_out(paths: set[Path], sources: Sources) -> tuple[dict[str, Path], str]:
    """Give each file a place, so that paths from `__file__` and from maps stay true."""
    root, places, own = sources.root, {}, {}
    packages = [
        folder
        for name, module in list(sys.modules.items())
        if "." not in name and (folder := package_folder(module)) and folder.parent != root
    ]
    for path in paths:
        if home := next((each for each in packages if path.is_relative_to(each)), None):
            places[path.relative_to(home.parent).as_posix()] = path
        elif path.is_relative_to(real := root.resolve()):
            own[path] = root / path.relative_to(real)
        elif path.drive.casefold() != root.drive.casefold():
            raise GameError(f"{path}: is on another drive than the game; move it into {root}")
        else:
            own[path] = path
    top = Path(os.path.commonpath([root, *own.values()]))
    base = Path() if top == root else Path(_PROJECT)
    places |= {(base / seen.relative_to(top)).as_posix(): path for path, seen in own.items()}
    return dict(sorted(places.items())), (base / root.relative_to(top)).as_posix()
