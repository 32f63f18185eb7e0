"""What all heroes have in common."""

from dataclasses import dataclass
from math import inf

from hoptick import Entity, Property, tick, whenever
from hoptick.moves import Climb, motion

CLIMB = Climb(speed=120)


async def die_beyond_the_sides(hero: Entity) -> None:
    """End the hero a tile past a side of the map. The tile leaves room for a late jump."""
    if (area := hero.world.map) and not hero.world.rooms:
        left, right = area.left - area.tile_width, area.left + area.width + area.tile_width
        await (~hero.body.in_area(left, -inf, right, inf))
        hero.end()


class Hero(Entity):
    """The base class of every hero. Goals, coins and enemies look for it."""

    facing = Property(1)
    walking = Property(False)

    def setup(self) -> None:
        self.start(die_beyond_the_sides)
        climbs_already = any(isinstance(move, Climb) for move in self.behaviours)
        if "ladder" in self.world.terrain and not climbs_already:
            self.start(CLIMB)

    def pose(self, folder: str, name: str) -> None:
        """Show a picture, or the animation that a glob matches, turned the way the hero faces."""
        self.sprite.play(f"heroes/{folder}/{name}.svg")
        self.sprite.flip_x = self.facing.value < 0


async def face(hero: Hero) -> None:
    """Turn the way the player steers."""
    state = motion(hero)
    while True:
        await tick()
        steering = state.steering
        hero.walking = steering != 0
        if steering:
            hero.facing = 1 if steering > 0 else -1


@dataclass(frozen=True)
class Look:
    """A behaviour that shows the standing, walking and in-air poses from one folder of pictures."""

    folder: str
    stand: str = "stand"
    air: str = "jump"

    async def __call__(self, hero: Hero) -> None:
        async for _ in whenever(hero.facing, hero.walking, hero.body.grounded):
            on_foot = "walk_*" if hero.walking else self.stand
            hero.pose(self.folder, on_foot if hero.body.grounded else self.air)
