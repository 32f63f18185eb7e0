"""The goal of a map, for a game whose legend has no goal of its own."""

from __future__ import annotations

from hoptick.physics import Sensor
from hoptick.waits import after_physics
from hoptick.world.core.entity import Entity


async def await_the_hero(finish: Finish) -> None:
    world = finish.world
    await after_physics()  # The first hero has been spawned by then.
    if world.hero is not None:
        await finish.body.touching(type(world.hero))
        world.finished.value = True


class Finish(Entity):
    """An invisible area that finishes the level when a hero touches it."""

    body = Sensor()
    behaviours = (await_the_hero,)
