"""The terrain and the bodies of one world."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from typing import cast

from hoptick.errors import GameError, MistakeError
from hoptick.physics.blocks import Block, Point
from hoptick.physics.body import Body
from hoptick.physics.kernel import digests, paths, probes, stepping
from hoptick.physics.kernel.boxes import (
    BLOCKED,
    BODY,
    CEILING,
    FLOOR,
    HANGING,
    LEFT,
    OPEN,
    PLATFORM,
    RIGHT,
    SENSOR,
    WALLS,
    Box,
    Shape,
    overlap,
)
from hoptick.physics.kernel.platforms import move_platforms
from hoptick.physics.kernel.stepping import Changes
from hoptick.physics.kernel.terrain import CELL, Grid, bounds, cells_of
from hoptick.physics.kernel.triggers import Trigger, crossed
from hoptick.physics.mistakes import check_speeds
from hoptick.physics.queries import Queries, clamped
from hoptick.physics.touches import Kind, Touch, in_rounds, is_kind
from hoptick.scheduler import Scheduler, notify
from hoptick.waits import State

_ZONE_MARGIN_PX = 48.0


class Space(Queries):
    """Moves bodies among terrain, and tells them what they touch."""

    def __init__(self, scheduler: Scheduler) -> None:
        super().__init__()
        self._scheduler = scheduler
        self._dt = 1 / scheduler.rate
        self._added = 0
        self._roles: dict[int, dict[Box, None]] = {BODY: {}, SENSOR: {}, PLATFORM: {}}
        self._lists: dict[int, list[Box]] = {}
        self._zoned: dict[Body, None] = {}
        self._zoneless: dict[Body, Point] = {}  # where each last found no zone near
        self._touches: deque[list[Touch]] = deque()
        self._triggers: dict[Trigger, None] = {}

    @property
    def bodies(self) -> list[Body]:
        """All of them, in the order they were added."""
        return list(self._bodies)

    def _add_body(self, body: Body, owner: object = None) -> None:
        if body.space is not None:
            raise MistakeError(f"{body} is in a world already: give each entity its own body")
        self._vocabulary.owners.add(type(owner))
        self._vocabulary.categories.add(body._category)
        if body._ignores_place is not None:
            for kind in body.ignores:
                self._vocabulary.check_kind(kind, body._ignores_place)
        for name in body._zones:
            self._vocabulary.zones.ask(name)
        body.owner, body.space, body._order = owner, self, self._added
        body._previous_x, body._previous_y, body._shift_x, body._shift_y = (
            body._x,
            body._y,
            0.0,
            0.0,
        )
        body._stale = body._moving = False
        self._added += 1
        self._bodies[body] = self._roles[body._role][body] = None
        self._lists.pop(body._role, None)
        made_late = body._ceiling, body._at_wall, body._standing, body._head_blocked
        for state in (body._grounded, body._left_wall, body._right_wall, *made_late):
            if state is not None:
                state.clock = self._scheduler
        self._body_changed(body)
        for kind in body._touch_listeners:
            self._listen(body, kind)
        if body._zones:
            self._watch_zones(body)

    def _remove_body(self, body: Body) -> None:
        """Take a body out, if it is here."""
        if body.space is self:
            body.space = body._dropped = body._ride = None
            body._zones_entered = ()
            del self._bodies[body], self._roles[body._role][body]
            self._lists.pop(body._role, None)
            self._zoned.pop(body, None)
            self._zoneless.pop(body, None)
            self.index.remove(body)
            for group in self._groups.values():
                group.forget(body)
            for feeler in body._touch_listeners.values():
                feeler.against = ()
                feeler.state._set_silently(False)

    def add_grid(
        self,
        cell: Callable[[int, int], Sequence[Block] | None],
        area: tuple[int, int, int, int],
        cell_size: tuple[float, float],
        origin: tuple[float, float] = (0, 0),
        overhang: float = 0.0,
        blocks: Iterable[Block] = (),
    ) -> None:
        """Add tiles. `cell(column, row)` is asked only when something comes near.

        `area` is the first column, the first row, and how many there are of each. `overhang` is
        the farthest that any block reaches out of its cell, in px. `blocks` are those that the
        cells hold, from which misspelt zones and categories are recognised.
        """
        (width, height), (x, y) = cell_size, origin
        if not (width > 0 and height > 0 and math.isfinite(width + height + x + y + overhang)):
            raise GameError(f"a grid cannot have cells of {width:g} x {height:g} px at {origin}")
        size, corner = (float(width), float(height)), (float(x), float(y))
        column, row, columns, rows = map(int, area)
        self._vocabulary.add_blocks(blocks)
        self.index.terrain.grids.append(
            Grid(cell, (column, row, columns, rows), size, corner, float(overhang))
        )
        self.changed(-math.inf, -math.inf, math.inf, math.inf)

    def add_shape(self, block: Block) -> None:
        """Add a piece of terrain whose polygons are in world px."""
        if block.polygons is None:
            raise GameError("a block outside a grid has no cell to fill: give it polygons")
        self._vocabulary.add_blocks([block])
        self._reshaped(self.index.terrain.add(block))

    def remove_shape(self, block: Block) -> None:
        self._reshaped(self.index.terrain.remove(block))

    def _reshaped(self, shapes: list[Shape]) -> None:
        if shapes:
            lefts, tops, rights, bottoms = zip(*map(bounds, shapes), strict=True)
            self.changed(min(lefts), min(tops), max(rights), max(bottoms))

    def changed(self, left: float, top: float, right: float, bottom: float) -> None:
        """Say that the cells of a grid have changed within this rectangle, in px."""
        rim = max((grid.overhang for grid in self.index.terrain.grids), default=0.0) + 1
        left, top, right, bottom = clamped(left - rim, top - rim, right + rim, bottom + rim)
        self.index.terrain.forget(cells_of(left, top, right, bottom, CELL))
        self._zoneless.clear()
        boxes = list(self.index.boxes_in(left, top, right, bottom))
        for box in boxes:
            box._near = None
        self._refresh(boxes)

    def _step(self, dt: float) -> None:
        """Move platforms, then bodies and sensors; then publish contacts and touches."""
        index, self._dt = self.index, dt
        changes: Changes = []
        crushed: list[Box] = []
        while self._report_touches():
            pass
        index.begin_step()
        try:
            starts = move_platforms(index, self._list(PLATFORM), dt, crushed)
            stepping.move_bodies(index, self._list(BODY), dt, starts, changes)
            stepping.move_sensors(index, self._list(SENSOR), dt)
        except TypeError:
            check_speeds(self._bodies)
            raise
        for box, start in starts.items():
            box._previous_x, box._previous_y = start
        stepping.sense_stale(index, dt, changes)

        states = _put_contacts(changes)
        news: list[Touch] = []
        for body in self._zoned:
            at = self._zoneless.get(body)
            if at is None or abs(body._x - at[0]) + abs(body._y - at[1]) > _ZONE_MARGIN_PX:
                has_moved = body._x != body._previous_x or body._y != body._previous_y
                body._zones_entered = paths.zones_entered(index, body) if has_moved else ()
                self._put_zones(body, states)
        for group in self._groups.values():
            if group.listeners:
                group.feel(index, states, news)
        _notify(states)
        if self._triggers:
            for fence in crossed(index, self._triggers):
                notify(fence.watchers)
        if news:
            self._touches.extend(in_rounds(index, news))
            self._report_touches()
        for body in cast("list[Body]", index.bumped):
            if body._bumped is not None:
                body._bumped.emit()
        for box in crushed:
            cast(Body, box).crushed.emit()

    def _report_touches(self) -> bool:
        """Publish the next round of the last step's touches. False if none was left.

        `step` publishes the first round. Run the behaviours that it wakes before each other one.
        """
        if not self._touches:
            return False
        for _, other, feeler in self._touches.popleft():
            feeler.signal.emit(other)
        return True

    def _digest(self) -> bytes:
        """The position, velocity and contacts of every body, as bytes to hash."""
        return self._gather(digests.motions)

    def _settings_digest(self) -> bytes:
        """What `digest` leaves out: every body's size, its settings and what it rides."""
        return self._gather(digests.settings)

    def _body_digest(self, body: Body) -> bytes:
        """One body's part of `digest` and of `settings_digest`."""
        return digests.motions([body]) + digests.settings([body])

    def _gather(self, pack: Callable[[list[Box]], bytes]) -> bytes:
        try:
            return b"".join([pack(self._list(role)) for role in self._roles])
        except TypeError:
            check_speeds(self._bodies)
            raise

    def _list(self, role: int) -> list[Box]:
        if role not in self._lists:
            self._lists[role] = list(self._roles[role])
        return self._lists[role]

    # The rest is called by bodies.

    def _body_moved(self, body: Body, dx: float, dy: float, jump: bool) -> None:
        """A script has moved `body` by (dx, dy)."""
        if body._stops != OPEN:
            self.index.disturb_around(body)
        self.index.follow(body)
        self.index.placed[body] = None
        body._zones_entered = ()
        if body._role == SENSOR:
            body._moving = True
        elif body._role == PLATFORM and not jump:
            body._shift_x += dx
            body._shift_y += dy
        self._refresh(self._with_neighbours(body) if jump else [body])

    def _body_changed(self, body: Body) -> None:
        """The size of `body`, or what it collides with, has changed."""
        self._vocabulary.categories.add(body._category)
        self.index.insert(body)
        for kind, group in self._groups.items():
            if is_kind(body, kind):
                group.members[body] = None
            else:
                group.members.pop(body, None)
        self._refresh(self._with_neighbours(body))

    def _gravity_flipped(self, body: Body) -> None:
        """The gravity of `body` now pulls the other way. Its contacts follow in the next step."""
        body._dropped = body._ride = None
        body._contacts &= ~(HANGING | BLOCKED)
        if body._role != SENSOR:
            if body._down < 0 and body._contacts & CEILING and body.vy <= 0:
                body._contacts |= HANGING
            if body._down < 0 and body._contacts & FLOOR:
                body._contacts |= BLOCKED
            self.index.disturb(body)
        _notify(_put_contacts([(body, HANGING)]))

    def _listen(self, body: Body, kind: Kind) -> None:
        body._touch_listeners[kind].state.clock = self._scheduler
        self._group(kind).listen(self.index, body)

    def _watch_zones(self, body: Body) -> None:
        self._zoned[body] = None
        body._traced = True
        for state in body._zones.values():
            state.clock = self._scheduler
        self._refresh([body])

    def _with_neighbours(self, body: Body) -> list[Box]:
        if body._stops == OPEN:
            return [body]
        x, y, wide, high = body._x, body._y, body._half_width + 1, body._half_height + 1
        return [box for box in self.index.along(body) if overlap(box, x, y, wide, high)]

    def _refresh(self, boxes: list[Box]) -> None:
        """Bring contacts and zones up to date between two steps."""
        changes: Changes = []
        for box in boxes:
            if box._role != SENSOR:
                stepping.update(self.index, box, self._dt, changes)
        states = _put_contacts(changes)
        for box in boxes:
            if box in self._zoned:
                self._put_zones(box, states)
        _notify(states)

    def _put_zones(self, body: Body, states: list[State]) -> None:
        x, y, wide, high = (
            body._x,
            body._y,
            body._half_width + _ZONE_MARGIN_PX,
            body._half_height + _ZONE_MARGIN_PX,
        )
        entered = body._zones_entered
        if entered or self.index.terrain.within(x - wide, y - high, x + wide, y + high).zones:
            inside = [shape._zone for shape in (*probes.zones(self.index, body), *entered)]
            self._zoneless.pop(body, None)
        else:
            inside, self._zoneless[body] = [], (x, y)
        for name, state in body._zones.items():
            if state.value != (name in inside):
                state._set_silently(not state.value)
                states.append(state)


def _put_contacts(changes: Changes) -> list[State]:
    """Set the states of these bodies, and list those that someone watches."""
    states: list[State] = []
    for body, bits in cast("list[tuple[Body, int]]", changes):
        contacts = body._contacts
        if bits & FLOOR:
            _put(body._grounded, contacts & FLOOR, states)
        if bits & CEILING:
            _put(body.ceiling, contacts & CEILING, states)
        if body._standing is not None:
            _put(body._standing, contacts & body._footing, states)
        if body._head_blocked is not None:
            _put(body._head_blocked, contacts & (CEILING if body._down > 0 else BLOCKED), states)
        if bits & WALLS:
            _put(body._left_wall, contacts & LEFT, states)
            _put(body._right_wall, contacts & RIGHT, states)
            if body._at_wall is not None:
                _put(body._at_wall, contacts & WALLS, states)
    return states


def _put(state: State, bits: int, states: list[State]) -> None:
    if state.value != (bits != 0):
        state._set_silently(bits != 0)
        if state._watchers:
            states.append(state)


def _notify(states: list[State]) -> None:
    for state in states:
        notify(state._watchers)
