"""Makes drawing.png, the picture in the guide to drawing: `python docs/pictures/drawing.py`."""

from pathlib import Path

import trio

from hoptick import Bitmap, Game, Group, Level, Light, Panel, Particles, Rectangle, Text
from hoptick.backend import render
from hoptick.testing import open_sim

CAVE = r"""
####################
#..................#
#..................#
#....##............#
#..........#.......#
#..........#.......#
#..................#
#............/#\...#
#.#........./###\..#
####################
####################
"""
FRAME = Bitmap(
    """
    o####o
    #----#
    #----#
    #----#
    #----#
    o####o
    """,
    {"#": "saddlebrown", "o": "gold", "-": "wheat"},
)
FIRE = Particles(
    colors=["orangered", "gold"], size=(8, 16), spread=35, speed=(40, 110), shrink=True
)


async def main() -> None:
    async with open_sim() as sim:
        world = sim.load(game=Game(Level(CAVE)))
        scene, camera = world.scene, world.camera
        camera.follows, camera.view = False, (640, 352)
        camera.look_at(320, 176)
        scene.background, scene.ambient, scene.unlit_layer = "lightgray", "#282840", 10
        world.show(Light(320, "orange", shadows=True, x=210, y=265))
        world.show(Light(240, "skyblue", shadows=True, x=470, y=150))
        world.show(Text("♥♥♡", 26, "tomato", fixed=True, x=60, y=18))
        sign = Panel("Rest here →", 16, "black", picture=FRAME, nine_slice=1, picture_scale=4)
        world.show(Group(sign, fixed=True, x=110, y=322))
        card = Rectangle(44, 62, "white", radius=5), Text("A♠", 20, "black")
        world.show(Group(*card, fixed=True, x=590, y=305, angle=12))
        with scene.emit(FIRE, (210, 284), rate=90), world.open_view((506, 6, 128, 70), zoom=0.2):
            await sim.step(60)
            render.save_png(render.picture(scene), Path(__file__).with_suffix(".png"))


if __name__ == "__main__":
    trio.run(main)
