"""Where there are ladders, every hero can climb."""

from hoptick import World
from hoptick.moves import Climb

CLIMB = Climb(speed=120)


async def teach_climbing(world: World) -> None:
    while hero := world.hero:
        if not any(isinstance(move, Climb) for move in hero.behaviours):
            hero.start(CLIMB)
        await world.died
