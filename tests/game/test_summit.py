"""The summit asks for each of its hero's moves, and is fair about it."""

import pytest

from hoptick import Player
from hoptick.moves import motion
from hoptick.replay import Replay
from hoptick_game.levels.summit import Ferry
from hoptick_game.things.checkpoint import Checkpoint
from hoptick_game.things.tally import tally

TILE = 32


async def stand(sim, column, row):
    sim.load("summit")
    sim.hero.body.feet = column * TILE, row * TILE
    await sim.step(2)
    return sim.hero.body


async def leap(sim, side, edge, *dash):
    """Run to a column, jump from it, dash at the top if told how, and come down."""
    body = sim.hero.body
    sim.hold(side)
    await sim.until(lambda: abs(body.x - edge * TILE) < 6)
    await sim.tap("jump", ticks=18)
    await sim.tap(*dash, ticks=10)
    await sim.until(body.grounded | sim.hero.ended)


async def test_its_finishing_run_uses_every_move_and_never_dies(sim):
    run, seen = Replay.demo(sim.stage, sim.game, "summit"), set()
    hero = run.world.hero
    state = motion(hero)
    hero.on(state.jumped, lambda jump: seen.add(jump.kind))
    while not run.done:
        run.step()
        seen |= {state.mode.value, "slide" if state.sliding else ""}
        seen.add("ride" if hero.body.grounded and any(hero.body.floor_velocity) else "")
    assert seen >= {"ground", "wall", "dash", "climb", "slide", "ride"}
    assert (run.world.finished.value, run.world.deaths.value) == (True, 0)


@pytest.mark.parametrize(("dash", "deaths"), [((), 1), (("dash",), 0)])
async def test_the_first_chasm_needs_a_dash(sim, dash, deaths):
    await stand(sim, 43, 44)
    await leap(sim, "right", 47, *dash)
    assert sim.world.deaths.value == deaths


async def test_the_hero_keeps_its_feet_on_the_slopes(sim):
    body = await stand(sim, 9, 59)
    sim.hold("right")
    while body.x < 21 * TILE:
        await sim.step()
        assert body.grounded
    assert body.bottom == 57 * TILE


async def test_spikes_on_a_wall_hurt_only_on_the_side_they_are_drawn(sim):
    for column, deaths in (80, 0), (80.4, 1):
        await stand(sim, column, 24)
        assert sim.world.deaths.value == deaths


async def test_a_ferry_goes_to_the_point_its_property_names_and_back(sim):
    ferry = sim.load("summit").find(Ferry)
    start = ferry.x
    assert (ferry.speed, ferry.body.width) == (170, 64)
    await sim.until(lambda: ferry.x == ferry.to.x)
    await sim.until(lambda: ferry.x == start)


async def test_the_start_and_each_checkpoint_are_safe_to_stand_at(sim):
    world = sim.load("summit")
    places = [lamp.body.feet for lamp in world.find_all(Checkpoint)]
    for feet in [(world.find(Player).x, world.find(Player).y), *places]:
        sim.hero.body.feet = feet
        await sim.step(30)
        assert sim.hero.body.feet == feet
    assert (len(places), world.deaths.value) == (4, 0)


async def test_the_emblem_behind_the_chimney_is_within_a_dash(sim):
    await stand(sim, 61.5, 30)
    await leap(sim, "left", 58, "dash", "up")
    await sim.until(lambda: tally(sim.world).emblems.value, within=1)


async def test_the_emblem_over_the_ferry_is_within_a_dash_of_the_lift(sim):
    body = await stand(sim, 136, 41)
    await sim.until(lambda: body.bottom == 28 * TILE)
    await leap(sim, "left", 135, "dash", "up")
    assert body.bottom == 25 * TILE
    sim.release()
    sim.hold("right")
    await sim.until(lambda: tally(sim.world).emblems.value, within=1)
