"""Wall jumps, wall slides and ladders."""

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
    """Return the side (-1 or 1) of the nearest wall within `reach` px that is not bouncy, or 0."""
    for side, surface in entity.body.wall_within(reach):
        if not surface.bounce:
            return side
    return 0


@dataclass(frozen=True)
class WallJump:
    """Allow a jump in the air beside a wall. It goes straight up unless you add `WallKick`."""

    reach: float = 1
    """How near the wall must be, in px."""
    after: Duration = 0
    """How long the entity must have been in the air.

    Set it to the coyote time, so that a late jump from a ledge is not taken for a wall jump.
    """

    async def __call__(self, entity: Entity) -> None:
        beside = condition(lambda: nearest_wall(entity, self.reach), "beside a wall")
        with motion(entity).allow("wall", ~entity.body.standing.within(self.after) & beside):
            await entity.ended


@dataclass(frozen=True)
class WallKick:
    """Throw the entity away from the wall when it makes a `WallJump`."""

    speed: float
    """The speed away from the wall, in px per second."""
    lock: Duration = 0
    """For how long after the jump's tick steering toward the wall is ignored."""
    _: KW_ONLY
    steers_away: bool = False
    """Whether steering toward the wall counts as steering away from it during `lock`."""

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
    """Slow a fall while the player steers into a wall and does not hold Down."""

    speed: float
    """The fastest that the entity slides, in px per second."""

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
    """Climb ladders. Up or Down takes hold of one, and keys that are bound to Up no longer jump.

    A press of jump lets go, so a jump of your own needs only `motion(hero).climbing` in its `when`.
    With `DropThrough`, Down also climbs down from a one-way floor at a ladder's top.
    """

    speed: float
    """The climbing speed in px per second."""
    _: KW_ONLY
    zone: str = "ladder"
    """The name of the zone that can be climbed."""
    regrab: Duration = 0.25
    """For how long after jumping off the entity cannot take hold again."""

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
                elif upside_down:  # Down is still held from the climb, and must not drop it.
                    with weak_override(state, drops_barred=True):
                        await (controls["down"].up | ~upside_down)

    async def hold_on(self, entity: Entity) -> None:
        """Climb until the entity jumps, stands on something, or leaves the ladder except by its
        top.
        """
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
        """Set the body's velocity for one tick. `piece` is the ladder's `Body.zone_box`."""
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
