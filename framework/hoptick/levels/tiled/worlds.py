"""A Tiled world: a `.world` file that says where each of its maps lies."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec

from hoptick.art import composed
from hoptick.levels import files, limits
from hoptick.levels.files import LevelFileError, Whole, error_context
from hoptick.levels.model import Box, Map, Point
from hoptick.levels.rooms import Listing, Room, room_of
from hoptick.levels.tiled import schema
from hoptick.levels.tiled.documents import parse
from hoptick.levels.tiled.maps import read_tiled
from hoptick.levels.tiled.properties import PropertyReader

_MAP_SUFFIXES = (".tmx", ".tmj", ".json", ".xml")


class _Entry(msgspec.Struct, rename="camel"):
    file_name: str
    x: Whole = 0
    y: Whole = 0


class _Pattern(msgspec.Struct, rename="camel"):
    regexp: str
    multiplier_x: Whole = 1
    multiplier_y: Whole = 1
    offset_x: Whole = 0
    offset_y: Whole = 0


class _World(msgspec.Struct):
    maps: list[_Entry] = []
    patterns: list[_Pattern] = []


def open_world(path: Path, data: bytes) -> dict[str, Listing]:
    """List the maps of a world by name. A map's size is its own, whatever the world recorded."""
    try:
        world = files.decode_json(data, _World)
    except msgspec.ValidationError as error:
        raise LevelFileError(f"is not a valid Tiled world: {error}") from None
    places: dict[Path, Point] = {}
    for entry in world.maps:
        places.setdefault(files.find(path, entry.file_name, "map"), Point(entry.x, entry.y))
    for pattern in world.patterns:
        with error_context(f"pattern {pattern.regexp!r}"):
            for file, place in _matches(path, pattern):
                places.setdefault(file, place)
    if not places:
        raise LevelFileError("has no maps" + ": no file fits its patterns" * bool(world.patterns))
    sources = path, *places

    def read(file: Path, name: str) -> Map:
        with files.as_game_error(file):
            level = read_tiled(file, files.read_bytes(file))
        needs = tuple(dict.fromkeys((*level.files, *sources)))
        return replace(level, name=name, world_position=places[file], files=needs)

    def describe(file: Path, name: str) -> Room:
        with files.as_game_error(file):
            record = parse(files.read_bytes(file), schema.Map)
            if record.infinite:
                return room_of(read(file, name))
            size = record.width * record.tilewidth, record.height * record.tileheight
            properties = PropertyReader(file).read(record, file, record.class_name)
        return Room(name, Box(*places[file], *size), properties)

    stems = Counter(file.stem for file in places)
    listed = {}
    for file in places:
        name = composed(file.stem if stems[file.stem] == 1 else _relative_name(file, path))
        listed[name] = Listing(partial(read, file, name), partial(describe, file, name))
    return listed


def _relative_name(file: Path, world: Path) -> str:
    folder = files.relative_path(world, ".")
    return Path(os.path.relpath(file, folder) if file.drive == folder.drive else file).as_posix()


def _matches(world: Path, pattern: _Pattern) -> Iterator[tuple[Path, Point]]:
    """Yield the maps beside a world whose names fit a pattern, and where it puts them."""
    try:
        regexp = re.compile(pattern.regexp)
    except (re.error, OverflowError) as error:
        raise LevelFileError(f"is not a regular expression: {error}") from None
    if regexp.groups != 2:
        raise LevelFileError("needs two groups in brackets, for the x and the y")
    for file in sorted(files.relative_path(world, ".").iterdir()):
        if file.suffix.lower() in _MAP_SUFFIXES and (found := regexp.search(file.name)):
            try:
                x = int(found[1]) * pattern.multiplier_x + pattern.offset_x
                y = int(found[2]) * pattern.multiplier_y + pattern.offset_y
            except (TypeError, ValueError):
                raise LevelFileError(f"finds no two whole numbers in {file.name!r}") from None
            if max(abs(x), abs(y)) > limits.MAX_COORDINATE:
                raise LevelFileError(f"puts {file.name!r} past {limits.MAX_COORDINATE:g} px")
            yield file, Point(x, y)
