"""Jumping: `Jump` answers the button, and the other moves add ways to jump or shape the arc."""

import math
from dataclasses import KW_ONLY, dataclass

from hoptick.errors import GameError
from hoptick.moves.state import along_gravity, motion
from hoptick.waits import (
    Duration,
    before_physics,
    condition,
    race,
    span,
    ticks,
    to_ticks,
    until,
    weak_override,
)
from hoptick.world import Entity

_ROUNDING = 1e-6


@dataclass(frozen=True)
class Jump:
    """Jump from the ground when the player presses "jump".

    Give either a speed, as in `Jump(400)`, or a height, as in `Jump(height=96, time_to_top=0.35)`.
    Giving both or neither, or a value that is not above 0, raises `GameError`.
    """

    speed: float | None = None
    """The speed at which the jump starts, in px per second."""
    _: KW_ONLY
    height: float | None = None
    """How high the jump goes, in px."""
    time_to_top: float | None = None
    """How many seconds it takes to reach `height`. Giving it sets the body's gravity."""
    coyote: Duration = 0
    """How long after walking off an edge a jump still works, as with `Coyote`."""
    buffer: Duration = 0
    """How long a press is remembered until a jump is possible, as with `Buffer`."""

    def __post_init__(self) -> None:
        given = [each for each in (self.speed, self.height, self.time_to_top) if each is not None]
        if (self.speed is None) == (self.height is None) or (self.speed and self.time_to_top):
            raise GameError("a Jump takes a speed, a height, or a height and a time_to_top")
        if not all(0 < each < math.inf for each in given):
            raise GameError("a Jump's speed, height and time_to_top must be above 0")

    async def __call__(self, entity: Entity) -> None:
        state, button = motion(entity), entity.controls["jump"]
        if self.height and self.time_to_top:
            state.gravity = along_gravity(
                entity, 2 * self.height / (self.time_to_top * self.time_to_top)
            )
        own_buffer = max(1, to_ticks(self.buffer, entity.world.game.rate))
        possible = condition(state.possible_jump, "a jump is possible")
        with (
            weak_override(state, jump_speed=self.speed or self.speed_for_height(entity)),
            state.allow("ground", entity.body.standing.within(self.coyote)),
        ):
            while True:
                with until(state.buffer_ticks.changes()):
                    buffer = ticks(max(own_buffer, state.buffer_ticks.value))
                    await button.press(buffer=buffer, when=possible)
                    state.take_off(state.possible_jump())

    def speed_for_height(self, entity: Entity) -> float:
        """Return the speed, in px per second, with which the entity reaches `height`.

        It raises `GameError` if the body has no gravity.
        """
        body, dt = entity.body, entity.world.dt
        gravity = abs(body.gravity * body.gravity_scale)
        if not gravity or self.height is None:
            raise GameError(
                "a Jump to a height needs gravity: list Fall first, or give time_to_top"
            )
        # Stepping in whole ticks follows the true parabola if the first tick uses its mean speed.
        first_tick = math.sqrt(2 * gravity * self.height) - gravity * dt / 2
        return first_tick if motion(entity).fall_adds_gravity else first_tick + gravity * dt


@dataclass(frozen=True)
class Coyote:
    """Coyote time: let a jump work for a moment after walking off an edge."""

    time: Duration
    """How long after leaving the ground a jump still works."""

    async def __call__(self, entity: Entity) -> None:
        with motion(entity).allow("ground", entity.body.standing.within(self.time)):
            await entity.ended


@dataclass(frozen=True)
class Buffer:
    """Jump buffering: remember a press for a moment, and jump as soon as any jump is possible."""

    time: Duration
    """How long a press is remembered, counting its own tick."""

    async def __call__(self, entity: Entity) -> None:
        with weak_override(
            motion(entity), buffer_ticks=to_ticks(self.time, entity.world.game.rate)
        ):
            await entity.ended


@dataclass(frozen=True)
class AirJumps:
    """Allow extra jumps in the air. `AirJumps(1)` is a double jump.

    Walking off a ledge uses up no jump, and nor does a wall jump. A ladder counts as a landing.
    """

    count: int | None = 1
    """How many jumps are allowed between landings besides the usual one. None is any number."""

    async def __call__(self, entity: Entity) -> None:
        body, state = entity.body, motion(entity)
        counted = state.jumped.where(lambda jump: jump.kind != "wall" and self.count is not None)
        while True:
            with until(race(body.lands(), state.climbing.rises())):
                with state.allow("air", ~body.standing):
                    for _ in range(1 + (self.count or 0)):
                        await counted
                await entity.ended


