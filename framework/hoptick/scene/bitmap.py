"""Pictures that are made in code."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Self

from hoptick.errors import GameError
from hoptick.scene.colors import ColorLike, rgba

if TYPE_CHECKING:
    from PIL.Image import Image

_MAX_SIDE_PX = 8192
_CLEAR = bytes(4)


class Bitmap:
    '''A picture that is made in code. Use it wherever a sprite or a particle takes a file's name.

        GEM = Bitmap(
            """
            .##.
            #oo#
            .##.
            """,
            {"#": "navy", "o": "cyan"},
        )
        world.show(Sprite(GEM, scale_x=8, scale_y=8))

    `source` is a text with one character for each pixel, and `palette` gives their colours. A dot
    or a space that the palette lacks is transparent. `source` can also be rows of colours, in
    which None is transparent, or a Pillow image. Short rows are transparent at their ends.

    A bitmap never changes: to show other pixels, assign a new one to `sprite.picture`. Raises
    `GameError` if a character has no colour, or if a side is not from 1 to 8,192 px.
    '''

    __slots__ = ("__weakref__", "_rgba", "_size")

    def __init__(
        self,
        source: str | Sequence[Sequence[ColorLike | None]] | Image,
        palette: Mapping[str, ColorLike | None] | None = None,
    ) -> None:
        if hasattr(source, "getbands"):
            self._size: tuple[int, int] = _checked(*source.size)  # type: ignore[union-attr]
            self._rgba: bytes = source.convert("RGBA").tobytes()  # type: ignore[union-attr]
            return
        rows = (
            textwrap.dedent(source).strip("\n").splitlines() if isinstance(source, str) else source
        )
        if not (isinstance(rows, Sequence) and all(isinstance(row, Sequence) for row in rows)):
            raise GameError(
                "a Bitmap is made from a text and a palette, from a list of rows of colours, or "
                f"from a Pillow image, not from {source!r:.60}"
            )
        width, _ = self._size = _checked(max(map(len, rows), default=0), len(rows))
        self._rgba = b"".join(
            b"".join(map(_pixel, _colors_of(row, palette or {}))).ljust(4 * width, b"\0")
            for row in rows
        )

    @property
    def size(self) -> tuple[int, int]:
        """Its width and height in px."""
        return self._size

    def __deepcopy__(self, _memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        return f"<Bitmap {self._size[0]} x {self._size[1]}>"


def _checked(width: int, height: int) -> tuple[int, int]:
    if not (0 < width <= _MAX_SIDE_PX and 0 < height <= _MAX_SIDE_PX):
        raise GameError(f"a Bitmap has 1 to {_MAX_SIDE_PX:,} px a side, not {width} x {height}")
    return width, height


def _colors_of(
    row: Sequence[ColorLike | None], palette: Mapping[str, ColorLike | None]
) -> Sequence[ColorLike | None]:
    if not isinstance(row, str):
        return row
    if missing := set(row) - {".", " ", *palette}:
        raise GameError(
            f"a Bitmap has no colour for {min(missing)!r}: give it a palette after its text, "
            f"such as {{{min(missing)!r}: 'red'}}"
        )
    return [palette.get(character) for character in row]


def _pixel(color: ColorLike | None) -> bytes:
    return _CLEAR if color is None else bytes(rgba(color))
