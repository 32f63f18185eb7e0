"""Moves of the sprite alone. They never change the body, and they build on what the game sets."""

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
        true_scale = shown = entity.sprite.scale_x
        while True:
            match (await race(jumped, body.lands(), paint())).place:
                case 0:
                    width = self.jump
                case 1:
                    width = self.land
                case _:
                    if entity.sprite.scale_x != shown:
                        true_scale = entity.sprite.scale_x
                    factor = max(width - abs(body.vy) / self.thin_at, _NARROWEST)
                    entity.sprite.scale_x = shown = true_scale * factor
                    width += (1 - width) * self.closes


@dataclass(frozen=True)
class Lean:
    """Lean into the run: by `degrees` at `speed`, and in proportion at any other."""

    degrees: float
    speed: float

    async def __call__(self, entity: Entity) -> None:
        body = entity.body
        upright = shown = entity.sprite.angle
        while True:
            await paint()
            if entity.sprite.angle != shown:
                upright = entity.sprite.angle
            lean = self.degrees * body.vx / self.speed * body.gravity_direction
            entity.sprite.angle = shown = upright + lean
