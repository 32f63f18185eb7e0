"""The stall guard stops a behaviour that never waits, and nothing else."""

import io
import pdb
import sys
import time

import pytest
import trio

from hoptick import BehaviourError, Game, Level
from hoptick.scheduler import open_stage
from hoptick.testing import Sim

LIMIT = 0.1


def launch(script=None, setup=None):
    """Run a whole game, in which the flow loads the level, and give its tick."""

    def set_up(world):
        if setup:
            setup()
        if script:
            world.start(script)

    async def main():
        async with open_stage(LIMIT) as stage:
            sim = Sim(stage, Game(Level("#", setup=set_up)))
            sim.launch()
            await sim.step(3)
            return sim.tick

    return trio.run(main)


def dawdle():
    end = time.monotonic() + 4 * LIMIT
    while time.monotonic() < end:
        time.sleep(0.005)


class SlowTypist(io.StringIO):
    def readline(self, *_):
        dawdle()
        return "continue\n"


async def sleeper(_):
    while True:
        time.sleep(0.01)


async def spinner(world):
    while True:
        for _ in range(9):
            if world is None:
                break


@pytest.mark.parametrize("script", [sleeper, spinner])
def test_a_loop_that_sleeps_or_spins_is_stopped(script):
    with pytest.raises(BehaviourError, match=rf"{script.__name__} of .*stalls.py:\d+.*never waits"):
        launch(script)


def test_a_level_may_be_slow_to_set_up():
    assert launch(setup=dawdle) > 0


@pytest.mark.skipif(sys.gettrace() is not None, reason="pdb would displace the tracer")
def test_a_debuggers_prompt_is_no_stall():
    async def curious(_):
        pdb.Pdb(stdin=SlowTypist(), stdout=io.StringIO(), nosigint=True, readrc=False).set_trace()
        return None

    assert launch(curious) > 0


def test_a_bundled_game_is_never_stopped(monkeypatch):
    async def slow(_):
        dawdle()

    monkeypatch.setattr(sys, "frozen", True, raising=False)
    assert launch(slow) > 0
