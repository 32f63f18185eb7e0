"""Questions about a place or a line."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast, overload

from hoptick.errors import GameError
from hoptick.physics.blocks import Point, Polygon
from hoptick.physics.kernel.boxes import EPS, ONE_WAY, OPEN, SOLID, Box, Shape, by_order, overlap
from hoptick.physics.kernel.broadphase import FARTHEST, Broadphase
from hoptick.physics.kernel.terrain import CELL, bounds
from hoptick.physics.names import Vocabulary
from hoptick.physics.touches import Group, Kind

if TYPE_CHECKING:
    from hoptick.physics.body import Body

T = TypeVar("T")

_FEW = 16
_EVEN_STRIDES = 128


class Hit(NamedTuple):
    """Where a ray ended. One that starts inside something has distance 0 and normal (0, 0)."""

    point: Point
    normal: Point
    distance: float
    owner: Any
    """None for terrain."""


class Queries:
    """The part of a `Space` that answers questions."""

    def __init__(self) -> None:
        self.index = Broadphase()
        self._vocabulary = Vocabulary()
        self._bodies: dict[Body, None] = {}
        self._groups: dict[Kind, Group] = {}

    def _group(self, kind: Kind) -> Group:
        """The bodies of a kind. Raises `MistakeError` if the kind is a likely slip."""
        if not isinstance(kind, type | str) or kind not in self._groups:
            self._vocabulary.check_kind(kind)
            self._groups[kind] = Group(kind, self._bodies)
        return self._groups[kind]

    @overload
    def overlapping(
        self, left: float, top: float, right: float, bottom: float, kind: type[T]
    ) -> list[T]: ...
    @overload
    def overlapping(
        self, left: float, top: float, right: float, bottom: float, kind: str | None = None
    ) -> list[Any]: ...
    def overlapping(
        self, left: float, top: float, right: float, bottom: float, kind: Kind | None = None
    ) -> list[Any]:
        """The owners of the bodies that reach into a rectangle, oldest first."""
        left, top, right, bottom = clamped(left, top, right, bottom)
        members = self._bodies if kind is None else self._group(kind).members
        found = [
            box
            for box in self.index.boxes_in(left, top, right, bottom)
            if box in members
            and left + EPS - box._half_width < box._x < right - EPS + box._half_width
            and top + EPS - box._half_height < box._y < bottom - EPS + box._half_height
        ]
        return [_owner(box) for box in sorted(found, key=by_order)]

    def solid_at(self, x: float, y: float) -> bool:
        """Whether a point is in or on solid terrain or a solid body. One-way ones don't count."""
        rect = clamped(x, y, x, y)
        for shape in (*self.index.terrain.within(*rect).solids, *self.index.boxes_in(*rect)):
            if shape._stops == SOLID and overlap(shape, x, y, 2 * EPS, 2 * EPS):
                return True
        return False

    @overload
    def nearest(self, x: float, y: float, kind: type[T], within: float = ...) -> T | None: ...
    @overload
    def nearest(self, x: float, y: float, kind: str, within: float = ...) -> Any: ...
    def nearest(self, x: float, y: float, kind: Kind, within: float = math.inf) -> Any:
        """The owner of the body of that kind whose box is nearest. Of equals, the oldest."""
        x, y, within = clamped(x, y, within)
        members = self._group(kind).members
        radius = CELL / 4
        while len(members) > _FEW * (radius / CELL) ** 2 + _FEW:
            near = self.index.boxes_in(x - radius, y - radius, x + radius, y + radius)
            best, distance = _nearest(near.keys() & members.keys(), x, y)
            if radius >= within or distance <= radius:
                break
            radius *= 2
        else:
            best, distance = _nearest(members, x, y)
        return _owner(best) if best is not None and distance <= within else None

    def ray(
        self, start: Point, end: Point, kind: Kind | None = None, ignore: object = None
    ) -> Hit | None:
        """The first thing on a line: terrain, or a body of that kind (if None, a solid one).

        `ignore` is a body or an owner to pass through. One-way things count only from above,
        or only from below if `ignore` is a body whose gravity pulls up.
        """
        x, y, dx, dy = *start, end[0] - start[0], end[1] - start[1]
        if not all(abs(each) <= FARTHEST for each in (*start, *end)):
            raise GameError(f"a ray must stay within {FARTHEST:g} px, unlike {start} to {end}")
        length = math.sqrt(dx * dx + dy * dy)
        members = None if kind is None else self._group(kind).members
        down = ignore._down if isinstance(ignore, Box) else 1.0
        best: tuple[float, Point, Shape] | None = None
        for near, far in _strides(length):
            left, right = sorted((x + dx * near, x + dx * far))
            top, bottom = sorted((y + dy * near, y + dy * far))
            boxes = [
                box
                for box in self.index.boxes_in(left, top, right, bottom)
                if (box._stops != OPEN if members is None else box in members)
                and (ignore is None or (box is not ignore and _owner(box) is not ignore))
            ]
            boxes.sort(key=by_order)
            for shape in (*self.index.terrain.within(left, top, right, bottom).solids, *boxes):
                wide, high = shape._half_width + 1.0, shape._half_height + 1.0
                if not (
                    left - wide < shape._x < right + wide and top - high < shape._y < bottom + high
                ):
                    continue
                entry = _entry(shape, x, y, dx, dy, down)
                if entry is not None and (best is None or entry[0] < best[0]):
                    best = *entry, shape
            if best is not None and best[0] <= far:
                part, normal, shape = best
                return Hit((x + dx * part, y + dy * part), normal, length * part, _owner(shape))
        return None

    def pieces(
        self, left: float, top: float, right: float, bottom: float
    ) -> list[tuple[Polygon, str]]:
        """The terrain in and around a rectangle: outlines with "solid", "one_way" or a zone."""
        patch = self.index.terrain.within(*clamped(left, top, right, bottom))
        found = [(each, "solid" if each._stops == SOLID else "one_way") for each in patch.solids]
        found += [(each, each._zone) for each in patch.zones]
        return list(dict.fromkeys((_outline(shape), name) for shape, name in found))


