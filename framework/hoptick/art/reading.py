"""Chooses the reader for a file, and keeps what was read until the file changes."""

from pathlib import Path

from hoptick.art import limits, measuring
from hoptick.art.measuring import Mask
from hoptick.art.model import Art
from hoptick.caching import MEGABYTE, ByteCache

_HEAD_BYTES = 64 * 1024  # a colour profile may come before the mark of an animated PNG

_read = ByteCache[tuple[Path, int, int], Art | None](
    64 * MEGABYTE, lambda art: art.weight if art else 0
)


def read(path: Path) -> Art | None:
    """Read an art file, or return None for a plain picture with one frame.

    Raises `GameError` if the file is damaged or past a limit.
    """
    with limits.blamed_on(path):
        status = path.stat()
        return _read.fetch((path, status.st_mtime_ns, status.st_size), lambda _: _read_anew(path))


def mask(path: Path, frame: int = 0) -> Mask:
    """Return which pixels of a frame of any bitmap show. Raises `GameError` if it is unreadable."""
    if measuring.table is not None:
        with limits.blamed_on(path):
            return measuring.looked_up(path).mask(frame)
    from PIL import Image

    if (file := read(path)) is not None:
        return Mask.of(file.image(frame))
    with limits.blamed_on(path), limits.decoding(), Image.open(path) as image:
        return Mask.of(image)


def _read_anew(path: Path) -> Art | None:
    if measuring.table is not None:
        return measuring.looked_up(path).as_art(path)
    # The readers are imported late, because a game without such files should not wait for Pillow.
    suffix = path.suffix.lower()
    if suffix in (".ase", ".aseprite"):
        from hoptick.art import aseprite

        return aseprite.read(path)
    if suffix == ".json":
        from hoptick.art import atlas

        return atlas.read(path)
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    if (
        head.startswith(b"GIF8")
        or (head.startswith(b"\x89PNG") and b"acTL" in head.partition(b"IDAT")[0])
        or (head[8:16] == b"WEBPVP8X" and b"ANIM" in head)
    ):
        from hoptick.art import animated

        return animated.read(path)
    return None
