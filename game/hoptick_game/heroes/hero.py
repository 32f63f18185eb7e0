"""What all heroes have in common."""

from hoptick import Entity, Property, tick


class Hero(Entity):
    """Goals, coins and enemies look for this class."""

    facing = Property(1)
    walking = Property(False)


async def face(hero: Hero) -> None:
    """Turn the way the player steers."""
    while True:
        await tick()
        steering = hero.controls.x
        hero.walking = steering != 0
        if steering:
            hero.facing = 1 if steering > 0 else -1
