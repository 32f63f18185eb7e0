"""The terrain of a level's rooms, each loaded when something comes near it.

A room's terrain depends only on its map and on the tiles that were changed. So rooms can be
loaded and dropped at any time, even by a ray or a shadow, and no body's path depends on that.
"""

from collections.abc import Iterator
from typing import NamedTuple

from hoptick.levels import Box, Room
from hoptick.levels.shapes import corners
from hoptick.physics import Block
from hoptick.physics.kernel.terrain import CELL, Terrain, cells_of
from hoptick.scheduler.stalls import may_be_slow
from hoptick.world.core.world import World
from hoptick.world.loading.classify import ClassifiedMap
from hoptick.world.loading.layers import lay_map
from hoptick.world.loading.legend import SOLID
from hoptick.world.loading.playable import scale_of
from hoptick.world.loading.room_maps import RoomMaps
from hoptick.world.tiles.editing import Rect
from hoptick.world.tiles.layer import TerrainLayer
from hoptick.world.tiles.terrain import Section
from hoptick.world.tiles.tile import Tile

_OVERHANG_PX = 32  # A room's colliders count as far as this outside it.
_KEPT_PX = 256  # Rooms this near to the hero's stay loaded.
_EVERYWHERE = -2e9, -2e9, 2e9, 2e9


class LoadedRoom(NamedTuple):
    classified: ClassifiedMap
    section: Section
    layers: list[TerrainLayer]


def edges(room: Room, margin: float = 0) -> Rect:
    left, top, width, height = room.bounds
    return left - margin, top - margin, left + width + margin, top + height + margin


def plane_of(room: Room) -> tuple[str, int]:
    """Return what rooms have in common if the hero can walk from one to another."""
    return room.world, room.depth


class RoomTerrain:
    """Gives a world's space and tiles the rooms of one plane: one LDtk world, at one depth."""

    def __init__(self, world: World, maps: RoomMaps) -> None:
        self._world, self._maps = world, maps
        self.loaded: dict[str, LoadedRoom] = {}
        self.plane: tuple[str, int] | None = None
        self._edges: list[tuple[float, float, float, float, Room]] = []
        self._side_walls = Terrain()
        self._terrain = world.space._broadphase.terrain
        self._terrain.parts, world._tiles.room_layers = self._parts, self._layers

    def use_plane_of(self, room: Room) -> None:
        if plane_of(room) != self.plane:
            self.plane, rooms = plane_of(room), self._maps.rooms.values()
            self._edges = [(*edges(each), each) for each in rooms if plane_of(each) == self.plane]
            lefts, tops, rights, bottoms, _ = zip(*self._edges, strict=True)
            whole = min(lefts), min(tops), max(rights), max(bottoms)
            self._world.space._pathfinder.keep_within(whole)
            self._side_walls = Terrain()
            if self._maps.is_foreign:
                for box in self._open_sides(scale_of(self._maps.home)):
                    self._side_walls.add(Block([corners(box)]))
            self._forget_shapes()
            for body in self._world.space._bodies:
                body._near = None

    def rooms_in(self, left: float, top: float, right: float, bottom: float) -> list[Room]:
        """Return the rooms that reach into a rectangle. Their right and bottom edges are out."""
        return [
            room
            for x0, y0, x1, y1, room in self._edges
            if x0 <= right and left < x1 and y0 <= bottom and top < y1
        ]

    def load(self, room: Room) -> LoadedRoom:
        if room.name not in self.loaded:
            world, home = self._world, self._maps.home
            with may_be_slow():
                classified = home if home.map.name == room.name else self._maps.classified(room)
                section = Section(world.space, world.scene, is_room=True)
                layers = lay_map(world, section, classified, room.name, self._next_door)
            self.loaded[room.name] = LoadedRoom(classified, section, layers)
        return self.loaded[room.name]

    def drop_far_from(self, room: Room) -> None:
        """Forget the rooms that are not near this one, unless they are shown or were changed."""
        near = {each.name for each in self.rooms_in(*edges(room, _KEPT_PX))}
        for name, (_, section, layers) in list(self.loaded.items()):
            if name not in near and not section.is_shown and not any(it.changes for it in layers):
                del self.loaded[name]
        self._forget_shapes()

    def _forget_shapes(self) -> None:
        """Drop the collision shapes and the paths that were worked out, and wake no body."""
        self._terrain.forget(cells_of(*_EVERYWHERE, CELL))
        self._world.space._pathfinder.forget(_EVERYWHERE)

    def _parts(self, rect: Rect) -> list[Terrain]:
        (left, top, right, bottom), px = rect, _OVERHANG_PX
        rooms = self.rooms_in(left - px, top - px, right + px, bottom + px)
        return [*(self.load(room).section.terrain for room in rooms), self._side_walls]

    def _layers(self, rect: Rect) -> list[TerrainLayer]:
        return [layer for room in self.rooms_in(*rect) for layer in self.load(room).layers]

    def _next_door(self, x: float, y: float) -> Tile | None:
        """Return the tile that autotiling sees at a point just outside a room."""
        return self._world._tiles.at(x, y) if self.rooms_in(x, y, x, y) else SOLID

    def _open_sides(self, thickness: float) -> Iterator[Box]:
        """Yield a wall for each stretch of a room's side that leads to no other room."""
        for left, top, right, bottom, _ in self._edges:
            for x in left - thickness, right:
                y, end = 2 * top - bottom, 2 * bottom - top
                beside = self.rooms_in(x + 0.5, y, x + thickness - 0.5, end)
                for start, stop in [*sorted(edges(each)[1::2] for each in beside), (end, end)]:
                    if y < start and y < bottom and top < start:
                        yield Box(x, y, thickness, start - y)
                    y = max(y, stop)
