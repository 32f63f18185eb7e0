"""Squash and lean. These change only the sprite, on top of whatever the game sets."""

from dataclasses import dataclass

from hoptick.moves.state import motion
from hoptick.waits import paint, race
from hoptick.world import Entity

_NARROWEST = 0.2


@dataclass(frozen=True)
class Squash:
    """Squash and stretch: make the sprite narrow when it jumps or falls, and wide when it lands."""

    jump: float = 0.5
    """The factor by which a jump multiplies the sprite's width."""
    land: float = 1.5
    """The factor by which a landing multiplies the sprite's width."""
    closes: float = 0.1
    """The fraction of the way back to its true width that the sprite goes on each tick."""
    thin_at: float = 3000
    """The vertical speed, in px per second, that would take away all of the sprite's width."""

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
    """Tilt the sprite into its run, in proportion to the body's horizontal speed."""

    degrees: float
    """How far the sprite leans at `speed`, in degrees."""
    speed: float
    """The speed, in px per second, at which the sprite leans by `degrees`."""

    async def __call__(self, entity: Entity) -> None:
        body = entity.body
        upright = shown = entity.sprite.angle
        while True:
            await paint()
            if entity.sprite.angle != shown:
                upright = entity.sprite.angle
            lean = self.degrees * body.vx / self.speed * body.gravity_direction
            entity.sprite.angle = shown = upright + lean