@dataclass(frozen=True)
class ShortHop:
    """Variable jump height: slow the rise on each tick that the jump button is not held."""

    keeps: float = 0.8
    """The fraction of its upward speed that the body keeps on each such tick."""

    async def __call__(self, entity: Entity) -> None:
        body, state, button = entity.body, motion(entity), entity.controls["jump"]
        while True:
            await before_physics()
            if state.fall_speed < 0 and button.up and not (state.bouncing or state.mode):
                body.vy *= self.keeps


@dataclass(frozen=True)
class Sustain:
    """Variable jump height: keep a jump's first speed for as long as the button is held.

    It ends early if anything but gravity slows the rise, such as the game setting `vy`.
    """

    time: Duration = 0.2
    """The longest that the speed is kept."""

    async def __call__(self, entity: Entity) -> None:
        body, state, button = entity.body, motion(entity), entity.controls["jump"]
        let_go = button.up & ~state.bouncing
        async for _ in state.jumped:
            await before_physics()  # by now, `Footing` and `KeepMomentum` have changed the speed
            with until(
                race(let_go | body.head_blocked | state.mode, state.jumped, span(self.time))
            ):
                await self._keep_rising(entity)

    async def _keep_rising(self, entity: Entity) -> None:
        body, state = entity.body, motion(entity)

        def most_lost_in_a_tick() -> float:
            pull = abs(body.gravity * body.gravity_scale) * max(1, state.gravity_factor)
            return pull * entity.world.dt + _ROUNDING

        speed, direction = state.fall_speed, body.gravity_direction
        while True:
            last, loss = state.fall_speed, most_lost_in_a_tick()
            await before_physics()
            slowed = state.fall_speed - last > max(loss, most_lost_in_a_tick())
            if slowed or body.gravity_direction != direction:
                return
            state.fall_speed = min(state.fall_speed, speed)


@dataclass(frozen=True)
class Bounce:
    """Launch the entity when any part of its feet is on a `Surface` that has a `bounce`.

    A bounce uses up a buffered press of jump, and letting go of the button does not shorten it.
    """

    async def __call__(self, entity: Entity) -> None:
        body, state = entity.body, motion(entity)

        def strength() -> float:
            if state.in_custom_mode:
                return 0
            return max((each.bounce for each in body.surfaces()), default=0)

        on_a_pad = body.standing & condition(strength, "on a pad")
        while True:
            await on_a_pad
            with weak_override(state, jumps_barred=True):
                await before_physics()
            if on_a_pad:
                entity.controls["jump"].spend()
                state.take_off("bounce", strength())
                with weak_override(state, bouncing=True):
                    await race(state.jumped, body.standing, state.mode.rises())


@dataclass(frozen=True)
class Footing:
    """Multiply the speed of a jump from the ground by the `jump` of each `Surface` underfoot."""

    async def __call__(self, entity: Entity) -> None:
        body = entity.body
        async for _ in motion(entity).jumped.where(lambda jump: jump.kind == "ground"):
            body.vy *= math.prod(each.jump for each in body.surfaces())


@dataclass(frozen=True)
class KeepMomentum:
    """Add a moving platform's velocity to a jump from it, so that the entity lands on it again."""

    async def __call__(self, entity: Entity) -> None:
        body, state = entity.body, motion(entity)
        while True:
            await state.jumped.where(lambda jump: jump.kind == "ground")
            vx, vy = body.floor_velocity
            body.vx += vx
            state.fall_speed += min(vy * body.gravity_direction, 0)
            with weak_override(state, drift=vx):
                await race(body.standing, body.at_wall.rises(), state.mode.rises())
            if vx and body.standing and not state.in_custom_mode:
                body.vx -= body.floor_velocity[0]


@dataclass(frozen=True)
class RoundCorners:
    """Corner correction: nudge a jump sideways when it only just clips the corner of a ceiling."""

    reach: float
    """The farthest that the body is nudged, in px."""

    async def __call__(self, entity: Entity) -> None:
        body, custom = entity.body, motion(entity).in_custom_mode
        own = body.corner
        with weak_override(body, corner=self.reach):
            async for _ in custom:
                if body.corner == self.reach:  # If not, the game has set it.
                    with weak_override(body, corner=own):
                        await (~custom)
