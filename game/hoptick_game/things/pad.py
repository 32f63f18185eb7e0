"""The bounce pad. Its surface says how hard it launches, and the hero's own moves do the rest."""

from __future__ import annotations

from hoptick import Entity, Platform, Sprite, Surface, after_physics, paint
from hoptick_game.heroes.hero import Hero

FLATTENED = 0.5
SPRINGS_BACK = 0.1
"""The part of the way to its full height that it goes each tick."""
NEARLY_WHOLE = 0.995


async def feel_bounces(pad: Pad) -> None:
    async for hero in pad.body.touches(Hero):
        if hero.body.grounded and pad.body.surface in hero.body.surfaces():
            await after_physics()
            if hero.body.vy < 0:
                pad.start(spring_back, "spring")


async def spring_back(pad: Pad) -> None:
    pad.sprite.scale_y = FLATTENED
    while pad.sprite.scale_y < NEARLY_WHOLE:
        await paint()
        pad.sprite.scale_y += (1 - pad.sprite.scale_y) * SPRINGS_BACK
    pad.sprite.scale_y = 1


class Pad(Entity):
    body = Platform(32, 16, surface=Surface("pad", bounce=1.5))
    sprite = Sprite("things/pad.svg", origin=(0.5, 1), layer=-0.5)
    behaviours = (feel_bounces,)
