"""Moves for a game that is seen from above: eight-way movement, paths and steps on a grid."""

import math
from collections.abc import Awaitable, Iterable
from dataclasses import KW_ONLY, dataclass

from hoptick.errors import MistakeError
from hoptick.moves.state import Motion, approach, motion
from hoptick.physics import Body
from hoptick.physics.blocks import Point
from hoptick.physics.pathfinding import Walk, length, point, pursuing, way_round
from hoptick.waits import (
    Duration,
    after_physics,
    before_physics,
    race,
    tick,
    to_ticks,
    weak_override,
)
from hoptick.world import Entity

_SIDES = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
_MAX_FAILED_WALKS = 3


def _check_positive(name: str, value: float) -> None:
    if not 0 < value < math.inf:
        raise MistakeError(f"`{name}` must be a finite number above 0, not {value!r}")


def _turn(state: Motion, x: float, y: float) -> None:
    """Set `heading` and `facing` from a direction of any length. Zero changes nothing."""
    if size := length(x, y):
        state.heading = x / size, y / size
        if x * state.facing.value < 0:
            state.face(x)


@dataclass(frozen=True)
class EightWay:
    """Walk in any direction as the player steers, and slip round corners on all four sides.

    A diagonal is no faster than a straight line, and a stick gives every angle and slower speeds.
    It waits while a `mode` is set. A speed that is not above 0 raises `GameError`.
    """

    speed: float
    """The top speed in px per second."""
    _: KW_ONLY
    acceleration: float = math.inf
    """How fast its velocity changes while the player steers, in px per second squared."""
    braking: float = math.inf
    """How fast it slows down while the player does not steer, in px per second squared."""
    corner: float | None = None
    """How far, in px, it may slip sideways to pass a corner. The default is half its own size."""

    def __post_init__(self) -> None:
        _check_positive("speed", self.speed)

    async def __call__(self, entity: Entity) -> None:
        body, state, dt = entity.body, motion(entity), entity.world.dt
        while True:
            await tick()
            if state.mode:
                continue
            x, y = entity.controls.x, entity.controls.y
            _turn(state, x, y)
            speed = self.speed / max(length(x, y), 1)
            dx, dy = x * speed - body.vx, y * speed - body.vy
            most = (self.acceleration if x or y else self.braking) * dt
            if (change := length(dx, dy)) <= most:
                body.vx, body.vy = x * speed, y * speed
            else:
                body.vx += dx * most / change
                body.vy += dy * most / change
            if bool(x) != bool(y):
                await self._slip(body, x * speed * dt, y * speed * dt, dt)

    async def _slip(self, body: Body, dx: float, dy: float, dt: float) -> None:
        """Move sideways for one tick, if that leads round what is ahead."""
        axis, size = ("vy", body.height) if dx else ("vx", body.width)
        if shift := way_round(body, dx, dy, size / 2 if self.corner is None else self.corner):
            speed = approach(0, shift, abs(dx + dy)) / dt
            setattr(body, axis, speed)
            await after_physics()
            if getattr(body, axis) == speed:  # It must not coast past the gap.
                setattr(body, axis, 0.0)


async def walk_path(entity: Entity, path: Iterable[Point] | None, speed: float) -> bool:
    """Walk an entity's centre through the points of a path, at `speed` px per second.

    It gives True on arriving, and False if something blocks the way or the path is None. The
    `mode` is "walk" meanwhile, and the walk waits while a later mode replaces that. A point that is
    not finite, or a speed that is not above 0, raises `GameError`.
    """
    _check_positive("speed", speed)
    if path is None:
        return False
    body, state = entity.body, motion(entity)
    walk = Walk(body, [point(each) for each in path])
    with weak_override(state, mode="walk"):
        mode = state.mode.value
        try:
            while not (walk.has_arrived() or walk.is_blocked()):
                await before_physics()
                if state.mode.value == mode:
                    walk.steer(float(speed), entity.world.dt)
                    _turn(state, body.vx, body.vy)
                    await after_physics()
                else:
                    await (state.mode == mode)
        finally:
            if state.mode.value == mode:
                body.vx = body.vy = 0.0
    return walk.has_arrived()


