"""A hero that starts and stops at once, as in early platformers. Speeds are px a second."""

from hoptick import Body, Sprite
from hoptick.moves import DropThrough, Fall, Jump, Run, left_wins
from hoptick_game.heroes.feedback import SOUNDS
from hoptick_game.heroes.hero import Hero, Look, face

RISE_AFTER_RELEASE = 60
"""The fastest that the hero may go on rising once the jump button is let go."""


async def stop_rising(hero: Hero) -> None:
    async for _ in hero.controls["jump"].release():
        hero.body.vy = max(hero.body.vy, -RISE_AFTER_RELEASE)


class Classic(Hero):
    body = Body(24, 32)
    sprite = Sprite("heroes/classic/stand.svg", fps=30)
    behaviours = (
        Run(speed=240, steer=left_wins),
        stop_rising,
        Fall(gravity=3600, on_ground=False),
        Jump(speed=840),
        DropThrough(),
        face,
        Look("classic"),
        *SOUNDS,
    )
