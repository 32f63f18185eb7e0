"""Setting a field of a rigid body or a joint works, or says where the field is."""

import pytest

from hoptick import Entity, GameError, Level
from hoptick.rigid import RigidBody, Rod, Rope, Spring


class Lamp(Entity):
    body = RigidBody(radius=8, damping=3)


@pytest.mark.parametrize("joint", [Rope, Rod, Spring])
async def test_a_new_length_reels_a_body_in(sim, joint):
    lamp = sim.load(Level()).spawn(Lamp, (0, 100))
    with joint(lamp, (0, 0)) as link:
        await sim.step(150)
        before, link.length = lamp.y, 60
        await sim.step(150)
        assert before - lamp.y == pytest.approx(40, abs=1)


async def test_a_setting_that_cannot_change_is_refused(sim):
    spring = Spring(sim.load(Level()).spawn(Lamp), (0, 50))
    with pytest.raises(GameError, match="`frequency` of a Spring cannot be set"):
        spring.frequency = 4


async def test_the_mass_is_the_bodys_and_not_the_entitys(sim):
    with pytest.raises(GameError, match=r"use `body\.mass`"):
        sim.load(Level()).spawn(Lamp).mass = 5
    with pytest.raises(GameError, match=r"RigidBody\(\.\.\., mass="):
        type("Heavy", (Lamp,), {"mass": 5})
