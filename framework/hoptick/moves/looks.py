"""Moves of the sprite alone. They never change the body."""

from dataclasses import dataclass

from hoptick.moves.state import motion
from hoptick.waits import paint, race
from hoptick.world import Entity

_NARROWEST = 0.2


@dataclass(frozen=True)
class Squash:
    """Narrow on a jump, wide on landing, and narrower the faster it rises or falls."""

    jump: float = 0.5
    land: float = 1.5
    closes: float = 0.1
    """The part of the gap to its true width that it closes each tick."""
    thin_at: float = 3000
    """The vertical speed that would take away all of its width."""

    async def __call__(self, entity: Entity) -> None:
        body, jumped = entity.body, motion(entity).jumped
        width = 1.0
        while True:
            match (await race(jumped, body.lands(), paint())).place:
                case 0:
                    width = self.jump
                case 1:
                    width = self.land
                case _:
                    entity.sprite.scale_x = max(width - abs(body.vy) / self.thin_at, _NARROWEST)
                    width += (1 - width) * self.closes


@dataclass(frozen=True)
class Lean:
    """Lean into the run: by `degrees` at `speed`, and in proportion at any other."""

    degrees: float
    speed: float

    async def __call__(self, entity: Entity) -> None:
        while True:
            await paint()
            entity.sprite.angle = self.degrees * entity.body.vx / self.speed
