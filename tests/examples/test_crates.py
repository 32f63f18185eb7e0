import itertools
from pathlib import Path

import crates
from crates import Ball, Coin, Crate, Link


async def test_the_stack_stands_until_the_ball_is_let_go(sim):
    world = sim.load(game=crates.game)
    coin = world.find(Coin)
    place = coin.x
    await sim.step(600)
    assert abs(coin.x - place) < 2 and abs(world.find(Ball).y - 128) < 20
    await sim.tap("release")
    await sim.step(240)
    assert coin.y > 380
    assert any(abs(crate.body.angle) > 45 for crate in world.find_all(Crate))


async def test_the_rope_stays_in_one_piece(sim):
    world = sim.load(game=crates.game)
    await sim.tap("release")
    for _ in range(60):
        await sim.step(5)
        chain = [*world.find_all(Link), world.find(Ball)]
        assert all(a.body.distance_to(b) < 3 for a, b in itertools.pairwise(chain))


async def test_the_hero_can_fetch_the_coin_and_the_run_repeats(sim):
    world = sim.load(game=crates.game)
    await sim.tap("release")
    await sim.step(300)
    for _ in range(40):
        if world.finished:
            break
        way = "right" if world.find(Coin).x > sim.hero.x else "left"
        sim.hold(way, "jump")
        await sim.step(25)
        sim.release("jump")
        await sim.step(25)
        sim.release(way)
    assert world.finished
    sim.assert_repeats()


def test_it_passes_the_check_and_is_short(hoptick_command):
    done = hoptick_command("check", "--game", crates.__file__)
    assert done.returncode == 0, done.stdout + done.stderr
    lines = Path(crates.__file__).read_text(encoding="utf-8").splitlines()
    assert sum(bool(line.strip()) for line in lines) <= 100
