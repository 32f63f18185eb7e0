"""Crates: solid bodies that slide when something walks into them."""

from dataclasses import dataclass

from hoptick.errors import MistakeError
from hoptick.moves.state import motion
from hoptick.physics import Body
from hoptick.physics.pushing import Direction, neighbours, shift, way_to_a_drop
from hoptick.waits import after_physics, before_physics, tick, weak_override
from hoptick.world import Entity

_KEY = "moves.pushable"
_SIDEWAYS, _UP_AND_DOWN = ((1, 0), (-1, 0)), ((0, 1), (0, -1))


@dataclass(frozen=True)
class Pushable:
    """Let a solid body be pushed, as a crate is.

        class Crate(Entity):
            body = Body(32, 32, solid=True)
            behaviours = (Pushable(60, by=Hero),)

    It slides while its pusher stands on something and walks into its side, and stops at once
    when let go. It carries what is on it, pushes other pushable things ahead of it, and drops
    into a gap of its own width. A body that has no gravity, as in a game seen from above, can be
    pushed up and down too. Its `mode` is "pushed" while it slides. A body that is not solid raises
    `GameError`.
    """

    speed: float
    """How fast it slides, in px per second."""
    by: type[Entity] = Entity
    """The class of entity that can push it."""

    async def __call__(self, entity: Entity) -> None:
        body = entity.body
        if not body.solid:
            raise MistakeError(f"{entity} cannot be pushed: give it `Body(..., solid=True)`")
        if not (isinstance(self.speed, int | float) and self.speed > 0):
            raise MistakeError(f"Pushable takes a speed above 0 first, not {self.speed!r}")
        is_touched = body.touching(self.by)
        vars(entity)[_KEY] = _Crate(entity)
        try:
            while True:
                await is_touched
                await before_physics()
                for directions in (_SIDEWAYS,) if body.gravity else (_SIDEWAYS, _UP_AND_DOWN):
                    self._give_way(body, directions, self.speed * entity.world.dt)
        finally:
            vars(entity).pop(_KEY, None)

    def _give_way(self, body: Body, directions: tuple[Direction, ...], distance: float) -> None:
        """Move the crate and those who push it, unless it is pushed from both sides."""
        pushes = [(way, pushers) for way in directions if (pushers := self._pushers(body, way))]
        if len(pushes) == 1:
            (dx, dy), pushers = pushes[0]
            if moved := vars(body.owner)[_KEY].slide((dx, dy), distance):
                # They follow at once, since they may be too slow to keep up by themselves.
                for pusher in pushers:
                    shift(pusher, dx * moved, dy * moved)

    def _pushers(self, body: Body, direction: Direction) -> list[Body]:
        dx, dy = direction
        return [
            other
            for other in neighbours(body, (-dx, -dy))
            if isinstance(other.owner, self.by)
            and other.vx * dx + other.vy * dy > 0
            and (other.standing or not other.gravity)
            and not _pushes_a_lower_crate(other, body, direction)
        ]


def _pushes_a_lower_crate(pusher: Body, crate: Body, direction: Direction) -> bool:
    """Return whether the pusher is at a stack, of which only the lowest crate is to be pushed."""
    return bool(crate.gravity) and any(
        _KEY in vars(other.owner) and (other.y - crate.y) * crate.gravity_direction > 0
        for other in neighbours(pusher, direction)
    )


class _Crate:
    """The part of a pushable entity that a pusher, or the crate behind it, acts on."""

    def __init__(self, entity: Entity) -> None:
        self.entity = entity
        self.slid_at: int | None = None  # The last tick on which it slid, while it is "pushed".

    def slide(self, direction: Direction, distance: float) -> float:
        """Move it and the row of crates ahead of it, and return how far it went."""
        (dx, dy), row, now = direction, [self], self.entity.world.tick
        for crate in row:
            body = crate.entity.body
            if crate.slid_at == now or (body.gravity and not body.standing):
                return 0
            if body.gravity:
                distance = way_to_a_drop(body, dx, distance)
            ahead = [vars(other.owner).get(_KEY) for other in neighbours(body, direction)]
            row += [each for each in ahead if each is not None and each not in row]
        # The foremost go first. One that has been carried by a crate below it is there already.
        starts = {each: each.entity.x * dx + each.entity.y * dy for each in row}
        went = 0.0
        for crate in sorted(row, key=lambda each: -starts[each]):
            entity = crate.entity
            rest = distance - (entity.x * dx + entity.y * dy - starts[crate])
            shift(entity.body, dx * rest, dy * rest)
            went = entity.x * dx + entity.y * dy - starts[crate]
            if went > 0:
                if crate.slid_at is None:
                    Entity.start(entity, crate.be_pushed())
                crate.slid_at = now
        return went

    async def be_pushed(self) -> None:
        try:
            with weak_override(motion(self.entity), mode="pushed"):
                while self.slid_at == self.entity.world.tick:
                    await tick()
                    await after_physics()
        finally:
            self.slid_at = None
