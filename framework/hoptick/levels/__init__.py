"""Level files as plain data: one model behind text levels, Tiled maps and LDtk projects."""

from hoptick.levels.describe import describe
from hoptick.levels.grid import Area, Grid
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
    ObjectLayer,
    ObjectRef,
    Point,
    Polygon,
    Properties,
    Record,
    Text,
    Tile,
    TileArt,
    TileLayer,
    Value,
    ValueLayer,
)
from hoptick.levels.needs import needed_files
from hoptick.levels.reading import SUFFIXES, level_names, read_map, read_maps
from hoptick.levels.text import parse_text

__all__ = [
    "SUFFIXES",
    "Area",
    "Box",
    "Color",
    "Flip",
    "Frame",
    "Grid",
    "ImageLayer",
    "Layer",
    "Map",
    "MapObject",
    "Neighbour",
    "ObjectLayer",
    "ObjectRef",
    "Point",
    "Polygon",
    "Properties",
    "Record",
    "Text",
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
