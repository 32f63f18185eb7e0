"""Invisible 16 px blocks, with a picture of bricks drawn over them."""

from hoptick import EdgeSheet, Level, Player, Tile, World
from hoptick.levels import parse_text
from hoptick.world import build
from hoptick_game.legend import LEGEND
from hoptick_game.levels.landscape import back_wall, distant_land, sky, water

BLOCK_PX = 16
BLOCK = Tile()
BRICKS = Tile(EdgeSheet("terrain/brick.svg"), solid=False)


def setup(world: World) -> None:
    path = world.game.file("levels/classic.txt")
    plan = parse_text(path.read_text("utf-8"), tile_size=BLOCK_PX, source=path)
    build(world, plan, {**LEGEND, "#": BLOCK, "%": None, "P": Player})
    build(world, plan, {**dict.fromkeys([*LEGEND, "P"]), "#": BRICKS, "%": BRICKS})
    world.camera.view = (683, 384)
    world.scene.background, world.scene.music = "#ffeedd", "music/meadow.wav"
    sky(world)
    distant_land(world, "peaks", 0.7)
    water(world, 40)
    back_wall(world, "#b9806c", 35.5, 3.6, 12, 9)


CLASSIC = Level(setup=setup, hero="classic", title="The old wall", demo="demos/classic.json")
