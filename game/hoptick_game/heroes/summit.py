"""The mountaineer, who has every modern move."""

from hoptick import Body, Particles, Sprite, condition, during, tick, whenever
from hoptick.moves import Squash, modern, motion
from hoptick_game.heroes.feedback import SOUNDS, dust
from hoptick_game.heroes.hero import Hero, face
from hoptick_game.palette import CREAM, TEAL

STREAK = Particles(
    count=3, colors=(CREAM, TEAL), speed=(0, 30), area=(14, 22), shrink=True, layer=-0.25
)
SPENT_TINT = "#c6d8ff"
"""The tint that shows that the hero must land before it can dash again."""


async def look(hero: Hero) -> None:
    body, state = hero.body, motion(hero)
    rising, falling = condition(lambda: body.vy < 0), condition(lambda: body.vy > 0)
    watched = hero.facing, hero.walking, body.grounded, rising, falling
    async for _ in whenever(*watched, state.mode, state.sliding, state.dash_spent):
        if state.mode == "dash":
            pose = "dash"
        elif state.climbing:
            pose = "climb_*" if rising or falling or hero.walking else "climb_1"
        elif body.grounded:
            pose = "walk_*" if hero.walking else "stand"
        elif state.sliding:
            pose = "slide"
        else:
            pose = "jump" if rising else "fall"
        hero.pose("summit", pose)
        hero.sprite.tint = SPENT_TINT if state.dash_spent else None


async def streak(hero: Hero) -> None:
    dashing = motion(hero).mode == "dash"
    async for _ in dashing:
        hero.world.play_sound("sounds/dash.wav")
        hero.world.camera.shake(2)
        with during(dashing):
            while True:
                hero.world.scene.burst(STREAK, hero.x, hero.y)
                await tick()


class Summit(Hero):
    body = Body(24, 32, step=4)
    sprite = Sprite("heroes/summit/stand.svg", fps=12, origin=(0.5, 1))
    behaviours = (
        *modern(tile_px=32),
        Squash(jump=0.8, land=1.3, closes=0.2, thin_at=8000),
        face,
        look,
        streak,
        dust,
        *SOUNDS,
    )
