"""The bounce pad. Its surface says how hard it launches, and the hero's own moves do the rest."""

from __future__ import annotations

from hoptick import Entity, Platform, Sprite, Surface, after_physics, paint
from hoptick_game.heroes.hero import Hero


async def squash_on_bounce(pad: Pad) -> None:
    async for hero in pad.body.touches(Hero):
        if hero.body.grounded and pad.body.surface in hero.body.surfaces():
            await after_physics()
            if hero.body.vy < 0:
                pad.start(spring_back, "spring")


async def spring_back(pad: Pad) -> None:
    pad.sprite.scale_y = pad.flattened_scale
    while pad.sprite.scale_y < pad.rest_scale:
        await paint()
        pad.sprite.scale_y += (1 - pad.sprite.scale_y) * pad.spring_rate
    pad.sprite.scale_y = 1


class Pad(Entity):
    body = Platform(32, 16, surface=Surface("pad", bounce=1.5))
    sprite = Sprite("things/pad.svg", origin=(0.5, 1), layer=-0.5)
    behaviours = (squash_on_bounce,)

    flattened_scale = 0.5
    spring_rate = 0.1
    """The fraction of its missing height that it regains each tick."""
    rest_scale = 0.995
    """At this scale it snaps back to its full height."""
