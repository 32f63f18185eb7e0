"""Every level can be finished: its demo proves it, tick for tick."""

import pytest

from hoptick.replay import Replay
from hoptick_game import game


@pytest.mark.parametrize("name", game.levels)
async def test_the_demo_finishes_its_level_without_a_death(sim, name):
    replay = Replay.demo(sim.stage, game, name)
    assert replay.check
    assert not replay.world.finished
    while not replay.done:
        replay.step()
    assert replay.world.finished
    assert replay.world.deaths.value == 0
