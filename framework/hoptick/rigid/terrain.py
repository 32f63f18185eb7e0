"""The solver's copy of the terrain, which is made in chunks wherever rigid bodies go."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable

import pymunk

from hoptick.physics.blocks import Rect
from hoptick.physics.kernel.boxes import ONE_WAY, Box, Shape
from hoptick.physics.kernel.terrain import Terrain, bounds, cells_of, cells_overlap, keys
from hoptick.physics.space import _outline
from hoptick.rigid.twins import FILTERED, GROUND, Sources

_CHUNK_PX = 512.0
_SPARE_CHUNKS = 64
_SOLID_BIT = 1
_ONLY_SOLID = pymunk.ShapeFilter(mask=_SOLID_BIT)

Chunk = tuple[int, int]


class Ground:
    """Keeps static shapes in the solver for the terrain that is near any body of the solver."""

    def __init__(self, terrain: Terrain, solver: pymunk.Space, sources: Sources) -> None:
        self._terrain, self._solver, self._sources = terrain, solver, sources
        self._chunks: dict[Chunk, list[Hashable]] = {}
        # A piece may reach into several chunks, and is in the solver once.
        self._pieces: dict[Hashable, pymunk.Shape] = {}
        self._uses: Counter[Hashable] = Counter()
        self._outdated: dict[Chunk, None] = {}
        self._room = _SPARE_CHUNKS

    def forget(self, rect: Rect) -> None:
        span = cells_of(*rect, _CHUNK_PX)
        self._outdated |= {key: None for key in self._chunks if cells_overlap((*key, *key), span)}

    def cover(self, moved: Iterable[Box], everyone: Iterable[Box]) -> None:
        """Load what the boxes that have moved need, and at times drop what no box needs."""
        for chunk in [*self._outdated, *(key for key in _near(moved) if key not in self._chunks)]:
            self._load(chunk)
        self._outdated.clear()
        if len(self._chunks) > self._room:
            needed = _near(everyone)
            for chunk in [key for key in self._chunks if key not in needed]:
                self._release(self._chunks.pop(chunk))
            self._room = 2 * len(self._chunks) + _SPARE_CHUNKS

    def _load(self, chunk: Chunk) -> None:
        left, top = chunk[0] * _CHUNK_PX, chunk[1] * _CHUNK_PX
        old, self._chunks[chunk] = self._chunks.get(chunk, []), []
        patch = self._terrain.gather((left, top, left + _CHUNK_PX, top + _CHUNK_PX))
        for piece in patch.solids:
            corners = tuple(_outline(piece))
            key = corners, piece._stops, piece._category, piece._surface
            self._chunks[chunk].append(key)
            self._uses[key] += 1
            if key not in self._pieces:
                shape = self._pieces[key] = pymunk.Poly(self._solver.static_body, corners)
                shape.friction = shape.elasticity = 1
                shape.collision_type = FILTERED if piece._stops == ONE_WAY else GROUND
                shape.filter = pymunk.ShapeFilter(categories=1 + (piece._stops == ONE_WAY))
                self._sources[shape] = piece
                self._solver.add(shape)
        self._release(old)

    def _release(self, pieces: list[Hashable]) -> None:
        for key in pieces:
            self._uses[key] -= 1
            if not self._uses[key]:
                self._solver.remove(shape := self._pieces.pop(key))
                del self._uses[key], self._sources[shape]

    def is_seam(self, body: Box, piece: Shape, arbiter: pymunk.Arbiter, is_first: bool) -> bool:
        """Return whether a contact is with a face or corner of `piece` that its neighbour hides."""
        contacts = arbiter.contact_point_set
        normal = contacts.normal if is_first else -contacts.normal
        corners = [pymunk.Vec2d(*corner) for corner in _outline(piece)]
        left, top, right, bottom = bounds(piece)
        heights = sorted(normal.dot(corner) for corner in set(corners))
        is_face = heights[-1] - heights[-2] < 1e-9 * (right - left + bottom - top)
        for contact in contacts.points:
            point = contact.point_a if is_first else contact.point_b
            if is_face:  # Is there terrain just outside it?
                middle = sum(corners[1:], corners[0]) / len(corners)
                along = normal.perpendicular()
                inward = along * (0.01 if along.dot(middle - point) > 0 else -0.01)
                probe, radius = point + normal * 0.05 + inward, 1e-9
            else:  # Would a small ball that rests on the corner be in the terrain?
                probe, radius = point + normal, 1 - 1e-6
            if not self._is_solid(probe, radius):
                return False
        return not self._is_solid((body._x, body._y), 0)  # Any face may push out a buried body.

    def _is_solid(self, point: tuple[float, float], radius: float) -> bool:
        return self._solver.point_query_nearest(point, radius, _ONLY_SOLID) is not None


def _near(boxes: Iterable[Box]) -> dict[Chunk, None]:
    """Return the chunks that hold the broadphase cells of these boxes."""
    found: dict[Chunk, None] = {}
    for box in boxes:
        if box._cells:
            left, right = box._indexed_left - box._half_width, box._indexed_right + box._half_width
            top, low = box._indexed_top - box._half_height, box._indexed_bottom + box._half_height
            found |= dict.fromkeys(keys(cells_of(left, top, right, low, _CHUNK_PX)))
    return found
