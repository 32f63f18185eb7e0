"""A value that is put in the place of a class's `Property` is its first value, or an error."""

import gc
from dataclasses import dataclass

import pytest

from hoptick import BehaviourError, Entity, Level, Property, tick


@pytest.fixture
def bat():
    class Bat(Entity):
        health = Property(3)

    return Bat


async def check_starts_with_five(sim, kind):
    world = sim.load(Level())
    first, second = world.spawn(kind), world.spawn(kind)
    before = world.state()
    first.health -= 1
    assert (first.health.value, second.health.value) == (4, 5)
    assert world.state() != before


@pytest.mark.parametrize("was_spawned", [False, True])
async def test_setting_it_on_the_class_changes_the_first_value(sim, bat, was_spawned):
    if was_spawned:
        sim.load(Level()).spawn(bat)
    bat.health = 5
    await check_starts_with_five(sim, bat)


async def test_a_test_may_patch_it(sim, bat, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(bat, "health", 5)
        await check_starts_with_five(sim, bat)
    assert bat().health.value == 3


async def test_a_subclass_or_a_mixin_may_give_a_plain_value(sim, bat):
    class Big(bat):
        health = 5

    @dataclass
    class Placed(bat):
        health: int = 5

    class Tough:
        health = 5

    class Mixed(Tough, bat):
        pass

    for kind in Big, Placed, Mixed:
        await check_starts_with_five(sim, kind)
    assert (bat().health.value, Tough.health, Placed(7).health.value) == (3, 5, 7)


async def replace(self):
    type(self).health = 5


async def subtract(self):
    type(self).health -= 1


@pytest.mark.parametrize("slip", [replace, subtract])
async def test_a_behaviour_that_sets_it_on_the_class_fails_at_that_line(sim, bat, slip):
    sim.load(Level()).spawn(bat).start(slip)
    line = slip.__code__.co_firstlineno + 1
    with pytest.raises(BehaviourError, match=rf"properties\.py:{line}: .*write `self\.health`"):
        await sim.step()


async def test_a_class_that_is_collected_during_a_behaviour_is_no_mistake(sim):
    async def tidy(world):
        type("Moth", (Entity,), {"health": Property(3)})
        gc.collect()
        await tick()

    done = sim.load(Level()).start(tidy)
    await sim.until(done)
