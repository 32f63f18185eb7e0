"""Aseprite's own files, as docs/ase-file-specs.md in Aseprite's repository describes them."""

import functools
from pathlib import Path

from hoptick.art import limits
from hoptick.art.aseprite.flattening import flatten
from hoptick.art.aseprite.parsing import parse
from hoptick.art.model import Art, Frame


def read(path: Path) -> Art:
    data = limits.read_bytes(path)
    document = parse(data)
    return Art(
        path,
        [Frame(document.size, frame.seconds) for frame in document.frames],
        functools.partial(flatten, document),
        weight=len(data) + 512 * sum(1 + len(frame.cels) for frame in document.frames),
        tags=document.tags,
        slices=document.slices,
    )
