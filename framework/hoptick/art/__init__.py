"""Reads the files that artists deliver: Aseprite files, JSON atlases and animated pictures.

Reading a file gives its frames, tags and slices. The pixels of a frame are made when it is drawn.
"""

from hoptick.art.model import Art, Slices, box_at
from hoptick.art.names import SUFFIXES, composed, natural_order, split_name
from hoptick.art.reading import read

__all__ = ["SUFFIXES", "Art", "Slices", "box_at", "composed", "natural_order", "read", "split_name"]
