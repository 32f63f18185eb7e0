"""The sounds and dust of jumps and landings."""

from hoptick import Particles
from hoptick.moves import motion
from hoptick_game.heroes.hero import Hero
from hoptick_game.palette import CREAM

DUST = Particles(
    count=8,
    colors=(CREAM, "#d9d0e6"),
    size=(5, 9),
    speed=(40, 110),
    spread=190,
    area=(18, 0),
    drag=5,
    life=(0.2, 0.4),
    shrink=True,
    layer=-0.25,
)


async def jump_sounds(hero: Hero) -> None:
    async for jump in motion(hero).jumped:
        name = "bounce" if jump.kind == "bounce" else "jump"
        hero.world.play_sound(f"sounds/{name}.wav", pitch=jump.strength)


async def landing_sounds(hero: Hero) -> None:
    async for _ in hero.body.lands():
        hero.world.play_sound("sounds/land.wav")


async def dust(hero: Hero) -> None:
    def puff() -> None:
        hero.world.scene.burst(DUST, *hero.body.feet)

    hero.on(motion(hero).jumped, puff)
    hero.on(hero.body.lands(), puff)


SOUNDS = (jump_sounds, landing_sounds)
