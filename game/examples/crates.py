"""Rigid bodies: let the wrecking ball go, topple the crates, and fetch the coin from the top.

Run it with `python crates.py`. It needs `pip install "hoptick[rigid]"`.
"""

from contextlib import ExitStack
from pathlib import Path

import hoptick_assets
from hoptick import EdgeSheet, Entity, Game, Level, Sprite, Text, Tile, World, moves, paint, play
from hoptick.app import key_hint
from hoptick.rigid import Hinge, RigidBody, Rope

YARD = """
    #............................#
    #............................#
    #............................#
    #..............w.............#
    #............................#
    #............................#
    #............................#
    #...................o........#
    #...................c........#
    #...................c........#
    #...................c........#
    #...................c........#
    #...................cc.......#
    #.P................ccc....c..#
    ######.............cccc..cc..#
    ##############################
    ##############################
"""


async def jump(hero: Entity) -> None:
    body, button = hero.body, hero.controls["jump"]
    while True:
        await button.press(buffer=0.15, when=body.grounded.within(0.1))
        body.launch(-480)
        await (button.up | body.grounded)
        with body.override(gravity_scale=2):
            await body.grounded


async def animate(hero: Entity) -> None:
    while True:
        await paint()
        pose = "jump" if not hero.body.grounded else "walk_*" if hero.body.vx else "stand"
        hero.sprite.play(f"heroes/meadow/{pose}.svg")


async def collect(hero: Entity) -> None:
    (await hero.body.touches(Coin)).end()
    hero.world.finished.value = True


class Hero(Entity):
    body = RigidBody(24, 40, radius=12, fixed_rotation=True)
    sprite = Sprite("heroes/meadow/stand.svg", origin=(0.5, 1), layer=1)
    behaviours = (moves.Run(speed=220), jump, animate, collect)


async def thud(thing: Entity) -> None:
    async for hit in thing.body.hits():
        if hit.speed > 250:
            thing.world.play_sound("sounds/land.wav")


class Crate(Entity):
    body = RigidBody(32, 32, mass=0.5)
    sprite = Sprite("crate.svg")
    behaviours = (thud,)


class Coin(Entity):
    body = RigidBody(20, 24, mass=0.2, bounce=0.4, friction=0.7, fixed_rotation=True)
    sprite = Sprite("things/coin_*.svg", fps=10)


class Link(Entity):
    body = RigidBody(26, 6, radius=3, mass=0.5, ignores=(Crate, Hero))
    sprite = Sprite("rope.svg")


class Ball(Entity):
    body = RigidBody(radius=28, mass=6)
    sprite = Sprite("wrecking_ball.svg", layer=1)


async def swing(crane: Entity) -> None:
    """Lay a rope out to the left, and keep its ball there until the player lets go."""
    x, y, last = crane.x, crane.y, None
    with ExitStack() as joints:
        for _ in range(12):
            link = crane.spawn(Link, (x - 10, y))
            joints.enter_context(Hinge(link, last, at=(x, y)))
            x, last = x - 20, link
        ball = crane.spawn(Ball, (x - 28, y))
        joints.enter_context(Hinge(ball, last, at=(x, y)))
        hint = key_hint(crane.world, "Press {release} to let the ball go")
        with Hinge(ball), crane.world.showing(Text(hint, 24, "#27405c", x=240, y=40)):
            await crane.controls["release"].press()
        with Rope(ball, (crane.x, crane.y), 270):  # It takes the strain off the light links.
            await ball.ended


class Crane(Entity):
    sprite = Sprite("crane.svg", y=-58, layer=2)
    behaviours = (swing,)


def scenery(world: World) -> None:
    world.scene.background = "#bfe6ff"
    for layer, name in enumerate(("hills_far", "hills_near"), -5):
        world.show(Sprite(f"scenery/{name}.svg", repeat_x=True, y=400, layer=layer))


game = Game(
    {"yard": Level(YARD, setup=scenery)},
    Hero,
    {"#": Tile(EdgeSheet("terrain/grass.svg")), "c": Crate, "o": Coin, "w": Crane},
    title="Crates",
    keys={"release": ("x", "pad x")},
    assets=[Path(__file__).parent / "art", Path(hoptick_assets.__file__).parent],
    font="fonts/round.ttf",
)

if __name__ == "__main__":
    play(game)
