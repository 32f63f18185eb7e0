"""Two players gather the coins of a hedge maze, on a split screen. Use WASD and the arrow keys."""

from importlib.resources import files
from pathlib import Path

import hoptick as ht
from hoptick.moves import EightWay, motion

MAP = """
    ###############################
    #.....#...o...#.....o.#.......#
    #.T...#.#####.#.#####.#...T.o.#
    #...P...#o..#...#...#...P.....#
    #.o...#.#.T.#####.o.#.#.....T.#
    ###.###.#...........#.####.####
    #...#...###.##.####.#....#...o#
    #.###.T...#.#.....#.####.#.####
    #.o.#...o...#.T.o.#....#......#
    #.#.#####.###.....####.####.#.#
    #.#.....#...###.###..o....#.#.#
    #.#####.###.#.....#.#####.#.#.#
    #...o.#...#...###...#...#...#.#
    #.T...###.#####o#####.T.###.#o#
    #.......................o.....#
    ###############################
"""
SKINS, COLORS = ("foundation", "meadow"), ("#2a7fff", "#ff4f7b")
SPARKLE = ht.Particles(count=12, colors=("gold", "white"), shrink=True)


async def animate(hero: ht.Entity) -> None:
    while True:
        pose = "walk_*" if hero.body.vx or hero.body.vy else "stand"
        hero.sprite.play(f"heroes/{SKINS[hero.player]}/{pose}.svg")
        hero.sprite.flip_x = motion(hero).facing.value < 0
        await ht.paint()


class Hero(ht.Entity):
    body = ht.Body(20, 16)
    sprite = ht.Sprite("heroes/foundation/stand.svg", fps=12, origin=(0.5, 1))
    coins = ht.Property(0)
    behaviours = (EightWay(150), animate)


async def be_collected(coin: ht.Entity) -> None:
    hero = await coin.body.touches(Hero)
    hero.coins += 1
    coin.world.play_sound("sounds/coin.wav")
    coin.world.scene.burst(SPARKLE, coin.x, coin.y)
    coin.end()


class Coin(ht.Entity):
    body = ht.Sensor(20, 20)
    sprite = ht.Sprite("things/coin_*.svg")
    origin = (0.5, 0.5)
    behaviours = (be_collected,)


class Tree(ht.Entity):
    body = ht.Body(16, 12, solid=True)
    sprite = ht.Sprite("scenery/tree.svg", scale_x=0.6, scale_y=0.6, origin=(0.5, 1))


async def share_the_screen(world: ht.World) -> None:
    world.camera.zoom = 1.5
    world.show(ht.Sprite("top_down/lawn.svg", repeat=True, layer=-2))
    with world.showing(ht.Panel("Player 2: press an arrow key", x=480, y=500, fixed=True)):
        await ht.condition(lambda: len(world.find_all(Hero)) == 2)
    heroes = world.find_all(Hero)
    with (
        world.split_screen(*heroes) as views,
        world.open_view((356, 404, 248, 128), zoom=0.25) as minimap,
    ):
        minimap.show(ht.Rectangle(246, 126, None, outline="white", x=124, y=64, fixed=True))
        for hero, view, color in zip(heroes, views, COLORS, strict=True):
            hero.show(ht.Circle(20, color, layer=9, view=minimap))
            view.show(ht.Panel(hero.coins, color=color, x=36, y=32, fixed=True))
        await ht.condition(lambda: not world.find_all(Coin))
    world.finished = True


game = ht.Game(
    ht.Level(MAP, players=2, setup=share_the_screen),
    Hero,
    {"#": ht.Tile(ht.EdgeSheet("top_down/hedge.svg")), "o": Coin, "T": Tree},
    title="Co-op",
    top_down=True,
    keys=[
        {
            "left": ("a", "pad left", "pad stick left"),
            "right": ("d", "pad right", "pad stick right"),
            "up": ("w", "pad up", "pad stick up"),
            "down": ("s", "pad down", "pad stick down"),
            "jump": (),
        },
        {"left": "left", "right": "right", "up": "up", "down": "down"},
    ],
    assets=Path(str(files("hoptick_assets"))),
)
if __name__ == "__main__":
    ht.play(game)
