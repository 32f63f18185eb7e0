"""What bundling tells the game in the browser: where it is, and what was measured natively."""

import os
import sys
from pathlib import Path

import msgspec

from hoptick.art import measuring
from hoptick.project import import_game
from hoptick.storage import naming
from hoptick.world import Game

TOP = Path("/game")
"""The folder, in Pyodide's memory, that all of a bundle's files are unpacked into."""
MANIFEST_PLACE = "hoptick/bundle.manifest"
"""It is JSON, but must not turn up when a game looks for `*.json` beside its script."""


class Picture(msgspec.Struct):
    measured: measuring.Measured
    corners: list[tuple[str, int, int]]
    """For each frame, the place of a file that a browser can decode, and its left and top there."""


class Font(msgspec.Struct):
    """A font's measures as SDL gives them. Lengths are for a size of 1 px."""

    ascent: float
    height: float
    spacing: float
    """The distance between two lines."""
    characters: list[int]
    """The code points at which it begins and ceases to have characters, in turn."""


class Manifest(msgspec.Struct):
    """Files are named by their places, which are paths relative to `TOP`."""

    module: str
    attribute: str
    root: str
    """The place that the game is imported from."""
    save_name: str
    pictures: dict[str, Picture]
    fonts: dict[str, Font]
    default_font: str | None
    """It is left out if the game has a font of its own."""

    @classmethod
    def read(cls) -> "Manifest":
        return msgspec.json.decode((TOP / MANIFEST_PLACE).read_bytes(), type=cls)

    def open_game(self) -> Game:
        """Import the bundled game."""
        measuring.table = {TOP / place: each.measured for place, each in self.pictures.items()}
        naming.bundled_name = self.save_name
        os.chdir(TOP / self.root)
        sys.path.insert(0, str(TOP / self.root))
        game: Game = getattr(import_game(self.module), self.attribute)
        return game


def place_of(path: Path) -> str:
    """Return the place of a file that the game names."""
    return path.resolve().as_posix().removeprefix(f"{TOP}/")
