"""The least that jumps. Speeds are px a second."""

from __future__ import annotations

from hoptick import Body, Sprite, tick
from hoptick.moves import DropThrough, motion
from hoptick_game.heroes.hero import Hero, Look, face

RUN_SPEED = 240
JUMP_SPEED = 540
GRAVITY = 1440
FASTEST_FALL = 720


async def walk(hero: Basic) -> None:
    while True:
        await tick()
        hero.body.vx = RUN_SPEED * hero.controls.x


async def jump(hero: Basic) -> None:
    while True:
        await hero.controls["jump"].press(when=hero.body.grounded | motion(hero).climbing)
        hero.body.vy = -JUMP_SPEED


async def fall(hero: Basic) -> None:
    """Gravity acts only on ticks that begin in the air."""
    while True:
        await (~hero.body.grounded)
        with hero.body.override(gravity=GRAVITY):
            await hero.body.grounded


class Basic(Hero):
    body = Body(24, 32, gravity=0, max_fall=FASTEST_FALL)
    sprite = Sprite("heroes/basic/stand.svg")
    behaviours = (walk, jump, fall, DropThrough(), face, Look("basic"))
