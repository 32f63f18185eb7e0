"""What has been collected in a level."""

from hoptick import Entity, Property, World


class Tally(Entity):
    """Counts the pickups. It outlives every hero, so a death loses nothing."""

    coins = Property(0)
    emblems = Property(0)
    all_coins = 0
    all_emblems = 0


def tally(world: World) -> Tally:
    """Return the world's tally, and spawn it if there is none yet."""
    found = world.find_all(Tally)
    return found[0] if found else world.spawn(Tally)
