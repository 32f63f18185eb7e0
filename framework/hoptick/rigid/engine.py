"""The engine that moves rigid bodies with pymunk, and lets them meet the box physics.

An ordinary body or a platform has a twin in the solver while it is near a rigid body. In a step in
which the two are in contact, the solver chooses the ordinary body's velocity, and the box physics
then moves it as usual.
"""

from __future__ import annotations

import math
from array import array
from typing import TYPE_CHECKING, cast

import pymunk
import pymunk.batch

from hoptick.physics.blocks import Point, Rect
from hoptick.physics.body import Body
from hoptick.physics.engines import Engine
from hoptick.physics.kernel import mirrors, stepping
from hoptick.physics.kernel.boxes import (
    BODY,
    LEFT,
    PLATFORM,
    RIGHT,
    RIGID,
    SOLID,
    STEEPEST,
    TERRAIN,
    WALL_TIME,
    WALLS,
    Box,
)
from hoptick.physics.kernel.broadphase import Broadphase
from hoptick.physics.kernel.mirrors import Mirror
from hoptick.physics.kernel.stepping import Changes
from hoptick.physics.kernel.sweeps import slide_x, slide_y
from hoptick.physics.kernel.terrain import bounds
from hoptick.physics.space import Space
from hoptick.rigid.contacts import LEVEL, Filter, feel, is_crushed, new_hits, side_of
from hoptick.rigid.terrain import Ground
from hoptick.rigid.twins import Contact, Sources, Twin

if TYPE_CHECKING:
    from hoptick.rigid.body import RigidBody
    from hoptick.rigid.joints import Joint

_GRAVITY = 1200.0
_NOISE_PX = 0.01
_REST_PX = 0.05
"""About how far a body at rest is sunk into its floor."""
_FEWEST_ITERATIONS, _MOST_ITERATIONS = 10, 50
_ITERATIONS_OF_ALL_BODIES = 4000
"""More iterations make stacks steadier and joints stiffer, and few bodies can afford more."""
_OVERLAP_LEFT_AFTER_A_SECOND = 1e-6
_Fields = pymunk.batch.BodyFields
_MOTION = _Fields.ANGLE | _Fields.POSITION | _Fields.VELOCITY | _Fields.ANGULAR_VELOCITY


