"""A flat floor, and a flag that takes a jump to reach."""

from hoptick import Level, World
from hoptick_game.levels.landscape import horizon
from hoptick_game.levels.signs import caption, with_keys

LAYOUT = """
    #..................#
    #..................#
    #..................#
    #..................#
    #..................#
    #..................#
    #..................#
    #...............G..#
    #..P..........######
    ####################
    ####################
"""


def setup(world: World) -> None:
    world.camera.view = (640, 352)
    world.scene.music = "music/meadow.wav"
    horizon(world, "hills", 340)
    words = "The least that jumps. {left} {right} to walk, {jump} to jump."
    caption(world, with_keys(world, words))


BASIC = Level(
    LAYOUT, hero="basic", setup=setup, title="The least that jumps", demo="demos/basic.json"
)
