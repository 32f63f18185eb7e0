"""Levels typed as text, one character to a tile."""

import unicodedata
from array import array
from pathlib import Path

from hoptick.errors import GameError
from hoptick.levels import limits
from hoptick.levels.grid import CellRange, Chunk, Grid
from hoptick.levels.model import Map, ValueLayer

EMPTY = "."
TILE_PX = 32


def parse_text(
    text: str, name: str = "level", *, tile_size: int = TILE_PX, source: Path | None = None
) -> Map:
    """Make a `Map` from text, in which each character is a cell of `tile_size` px.

    The map has one `ValueLayer`, "marks", whose values are the characters. A dot or a space is an
    empty cell. Blanks after a row are not part of the level, and nor are blank lines around it,
    unless they are spaces for its whole width. Text that is empty, has a tab or has too many cells
    raises `GameError`.
    """
    where = source or name
    text = unicodedata.normalize("NFC", text.removeprefix("\ufeff"))
    lines = text.splitlines()
    rows = [line.rstrip() for line in lines]
    filled = [number for number, row in enumerate(rows) if row]
    if not filled:
        raise GameError(f"{where}: the level is empty")
    for number in filled:
        if "\t" in rows[number]:
            raise GameError(
                f"{where}: line {number + 1} has a tab, which could be any number of tiles wide;"
                " use spaces or dots"
            )
    width = max(map(len, rows))
    filled += [number for number, line in enumerate(lines) if line.count(" ") >= width]
    rows = rows[min(filled) : max(filled) + 1]
    height = len(rows)
    if width * height > limits.MAX_CELLS:
        raise GameError(f"{where}: has more than the limit of {limits.MAX_CELLS:,} cells")

    codes = array("I")
    palette = {ord(mark): mark for mark in sorted(set(text)) if not mark.isspace()}
    palette.pop(ord(EMPTY), None)
    code_of = dict.fromkeys({*text, EMPTY}, 0) | {mark: code for code, mark in palette.items()}
    for row in rows:
        codes.extend(map(code_of.__getitem__, row.ljust(width, EMPTY)))
    grid = Grid([Chunk(CellRange(0, 0, width, height), codes)], palette)
    return Map(
        name=name,
        source=source,
        width=width * tile_size,
        height=height * tile_size,
        tile_width=tile_size,
        tile_height=tile_size,
        layers=(ValueLayer(name="marks", grid=grid, cell_width=tile_size, cell_height=tile_size),),
        files=(source,) if source else (),
    )