class RigidEngine(Engine):
    roles = (RIGID,)

    def __init__(self, space: Space) -> None:
        super().__init__(space)
        self.solver = pymunk.Space()
        self._gravity = 0.0 if space.top_down else _GRAVITY
        self.solver.gravity = 0, self._gravity
        self.solver.collision_bias = _OVERLAP_LEFT_AFTER_A_SECOND
        self.sources: Sources = {}
        self.joints: dict[Joint, None] = {}
        self._ground = Ground(space._broadphase.terrain, self.solver, self.sources)
        self.filter = Filter(self.solver, self._ground, self.sources)
        self._twins: dict[Box, Twin] = {}
        self._visitors: dict[Box, Twin] = {}
        # Finding contacts takes longer than the step, so it is done only for those who have asked.
        self._watched: dict[Twin, None] = {}
        self._in_order: list[Mirror] | None = None  # as the solver lists them
        self._moved: list[Box] = []
        self._edited: list[Rect] = []
        self._is_holding = False
        self._buffer = pymunk.batch.Buffer()
        self._felt: list[tuple[Twin, int]] = []
        # For each ordinary body that the solver has steered, its velocity afterwards and its bits.
        self._steered: dict[Box, tuple[float, float, int]] = {}

    def body_changed(self, body: Box) -> None:
        twin = self._twins.get(body)
        if not body._cells:
            if twin is not None:
                self._remove(twin)
        elif twin is not None:
            twin.build(self.solver, self.sources)
            self._moved.append(body)
        elif body._role == RIGID:
            twin = self._add(cast("RigidBody", body)._twin)
            # Until its first step, it has the contacts of its box, as if it were an ordinary body.
            changes: Changes = []
            stepping.update_contacts(self.space._broadphase, body, self.space._dt, changes)
            self.space._announce(changes)
        if twin is not None and body._cells and (twin.walks or twin.is_watched):
            self._watched[twin] = None

    def _add(self, twin: Twin) -> Twin:
        self._twins[twin.body], self._in_order = twin, None
        twin.build(self.solver, self.sources)
        self._moved.append(twin.body)
        return twin

    def _remove(self, twin: Twin) -> None:
        if twin.joints:
            for joint in [each for each in self.joints if twin in each._twins]:
                joint._part()
        twin.remove(self.solver, self.sources)
        del self._twins[twin.body]
        self._visitors.pop(twin.body, None)
        self._steered.pop(twin.body, None)
        self._watched.pop(twin, None)
        self._in_order = None

    def watch(self, twin: Twin) -> None:
        """Keep the contacts of a rigid body up to date from now on."""
        if twin not in self._watched:
            self._watched[twin] = None
            if not math.isnan(twin.angle):
                changes: Changes = []
                _set_contacts(twin.body, feel(twin, self.sources), changes)
                new_hits(twin)
                self.space._announce(changes)

    def terrain_changed(self, rect: Rect) -> None:
        self._ground.forget(rect)
        if math.isfinite(sum(rect)):
            self._edited.append(rect)

    def _dig_out(self) -> None:
        """Free the bodies that new terrain has buried, which the solver would sink in the floor."""
        broadphase = self.space._broadphase
        near = {box: None for rect in self._edited for box in broadphase.boxes_in(*rect)}
        self._edited = []
        for body in near:
            if body._role == RIGID and body._pushed_out and (place := _way_out(broadphase, body)):
                cast(Body, body).teleport(*place)

    def move(self, dt: float, crushed: list[Box]) -> None:
        self._felt, self._steered = [], {}
        if self._edited:
            self._dig_out()
        self._invite_visitors(dt)
        if not self._apply_holds():
            return
        broadphase, twins = self.space._broadphase, self._in_order or self._sort()
        for twin in cast("list[Twin]", mirrors.out_of_date(twins, self._gravity, dt)):
            body = twin.body
            if body._x != twin.x or body._y != twin.y:
                self._moved.append(body)
            twin.push(self._gravity, dt)
        self._ground.cover(self._moved, self._twins)
        watched = [twin for twin in self._watched if not twin.is_held]
        for twin in watched:
            twin.velocity_before = twin.body.vx, twin.body.vy
        self.filter.begin_step()
        share = _MOST_ITERATIONS if self.joints else _ITERATIONS_OF_ALL_BODIES // len(twins)
        self.solver.iterations = min(max(share, _FEWEST_ITERATIONS), _MOST_ITERATIONS)
        self.solver.step(dt)
        numbers = memoryview(self._fetch(_MOTION).float_buf()).cast("d").tolist()
        toggled, self._moved = mirrors.read(broadphase, twins, cast("list[float]", numbers), dt)
        for twin in cast("list[Twin]", toggled):
            twin.classify()
        for twin in watched:
            bits = feel(twin, self.sources)
            if twin.body._role == RIGID:
                bits |= self._land(twin)
                if twin.body._crushed is not None and is_crushed(twin):
                    crushed.append(twin.body)
            self._felt.append((twin, bits))
            if twin.body._role == BODY:
                self._steer(twin, bits, dt)
            elif twin.walks:
                self._walk(twin, bits, dt)

    def _land(self, twin: Twin) -> int:
        """Return the bits of a floor that a body has just reached, which the solver has yet to see.

        A walker stops there at once, as an ordinary body does. Any other is left to the solver.
        """
        body, broadphase = twin.body, self.space._broadphase
        x, y, down = body._x, body._previous_y, body._down
        if twin.floor is not None or body._bounce or (body._y - y) * down <= 0:
            return 0
        reach = body._y - y + mirrors.DEPTH * down
        shapes = broadphase.obstacles(body, x, y, math.inf) + mirrors.neighbours(
            broadphase, body, 0.0
        )
        for shape in shapes:
            time, nx, ny = mirrors.first_hit(body, [shape], x, y, 0.0, reach)
            if time <= 1 and ny * down < -LEVEL:
                point = x, body._y + body._half_height * down
                contact = Contact(shape, point, (nx + 0.0, ny), (0.0, 0.0))
                if twin.walks and shape._role == TERRAIN and not twin.joints:
                    twin.contacts.append(contact)
                    twin.floor, body.impact_vy = contact, body.vy
                return side_of(contact) | body._footing
        return 0

    def _fetch(self, fields: pymunk.batch.BodyFields) -> pymunk.batch.Buffer:
        self._buffer.clear()
        pymunk.batch.get_space_bodies(self.solver, fields, self._buffer)
        return self._buffer

    def _sort(self) -> list[Mirror]:
        by_id = {twin.solid.id: twin for twin in self._twins.values() if twin.solid is not None}
        ids = memoryview(self._fetch(_Fields.BODY_ID).int_buf()).cast("P")
        self._in_order = [by_id[each] for each in ids if each in by_id]  # The static one is last.
        return self._in_order

    def _invite_visitors(self, dt: float) -> None:
        space = self.space
        others = space._list(BODY) + space._list(PLATFORM)
        near = dict.fromkeys(mirrors.visitors(space._broadphase, space._list(RIGID), others, dt))
        for twin in [twin for body, twin in self._visitors.items() if body not in near]:
            self._remove(twin)
        for body in near:
            if body not in self._visitors:
                twin = self._visitors[body] = self._add(Twin(cast(Body, body)))
                if body._role == BODY:
                    self._watched[twin] = None
            self._visitors[body].is_dirty = True

    def _apply_holds(self) -> bool:
        """Fix in place what `world.hold` holds, and return whether anything is left to move."""
        held = self.space._held
        if held or self._is_holding:
            if held.issuperset(self._twins):
                return False
            changed = [twin for body, twin in self._twins.items() if twin.is_held != (body in held)]
            for joint in self.joints:
                if any(twin.is_held != (twin.body in held) for twin in joint._twins):
                    joint._withdraw()  # pymunk refuses a joint between two immovable bodies.
            for twin in changed:
                twin.hold(not twin.is_held)
            for joint in self.joints:
                joint._update()
            self._is_holding = bool(held)
            if changed:
                self._in_order = None
        return bool(self._twins)

    def _walk(self, twin: Twin, bits: int, dt: float) -> None:
        """Give an upright rigid body the velocity of an ordinary one, which is along its floor."""
        body, floor, wanted = twin.body, twin.floor, twin.velocity_before[0]
        if not body._acceleration:
            return
        if floor is not None:
            is_free = not bits & WALLS and not twin.joints and not twin.damping
            body.vx, body.vy = wanted if is_free else body.vx - floor.velocity[0], 0.0
            if bits & WALLS and abs(body.vx) * dt < _NOISE_PX:
                body.vx = 0.0
        elif twin.is_standing and not twin.joints:
            body.vx, body.vy = body.vx if bits & WALLS else wanted, 0.0
        if floor and floor.other._role == TERRAIN and twin.is_standing and not twin.joints:
            self._keep_to_slope(body, abs(wanted) * dt)

    def _keep_to_slope(self, body: Body, run: float) -> None:
        """Put a walker back on the ground after it has gone over the top of a slope."""
        broadphase, down = self.space._broadphase, body._down
        reach = (run * STEEPEST + mirrors.DEPTH) * down
        near = broadphase.obstacles(body, body._x, body._y + reach)
        terrain = [each for each in near if each._role == TERRAIN]
        time, nx, ny = mirrors.first_hit(body, terrain, body._x, body._y, 0.0, reach)
        is_sloped = nx or abs(body._y - body._previous_y) > _REST_PX
        if time <= 1 and ny * down < -LEVEL and is_sloped:
            gap = time * abs(reach) - (mirrors.DEPTH - _REST_PX) / abs(ny)
            body._y += max(gap, 0.0) * down
            broadphase.track(body)

    def _steer(self, twin: Twin, bits: int, dt: float) -> None:
        """Have the box physics move an ordinary body as the solver did, if it met a rigid one."""
        body, solid, floor = twin.body, twin.solid, twin.floor
        if solid is None or not any(each.other._role == RIGID for each in twin.contacts):
            return
        (vx, vy), (x, y) = solid.velocity, solid.position
        floor_vx = floor.velocity[0] if floor is not None and twin.is_standing else 0.0
        # A rigid body can slow it, but cannot send it off: nothing would ever stop it again.
        slowed = min(max(vx - floor_vx, min(body.vx, 0.0)), max(body.vx, 0.0))
        is_stopped = bits & (LEFT if body.vx < 0 else RIGHT) or not body._acceleration
        if body._acceleration:
            after_vy = 0.0 if floor is not None else vy
        else:
            after_vy = min(max(vy, min(body.vy, 0.0)), max(body.vy, 0.0))
        self._steered[body] = slowed if is_stopped else body.vx, after_vy, bits
        # The solver has also moved the twin a little, to undo an overlap.
        vx, vy = vx + (x - body._x) / dt, vy + (y - body._y) / dt
        if floor is not None and floor.other._role != RIGID and body._acceleration:
            body.vx = vx - floor_vx  # The box physics keeps it on that floor, and carries it.
        else:
            body.vx, body.vy = vx, vy - body._acceleration * dt

    def find_contacts(self, boxes: list[Box] | None, dt: float, changes: Changes) -> None:
        if boxes is not None:
            for box in boxes:
                is_in_place = box not in self.space._broadphase.repositioned
                if box in self._steered and is_in_place and box.vy * box._down >= 0:
                    _set_contacts(box, box._contacts | self._steered[box][2], changes)
            return
        broadphase = self.space._broadphase
        for twin, bits in self._felt:
            body = twin.body
            if body._role == RIGID:
                _set_contacts(body, bits, changes)
            else:
                self._finish_visit(body, dt, changes)
                if body not in self._steered:
                    twin.sides.clear()
                    continue
            if twin.floor is not None and (body._role == RIGID or twin.floor.other._role == RIGID):
                body._floor_vx, body._floor_vy = twin.floor.velocity
            vx = twin.velocity_before[0]
            if vx and bits & (LEFT if vx < 0 else RIGHT) and abs(body.vx) < abs(vx):
                broadphase.bumped.append(body)
            # A debugger that asks for contacts must not change which touches there are.
            if twin.walks or body._touch_listeners:
                for contact in twin.contacts:
                    other = contact.other
                    if isinstance(other, Box) and RIGID in (body._role, other._role):
                        broadphase.collide(body, other, WALL_TIME)
            for hit in new_hits(twin):
                if body._hits is not None:
                    body._hits.emit(hit)

    def _finish_visit(self, body: Body, dt: float, changes: Changes) -> None:
        """Stop an ordinary body at the first rigid one on its way, and give it its contacts."""
        broadphase = self.space._broadphase
        way = abs(body._x - body._previous_x) + abs(body._y - body._previous_y)
        x, y = mirrors.swept(body, mirrors.neighbours(broadphase, body, way))
        if (x, y) != (body._x, body._y):
            slide_x(broadphase, body, x)
            slide_y(broadphase, body, y)
            broadphase.track(body)
            stepping.update_contacts(broadphase, body, dt, changes)
        if body in self._steered:
            vx, vy, bits = self._steered[body]
            body.vx, body.vy = vx, 0.0 if body._contacts & body._footing else vy
            _set_contacts(body, body._contacts | bits, changes)

    def joint_ends(self) -> list[tuple[Point, Point]]:
        return [joint.ends for joint in self.joints]

    def digest(self, boxes: list[Box], of_settings: bool) -> bytes:
        twins = [self._twins[box] for box in boxes]
        if not of_settings:
            return array("d", mirrors.motions(cast("list[Mirror]", twins))).tobytes()
        for twin in twins:
            if twin.body._settings_changed:
                twin.body._settings_changed = False
                twin.settings = cast("RigidBody", twin.body)._describe().encode()
        among = set(twins) if self.joints else ()
        joined = [each._describe() for each in self.joints if each._twins[0] in among]
        return b"".join([twin.settings for twin in twins]) + "".join(joined).encode()


def _way_out(broadphase: Broadphase, body: Box) -> Point | None:
    """If a body's centre is in a block of terrain, return the nearest free place beside that."""

    def block_at(x: float, y: float) -> Rect | None:
        found = broadphase.terrain.within(x, y, x, y).solids
        blocks = (it for it in found if it._stops == SOLID and it._slope is None)
        edges = (bounds(it) for it in blocks if it._category not in body._ignores)
        return next((it for it in edges if it[0] <= x <= it[2] and it[1] <= y <= it[3]), None)

    x, y, wide, tall = body._x, body._y, body._half_width, body._half_height
    if (block := block_at(x, y)) is None:
        return None
    left, top, right, bottom = block
    places = (x, top - tall), (left - wide, y), (right + wide, y), (x, bottom + tall)
    free = [each for each in places if block_at(*each) is None]
    return min(free, key=lambda each: abs(each[0] - x) + abs(each[1] - y), default=None)


def _set_contacts(box: Box, contacts: int, changes: Changes) -> None:
    if contacts != box._contacts:
        changes.append((box, contacts ^ box._contacts))
        box._contacts = contacts
