"""A whole game: a hero with a forgiving jump, an enemy on patrol and, on Escape, a pause."""

from hoptick import Body, Entity, Game, Rectangle, play
from hoptick.moves import Patrol, Run, Stomp


async def jump(hero: Entity) -> None:
    body, button = hero.body, hero.controls["jump"]
    while True:
        await button.press(buffer=0.15, when=body.grounded.within(0.1))
        body.launch(-480)
        await (button.up | body.grounded)
        with body.override(gravity_scale=2):
            await body.grounded


class Hero(Entity):
    body = Body(24, 32)
    behaviours = (Run(speed=240), jump)


class Slime(Entity):
    body = Body(28, 20)
    look = Rectangle(color="seagreen", radius=8)
    behaviours = (Patrol(speed=60), Stomp(Hero))


game = Game("tiny.txt", Hero, {"e": Slime})
if __name__ == "__main__":
    play(game)
