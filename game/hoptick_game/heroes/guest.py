"""The hero for other people's maps: the mountaineer, scaled to the map's tiles."""

from hoptick import Body, Sprite
from hoptick.moves import modern
from hoptick_game.heroes.feedback import SOUNDS
from hoptick_game.heroes.hero import Hero, face
from hoptick_game.heroes.summit import look


def guest(tile_px: float) -> type[Hero]:
    class Guest(Hero):
        # It is smaller than a tile so that it fits any gap, and it steps over small bumps.
        body = Body(tile_px * 5 / 8, tile_px * 7 / 8, step=tile_px / 4)
        sprite = Sprite(
            "heroes/summit/stand.svg", size=(tile_px * 3 / 4, tile_px), fps=12, origin=(0.5, 1)
        )
        behaviours = (*modern(tile_px), face, look, *SOUNDS)

    return Guest
