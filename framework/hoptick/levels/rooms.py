"""Rooms: maps that lie side by side in one world, and share its coordinates."""

import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from hoptick.errors import MistakeError
from hoptick.levels.model import (
    Box,
    Layer,
    Map,
    MapObject,
    ObjectLayer,
    ObjectRef,
    Point,
    Properties,
    Value,
)
from hoptick.levels.text import TILE_PX, parse_text

TextRooms = Mapping[str, tuple[int, int, str]]
"""The column and row of each room's top-left corner, and its rows of text, by its name."""


@dataclass(frozen=True)
class Room:
    """One room of a level, as `world.room`, `world.rooms` and `world.enters` give it."""

    name: str
    """The name of its LDtk level, of its Tiled map's file without the suffix, or in `rooms`."""
    bounds: Box
    """Where it lies in the world, in px."""
    properties: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """The fields of its LDtk level, or the custom properties of its Tiled map."""
    world: str = ""
    """The name of the LDtk world that holds it, or "". Only a door leads to another world."""
    depth: int = 0
    """Its depth in that LDtk world. Only a door leads to another depth."""

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str):
            raise MistakeError(f"a room is never equal to text: write `room.name == {other!r}`")
        return isinstance(other, Room) and vars(self) == vars(other)


class Listing(NamedTuple):
    """One level of a file, which has not been read yet."""

    read: Callable[[], Map]
    """Reads it by itself, in its own coordinates."""
    describe: Callable[[], Room]
    """Reads only what a `Room` holds."""

    @classmethod
    def of(cls, read: Callable[[], Map]) -> "Listing":
        """List a map that can be described only by reading all of it."""
        return cls(read, lambda: room_of(read()))

    def read_in_place(self) -> Map:
        """Read it, and move all that it holds to where it lies in its world."""
        level = self.read()
        (x, y), name = level.world_position, level.name
        return replace(
            level,
            left=level.left + int(x),
            top=level.top + int(y),
            layers=tuple(_moved_layer(layer, level.world_position, name) for layer in level.layers),
            properties=moved_properties(level.properties, level.world_position, name),
        )


def room_of(level: Map) -> Room:
    x, y = level.world_position
    bounds = Box(level.left + x, level.top + y, level.width, level.height)
    return Room(level.name, bounds, level.properties)


def check_text_rooms(rooms: object, source: object) -> None:
    """Raise `MistakeError` unless `rooms` describes rooms of text, for a level with no source."""
    example = '`Level(rooms={"hall": (0, 0, HALL), "cave": (20, 0, CAVE)})`'
    if source is not None or not (isinstance(rooms, Mapping) and rooms):
        raise MistakeError(f'rooms are given as `Level("world.ldtk", rooms=True)` or {example}')
    for name, room in rooms.items():
        match name, room:
            case str(), (int(), int(), str()) if name:
                continue
        raise MistakeError(f"the room {name!r} needs a name, a column, a row and text: {example}")
    # Comparing each room with the next finds rooms that are numbered 0, 1, 2 or share one place.
    for (first, one), (second, other) in pairwise(rooms.items()):
        left, top, width, height = _cells_of(*one)
        x, y = _cells_of(*other).centre
        if left < x < left + width and top < y < top + height:
            raise MistakeError(
                f"the room {second!r} lies on top of {first!r}: the two numbers count tiles, so "
                f"the room to the right of {first!r} begins at column {left + width}"
            )


def _cells_of(column: int, row: int, text: str) -> Box:
    lines = textwrap.dedent(text).strip("\r\n").splitlines()
    return Box(column, row, max(map(len, lines), default=0), len(lines))


def list_text_rooms(rooms: TextRooms) -> dict[str, Listing]:
    def read(name: str, column: int, row: int, text: str) -> Map:
        level = parse_text(textwrap.dedent(text), name)
        return replace(level, world_position=Point(column * TILE_PX, row * TILE_PX))

    return {name: Listing.of(partial(read, name, *room)) for name, room in rooms.items()}


def moved_properties(properties: Properties, by: Point, room: str) -> Properties:
    """Move the points among some properties, and make each reference name its room."""

    def moved(value: Value) -> Value:
        if isinstance(value, Point):
            return _plus(value, by)
        if isinstance(value, ObjectRef):
            return ObjectRef(value.id, value.level or room)
        return tuple(map(moved, value)) if type(value) is tuple else value

    return {name: moved(value) for name, value in properties.items()}


def _moved_layer(layer: Layer, by: Point, room: str) -> Layer:
    # A scaled layer shrinks towards the world's (0, 0), so it must start from further away.
    scaled = Point(by.x / layer.parallax_scale, by.y / layer.parallax_scale)
    layer = replace(
        layer,
        offset=_plus(layer.offset, scaled),
        parallax_origin=_plus(layer.parallax_origin, by),
        clip=layer.clip and _moved_box(layer.clip, scaled),
    )
    if isinstance(layer, ObjectLayer):
        return replace(layer, objects=tuple(_moved_object(it, by, room) for it in layer.objects))
    return layer


def _moved_object(thing: MapObject, by: Point, room: str) -> MapObject:
    return replace(
        thing,
        bounds=_moved_box(thing.bounds, by),
        position=_plus(thing.position, by),
        points=tuple(_plus(point, by) for point in thing.points),
        properties=moved_properties(thing.properties, by, room),
    )


def _moved_box(box: Box, by: Point) -> Box:
    return box._replace(left=box.left + by.x, top=box.top + by.y)


def _plus(point: Point, by: Point) -> Point:
    return Point(point.x + by.x, point.y + by.y)
