"""The physics space of a world: its terrain, its bodies, the step, and spatial queries."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar, cast, overload

from hoptick.errors import GameError, MistakeError
from hoptick.physics.blocks import Block, Corners, Point
from hoptick.physics.body import Body
from hoptick.physics.collisions import collision_with
from hoptick.physics.engines import BoxEngine, Engine
from hoptick.physics.kernel import paths, probes
from hoptick.physics.kernel.boxes import (
    BLOCKED,
    BODY,
    CEILING,
    EPS,
    FLOOR,
    HANGING,
    LEFT,
    OPEN,
    PLATFORM,
    RIGHT,
    RIGID,
    SENSOR,
    SOLID,
    WALLS,
    Box,
    Shape,
    overlap,
)
from hoptick.physics.kernel.broadphase import Broadphase
from hoptick.physics.kernel.kinds import KindGroup, Touch, in_rounds
from hoptick.physics.kernel.outlines import reaches_into
from hoptick.physics.kernel.stepping import Changes
from hoptick.physics.kernel.terrain import CELL, Grid, bounds, cells_of
from hoptick.physics.kernel.triggers import Trigger, crossed
from hoptick.physics.mistakes import clamped
from hoptick.physics.pathfinding import Pathfinder
from hoptick.physics.raycast import Hit, cast_ray
from hoptick.physics.spelling import Vocabulary
from hoptick.physics.touches import KINDS, Kind, TouchListener
from hoptick.physics.turning import sweep_turn
from hoptick.scheduler import Scheduler, notify
from hoptick.waits import State

T = TypeVar("T")

_ZONE_MARGIN_PX = 48.0
"""A body with no zone this near is not checked again until it has moved this far."""


class Space:
    """The terrain and bodies of one world. Every `World` has one, as `world.space`.

    Use it to ask what is at a place, or to add terrain:

        def can_see(guard, hero):
            start, end = (guard.x, guard.y), (hero.x, hero.y)
            return guard.world.space.ray(start, end, ignore=guard) is None

    Positions are in px, and y points down. A `kind` is an entity class or the name of a category. A
    class that has no body, a category that looks misspelt and a position that is NaN each raise
    `GameError`.
    """

    def __init__(self, scheduler: Scheduler) -> None:
        self._broadphase = Broadphase()
        self._pathfinder = Pathfinder(self._broadphase)
        self._vocabulary = Vocabulary()
        self._bodies: dict[Body, None] = {}
        self._groups: dict[Kind, KindGroup] = {}
        self._scheduler = scheduler
        self._dt = 1 / scheduler.rate
        self._added = 0
        self._added_by_last_step = 0  # A newer body is still being aimed, and is not swept.
        self._turns: dict[Body, float] = {}  # The angle that each had before it turned.
        self._roles: dict[int, dict[Box, None]] = {BODY: {}, SENSOR: {}, PLATFORM: {}, RIGID: {}}
        self._engines: dict[type[Engine], Engine] = {BoxEngine: BoxEngine(self)}
        self._lists: dict[int, list[Box]] = {}
        self._by_engine: list[tuple[Engine, list[Box]]] | None = None
        self._held: set[Box] = set()
        self._zone_watchers: dict[Body, None] = {}
        self._far_from_zones: dict[Body, Point] = {}  # where each last found that no zone was near
        self._touches: deque[list[Touch]] = deque()
        self._triggers: dict[Trigger, None] = {}
        self._after_moving: Callable[[], None] | None = None  # It moves the attached bodies.

    @property
    def top_down(self) -> bool:
        """Whether the level is seen from above, as `Game.top_down` or `Level.top_down` says."""
        return self._broadphase.top_down

    @property
    def bodies(self) -> list[Body]:
        """A new list of all the bodies, in the order that they were added."""
        return list(self._bodies)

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
        """Return the entities whose bodies reach into a rectangle, oldest first.

        If `kind` is given, only those of that kind count.
        """
        left, top, right, bottom = clamped(left, top, right, bottom)
        return self._group(object if kind is None else kind).overlapping(left, top, right, bottom)

    def solid_at(self, x: float, y: float) -> bool:
        """Return whether a point is in or on solid terrain or a solid body that is not one-way."""
        rect = clamped(x, y, x, y)
        for shape in (
            *self._broadphase.terrain.within(*rect).solids,
            *self._broadphase.boxes_in(*rect),
        ):
            if (
                shape._stops == SOLID
                and overlap(shape, x, y, 2 * EPS, 2 * EPS)
                and reaches_into(shape, *rect)
            ):
                return True
        return False

    @overload
    def nearest(self, x: float, y: float, kind: type[T], within: float = ...) -> T | None: ...
    @overload
    def nearest(self, x: float, y: float, kind: str, within: float = ...) -> Any: ...
    def nearest(self, x: float, y: float, kind: Kind, within: float = math.inf) -> Any:
        """Return the entity of that kind whose body is nearest to a point, or None.

        Only those within `within` px count. Of two that are equally near, the older is returned.
        """
        x, y, within = clamped(x, y, within)
        return self._group(kind).nearest(x, y, within)

    def ray(
        self, start: Point, end: Point, kind: Kind | None = None, ignore: object = None
    ) -> Hit | None:
        """Return the first `Hit` on the line from `start` to `end`, or None if the line is clear.

        The ray hits terrain and bodies of that `kind`, or solid bodies if no kind is given. It
        passes through `ignore`, which is a body or an entity. One-way things are hit only from
        above, or only from below if `ignore` is a body whose gravity pulls up. An end that is more
        than 1e9 px from the origin raises `GameError`.
        """
        members = None if kind is None else self._group(kind).members
        return cast_ray(self._broadphase, start, end, members, ignore)

    def path(self, body: object, goal: object) -> list[Point] | None:
        """Return points that lead a body to a goal in straight lines, or None if it cannot fit.

        `body` is a body or an entity, and `goal` is an (x, y) point, a body or an entity. The
        points are for the body's centre, and do not include its start. The last is the goal, or
        else the nearest place from which the body touches the goal. Terrain and the solid bodies
        that stand still are in the way, unless the body ignores them. Gravity is not considered.

        A point that is inside a wall, is not finite or is over 100,000 px away raises `GameError`.
        """
        return self._pathfinder.path(body, goal)

    def pieces(
        self, left: float, top: float, right: float, bottom: float
    ) -> list[tuple[Corners, str]]:
        """Return the terrain in and around a rectangle, as pairs of an outline and its type.

        An outline is a sequence of (x, y) corners. The type is "solid", "one_way" or a zone's name.
        """
        patch = self._broadphase.terrain.within(*clamped(left, top, right, bottom))
        found = [(each, "solid" if each._stops == SOLID else "one_way") for each in patch.solids]
        found += [(each, each._zone) for each in patch.zones]
        return list(dict.fromkeys((_outline(shape), name) for shape, name in found))

    def add_grid(
        self,
        cell: Callable[[int, int], Sequence[Block] | None],
        area: tuple[int, int, int, int],
        cell_size: tuple[float, float],
        origin: tuple[float, float] = (0, 0),
        overhang: float = 0.0,
        blocks: Iterable[Block] = (),
    ) -> None:
        """Add a grid of tiles to the terrain.

        `cell(column, row)` returns the blocks of a cell or None, and is called only when something
        comes near. `area` is the first column, the first row, and the number of columns and of
        rows. `cell_size` and `origin` are in px. `overhang` is the farthest that any block reaches
        out of its cell, in px. `blocks` lists those that the cells hold, so that misspelt zones and
        categories can be recognised. A cell size that is not positive raises `GameError`.
        """
        self._broadphase.terrain.grids.append(
            self._new_grid(cell, area, cell_size, origin, overhang)
        )
        self._vocabulary.add_blocks(blocks)
        self.changed(-math.inf, -math.inf, math.inf, math.inf)

    def _new_grid(
        self,
        cell: Callable[[int, int], Sequence[Block] | None],
        area: tuple[int, int, int, int],
        cell_size: tuple[float, float],
        origin: tuple[float, float],
        overhang: float,
    ) -> Grid:
        (width, height), (x, y) = cell_size, origin
        if not (width > 0 and height > 0 and math.isfinite(width + height + x + y + overhang)):
            raise GameError(f"a grid cannot have cells of {width:g} x {height:g} px at {origin}")
        size, corner = (float(width), float(height)), (float(x), float(y))
        column, row, columns, rows = map(int, area)
        return Grid(cell, (column, row, columns, rows), size, corner, float(overhang))

    def add_shape(self, block: Block) -> None:
        """Add a block whose polygons are in world px. One with no polygons raises `GameError`."""
        if block.polygons is None:
            raise GameError("a block outside a grid has no cell to fill: give it polygons")
        self._vocabulary.add_blocks([block])
        self._reshaped(self._broadphase.terrain.add(block))

    def remove_shape(self, block: Block) -> None:
        """Remove a block that `add_shape` added. Nothing happens if it is not there."""
        self._reshaped(self._broadphase.terrain.remove(block))

    def _reshaped(self, shapes: list[Shape]) -> None:
        if shapes:
            lefts, tops, rights, bottoms = zip(*map(bounds, shapes), strict=True)
            self.changed(min(lefts), min(tops), max(rights), max(bottoms))

    def changed(self, left: float, top: float, right: float, bottom: float) -> None:
        """Tell the space that the cells of a grid have changed within this rectangle, in px."""
        margin = max((grid.overhang for grid in self._broadphase.terrain.grids), default=0.0) + 1
        left, top, right, bottom = clamped(
            left - margin, top - margin, right + margin, bottom + margin
        )
        self._broadphase.terrain.forget(cells_of(left, top, right, bottom, CELL))
        self._pathfinder.forget((left, top, right, bottom))
        for engine in self._engines.values():
            engine.terrain_changed((left, top, right, bottom))
        self._far_from_zones.clear()
        boxes = list(self._broadphase.boxes_in(left, top, right, bottom))
        for box in boxes:
            box._near = None
        self._refresh(boxes)

    # The world calls the methods from here to `_body_digest`.

    def _add_body(self, body: Body, owner: object = None) -> None:
        if body._space is not None:
            raise MistakeError(f"{body} is in a world already: give each entity its own body")
        self._vocabulary.owners.add(type(owner))
        self._vocabulary.categories.add(body._category)
        if body._ignores_line is not None:
            for kind in body.ignores:
                self._vocabulary.check_kind(kind, body._ignores_line)
        for name in body._zones:
            self._vocabulary.zones.ask(name)
        if self._broadphase.top_down:
            body.gravity = 0
        body.owner, body._space, body._order = owner, self, self._added
        body._previous_x, body._previous_y = body._x, body._y
        body._shift_x = body._shift_y = 0.0
        body._stale = body._moving = False
        self._added += 1
        if body._ENGINE not in self._engines:
            self._engines[body._ENGINE] = body._ENGINE(self)
        self._bodies[body] = self._roles[body._role][body] = None
        self._lists.pop(body._role, None)
        self._by_engine = None
        for state in _contact_states(body):
            state._clock = self._scheduler
        self._body_changed(body)
        for kind, listener in body._touch_listeners.items():
            self._listen(body, kind, listener)
        if body._zones:
            self._watch_zones(body)

    def _remove_body(self, body: Body) -> None:
        """Take a body out, if it is here."""
        if body._space is self:
            body._space = body._dropped = body._carrier = None
            body._zones_entered = ()
            del self._bodies[body], self._roles[body._role][body]
            self._lists.pop(body._role, None)
            self._by_engine = None
            self._zone_watchers.pop(body, None)
            self._far_from_zones.pop(body, None)
            self._broadphase.remove(body)
            for engine in self._engines.values():
                engine.body_changed(body)
            for group in self._groups.values():
                group.forget(body)
            for listener in body._touch_listeners.values():
                listener._state._set_silently(False)

    def _step(self, dt: float) -> None:
        """Move platforms, bodies and sensors, and then detect and report contacts and touches."""
        broadphase, self._dt = self._broadphase, dt
        changes: Changes = []
        crushed: list[Box] = []
        while self._report_touches():
            pass
        broadphase.begin_step()
        for engine in reversed(self._engines.values()):
            engine.move(dt, crushed)
        broadphase.begin_epoch()
        if self._after_moving is not None:
            self._after_moving()
        for engine in self._engines.values():
            engine.find_contacts(None, dt, changes)
        if self._turns:
            for body, before in self._turns.items():
                if body._space is self and body._order < self._added_by_last_step and self._groups:
                    sweep_turn(broadphase, body, before)
            self._turns.clear()
        self._added_by_last_step = self._added

        states = _update_contact_states(changes)
        new_touches: list[Touch] = []
        for body in self._zone_watchers:
            at = self._far_from_zones.get(body)
            if at is None or abs(body._x - at[0]) + abs(body._y - at[1]) > _ZONE_MARGIN_PX:
                has_moved = body._x != body._previous_x or body._y != body._previous_y
                body._zones_entered = paths.zones_entered(broadphase, body) if has_moved else ()
                self._update_zone_states(body, states)
        for kind, group in self._groups.items():
            if group.listeners.boxes:
                for box, is_touching in group.detect_touches(new_touches):
                    state = cast(Body, box)._touch_listeners[kind]._state
                    state._set_silently(is_touching)
                    states.append(state)
        _notify(states)
        if self._triggers:
            for trigger in crossed(broadphase, self._triggers, self._scheduler.tick):
                notify(trigger.watchers)
        if new_touches:
            self._touches.extend(in_rounds(broadphase, new_touches))
            self._report_touches()
        for box, shape, point, normal, velocity in broadphase.impacts:
            if (hits := cast(Body, box)._hits) is not None:
                hits.emit(collision_with(shape, point, normal, velocity))
        for body in cast("list[Body]", broadphase.bumped):
            if body._bumped is not None:
                body._bumped.emit()
        for box in crushed:
            cast(Body, box).crushed.emit()

    def _hold(self, bodies: Iterable[Body]) -> None:
        """Keep these bodies still for the next step, without ageing what `within` remembers."""
        self._held = set()
        for body in bodies:
            self._held.add(body)
            body._previous_x, body._previous_y = body._x, body._y
            for state in (*_contact_states(body), *body._zones.values()):
                state._fell_at += 2

    def _going(self, role: int) -> list[Box]:
        """Return the bodies of a role that are not held."""
        boxes = self._list(role)
        return [box for box in boxes if box not in self._held] if self._held else boxes

    def _report_touches(self) -> bool:
        """Report the next round of the last step's touches, and return False if none was left.

        `_step` reports the first round. The world runs the woken behaviours between two rounds.
        """
        if not self._touches:
            return False
        for body, other, kind in cast("list[tuple[Body, Box, Kind]]", self._touches.popleft()):
            body._touch_listeners[kind]._signal.emit(other)
        return True

    def _digest(self) -> bytes:
        """Return the position, velocity and contacts of every body, as bytes to hash."""
        return self._gather(of_settings=False)

    def _settings_digest(self) -> bytes:
        """Return the size, settings and carrier of every body, as bytes to hash."""
        return self._gather(of_settings=True)

    def _body_digest(self, body: Body) -> bytes:
        """Return one body's part of `_digest` and of `_settings_digest`."""
        engine = self._engines[body._ENGINE]
        return engine.digest([body], of_settings=False) + engine.digest([body], of_settings=True)

    def _gather(self, of_settings: bool) -> bytes:
        if self._by_engine is None:
            self._by_engine = [
                (engine, [box for role in engine.roles for box in self._roles[role]])
                for engine in self._engines.values()
            ]
        data = b""
        for engine, boxes in self._by_engine:
            data += engine.digest(boxes, of_settings)
        return data

    def _list(self, role: int) -> list[Box]:
        if role not in self._lists:
            self._lists[role] = list(self._roles[role])
        return self._lists[role]

    # Bodies call the methods from here to `_watch_zones`.

    def _group(self, kind: Kind) -> KindGroup:
        """Return the bodies of a kind. Raise `MistakeError` if the kind is probably a mistake."""
        if not isinstance(kind, KINDS) or kind not in self._groups:
            self._vocabulary.check_kind(kind)
            group = self._groups[kind] = KindGroup(self._broadphase, kind)
            for body in self._bodies:
                group.classify(body)
        return self._groups[kind]

    def _body_moved(self, body: Body, dx: float, dy: float, is_teleport: bool) -> None:
        """A script has moved `body` by (dx, dy)."""
        if body._stops != OPEN:
            self._broadphase.mark_neighbours_stale(body)
        self._broadphase.track(body)
        self._broadphase.repositioned[body] = None
        body._zones_entered = ()
        if body._role == SENSOR:
            body._moving = True
        elif body._role == PLATFORM and not is_teleport:
            body._shift_x += dx
            body._shift_y += dy
        if _has_surroundings(body):
            self._refresh(self._with_neighbours(body) if is_teleport else [body])

    def _body_changed(self, body: Body) -> None:
        """The size of `body`, or what it collides with, has changed."""
        self._vocabulary.categories.add(body._category)
        self._broadphase.insert(body)
        for engine in self._engines.values():
            engine.body_changed(body)
        for group in self._groups.values():
            group.classify(body)
        if _has_surroundings(body):
            self._refresh(self._with_neighbours(body))

    def _gravity_flipped(self, body: Body) -> None:
        """The gravity of `body` now pulls the other way. Its contacts follow in the next step."""
        body._dropped = body._carrier = None
        body._contacts &= ~(HANGING | BLOCKED)
        if body._role in (BODY, PLATFORM):
            if body._down < 0 and body._contacts & CEILING and body.vy <= 0:
                body._contacts |= HANGING
            if body._down < 0 and body._contacts & FLOOR:
                body._contacts |= BLOCKED
            self._broadphase.mark_stale(body)
        self._announce([(body, HANGING)])

    def _announce(self, changes: Changes) -> None:
        _notify(_update_contact_states(changes))

    def _listen(self, body: Body, kind: Kind, listener: TouchListener) -> None:
        listener._state._clock = self._scheduler
        if self._group(kind).listen(body):
            listener._state.set(True)

    def _watch_zones(self, body: Body) -> None:
        self._zone_watchers[body] = None
        body._traced = True
        for state in body._zones.values():
            state._clock = self._scheduler
        self._refresh([body])

    def _with_neighbours(self, body: Body) -> list[Box]:
        if body._stops == OPEN:
            return [body]
        x, y, extent_x, extent_y = body._x, body._y, body._half_width + 1, body._half_height + 1
        return [
            box for box in self._broadphase.along(body) if overlap(box, x, y, extent_x, extent_y)
        ]

    def _refresh(self, boxes: list[Box]) -> None:
        """Bring contacts and zones up to date between two steps."""
        changes: Changes = []
        for engine in self._engines.values():
            engine.find_contacts(boxes, self._dt, changes)
        states = _update_contact_states(changes)
        for box in boxes:
            if box in self._zone_watchers:
                self._update_zone_states(box, states)
        _notify(states)

    def _update_zone_states(self, body: Body, states: list[State]) -> None:
        x, y = body._x, body._y
        extent_x, extent_y = body._half_width + _ZONE_MARGIN_PX, body._half_height + _ZONE_MARGIN_PX
        entered = body._zones_entered
        if (
            entered
            or self._broadphase.terrain.within(
                x - extent_x, y - extent_y, x + extent_x, y + extent_y
            ).zones
        ):
            inside = [shape._zone for shape in (*probes.zones(self._broadphase, body), *entered)]
            self._far_from_zones.pop(body, None)
        else:
            inside, self._far_from_zones[body] = [], (x, y)
        for name, state in body._zones.items():
            if state.value != (name in inside):
                state._set_silently(not state.value)
                states.append(state)


