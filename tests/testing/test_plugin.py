"""The pytest plugin in other people's projects, beside other plugins and clocks."""

import subprocess
import sys
import time

import pytest
import trio

from hoptick import GameError
from hoptick.testing import open_sim

FAILURES = """
import sys
import pytest
from hoptick import Body, Entity, Game, Level, Property, Sprite, condition, ticks, until

class Hero(Entity):
    body = Body(24, 32)

def once_only(then):
    calls = []
    def setup(world):
        calls.append(1)
        if len(calls) > 1:
            then()
    return Game(Level("P\\n#", setup=setup), Hero)

async def test_condition(sim):
    async def slip(hero):
        with until(condition(lambda: hero.world.tick > 5 and hero.tagret)):
            await ticks(50)
    sim.load(game=Game("P.\\n##", Hero)).hero.start(slip)
    await sim.step(90)

@pytest.mark.parametrize("then", [sys.exit, pytest.fail, pytest.skip, lambda: 1 / 0])
async def test_replaying_raises(sim, then):
    sim.load(game=once_only(then))
    assert False

async def test_drawing_raises(sim):
    sim.load(game=Game("P\\n#", Hero)).camera.view = None
    assert False

async def test_loading_raises(sim):
    sim.load(game=Game(Level(setup=lambda world: 1 / 0)))

def test_not_async(sim): ...

def test_last(): ...
"""
BESIDE = """
import asyncio
import pytest
import sniffio
from hoptick import Game, Level

@pytest.fixture
async def world(sim):
    yield sim.load(game=Game(Level()))

@pytest.mark.parametrize("count", [1, 2])
async def test_sim(sim, world, count):
    await sim.step(count)
    assert (world.tick, sniffio.current_async_library()) == (count, "trio")

class TestClass:
    async def test_through_a_fixture(self, world):
        assert world.tick == 0

@pytest.fixture
def anyio_backend():
    return "asyncio"

async def test_theirs():
    await asyncio.sleep(0)
    assert sniffio.current_async_library() == "asyncio"
"""


def run_pytest(folder, text, *options):
    (folder / "test_it.py").write_text(text)
    command = [sys.executable, "-m", "pytest", "-q", *options]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)
    return done.stdout + done.stderr


def test_no_failure_ends_the_run(tmp_path):
    said = run_pytest(tmp_path, FAILURES)
    assert "8 failed, 1 passed" in said and "slip of Hero" in said, said


@pytest.mark.parametrize(
    ("plugin", "mode"), [("pytest_asyncio", "asyncio_mode=auto"), ("anyio", "anyio_mode=auto")]
)
def test_sim_shares_a_project_with_a_plugin_that_claims_every_test(tmp_path, plugin, mode):
    pytest.importorskip(plugin)
    said = run_pytest(tmp_path, BESIDE, "-o", mode)
    assert "4 passed in" in said and "failed" not in said, said


async def test_the_autojump_clock_jumps(sim, world, autojump_clock):
    for _ in range(100):
        await trio.sleep(100)
        await sim.step()
    assert (trio.current_time(), world.tick) == (10_000, 100)


@pytest.mark.parametrize("threshold", [0, float("inf")])
async def test_outside_work_gets_real_time_under_a_mock_clock(sim, world, mock_clock, threshold):
    mock_clock.autojump_threshold = threshold
    assert await sim.until(world.start(world.outside(time.sleep, 0.2))) is True


@pytest.mark.trio
async def test_a_test_that_never_steps_is_told_under_the_autojump_clock(autojump_clock):
    with pytest.raises(GameError, match="nothing steps the world"):
        async with open_sim():
            await trio.Event().wait()
