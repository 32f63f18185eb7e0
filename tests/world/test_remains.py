"""An ended entity is freed at once, and its parts can still tell whose they were."""

import gc
import weakref

import pytest

from hoptick import Body, Entity, Game, GameError, Level, Property, Rectangle, ticks, tween, until
from hoptick.moves import Patrol
from hoptick.scene import Group


async def wait_for_a_twin(thing):
    with until(ticks(100)), thing.invulnerable():
        await thing.body.touches(Thing)


class Thing(Entity):
    body, look, health = Body(8, 8), Rectangle(), Property(3)
    behaviours = (Patrol(10), wait_for_a_twin)

    def setup(self):
        self.hearts = [self.show(Group(Rectangle()))]
        self.on(self.health.changes(), self.end)


@pytest.fixture
def world(sim):
    return sim.load(Level(), game=Game(Level()))


async def test_an_ended_entity_is_freed_without_the_cycle_collector(sim, world):
    thing = weakref.ref(world.spawn(Thing))
    await sim.step(3)
    gc.disable()
    try:
        thing().health -= 1
        await sim.step()
        assert thing() is None
    finally:
        gc.enable()


async def test_its_parts_lead_to_it_for_as_long_as_it_is_kept(sim, world):
    thing = world.spawn(Thing)
    thing.end()
    await sim.step()
    for owner in thing.body.owner, thing.look.owner:
        assert owner == thing and owner in {thing} and isinstance(owner, Thing)
        assert (owner.health.value, str(owner)) == (3, "Thing#1")
    thing.body.owner.health = 5
    assert thing.health.value == 5


async def test_a_part_that_outlives_it_says_so(sim, world):
    look = world.spawn(Thing).look
    look.owner.end()
    await sim.step()
    with pytest.raises(GameError, match="Thing#1 has ended and is gone: to use its `health`"):
        _ = look.owner.health
    fading = world.start(tween(look, 1, alpha=0))
    await sim.step(2)
    assert fading.completed and fading.result is False
