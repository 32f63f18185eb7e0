"""An impossible speed is blamed on the line that set it."""

import inspect
import math

import pytest

from hoptick import Body, Entity, GameError, Sensor, after_physics, paint, tick, ticks


def spoil(body, name, value):
    setattr(body, name, value)  # the culprit
    return body.x


@pytest.mark.parametrize("phase", [tick, after_physics, paint])
@pytest.mark.parametrize("kind", [Body, Sensor])
@pytest.mark.parametrize(("name", "value"), [("vx", math.nan), ("vy", -math.inf)])
async def test_the_error_names_the_line(sim, phase, kind, name, value):
    async def slip(hero):
        await ticks(20)
        await phase()
        hero.body.vx = 5
        spoil(hero.body, name, value)
        await tick()

    sim.load("P\n#", type("Hero", (Entity,), {"body": kind(8, 8), "behaviours": (slip,)}))
    line = inspect.getsourcelines(spoil)[1] + 1
    with pytest.raises(GameError, match=rf"test_blaming.py:{line}: `{name}` of the \w+ of Hero"):
        await sim.step(30)


async def test_a_speed_that_the_test_set_is_still_reported(sim):
    sim.load("P\n#", type("Hero", (Entity,), {"body": Body(8, 8)}))
    await sim.step()
    sim.hero.body.vx = math.nan
    with pytest.raises(GameError, match="speeds must be finite"):
        await sim.step()
