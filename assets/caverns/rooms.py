"""Reading rooms.txt, and choosing the back wall and the plants of each room.

A room is a line with its name and settings, a line for each digit that stands for an entity with
fields, and then its rows. Its `column` and `row` count in screens of 24 x 14 tiles.
"""

import math
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

SCREEN = 24, 14
MARKS = {
    "P": "Player",
    "K": "Keeper",
    "L": "Lamp",
    "S": "Shrine",
    "D": "Door",
    "G": "Gate",
    "M": "Moth",
    "b": "Beetle",
    "f": "Bat",
    "s": "Puffcap",
    "o": "Gem",
    "c": "Crate",
    "_": "Plate",
    "t": "Torch",
    "*": "Crystal",
}


@dataclass
class Room:
    name: str
    settings: dict[str, str]
    things: dict[str, tuple[str, dict[str, str]]]
    """The class and the fields of the entity that each mark stands for."""
    rows: list[str]

    def __post_init__(self) -> None:
        self.width, self.height = len(self.rows[0]), len(self.rows)
        self.left = int(self.settings["column"]) * SCREEN[0]
        self.top = int(self.settings["row"]) * SCREEN[1]
        if {len(row) for row in self.rows} != {self.width} or self.height % SCREEN[1]:
            raise ValueError(f"{self.name} is not a whole number of screens")

    def cells(self) -> Iterator[tuple[int, int]]:
        return ((x, y) for y in range(self.height) for x in range(self.width))

    def at(self, x: int, y: int) -> str:
        """Return the mark of a cell. All beyond the room counts as rock."""
        return self.rows[y][x] if 0 <= x < self.width and 0 <= y < self.height else "#"

    def has_wall(self, x: int, y: int) -> bool:
        """Return whether there is a back wall at a cell. It clings to the rock, in patches."""
        if not (0 <= x < self.width and 0 <= y < self.height):
            return True
        u, v = self.left + x, self.top + y
        reach = 0.9 + 1.5 * math.sin(u / 3.1 + v / 4) + 1.2 * math.sin(u / 5.3 - v / 2.9)
        near = range(-3, 4)
        return self.at(x, y) == "#" or any(
            self.at(x + i, y + j) == "#" and math.hypot(i, j) <= reach for i in near for j in near
        )

    def plants(self) -> Iterator[tuple[int, int, str]]:
        """Give the cell and the name of each piece that only decorates."""
        chance = random.Random(self.name)
        for x, y in self.cells():
            if self.at(x, y) in "#%^=" or not 0 < y < self.height - 1:
                continue
            roll, is_empty = chance.random(), self.at(x, y) == "."
            if self.at(x, y + 1) == "#":
                if is_empty and roll < 0.24:
                    yield x, y, "bloom" if roll < 0.14 else "boulder"
                if chance.random() < 0.7:
                    yield x, y, "grass"
            elif self.at(x, y - 1) == "#" and roll < 0.35:
                yield x, y, "spike"
            elif self.at(x, y - 1) == "#" and roll < 0.62:
                end = y
                while self.at(x, end + 1) + self.at(x, end + 2) == ".." and chance.random() < 0.55:
                    yield x, end, "vine"
                    end += 1
                yield x, end, "vine_end"


def read_rooms() -> list[Room]:
    rooms = []
    for text in (Path(__file__).parent / "rooms.txt").read_text().split("\n\n"):
        heading, *lines = text.strip().splitlines()
        things: dict[str, tuple[str, dict[str, str]]] = {m: (k, {}) for m, k in MARKS.items()}
        while lines[0][0].isdigit():
            mark, kind, fields = lines.pop(0).split(" ", 2)
            things[mark] = kind, _settings(fields)
        name, settings = heading.split(" ", 1)
        rooms.append(Room(name.strip("[]"), _settings(settings), things, lines))
    return rooms


def _settings(text: str) -> dict[str, str]:
    return dict(re.findall(r"(\w+)=(.*?)(?= \w+=|$)", text))
