"""Walking about, giving chase and being stomped."""

import itertools
from dataclasses import dataclass

from hoptick.moves.state import approach, motion, sign
from hoptick.waits import after_physics, race, tick
from hoptick.world import Entity

_CONTACT_PX = 1e-6


@dataclass(frozen=True)
class Patrol:
    """Walk, turn at walls and fall off ledges."""

    speed: float
    direction: int = -1

    async def __call__(self, entity: Entity) -> None:
        for side in itertools.cycle((self.direction, -self.direction)):
            entity.body.vx = side * self.speed
            motion(entity).face(side)
            await after_physics()
            await self.walk(entity, side)

    async def walk(self, entity: Entity, side: int) -> None:
        """Return when it is time to turn."""
        body = entity.body
        if body.vx:
            await race(body.wall(side), body.bumped)


@dataclass(frozen=True)
class CarefulPatrol(Patrol):
    """Patrol, but also turn where there is no ground `depth` px below the leading edge."""

    depth: float = 8

    async def walk(self, entity: Entity, side: int) -> None:
        body = entity.body
        while body.vx and not body.wall(side):
            if body.grounded and not body.ground_ahead(side, self.depth):
                return
            await after_physics()


@dataclass(frozen=True)
class Chase:
    """Stand until a `kind` is nearer than `near` px, box to box; follow it as far as `far`."""

    speed: float
    near: float
    far: float
    kind: type[Entity]

    async def __call__(self, entity: Entity) -> None:
        body, state, world = entity.body, motion(entity), entity.world
        while True:
            await tick()
            prey = world.space.nearest(body.x, body.y, self.kind)
            if prey is not None and body.distance_to(prey) < self.near:
                with state.override(mode="chase"):
                    while not prey.ended and body.distance_to(prey) <= self.far:
                        # No farther than its prey, or it would shake from side to side under it.
                        body.vx = approach(0, (prey.x - body.x) / world.dt, self.speed)
                        state.face(sign(round(body.vx, 6)))
                        await tick()
                body.vx = 0


@dataclass(frozen=True)
class Stomp:
    """A behaviour of the enemy: a `kind` that touches it from above ends it, and any other dies.

    From above means with its centre over `margin` px higher, or having begun the tick on top.
    The stomper rebounds at the speed it fell.
    """

    kind: type[Entity]
    margin: float = 20

    async def __call__(self, entity: Entity) -> None:
        body = entity.body
        async for hero in body.touches(self.kind):
            feet_were = hero.body.previous[1] + hero.body.height / 2
            head_was = body.previous[1] - body.height / 2
            if body.y - hero.y > self.margin or feet_were <= head_was + _CONTACT_PX:
                hero.body.launch(-abs(hero.body.arrival_vy))
                motion(hero).stomped.emit(entity)
                entity.end()
            else:
                hero.end()
