"""The mountaineer again, at the scale of whatever map is opened."""

from hoptick import Body, Sprite
from hoptick.moves import modern
from hoptick_game.heroes.feedback import SOUNDS
from hoptick_game.heroes.hero import Hero, face
from hoptick_game.heroes.summit import look


def guest(tile_px: float) -> type[Hero]:
    class Guest(Hero):
        # Less than a tile each way, to fit any gap; and other people's floors have bumps.
        body = Body(tile_px * 5 / 8, tile_px * 7 / 8, step=tile_px / 4)
        sprite = Sprite(
            "heroes/summit/stand.svg", size=(tile_px * 3 / 4, tile_px), fps=12, origin=(0.5, 1)
        )
        behaviours = (*modern(tile_px), face, look, *SOUNDS)

    return Guest
