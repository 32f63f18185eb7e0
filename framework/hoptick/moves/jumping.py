"""`Jump` answers the button. The other moves here add ways to jump, or shape a jump."""

import math
from dataclasses import KW_ONLY, dataclass

from hoptick.errors import GameError
from hoptick.moves.state import motion
from hoptick.waits import Duration, before_physics, condition, race, span, ticks, to_ticks, until
from hoptick.world import Entity


@dataclass(frozen=True)
class Jump:
    """Jump from the ground at a `speed`, or to a `height` in px.

    With a height, `time_to_top` in seconds sets the gravity too.
    """

    speed: float | None = None
    _: KW_ONLY
    height: float | None = None
    time_to_top: float | None = None
    coyote: Duration = 0
    """The same as listing `Coyote`."""
    buffer: Duration = 0
    """The same as listing `Buffer`."""

    def __post_init__(self) -> None:
        given = [each for each in (self.speed, self.height, self.time_to_top) if each is not None]
        if (self.speed is None) == (self.height is None) or (self.speed and self.time_to_top):
            raise GameError("a Jump takes a speed, a height, or a height and a time_to_top")
        if not all(0 < each < math.inf for each in given):
            raise GameError("a Jump's speed, height and time_to_top must be above 0")

    async def __call__(self, entity: Entity) -> None:
        state, button = motion(entity), entity.controls["jump"]
        if self.height and self.time_to_top:
            state.gravity = 2 * self.height / self.time_to_top**2
        own_buffer = max(1, to_ticks(self.buffer, entity.world.game.rate))
        possible = condition(state.possible_jump, "a jump is possible")
        with (
            state.override(jump_speed=self.speed or self.speed_for_height(entity)),
            state.allow("ground", entity.body.grounded.within(self.coyote)),
        ):
            while True:
                with until(state.buffer_ticks.changes()):
                    buffer = ticks(max(own_buffer, state.buffer_ticks.value))
                    await button.press(buffer=buffer, when=possible)
                    state.take_off(state.possible_jump())

    def speed_for_height(self, entity: Entity) -> float:
        body, dt = entity.body, entity.world.dt
        gravity = motion(entity).gravity * body.gravity_scale
        if gravity <= 0 or self.height is None:
            raise GameError(
                "a Jump to a height needs gravity: list Fall first, or give time_to_top"
            )
        # Whole ticks follow the true parabola if the first one moves at its mean speed.
        first_tick = math.sqrt(2 * gravity * self.height) - gravity * dt / 2
        return first_tick + body.gravity * body.gravity_scale * dt


@dataclass(frozen=True)
class Coyote:
    """A jump still works this long after walking off an edge."""

    time: Duration

    async def __call__(self, entity: Entity) -> None:
        with motion(entity).allow("ground", entity.body.grounded.within(self.time)):
            await entity.ended


@dataclass(frozen=True)
class Buffer:
    """A press stays good this long, its own tick included, for one jump of any kind."""

    time: Duration

    async def __call__(self, entity: Entity) -> None:
        with motion(entity).override(buffer_ticks=to_ticks(self.time, entity.world.game.rate)):
            await entity.ended


@dataclass(frozen=True)
class AirJumps:
    """This many more jumps between landings than the usual one, or with None any number.

    Walking off a ledge uses none, and nor does a wall jump. A ladder counts as a landing.
    """

    count: int | None = 1

    async def __call__(self, entity: Entity) -> None:
        body, state = entity.body, motion(entity)
        counted = state.jumped.where(lambda jump: jump.kind != "wall" and self.count is not None)
        while True:
            with until(race(body.lands(), state.climbing.rises())):
                with state.allow("air", ~body.grounded):
                    for _ in range(1 + (self.count or 0)):
                        await counted
                await entity.ended


@dataclass(frozen=True)
class ShortHop:
    """Variable height: last of all, on each tick that it rises with the button up, it slows."""

    keeps: float = 0.8

    async def __call__(self, entity: Entity) -> None:
        body, state, button = entity.body, motion(entity), entity.controls["jump"]
        while True:
            await before_physics()
            if body.vy < 0 and button.up and not (state.bouncing or state.mode):
                body.vy *= self.keeps


@dataclass(frozen=True)
class Sustain:
    """Variable height: a jump keeps its first speed while the button is held, up to `time`."""

    time: Duration = 0.2

    async def __call__(self, entity: Entity) -> None:
        body, state, button = entity.body, motion(entity), entity.controls["jump"]
        let_go = button.up & ~state.bouncing
        async for _ in state.jumped:
            await before_physics()  # by now, surfaces and platforms have had their say
            speed = body.vy
            with until(race(let_go | body.ceiling | state.mode, state.jumped, span(self.time))):
                while True:
                    await before_physics()
                    body.vy = min(body.vy, speed)


@dataclass(frozen=True)
class Bounce:
    """A tick that begins with any part of the feet on a `Surface(bounce=...)` launches it.

    That uses up a waiting press, and the button does not shorten it.
    """

    async def __call__(self, entity: Entity) -> None:
        body, state = entity.body, motion(entity)

        def strength() -> float:
            return max((each.bounce for each in body.surfaces()), default=0)

        on_a_pad = body.grounded & condition(strength, "on a pad")
        while True:
            await on_a_pad
            with state.override(jumps_barred=True):
                await before_physics()
            if on_a_pad:
                entity.controls["jump"].spend()
                state.take_off("bounce", strength())
                with state.override(bouncing=True):
                    await race(state.jumped, body.grounded, state.mode.rises())


@dataclass(frozen=True)
class Footing:
    """A `Surface(jump=...)` under any part of the feet multiplies the speed of a jump from it."""

    async def __call__(self, entity: Entity) -> None:
        body = entity.body
        async for _ in motion(entity).jumped.where(lambda jump: jump.kind == "ground"):
            body.vy *= math.prod(each.jump for each in body.surfaces())


@dataclass(frozen=True)
class KeepMomentum:
    """A jump from a moving platform keeps its speed, and so comes down on it again."""

    async def __call__(self, entity: Entity) -> None:
        body, state = entity.body, motion(entity)
        while True:
            await state.jumped.where(lambda jump: jump.kind == "ground")
            vx, vy = body.floor_velocity
            body.vx += vx
            body.vy += min(vy, 0)
            with state.override(drift=vx):
                await race(body.grounded, body.at_wall.rises(), state.mode.rises())
            if vx and body.grounded:
                body.vx -= body.floor_velocity[0]


@dataclass(frozen=True)
class RoundCorners:
    """A head that meets a ceiling within this many px of its corner slips past it."""

    reach: float

    async def __call__(self, entity: Entity) -> None:
        with entity.body.override(corner=self.reach):
            await entity.ended
