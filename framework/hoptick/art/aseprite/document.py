"""The parts of an Aseprite file, with the pixels still compressed."""

from dataclasses import dataclass, field
from typing import NamedTuple

from hoptick.art.model import Box, Tag


class Pixels(NamedTuple):
    size: tuple[int, int]
    data: memoryview
    is_compressed: bool = True


class TileMap(NamedTuple):
    size: tuple[int, int]
    """In tiles."""
    data: memoryview
    bytes_per_tile: int
    number_mask: int
    flip_x_mask: int
    flip_y_mask: int
    diagonal_mask: int


class Tileset(NamedTuple):
    tile_size: tuple[int, int]
    tile_count: int
    pixels: Pixels | None
    """All the tiles in one column, or None if they are in another file."""
    first_is_empty: bool


class Cel(NamedTuple):
    """What one layer holds on one frame."""

    x: int
    y: int
    opacity: int
    z_index: int
    content: Pixels | TileMap


class Layer(NamedTuple):
    parent: int | None
    is_group: bool
    is_shown: bool
    """Whether it and all the groups around it are visible, and it is not a reference layer."""
    is_background: bool
    blend_mode: int
    opacity: int
    tileset: int | None


class Frame(NamedTuple):
    seconds: float
    cels: dict[int, Cel]
    """By the number of their layer."""
    palette: bytes
    """Red, green, blue and alpha for each of 256 colours."""


@dataclass
class Document:
    size: tuple[int, int]
    bytes_per_pixel: int
    """4 for RGBA, 2 for grey with alpha and 1 for indexed colour."""
    transparent_index: int
    composes_groups: bool
    """Whether a group is flattened by itself, and then blended with its own mode and opacity."""
    layers: list[Layer] = field(default_factory=list)
    frames: list[Frame] = field(default_factory=list)
    tilesets: dict[int, Tileset] = field(default_factory=dict)
    tags: dict[str, Tag] = field(default_factory=dict)
    slices: dict[str, dict[int, Box]] = field(default_factory=dict)
