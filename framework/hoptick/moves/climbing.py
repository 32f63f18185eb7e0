"""Walls and ladders."""

from dataclasses import KW_ONLY, dataclass

from hoptick.moves.state import approach, motion, standing_upside_down
from hoptick.physics.blocks import Rect
from hoptick.waits import (
    Duration,
    after_physics,
    before_physics,
    condition,
    race,
    span,
    until,
    weak_override,
)
from hoptick.world import Entity


def nearest_wall(entity: Entity, reach: float) -> int:
    """The side, -1 or 1, of the nearest wall within `reach` px that is no bounce pad; else 0."""
    return next((side for side, wall in entity.body.wall_within(reach) if not wall.bounce), 0)


@dataclass(frozen=True)
class WallJump:
    """In the air beside a wall, it may jump. Alone, this climbs walls: `WallKick` pushes off."""

    reach: float = 1
    """In px."""
    after: Duration = 0
    """How long it must have been off the ground. Give it the coyote time for that to go first."""

    async def __call__(self, entity: Entity) -> None:
        beside = condition(lambda: nearest_wall(entity, self.reach), "beside a wall")
        with motion(entity).allow("wall", ~entity.body.standing.within(self.after) & beside):
            await entity.ended


@dataclass(frozen=True)
class WallKick:
    """A wall jump also throws it away from the wall."""

    speed: float
    lock: Duration = 0
    """For this long after the jump's tick, steering toward the wall counts as none."""
    _: KW_ONLY
    steers_away: bool = False
    """Whether it counts as steering away instead."""

    async def __call__(self, entity: Entity) -> None:
        body, state = entity.body, motion(entity)
        wall_jump = state.jumped.where(lambda jump: jump.kind == "wall")
        async for _ in wall_jump:
            side = nearest_wall(entity, body.width + body.height)
            body.vx = -side * self.speed
            state.face(-side)
            instead = -side if self.steers_away else 0
            with until(wall_jump), weak_override(state, barred_side=side, barred_steering=instead):
                await span(self.lock)
                await after_physics()


@dataclass(frozen=True)
class WallSlide:
    """Falling while steering into a wall, it goes no faster than `speed`."""

    speed: float

    async def __call__(self, entity: Entity) -> None:
        body, state = entity.body, motion(entity)
        pressed = condition(
            lambda: state.fall_speed > 0 and state.steering and body.wall(state.steering),
            "pressed to a wall",
        )
        sliding = pressed & ~body.standing & ~state.mode & entity.controls["down"].up
        while True:
            await sliding
            limit = min(self.speed, body.max_fall)
            with weak_override(state, sliding=True, fall_limit=limit):
                state.fall_speed = min(state.fall_speed, limit)
                await (~sliding)


@dataclass(frozen=True)
class Climb:
    """Up or Down takes hold of a ladder, and keys that are Up no longer jump.

    A press of jump lets go, so a jump of your own needs only `motion(hero).climbing` in its
    `when`. With `DropThrough`, Down also climbs down from a one-way floor at a ladder's top.
    """

    speed: float
    _: KW_ONLY
    zone: str = "ladder"
    regrab: Duration = 0.25
    """How long after jumping off it cannot take hold again."""

    async def __call__(self, entity: Entity) -> None:
        body, state, controls = entity.body, motion(entity), entity.controls
        upside_down = standing_upside_down(entity)
        reaching = (controls["up"] & ~upside_down) | (
            controls["down"] & (~body.standing | upside_down)
        )
        climbing = state.climbing
        with weak_override(entity.world.input, exclusive=("up",)), state.allow("ladder", climbing):
            while True:
                await (body.in_zone(self.zone) & reaching & ~state.mode)
                with (
                    weak_override(state, mode="climb", gravity_factor=0),
                    until(race(state.jumped, ~climbing)) as hold,
                ):
                    await self.hold_on(entity)
                if hold.cancelled_caught or controls["jump"].pressed:
                    await span(self.regrab)
                elif upside_down:  # Down has brought it here, and must not drop it back.
                    with weak_override(state, drops_barred=True):
                        await (controls["down"].up | ~upside_down)

    async def hold_on(self, entity: Entity) -> None:
        """Climb until it jumps, stands on something or has left the ladder, except by its top."""
        body = entity.body
        piece = body.zone_box(self.zone)
        body.vx = body.vy = 0
        await before_physics()
        while piece is not None:
            self.steer(entity, piece)
            await after_physics()
            left, _, right, _ = piece
            on_top = _depth(entity, piece) <= 1e-3 and left < body.right and body.left < right
            piece = body.zone_box(self.zone) or (piece if on_top else None)
            if body.standing or piece is None:
                return
            await before_physics()
            if entity.controls["jump"].pressed:
                return

    def steer(self, entity: Entity, piece: Rect) -> None:
        body, state, dt = entity.body, motion(entity), entity.world.dt
        left, _, right, _ = piece
        state.face(state.steering)
        body.vx = self.speed * state.steering
        steered = self.speed * entity.controls.y * body.gravity_direction
        state.fall_speed = max(steered, round(-_depth(entity, piece), 6) / dt)
        if body.vy and not body.vx and right - left <= 2 * body.width:
            # Lined up with the ladder, it fits through the hole that the ladder leads into.
            body.vx = approach(0, ((left + right) / 2 - body.x) / dt, self.speed)
        if state.fall_speed < 0:
            body.launch(body.vy)


def _depth(entity: Entity, ladder: Rect) -> float:
    """How far the feet are from the top of a ladder, in px. Upside down, its bottom is its top."""
    body, (_, top, _, bottom) = entity.body, ladder
    return body.bottom - top if body.gravity_direction > 0 else bottom - body.top
