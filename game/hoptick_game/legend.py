"""What each mark of a text level stands for."""

from hoptick import EdgeSheet, Tile
from hoptick_game.things.goal import Goal

GRASS = Tile(EdgeSheet("terrain/grass.svg"))

LEGEND = {
    "#": GRASS,
    "=": Tile("things/one_way.svg", one_way=True),
    "/": Tile(
        "terrain/grass_slope_up.svg", outline=Tile.SLOPE_UP, under="terrain/grass_under_up.svg"
    ),
    "\\": Tile(
        "terrain/grass_slope_down.svg",
        outline=Tile.SLOPE_DOWN,
        under="terrain/grass_under_down.svg",
    ),
    "G": Goal,
}
