"""A one-file game with a level for each thing that has to work in a browser.

The fixture `zoo` copies it beside the art that it names. It prints what the tests need to see.
"""

from dataclasses import dataclass

import trio

from hoptick import (
    Bitmap,
    Body,
    Circle,
    Entity,
    Game,
    Group,
    Level,
    Light,
    Line,
    Panel,
    Particles,
    Polygon,
    Rectangle,
    Sheet,
    Sprite,
    Text,
    moves,
    play,
    say,
    ticks,
)
from hoptick.app import load_settings, play_levels

TITLE = '<b>Zoo</b> & "friends" $title </title><script>alert(1)</script>'
FLOOR = "|..P...........................|\n################################".replace("|", "#")
POINTS = [(-20, -15), (0, -5), (20, -15), (15, 18), (-15, 15)]
FRAME = Bitmap("r#r\n#o#\nr#r", {"r": "red", "#": "black", "o": "gold"})
VISUALS = {
    "tint": lambda: Sprite("flag.png", scale_x=-8, scale_y=8, tint="orange", alpha=0.7),
    "turn": lambda: Sprite("flag.png", (60, 40), angle=30, origin=(0.3, 0.6)),
    "quarter": lambda: Sprite("flag.png", (60, 40), angle=90, scale_y=-1),
    "add": lambda: Sprite("flag.png", (60, 40), blend="add", alpha=0.6),
    "multiply": lambda: Sprite("flag.png", (60, 40), blend="multiply", alpha=0.9),
    "flash": lambda: Sprite("flag.png", (60, 40), flash="lime"),
    "repeat": lambda: Sprite("flag.png", (70, 35), repeat=True),
    "sheet": lambda: Sprite(Sheet("flag.png", (4, 4), frames=1), (50, 50)),
    "tga": lambda: Sprite("flag.tga", (60, 40)),
    "gif": lambda: Sprite("coin.gif", (60, 40)),
    "atlas": lambda: Sprite("atlas.json#second", (60, 40)),
    "svg": lambda: Sprite("tête à tête.svg", (70, 30)),
    "veil": lambda: Rectangle(900, 40, "#ff0000c0", blend="multiply"),
    "circle": lambda: Circle(25, "gold", "black"),
    "polygon": lambda: Polygon(POINTS, "gold", "black", angle=20, outline_width=3),
    "line": lambda: Line((-40, -20), (40, 20), "white", 9, angle=5),
    "panel": lambda: Panel("Hi", outline="black", angle=10),
    "wrap": lambda: Panel("two short lines", size=12, width=60, color="black", background="white"),
    "bitmap": lambda: Sprite(FRAME, (60, 40)),
    "symbols": lambda: Panel("♥ →", picture=FRAME, picture_scale=5),
    "group": lambda: Group(Rectangle(30, 20), Text("A♠", 9, "red"), angle=20, scale_x=2),
}


def showing(make):
    def setup(world):
        world.camera.view, world.scene.background = (128, 72), (60, 90, 160)
        world.camera.x, world.camera.y = 64, 36
        visual = world.show(make())
        visual.x, visual.y = 64, 36

    return Level(setup=setup)


async def fire(hero):
    async for _ in hero.controls["fire"].press():
        print("fired")


class Hero(Entity):
    body = Body(24, 32)
    look = Rectangle(24, 32, "crimson")
    behaviours = (moves.Run(speed=240), moves.Jump(height=60), fire)


async def lit(world):
    world.scene.ambient, world.camera.angle = "#303050", 15
    world.hero.show(Light(400, "orange", shadows=True))
    with (
        world.open_view((700, 10, 250, 140), follow=world.hero, zoom=0.3),
        world.scene.emit(Particles(size=12, blend="add"), world.hero, rate=100),
    ):
        await say(world.hero, "It is dark in here.")


async def crash(world):
    await world.controls()["jump"].press()
    raise ValueError("<img src=x onerror=alert(1)>")


async def spin(world):
    await ticks(3)
    while True:
        pass


async def talk(world):
    sign = world.show(Panel("", x=480, y=100))
    print("line:", await world.read_line(sign))
    async for _ in world.mouse.click():
        print("click:", *map(round, world.pointer))


async def slowly(number):
    await trio.sleep(0.05)
    return number + 1


async def work(world):
    print("outside:", await world.outside(abs, -2), await world.outside(slowly, 2))


async def hum(world):
    world.scene.music = "tone.wav"
    await world.controls()["jump"].press()
    with world.play_sound("tone.wav", loop=True, pitch=2):
        await world.controls()["jump"].press()
    world.scene.music = None
    await world.controls()["jump"].press()
    world.scene.music = "long.wav"  # It is streamed.


@dataclass
class Progress:
    visits: int = 0
    closed: int = 0


async def flow(app):
    load_settings(app)
    with app.storage.open("progress", Progress).edit() as progress:
        progress.visits += 1
    print("visit:", progress.visits, progress.closed)
    with app.storage.open("progress", Progress).edit() as progress:
        progress.closed += 1  # This is saved only as the page closes.
        await play_levels(app)


game = Game(
    {
        "floor": FLOOR,
        "slope": "slope.tmj",
        "lit": Level("#........\n#.....##.\n#P.......\n#########", setup=lit),
        **{each.__name__: Level(FLOOR, setup=each) for each in (crash, spin, talk, work, hum)},
        **{name: showing(make) for name, make in VISUALS.items()},
    },
    Hero,
    title=TITLE,
    keys={"fire": ("x", "wheel up", "mouse right"), "unused": "u"},
    flow=flow,
)

if __name__ == "__main__":
    play(game)
