"""The check of a run points from the math module to the helpers that repeat."""

import math

import pytest

from hoptick import Entity, angles, tick


def wobbler(wave):
    async def wobble(entity):
        while True:
            await tick()
            entity.x = wave(entity.world.time) + math.sqrt(2)

    return type("Wobbler", (Entity,), {"behaviours": (wobble,)})


async def test_a_sine_from_the_math_module_is_named_with_its_line(sim):
    sim.load("P\n#", wobbler(math.sin))
    await sim.step(3)
    with pytest.raises(AssertionError, match=r"math.py:14: `math.sin` differs.*hoptick.angles"):
        sim.assert_repeats()
    sim.load("P\n#", wobbler(angles.sin))
    await sim.step(3)
    sim.assert_repeats()


async def test_a_sample_repeats_though_it_takes_a_logarithm_and_a_bell_curve_does_not(sim):
    async def deal(entity):
        entity.x = entity.world.random.sample(range(52), 10)[0]

    async def scatter(entity):
        entity.x = entity.world.random.expovariate(1)

    sim.load("P\n#", type("Dealer", (Entity,), {"behaviours": (deal,)}))
    await sim.step(3)
    sim.assert_repeats()
    sim.load("P\n#", type("Scatterer", (Entity,), {"behaviours": (scatter,)}))
    await sim.step(3)
    with pytest.raises(AssertionError, match=r"`math.log` differs"):
        sim.assert_repeats()