def _has_surroundings(body: Body) -> bool:
    """Whether a change to a body may change anyone's contacts or zones."""
    return body._role != SENSOR or body._stops != OPEN or bool(body._zones)


def _outline(shape: Shape) -> Corners:
    left, top, right, bottom = bounds(shape)
    if (slope := shape._slope) is None:
        return (left, top), (right, top), (right, bottom), (left, bottom)
    tops = (left, slope.top_at(left)), (right, slope.top_at(right))
    return *tops, (right, slope.bottom_at(right)), (left, slope.bottom_at(left))


def _contact_states(body: Body) -> list[State]:
    if body._role == SENSOR:
        return []
    lazy = body._ceiling, body._at_wall, body._standing, body._head_blocked
    made = [state for state in lazy if state is not None]
    return [body._grounded, body._left_wall, body._right_wall, *made]


def _update_contact_states(changes: Changes) -> list[State]:
    """Update the contact states of these bodies, and return the changed ones that have waiters."""
    states: list[State] = []
    for body, bits in cast("list[tuple[Body, int]]", changes):
        contacts = body._contacts
        if bits & FLOOR:
            _update_state(body._grounded, contacts & FLOOR, states)
        if bits & CEILING:
            _update_state(body.ceiling, contacts & CEILING, states)
        if body._standing is not None:
            _update_state(body._standing, contacts & body._footing, states)
        if body._head_blocked is not None:
            _update_state(
                body._head_blocked, contacts & (CEILING if body._down > 0 else BLOCKED), states
            )
        if bits & WALLS:
            _update_state(body._left_wall, contacts & LEFT, states)
            _update_state(body._right_wall, contacts & RIGHT, states)
            if body._at_wall is not None:
                _update_state(body._at_wall, contacts & WALLS, states)
    return states


def _update_state(state: State, bits: int, states: list[State]) -> None:
    if state.value != (bits != 0):
        state._set_silently(bits != 0)
        if state._watchers:
            states.append(state)


def _notify(states: list[State]) -> None:
    for state in states:
        notify(state._watchers)