async def walk_to(entity: Entity, goal: Point | Entity, speed: float) -> bool:
    """Find a path to a point, or to where an entity is now, and walk it as `walk_path` does.

    If the way gets blocked, it looks for another. It gives True on arriving, and False if there is
    no way. It raises `GameError` as `Space.path` and `walk_path` do.
    """
    space, failures = entity.world.space, 0
    path = space.path(entity, goal)
    while not await walk_path(entity, path, speed):
        before, failures = path, failures + 1
        is_walled_up = not isinstance(goal, Entity | Body) and space.solid_at(*goal)
        if before is None or is_walled_up or failures > _MAX_FAILED_WALKS + len(before):
            return False
        path = space.path(entity, goal)
    return True


def pursue(
    entity: Entity, quarry: Entity, speed: float, far: float, paths: bool
) -> Awaitable[None]:
    """Head for `quarry` on both axes, until it ends or is more than `far` px away."""
    return (_pursue_by_paths if paths else _pursue_straight)(entity, quarry, float(speed), far)


async def _pursue_straight(entity: Entity, quarry: Entity, speed: float, far: float) -> None:
    body, state = entity.body, motion(entity)
    while not quarry.ended and body.distance_to(quarry) <= far:
        Walk(body, [(quarry.x, quarry.y)]).steer(speed, entity.world.dt)
        _turn(state, body.vx, body.vy)
        await tick()


async def _pursue_by_paths(entity: Entity, quarry: Entity, speed: float, far: float) -> None:
    body, state, world, dt = entity.body, motion(entity), entity.world, entity.world.dt
    with pursuing(body, quarry.body) as pursuit:
        while True:
            # A crowd runs this loop, so all but the steering is done only now and then.
            if is_due := pursuit.is_due():
                if quarry.ended or body.distance_to(quarry) > far:
                    return
                pursuit.plan(world.tick)
            pursuit.walk.steer(speed, dt)
            if is_due:
                _turn(state, body.vx, body.vy)
            await tick()


@dataclass(frozen=True)
class GridWalk:
    """Step from cell to cell as the player steers: left, right, up or down.

    A held direction keeps stepping, and a press during a step is taken next. It waits while a
    `mode` is set. A `cell` that is not above 0 raises `GameError`.
    """

    cell: float = 32
    """The length of a step in px."""
    duration: Duration = 0.15
    """How long a step takes."""

    def __post_init__(self) -> None:
        _check_positive("cell", self.cell)

    async def __call__(self, entity: Entity) -> None:
        controls, mode = entity.controls, motion(entity).mode
        latest, is_owed = "left", False

        def note_presses() -> None:
            nonlocal latest, is_owed
            for name in _SIDES:
                if controls[name].pressed:
                    latest, is_owed = name, True

        async def listen() -> None:
            while True:
                await tick()
                note_presses()

        while True:
            await tick()
            note_presses()
            held = [name for name in (latest, *_SIDES) if controls[name] or is_owed]
            is_owed = False
            if held and not mode:
                await race(self.step(entity, *_SIDES[held[0]]), listen())

    async def step(self, entity: Entity, across: int, down: int) -> bool:
        """Move an entity by so many cells to the right and down, and give whether it got there.

        It only turns if the way is not free, and goes back if something gets in its way. Use this
        for anything that the player does not steer: `await GridWalk(16).step(guard, 1, 0)`.
        """
        body, world = entity.body, entity.world
        dx, dy = point((across * self.cell, down * self.cell))
        _turn(motion(entity), dx, dy)
        if not (dx or dy) or not body.free(dx, dy):
            await after_physics()  # A loop of steps against a wall must still let time pass.
            return not (dx or dy)
        x, y = body.x, body.y
        speed = length(dx, dy) / (max(to_ticks(self.duration, world.game.rate), 1) * world.dt)
        if await walk_path(entity, [(x + dx, y + dy)], speed):
            return True
        await walk_path(entity, [(x, y)], speed)
        return False
