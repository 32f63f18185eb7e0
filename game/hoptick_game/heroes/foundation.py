"""A sprint and a double jump. Speeds are px a second."""

from hoptick import Body, Sprite, after_physics
from hoptick.moves import AirJumps, DropThrough, Jump, Run
from hoptick_game.heroes.feedback import SOUNDS, dust
from hoptick_game.heroes.hero import Hero, Look, face

RISE_KEPT = 0.5


async def halve_the_rise(hero: Hero) -> None:
    """Cut a jump short when the button is let go. Gravity is skipped on that tick."""
    body = hero.body
    async for _ in hero.controls["jump"].release():
        if body.vy < 0:
            body.vy *= RISE_KEPT
            with body.override(gravity_scale=0):
                await after_physics()


class Foundation(Hero):
    body = Body(32, 32, gravity=1800)
    sprite = Sprite("heroes/foundation/stand.svg", fps=12)
    behaviours = (
        Run(speed=300, sprint=450, acceleration=1800),
        Jump(speed=720),
        AirJumps(1),
        halve_the_rise,
        DropThrough(),
        face,
        Look("foundation"),
        dust,
        *SOUNDS,
    )
