"""Gravity, and ways to bend it."""

from dataclasses import KW_ONLY, dataclass

from hoptick.moves.state import motion, override_while
from hoptick.waits import before_physics, condition, tick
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
        gravity = body.gravity if self.gravity is None else self.gravity
        limit = body.max_fall if self.max_speed is None else self.max_speed
        with state.override(held_gravity=gravity), body.override(gravity=0, max_fall=limit):
            while True:
                await tick()
                gain = state.gravity * body.gravity_scale * entity.world.dt
                way = -1 if gain < 0 else 1
                if body.vy * way < body.max_fall and (self.on_ground or not body.grounded):
                    body.vy = way * min((body.vy + gain) * way, body.max_fall)


@dataclass(frozen=True)
class Hang:
    """Lighter gravity at the top of a jump, while the button is held."""

    below: float
    """The top is wherever it rises or falls slower than this."""
    gravity_scale: float = 0.5

    async def __call__(self, entity: Entity) -> None:
        body, state = entity.body, motion(entity)
        slow = condition(lambda: abs(body.vy) < self.below, "near the top")
        hanging = entity.controls["jump"] & ~body.grounded & ~state.mode & slow
        await override_while(hanging, body, gravity_scale=self.gravity_scale)


@dataclass(frozen=True)
class FastFall:
    """Holding Down raises the limit on the speed of a fall."""

    max_speed: float

    async def __call__(self, entity: Entity) -> None:
        body, state = entity.body, motion(entity)
        diving = entity.controls["down"] & ~state.sliding & ~state.mode
        while True:
            await diving
            with body.override(max_fall=self.max_speed):
                await (~diving)
            if not state.mode:
                body.vy = min(body.vy, body.max_fall)


@dataclass(frozen=True)
class DropThrough:
    """Down drops through one-way floors. A jump on the same tick wins."""

    async def __call__(self, entity: Entity) -> None:
        body, state = entity.body, motion(entity)
        wanted = entity.controls["down"] & body.grounded & ~state.mode
        while True:
            await wanted
            await before_physics()
            if wanted and body.drop():
                state.dropped.emit()
