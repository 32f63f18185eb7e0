"""How large an art file may be, and how its faults become one line that names it."""

import contextlib
import warnings
from collections.abc import Iterator
from pathlib import Path

from hoptick.errors import GameError

MOST_BYTES = 2**28
MOST_JSON_BYTES = 2**25
MOST_PIXELS = 2**26
"""In one frame, cel, tileset or page of an atlas."""
MOST_PIXELS_DECODED = 2**28
"""In all the layers of one Aseprite frame, or in all the frames of an animated picture."""
MOST_FRAMES = 2**16
MOST_CHUNKS = 2**20
MOST_TILES = 2**20
"""In all the tile maps of one Aseprite frame."""
MOST_NESTING = 64


class BadFile(Exception):
    """Says what is wrong with a file. `blamed_on` adds the file's name."""


@contextlib.contextmanager
def blamed_on(path: Path) -> Iterator[None]:
    """Turn `BadFile` and the system's refusals into a `GameError` that names `path`."""
    try:
        yield
    except (BadFile, OSError) as error:
        cause = " ".join(str(getattr(error, "strerror", None) or error).split())
        raise GameError(f"{path}: cannot read this picture: {cause}") from None


@contextlib.contextmanager
def decoding() -> Iterator[None]:
    """Turn the many errors that Pillow raises for a bad file into `BadFile`."""
    from PIL import Image, UnidentifiedImageError

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # we check sizes ourselves, against lower limits
            yield
    except BadFile:
        raise
    except Image.DecompressionBombError:
        raise BadFile(f"it is past the limit of {MOST_PIXELS:,} pixels") from None
    except UnidentifiedImageError:
        raise BadFile("it is damaged, or not in a known format") from None
    except Exception as error:
        raise BadFile(f"it is damaged ({error})") from None


def check_count(count: int, most: int, what: str) -> None:
    if count > most:
        raise BadFile(f"it has {count:,} {what}, and the limit is {most:,}")


def check_size(size: tuple[int, int], what: str) -> None:
    width, height = size
    if max(width * height, width, height) > MOST_PIXELS:
        raise BadFile(
            f"{what} is {width:,} x {height:,} px, past the limit of {MOST_PIXELS:,} pixels"
        )


def read_bytes(path: Path, most: int = MOST_BYTES) -> bytes:
    check_count(path.stat().st_size, most, "bytes")
    if not path.is_file():
        raise BadFile("it is not a file")
    data = path.read_bytes()
    if not data:
        raise BadFile("the file is empty")
    if data.startswith(b"version https://git-lfs"):
        raise BadFile("it is a Git LFS pointer, so run `git lfs pull`")
    return data
