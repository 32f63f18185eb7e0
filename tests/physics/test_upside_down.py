"""Gravity that pulls up follows the same rules as gravity that pulls down."""

import pytest

from hoptick import Body, Entity, Sensor


@pytest.mark.trio
@pytest.mark.parametrize("kind", [Body, Sensor])
async def test_flipped_gravity_turns_a_fall_at_its_limit_into_a_rise_at_that_limit(room, kind):
    space = room()
    body = space.put(kind(8, 8, gravity=1200, max_fall=300), 0, 0)
    space.run(30)
    assert body.vy == 300
    body.gravity_scale = -1
    space.run()
    assert body.vy == 280
    space.run(60)
    assert body.vy == -300
    body.vy = -500
    space.run()
    assert body.vy == -500


async def test_a_launch_from_a_ceiling_spends_its_coyote_time(sim):
    class Bat(Entity):
        body = Body(16, 16, gravity=-1200)

    body = sim.load("#\n.\n.\nP", Bat).hero.body
    await sim.until(body.ceiling)
    body.launch(-100)
    assert body.ceiling
    body.launch(200)
    await sim.step()
    assert not body.ceiling.within(0.1)
    await sim.until(body.ceiling, within=1)
