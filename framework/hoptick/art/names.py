"""How a name such as "hero.aseprite#run" points into a file."""

import re
import unicodedata
from pathlib import Path

SUFFIXES = (".ase", ".aseprite", ".json")
"""Those of the files that hold tags or named frames."""
_PART = re.compile(f"(.*?(?:{'|'.join(map(re.escape, SUFFIXES))}))#(.*)", re.IGNORECASE | re.DOTALL)


def split_name(name: str | Path) -> tuple[str | Path, str | None]:
    """Return the file in a picture's name, and the tag or frame name after its `#`, if any."""
    found = _PART.fullmatch(name.as_posix() if isinstance(name, Path) else name)
    if found is None:
        return name, None
    return (Path(found[1]) if isinstance(name, Path) else found[1]), found[2]


def natural_order(name: str) -> list[str | tuple[int, str]]:
    """Return a key that sorts walk_2 before walk_10."""
    parts = re.split(r"0*([0-9]+)", name)
    return [(len(part), part) if place % 2 else part for place, part in enumerate(parts)]


def composed(name: str) -> str:
    """Return `name` with each accent joined to its letter. macOS may store the two apart."""
    return unicodedata.normalize("NFC", name)
