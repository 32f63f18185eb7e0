"""The simplest hero that can walk and jump. Speeds are px a second."""

from __future__ import annotations

from hoptick import Body, Sprite, tick
from hoptick.moves import DropThrough, motion
from hoptick_game.heroes.hero import Hero, Look, face


async def walk(hero: Basic) -> None:
    while True:
        await tick()
        hero.body.vx = hero.run_speed * hero.controls.x


async def jump(hero: Basic) -> None:
    while True:
        await hero.controls["jump"].press(when=hero.body.grounded | motion(hero).climbing)
        hero.body.vy = -hero.jump_speed


async def fall(hero: Basic) -> None:
    """Gravity acts only on ticks that begin in the air."""
    while True:
        await (~hero.body.grounded)
        with hero.body.override(gravity=hero.air_gravity):
            await hero.body.grounded


class Basic(Hero):
    body = Body(24, 32, gravity=0, max_fall=720)
    sprite = Sprite("heroes/basic/stand.svg")
    behaviours = (walk, jump, fall, DropThrough(), face, Look("basic"))

    run_speed = 240
    jump_speed = 540
    air_gravity = 1440