def clamped(*numbers: float) -> Sequence[float]:
    """The numbers, with infinities brought in to just past where anything can be."""
    size = sum(map(abs, numbers))
    if size <= FARTHEST:
        return numbers
    if math.isnan(size):
        raise GameError(f"a place or a distance is not a number: {numbers}")
    return [min(max(each, -4 * FARTHEST), 4 * FARTHEST) for each in numbers]


def _owner(shape: Shape) -> Any:
    return cast("Body", shape).owner if isinstance(shape, Box) else None


def _nearest(boxes: Iterable[Box], x: float, y: float) -> tuple[Box | None, float]:
    best, least = None, math.inf
    for box in boxes:
        dx, dy = abs(box._x - x) - box._half_width, abs(box._y - y) - box._half_height
        if dx <= least and dy <= least:
            distance = math.sqrt((dx * dx if dx > 0 else 0.0) + (dy * dy if dy > 0 else 0.0))
            if best is None or (distance, box._order) < (least, best._order):
                best, least = box, distance
    return best, least


def _strides(length: float) -> Iterator[tuple[float, float]]:
    """Parts of a line, as fractions: short ones, so that a near hit is cheap, then ever longer."""
    done = 0.0
    while (ahead := done + (CELL if done < CELL * _EVEN_STRIDES else done / 16)) < length:
        yield done / length, ahead / length
        done = ahead
    yield (done / length if done else 0.0), 1.0


def _outline(shape: Shape) -> Polygon:
    left, top, right, bottom = bounds(shape)
    if (slant := shape._slope) is None:
        return (left, top), (right, top), (right, bottom), (left, bottom)
    tops = (left, slant.top_at(left)), (right, slant.top_at(right))
    return *tops, (right, slant.bottom_at(right)), (left, slant.bottom_at(left))


def _entry(
    shape: Shape, x: float, y: float, dx: float, dy: float, down: float
) -> tuple[float, Point] | None:
    """How far along a line it enters a shape, and the normal there (Cyrus-Beck clipping)."""
    left, top, right, bottom = bounds(shape)
    rise = fall = 0.0
    if (slant := shape._slope) is not None:
        top, rise, bottom, fall = slant.top, slant.top_slope, slant.bottom, slant.bottom_slope
    sides = (
        (rise, -1.0, top - y + rise * (x - left)),
        (-fall, 1.0, y - bottom - fall * (x - left)),
        (-1.0, 0.0, left - x),
        (1.0, 0.0, x - right),
    )
    enter, leave, normal = 0.0, math.inf, (0.0, 0.0)
    for nx, ny, outside in sides:
        speed = nx * dx + ny * dy
        if speed > 0:
            leave = min(leave, -outside / speed)
        elif speed < 0:
            if outside >= 0 and (-outside / speed > enter or normal == (0.0, 0.0)):
                size = math.sqrt(nx * nx + ny * ny)
                enter, normal = abs(outside / speed), (nx / size + 0.0, ny / size)
        elif outside > 0:
            return None
    if enter > 1 or enter >= leave or (shape._stops == ONE_WAY and normal[1] * down >= 0):
        return None
    return enter, normal
