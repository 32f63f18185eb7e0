"""Gravity, and ways to bend it."""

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
    """In px/s². The default is the body's, or what `Jump` works out from a time to the top."""
    max_speed: float | None = None
    _: KW_ONLY
    on_ground: bool = True
    """Whether it acts on ticks that begin on the ground too."""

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
    """Lighter gravity at the top of a jump, while the button is held."""

    below: float
    """The top is wherever it rises or falls slower than this."""
    gravity_scale: float = 0.5
    """Multiplies gravity, on top of the body's own `gravity_scale`."""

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
    """Holding Down raises the limit on the speed of a fall."""

    max_speed: float

    async def __call__(self, entity: Entity) -> None:
        state = motion(entity)
        diving = entity.controls["down"] & ~state.sliding & ~state.mode
        while True:
            await diving
            with weak_override(state, fall_limit=self.max_speed):
                await (~diving)
            if not state.mode and state.fall_speed <= self.max_speed:  # More is the game's doing.
                state.fall_speed = min(state.fall_speed, state.max_fall)


@dataclass(frozen=True)
class DropThrough:
    """Down drops through one-way floors. A jump on the same tick wins.

    Upside down, Up drops too, so that a ladder behind the floor can be reached.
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
