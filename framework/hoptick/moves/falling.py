"""Falling: gravity, hang time, fast falls and dropping through floors."""

from dataclasses import KW_ONLY, dataclass

from hoptick.moves.state import along_gravity, motion, standing_upside_down
from hoptick.waits import before_physics, condition, tick, weak_override
from hoptick.world import Entity


@dataclass(frozen=True)
class Fall:
    """Add gravity at this place in the list of behaviours, instead of in the physics step.

    Listed before `Jump`, it leaves a jump's first tick at its full speed.
    """

    gravity: float | None = None
    """The acceleration in px per second squared.

    The default is the body's own, or the one that `Jump` works out from `time_to_top`.
    """
    max_speed: float | None = None
    """The fastest that it falls, in px per second. The default is the body's `max_fall`."""
    _: KW_ONLY
    on_ground: bool = True
    """Whether gravity is also added on ticks that begin on the ground."""

    async def __call__(self, entity: Entity) -> None:
        body, state = entity.body, motion(entity)
        settings = {}
        if self.gravity is not None:
            settings["gravity"] = along_gravity(entity, self.gravity)
        if self.max_speed is not None:
            settings["max_fall"] = self.max_speed
        with weak_override(body, **settings), weak_override(state, fall_adds_gravity=True):
            while True:
                await tick()
                speed, limit = state.fall_speed, state.max_fall
                if speed < limit and (self.on_ground or not body.standing):
                    pull = abs(body.gravity * body.gravity_scale) * state.gravity_factor
                    state.fall_speed = min(speed + pull * entity.world.dt, limit)


@dataclass(frozen=True)
class Hang:
    """Hang time: lighten gravity at the top of a jump while the jump button is held."""

    below: float
    """The vertical speed, in px per second, below which the body counts as at the top."""
    gravity_scale: float = 0.5
    """The factor by which gravity is multiplied, on top of the body's own `gravity_scale`."""

    async def __call__(self, entity: Entity) -> None:
        body, state = entity.body, motion(entity)
        slow = condition(lambda: abs(body.vy) < self.below, "near the top")
        hanging = entity.controls["jump"] & ~body.standing & ~state.mode & slow
        while True:
            await hanging
            with weak_override(state, gravity_factor=self.gravity_scale):
                await (~hanging)


@dataclass(frozen=True)
class FastFall:
    """Fall faster while the player holds Down."""

    max_speed: float
    """The limit on the speed of the fall while Down is held, in px per second."""

    async def __call__(self, entity: Entity) -> None:
        state = motion(entity)
        diving = entity.controls["down"] & ~state.sliding & ~state.mode
        while True:
            await diving
            with weak_override(state, fall_limit=self.max_speed):
                await (~diving)
            if not state.mode and state.fall_speed <= self.max_speed:  # The game set any more.
                state.fall_speed = min(state.fall_speed, state.max_fall)


@dataclass(frozen=True)
class DropThrough:
    """Drop through a one-way floor when the player holds Down, unless they jump on that tick.

    While the entity is upside down, Up drops too, so that it can reach a ladder behind the floor.
    """

    async def __call__(self, entity: Entity) -> None:
        body, state, controls = entity.body, motion(entity), entity.controls
        upward = controls["up"] & controls["jump"].up & standing_upside_down(entity)
        wanted = ((controls["down"] & body.standing) | upward) & ~state.mode
        while True:
            await wanted
            await before_physics()
            if wanted and not state.drops_barred and body.drop():
                state.dropped.emit()
