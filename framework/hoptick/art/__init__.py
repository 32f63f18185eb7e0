"""Reads the files that artists deliver: Aseprite files, JSON atlases and animated pictures.

Reading a file gives its frames, tags and slices. The pixels of a frame are made when it is drawn.
"""

from hoptick.art.measuring import Mask, bitmap_size
from hoptick.art.model import Art, Slices, box_at
from hoptick.art.names import SUFFIXES, composed, natural_order, split_name
from hoptick.art.reading import mask, read

__all__ = [
    "SUFFIXES",
    "Art",
    "Mask",
    "Slices",
    "bitmap_size",
    "box_at",
    "composed",
    "mask",
    "natural_order",
    "read",
    "split_name",
]
