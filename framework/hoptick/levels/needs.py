"""Listing the files that a level needs, so that it can be shipped or copied whole."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from hoptick.levels.model import (
    Map,
    MapObject,
    ObjectLayer,
    Record,
    TileArt,
    TileLayer,
    Value,
)


def needed_files(level: Map) -> list[Path]:
    """Return the absolute path of every file that a map needs, each once.

    These are the map's own file, its tilesets, templates, pictures and project, and each file
    that a property names, if it exists. A property may name another map, which is not opened.
    """
    named = [path for path in _named_files(level) if os.path.isfile(path)]  # noqa: PTH113 (it never raises)
    return list(dict.fromkeys(path.absolute() for path in (*level.files, *named)))


def _named_files(level: Map) -> Iterator[Path]:
    yield from _in_values(level.properties.values())
    for layer in level.layers:
        yield from _in_values(layer.properties.values())
        if isinstance(layer, TileLayer):
            for art in dict.fromkeys(t.art for stack in layer.grid.palette.values() for t in stack):
                yield from _in_art(art)
        elif isinstance(layer, ObjectLayer):
            for thing in layer.objects:
                yield from _in_object(thing)


def _in_art(art: TileArt) -> Iterator[Path]:
    yield from _in_values(art.properties.values())
    for shape in art.shapes:
        yield from _in_object(shape)


def _in_object(thing: MapObject) -> Iterator[Path]:
    yield from _in_values(thing.properties.values())
    if thing.tile:
        yield from _in_art(thing.tile.art)


def _in_values(values: Iterable[Value]) -> Iterator[Path]:
    for value in values:
        if isinstance(value, Path):
            yield value
        elif isinstance(value, Record):
            yield from _in_values(value.values())
        elif type(value) is tuple:
            yield from _in_values(value)
