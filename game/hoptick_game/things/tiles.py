"""The kinds of cell."""

from hoptick import EdgeSheet, Surface, Tile

ONE_WAY = Tile("things/one_way.svg", one_way=True)
MUD = Tile("things/mud.svg", surface=Surface("mud", jump=0.5))
LADDER = Tile("things/ladder.svg", zone="ladder")

# Spikes are drawn 32 x 16 px but hurt in only 24 x 12, so that a graze is forgiven.
STANDING_SPIKES = Tile(
    "things/spikes_up.svg",
    zone="deadly",
    outline=((1 / 8, 5 / 8), (7 / 8, 5 / 8), (7 / 8, 1), (1 / 8, 1)),
)
HANGING_SPIKES = Tile(
    "things/spikes_down.svg",
    zone="deadly",
    outline=((1 / 8, 0), (7 / 8, 0), (7 / 8, 3 / 8), (1 / 8, 3 / 8)),
)


def wall(material: str) -> Tile:
    return Tile(EdgeSheet(f"terrain/{material}.svg"))


def terrain(material: str) -> dict[str, Tile]:
    """The marks for ground of "grass", "cave" or "snow". A `%` only looks like a wall."""
    art = f"terrain/{material}"
    return {
        "#": wall(material),
        "%": Tile(wall(material).picture, solid=False),
        "/": Tile(f"{art}_slope_up.svg", outline=Tile.SLOPE_UP, under=f"{art}_under_up.svg"),
        "\\": Tile(f"{art}_slope_down.svg", outline=Tile.SLOPE_DOWN, under=f"{art}_under_down.svg"),
    }
