"""The broadphase: a spatial hash that finds the boxes and terrain near a place.

Each box is listed in the cells around it, with a margin, and is listed again only when it leaves
them. A search may return more than was asked for, but never less.
"""

from __future__ import annotations

from typing import Final

from hoptick.errors import GameError
from hoptick.physics.kernel.boxes import (
    BODY,
    INF,
    OPEN,
    PLATFORM,
    RIGID,
    SOLID,
    Box,
    Cell,
    Shape,
    collides,
)
from hoptick.physics.kernel.terrain import CELL, Terrain, cells_of, cells_overlap, count, keys

MAX_COORDINATE: Final = 1e9
"""Beyond this many px from the origin, a float is too coarse to tell contact from overlap."""
_MARGIN: Final = 48.0
_SKIN: Final = 2.0
_MAX_MOVES: Final = 10_000

Impact = tuple[Box, Shape, tuple[float, float], tuple[float, float], tuple[float, float]]
"""A box, what it hit, the point, the normal, and the velocity that the box had before."""


class Broadphase:
    """The terrain and boxes of a space by cell, and a record of what happened in this step."""

    def __init__(self) -> None:
        self.terrain = Terrain()
        self.cells: dict[tuple[int, int], Cell] = {}
        # Boxes whose contacts must be found again.
        self.stale: list[Box] = []
        # Boxes that began this step outside the cells that they are in now.
        self.fast_movers: dict[Box, None] = {}
        # Bodies whose sideways speed a wall has taken in this step.
        self.bumped: list[Box] = []
        # The hits in this step of the boxes that report them.
        self.impacts: list[Impact] = []
        # For each box, those that stopped or pushed it or that it stopped in this step, and when.
        self.collisions: dict[Box, dict[Box, float]] = {}
        # The turns in the paths of the traced boxes in this step.
        self.trails: dict[Box, list[tuple[float, float]]] = {}
        # Boxes that a script has moved since the last step. Their path no longer counts.
        self.repositioned: dict[Box, None] = {}
        # While riders are carried, the platforms that move are not in their way.
        self.carrying = False
        # Seen from above, a slope is a slanted wall: no box climbs it or keeps to it.
        self.top_down = False
        # An index of some boxes holds for one epoch, in which `moves` lists all that have moved.
        self.epoch = 0
        self.notes_moves = False
        self.moves: list[Box] = []

    def begin_epoch(self) -> None:
        """Put every index out of date, as a move must that does not call `track`."""
        self.epoch += 1
        if self.notes_moves:
            self.notes_moves = False
            self.moves.clear()

    def begin_step(self) -> None:
        self.begin_epoch()
        self.fast_movers.clear()
        self.bumped.clear()
        self.impacts.clear()
        self.collisions.clear()
        self.trails.clear()
        self.repositioned.clear()

    def trace(self, box: Box) -> None:
        """Note that the path of `box` may turn where it is now."""
        if box._traced:
            self.trails.setdefault(box, []).append((box._x, box._y))

    def collide(self, box: Box, other: Box, time: float) -> None:
        self.collisions.setdefault(box, {}).setdefault(other, time)
        self.collisions.setdefault(other, {}).setdefault(box, time)

    def mark_stale(self, box: Box) -> None:
        """Have the contacts and the free area of `box` worked out again at the end of the step."""
        box._free_left = INF
        if not box._stale:
            box._stale = True
            self.stale.append(box)

    def mark_neighbours_stale(self, box: Box) -> None:
        for cell in box._cells:
            self._mark_cell_stale(cell)

    def _mark_cell_stale(self, cell: Cell) -> None:
        for other in cell.boxes:
            if other._role == BODY and not other._stale:
                self.mark_stale(other)

    def track(self, box: Box) -> None:
        """Move `box` to other cells if it has left its own. Call this after every move."""
        if not cells_cover(box, box._x, box._y):
            self.insert(box)
        elif self.notes_moves:
            self._note_move(box)

    def _note_move(self, box: Box) -> None:
        self.moves.append(box)
        if len(self.moves) > _MAX_MOVES:
            self.begin_epoch()

    def track_start(self, box: Box) -> None:
        """Call this when the place at which the last path of `box` began has been changed."""
        if not cells_cover(box, box._previous_x, box._previous_y):
            self.fast_movers[box] = None

    def insert(self, box: Box) -> None:
        check_position(box, box._x, box._y)
        extent_x, extent_y = box._half_width + _MARGIN, box._half_height + _MARGIN
        span = cells_of(
            box._x - extent_x, box._y - extent_y, box._x + extent_x, box._y + extent_y, CELL
        )
        self.remove(box)
        for key in keys(span):
            cell = self.cells.get(key)
            if cell is None:
                cell = self.cells[key] = Cell(key)
            if box._stops != OPEN and box._role != RIGID:  # Its solver collides a rigid body.
                cell.solids = cell.solids or {}
                cell.solids[box] = None
                self._mark_cell_stale(cell)
            cell.boxes[box] = None
            box._cells.append(cell)
        box._indexed_left = span[0] * CELL + box._half_width + _SKIN
        box._indexed_top = span[1] * CELL + box._half_height + _SKIN
        box._indexed_right = (span[2] + 1) * CELL - box._half_width - _SKIN
        box._indexed_bottom = (span[3] + 1) * CELL - box._half_height - _SKIN
        self.track_start(box)
        if self.notes_moves:
            self._note_move(box)

    def remove(self, box: Box) -> None:
        for cell in box._cells:
            del cell.boxes[box]
            if not cell.boxes:
                del self.cells[cell.key]
            elif box in cell.solids:
                del cell.solids[box]
                self._mark_cell_stale(cell)
        box._cells = []
        box._near = None
        box._indexed_left = box._free_left = INF

    def cells_in(self, left: float, top: float, right: float, bottom: float) -> list[Cell]:
        span = cells_of(left, top, right, bottom, CELL)
        if count(span) > len(self.cells):
            return [
                cell for (x, y), cell in self.cells.items() if cells_overlap((x, y, x, y), span)
            ]
        return [self.cells[key] for key in keys(span) if key in self.cells]

    def boxes_in(self, left: float, top: float, right: float, bottom: float) -> dict[Box, None]:
        """Return the boxes that may reach into a rectangle."""
        found: dict[Box, None] = {}
        for cell in self.cells_in(left, top, right, bottom):
            found.update(cell.boxes)
        return found

    def boxes_near(self, x: float, y: float, reach_x: float, reach_y: float) -> dict[Box, None]:
        """Return just the boxes that reach into a rectangle with this centre and half sizes."""
        found: dict[Box, None] = {}
        for cell in self.cells_in(x - reach_x, y - reach_y, x + reach_x, y + reach_y):
            for box in cell.boxes:
                if (
                    abs(box._x - x) < reach_x + box._half_width
                    and abs(box._y - y) < reach_y + box._half_height
                ):
                    found[box] = None
        return found

    def along(self, box: Box) -> dict[Box, None]:
        """Return the boxes that may now be where `box` has passed in this step."""
        extent_x, extent_y = box._half_width + 1.0, box._half_height + 1.0
        return self.boxes_in(
            min(box._previous_x, box._x) - extent_x,
            min(box._previous_y, box._y) - extent_y,
            max(box._previous_x, box._x) + extent_x,
            max(box._previous_y, box._y) + extent_y,
        )

    def obstacles(self, box: Box, x: float, y: float, slack: float = 1.0) -> list[Shape]:
        """Return what might stop `box` on its way to (x, y). Do not change the list.

        It has all the terrain in the cells on the way, and those solids in them that are within
        `slack` px of the way.
        """
        if cells_cover(box, x, y) and cells_cover(box, box._x, box._y):
            cells, near = box._cells, box._near
            if near is None:
                extent_x, extent_y = box._half_width, box._half_height
                near = box._near = self._terrain(
                    box,
                    box._indexed_left - extent_x,
                    box._indexed_top - extent_y,
                    box._indexed_right + extent_x,
                    box._indexed_bottom + extent_y,
                )
        else:
            check_position(box, x, y)
            left = min(x, box._x) - box._half_width - 1.0
            right = max(x, box._x) + box._half_width + 1.0
            top = min(y, box._y) - box._half_height - 1.0
            bottom = max(y, box._y) + box._half_height + 1.0
            cells = self.cells_in(left, top, right, bottom)
            near = self._terrain(box, left, top, right, bottom)
        for cell in cells:
            if cell.solids and box._role != PLATFORM:
                return near + self._solids(box, cells, x, y, slack)
        return near

    def _terrain(self, box: Box, left: float, top: float, right: float, end: float) -> list[Shape]:
        found = self.terrain.within(left, top, right, end).solids
        if box._role == PLATFORM:
            found = [shape for shape in found if shape._stops == SOLID]
        if box._ignores:
            found = [shape for shape in found if shape._category not in box._ignores]
        return found

    def _solids(self, box: Box, cells: list[Cell], x: float, y: float, slack: float) -> list[Shape]:
        reach_x = box._half_width + abs(x - box._x) / 2.0 + slack
        reach_y = box._half_height + abs(y - box._y) / 2.0 + slack
        x, y = (x + box._x) / 2.0, (y + box._y) / 2.0
        solids: dict[Box, None] = {}
        for cell in cells:
            for other in cell.solids:
                if (
                    abs(other._x - x) < reach_x + other._half_width
                    and abs(other._y - y) < reach_y + other._half_height
                ):
                    solids[other] = None
        return [
            other
            for other in solids
            if collides(box, other) and not (self.carrying and other._moving)
        ]


def cells_cover(box: Box, x: float, y: float) -> bool:
    """Return whether the present cells of `box` would still hold it with its centre at (x, y)."""
    return box._indexed_left < x < box._indexed_right and box._indexed_top < y < box._indexed_bottom


def check_position(box: Box, x: float, y: float) -> None:
    if not (abs(x) <= MAX_COORDINATE and abs(y) <= MAX_COORDINATE):
        raise GameError(
            f"{box} cannot go to ({x:g}, {y:g}) at speed ({box.vx:g}, {box.vy:g}): positions and "
            f"speeds must be finite, and stay within {MAX_COORDINATE:g} px of the origin"
        )
