"""Enemy behaviours: patrolling, chasing and being stomped. Also a hero's grace against them."""

from dataclasses import KW_ONLY, dataclass

from hoptick.moves.state import approach, motion, sign
from hoptick.moves.top_down import pursue
from hoptick.waits import Duration, after_physics, race, tick, ticks, until, weak_override
from hoptick.waits.time import span
from hoptick.world import Entity, end_entity, is_invulnerable

_CONTACT_PX = 1e-6
_LOOK_TICKS = 8
"""Chasers that use paths come in crowds, so they take turns to look for a quarry."""


@dataclass(frozen=True)
class Patrol:
    """Walk to and fro, turning at walls and falling off ledges. It waits while a `mode` is set."""

    speed: float
    """The walking speed in px per second."""
    direction: int = -1
    """The way that it walks first: -1 for left and 1 for right."""

    async def __call__(self, entity: Entity) -> None:
        state, side = motion(entity), self.direction
        mode = state.mode
        while True:
            if mode:
                await (~mode)
            entity.body.vx = side * self.speed
            state.face(side)
            await after_physics()
            await self.walk(entity, side)
            if not mode:
                side = -side

    async def walk(self, entity: Entity, side: int) -> None:
        """Return when it is time to turn, or when a mode begins. Override it to turn elsewhere."""
        body = entity.body
        if body.vx:
            await race(body.wall(side), body.bumped, motion(entity).mode)


@dataclass(frozen=True)
class CarefulPatrol(Patrol):
    """Walk to and fro like `Patrol`, but turn at ledges too."""

    depth: float = 8
    """The deepest drop, in px, that it walks down."""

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
    """Run toward the nearest entity of a class once it comes near, until it gets away.

    In a top-down level it finds its way round walls, and waits where there is no way.
    """

    speed: float
    """The running speed in px per second."""
    near: float
    """The gap between the two bodies, in px, below which the chase starts."""
    far: float
    """The gap between the two bodies, in px, above which the chase ends."""
    kind: type[Entity]
    """The class of entity to chase."""
    _: KW_ONLY
    paths: bool | None = None
    """Whether it follows paths round walls, for which its body must have no gravity.

    The default is to do so in a top-down level. With False it heads straight for its quarry there.
    """

    async def __call__(self, entity: Entity) -> None:
        body, state, world = entity.body, motion(entity), entity.world
        top_down = world.space.top_down
        paths = top_down if self.paths is None else self.paths
        turn = world.random.randrange(_LOOK_TICKS) if paths else 0  # A crowd looks in turns.
        while True:
            await (ticks(_LOOK_TICKS - (world.tick + turn) % _LOOK_TICKS) if paths else tick())
            target = world.space.nearest(body.x, body.y, self.kind)
            if target is not None and body.distance_to(target) < self.near and not state.mode:
                with weak_override(state, mode="chase"), until(state.mode != "chase"):
                    if paths or top_down:
                        await pursue(entity, target, self.speed, self.far, paths)
                        body.vy = 0
                    else:
                        await self._run_after(entity, target)
                    body.vx = 0

    async def _run_after(self, entity: Entity, target: Entity) -> None:
        body, state = entity.body, motion(entity)
        while not target.ended and body.distance_to(target) <= self.far:
            # Never overshoot, or it would shake from side to side below its target.
            body.vx = approach(0, (target.x - body.x) / entity.world.dt, self.speed)
            state.face(sign(round(body.vx, 6)))
            await tick()


@dataclass(frozen=True)
class Stomp:
    """Let an enemy be stomped: a touch from above ends it, and any other touch ends the toucher.

    List it in the enemy's behaviours. A touch is from above if the stomper's centre is more than
    `margin` higher, or if it began the tick on top, as judged by the stomper's own gravity. The
    stomper rebounds as fast as it fell, unless it is in a mode of your own. Whichever of the two
    is invulnerable is not ended.
    """

    kind: type[Entity]
    """The class of entity that can stomp this one, or be ended by it."""
    margin: float = 20
    """How much higher the stomper's centre must be, in px."""

    async def __call__(self, entity: Entity) -> None:
        body = entity.body
        async for hero in body.touches(self.kind):
            down = hero.body.gravity_direction
            feet_were = hero.body.previous[1] * down + hero.body.height / 2
            head_was = body.previous[1] * down - body.height / 2
            if (body.y - hero.y) * down > self.margin or feet_were <= head_was + _CONTACT_PX:
                if not motion(hero).in_custom_mode:
                    hero.body.launch(-abs(hero.body.impact_vy) * down)
                if not is_invulnerable(entity):
                    motion(hero).stomped.emit(entity)
                    end_entity(entity)
            elif is_invulnerable(hero):
                Entity.start(entity, _end_if_still_touching(entity, hero))
            else:
                end_entity(hero)


async def _end_if_still_touching(enemy: Entity, hero: Entity) -> None:
    """End a hero whose invulnerability is over before it has left the enemy."""
    while enemy.body.distance_to(hero) <= _CONTACT_PX and not hero.ended:
        if not is_invulnerable(hero):
            return end_entity(hero)
        await after_physics()


@dataclass(frozen=True)
class Invulnerable:
    """Begin each life with a moment in which the entity blinks and cannot be hurt."""

    duration: Duration
    """How long it lasts, in seconds or as `ticks(n)`."""

    async def __call__(self, entity: Entity) -> None:
        with Entity.invulnerable(entity):
            await span(self.duration)
