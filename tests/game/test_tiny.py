import runpy
from pathlib import Path

import pytest

PATH = Path(__file__).parents[2] / "game" / "examples" / "tiny.py"
TINY = runpy.run_path(str(PATH))


def test_it_is_at_most_30_lines_with_the_blank_ones():
    assert len(PATH.read_text("utf-8").splitlines()) <= 30


@pytest.mark.parametrize(("late", "jumps"), [(6, True), (7, False)])
async def test_a_press_jumps_on_the_first_six_ticks_in_the_air(sim, late, jumps):
    sim.load(game=TINY["game"])
    sim.hold("right")
    await sim.until(~sim.hero.body.grounded)
    await sim.step(late - 1)
    await sim.tap("jump")
    assert (sim.hero.body.vy < 0) is jumps


@pytest.mark.parametrize(("early", "jumps"), [(8, True), (9, False)])
async def test_a_press_just_before_landing_is_kept(sim, early, jumps):
    async def hop():
        sim.load(game=TINY["game"])
        await sim.tap("jump")

    await hop()
    await sim.until(sim.hero.body.grounded)
    landing = sim.tick
    await hop()
    await sim.step(landing - early - sim.tick)
    await sim.tap("jump")
    await sim.step(early)
    assert (sim.hero.body.vy < 0) is jumps


async def test_a_held_jump_goes_higher_than_a_tap(sim):
    rises = []
    for held in 1, 30:
        sim.load(game=TINY["game"])
        floor = sim.hero.body.bottom
        await sim.tap("jump", ticks=held)
        await sim.until(sim.hero.body.grounded)
        rises.append(floor - min(y for _, y in sim.trail()[0]))
    assert rises[1] > 1.5 * rises[0] > 0


async def test_the_enemy_turns_at_walls_and_kills_from_the_side(sim):
    slime = sim.load(game=TINY["game"]).find(TINY["Slime"])
    await sim.until(lambda: slime.body.vx > 0)
    assert slime.body.left == 128
    await sim.step(200)
    sim.hold("right")
    await sim.until(sim.world.died)
    assert not slime.ended


async def test_escape_pauses_and_resumes(sim):
    sim.launch(game=TINY["game"])
    slime = sim.world.find(TINY["Slime"])
    await sim.type("escape")
    x = slime.x
    await sim.step(30)
    assert slime.x == x
    await sim.type("escape")
    assert slime.x < x
