"""The goal of a map, in a game that has none of its own."""

from __future__ import annotations

from hoptick.physics import Sensor
from hoptick.waits import after_physics
from hoptick.world.core.entity import Entity


async def await_the_hero(finish: Finish) -> None:
    world = finish.world
    await after_physics()  # by then the first hero is there
    if world.hero is not None:
        await finish.body.touching(type(world.hero))
        world.finished.value = True


class Finish(Entity):
    """An unseen area. A hero that touches it finishes the level."""

    body = Sensor()
    behaviours = (await_the_hero,)
