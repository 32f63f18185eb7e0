from hoptick import Body, Entity
from hoptick.moves import Fall


async def test_a_fall_at_its_limit_turns_round_when_gravity_flips(sim, world):
    class Stone(Entity):
        body = Body(8, 8)
        behaviours = (Fall(gravity=600, max_speed=100),)

    body = world.spawn(Stone).body
    await sim.step(30)
    assert body.vy == 100
    body.gravity_scale = -1
    await sim.step(30)
    assert body.vy == -100
