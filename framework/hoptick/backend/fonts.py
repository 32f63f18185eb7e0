"""Measures a font file, for a back end that has no SDL to ask."""

import io
import itertools
from pathlib import Path

import pygame
import pygame.freetype

from hoptick.errors import GameError

DEFAULT_FONT = Path(pygame.__file__).with_name("freesansbold.ttf")
_LARGE_PX = 2048
_CODES = (range(1, 0xD800), range(0xE000, 0x30000))  # without the surrogates


def measure(path: Path) -> tuple[float, float, float, list[int]]:
    """Return a font's ascent, height and line spacing at a size of 1 px, and its characters.

    Those are given as the code points at which it begins and ceases to have them, in turn.
    """
    pygame.font.init()
    pygame.freetype.init()
    try:
        data = path.read_bytes()
        font, face = (
            pygame.font.Font(io.BytesIO(data), _LARGE_PX),
            pygame.freetype.Font(io.BytesIO(data), 8),
        )
        lengths = font.get_ascent(), font.get_height(), font.get_linesize()
    except (OSError, pygame.error) as error:
        raise GameError(f"{path}: cannot read this font ({error}); use TTF or OTF") from None
    # pygame takes U+FEFF and U+FFFE for byte order marks, and refuses them.
    codes = [code for code in itertools.chain(*_CODES) if code not in (0xFEFF, 0xFFFE)]
    metrics = face.get_metrics("".join(map(chr, codes)))
    present = {code for code, found in zip(codes, metrics, strict=True) if found}
    ascent, height, spacing = (length / _LARGE_PX for length in lengths)
    return ascent, height, spacing, sorted(present ^ {code + 1 for code in present})
