"""Walking about, giving chase and being stomped."""

from dataclasses import dataclass

from hoptick.moves.state import approach, motion, sign
from hoptick.waits import after_physics, race, tick, until, weak_override
from hoptick.world import Entity
from hoptick.world.core.entity import end

_CONTACT_PX = 1e-6


@dataclass(frozen=True)
class Patrol:
    """Walk, turn at walls and fall off ledges. It waits while any `mode` is set."""

    speed: float
    direction: int = -1

    async def __call__(self, entity: Entity) -> None:
        state, side = motion(entity), self.direction
        while True:
            if state.mode:
                await (~state.mode)
            entity.body.vx = side * self.speed
            state.face(side)
            await after_physics()
            await self.walk(entity, side)
            if not state.mode:
                side = -side

    async def walk(self, entity: Entity, side: int) -> None:
        """Return when it is time to turn, or when a mode begins."""
        body = entity.body
        if body.vx:
            await race(body.wall(side), body.bumped, motion(entity).mode)


@dataclass(frozen=True)
class CarefulPatrol(Patrol):
    """Patrol, but also turn where there is no ground `depth` px below the leading edge."""

    depth: float = 8

    async def walk(self, entity: Entity, side: int) -> None:
        body, mode = entity.body, motion(entity).mode
        if not body.vx:
            return
        with until(body.bumped):
            while not (body.wall(side) or mode):
                if body.vx and body.standing and not body.ground_ahead(side, self.depth):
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
            if prey is not None and body.distance_to(prey) < self.near and not state.mode:
                with weak_override(state, mode="chase"), until(state.mode != "chase"):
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
    Above is judged by the stomper's gravity. The stomper rebounds at the speed it fell, unless it
    is in a mode of the game's own.
    """

    kind: type[Entity]
    margin: float = 20

    async def __call__(self, entity: Entity) -> None:
        body = entity.body
        async for hero in body.touches(self.kind):
            down = hero.body.gravity_direction
            feet_were = hero.body.previous[1] * down + hero.body.height / 2
            head_was = body.previous[1] * down - body.height / 2
            if (body.y - hero.y) * down > self.margin or feet_were <= head_was + _CONTACT_PX:
                if not motion(hero).in_custom_mode:
                    hero.body.launch(-abs(hero.body.impact_vy) * down)
                motion(hero).stomped.emit(entity)
                end(entity)
            else:
                end(hero)
