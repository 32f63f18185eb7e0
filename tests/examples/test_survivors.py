from pathlib import Path

import survivors
from survivors import Gem, Shade

from hoptick import Bullets


async def test_sparks_burn_a_shade_that_comes_near(sim):
    world = sim.load(game=survivors.game)
    await sim.step()
    sim.hero.gems.value = 30
    shade = world.spawn(Shade, (sim.hero.x + 250, sim.hero.y))
    await sim.until(shade.ended)
    assert sim.hero.hearts == 5


async def test_walking_over_gems_gives_more_sparks(sim):
    world = sim.load(game=survivors.game)
    await sim.step()
    for _ in range(6):
        world.spawn(Gem, (sim.hero.x + 100, sim.hero.y))
    await sim.tap("right", ticks=60)
    sparks = world.find(Bullets)
    sparks.clear()
    await sim.step()
    assert (sim.hero.gems.value, sparks.count) == (6, 4)


async def test_the_last_heart_ends_the_game_and_its_sparks(sim):
    world = sim.load(game=survivors.game)
    await sim.step()
    sim.hero.hearts.value = 1
    world.spawn(Shade, (sim.hero.x, sim.hero.y)).health = 1000
    await sim.until(world.game_over)
    assert not world.finished and not world.find_all(Bullets)


async def test_dawn_wins(sim, monkeypatch):
    monkeypatch.setattr(survivors, "NIGHT_SECONDS", 1)
    world = sim.load(game=survivors.game)
    await sim.until(world.finished)
    assert 1 <= world.time < 1.1


def test_it_passes_the_check_and_is_short(hoptick_command):
    done = hoptick_command("check", "--ticks=240", "--game", survivors.__file__)
    assert done.returncode == 0, done.stdout + done.stderr
    lines = Path(survivors.__file__).read_text(encoding="utf-8").splitlines()
    assert sum(bool(line.strip()) for line in lines) <= 100
