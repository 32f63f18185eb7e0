"""Read text levels, Tiled maps and LDtk projects into one plain data model, `Map`."""

from hoptick.levels.describe import describe
from hoptick.levels.grid import CellRange, Grid
from hoptick.levels.model import (
    Box,
    Color,
    Flip,
    Frame,
    ImageLayer,
    Layer,
    Map,
    MapObject,
    Neighbour,
    NineSlice,
    ObjectLayer,
    ObjectRef,
    Outline,
    Point,
    Properties,
    Record,
    TextBlock,
    Tile,
    TileArt,
    TileLayer,
    Value,
    ValueLayer,
)
from hoptick.levels.needs import needed_files
from hoptick.levels.reading import SUFFIXES, level_names, read_map, read_maps
from hoptick.levels.rooms import Room
from hoptick.levels.text import parse_text

__all__ = [
    "SUFFIXES",
    "Box",
    "CellRange",
    "Color",
    "Flip",
    "Frame",
    "Grid",
    "ImageLayer",
    "Layer",
    "Map",
    "MapObject",
    "Neighbour",
    "NineSlice",
    "ObjectLayer",
    "ObjectRef",
    "Outline",
    "Point",
    "Properties",
    "Record",
    "Room",
    "TextBlock",
    "Tile",
    "TileArt",
    "TileLayer",
    "Value",
    "ValueLayer",
    "describe",
    "level_names",
    "needed_files",
    "parse_text",
    "read_map",
    "read_maps",
]
