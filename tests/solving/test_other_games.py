"""The solver in games that are unlike the samples: their own actions, goals and ways to move."""

import contextlib

import pytest

from hoptick import Body, Entity, Game, Platform, Sensor, tick
from hoptick.moves import Jump, Run, Shuttle
from hoptick.solving.attempts import Attempt
from hoptick.solving.probing import probe
from hoptick.solving.problem import Problem, middle, playable_actions

KEYS = {"roll": "r", "west": "h", "east": "l", "north": "k", "south": "j", "climb": "up"}
YARD = """
    #########
    #P......#
    #...c...#
    #.....*.#
    #########
"""


class Star(Entity):
    body = Sensor(20, 20)


class Coin(Entity):
    body = Sensor(12, 12)


class Raft(Entity):
    body = Platform(64, 16)
    behaviours = (Shuttle(vx=70),)


def celebrate(world):
    world.finished.value = True


async def win(hero):
    hero.on(hero.body.touches(Coin), lambda coin: coin.end())
    await hero.body.touches(Star)
    celebrate(hero.world)


async def gather(hero):
    async for coin in hero.body.touches(Coin):
        coin.end()
        hero.world.finished = not hero.world.find_all(Coin)


async def roam(hero):
    body, controls, facing = hero.body, hero.controls, 1
    while True:
        await tick()
        facing = controls.axis("west", "east") or facing
        body.vx = 400 * facing if controls["roll"] else 150 * controls.axis("west", "east")
        body.vy = body.vy if body.gravity else 150 * controls.axis("north", "south")


async def jump_on_up(hero):
    async for _ in hero.controls["up"].press(when=hero.body.grounded):
        hero.body.launch(-430)


async def flap(hero):
    hero.body.vx = 120
    hero.on(hero.body.hits(), hero.end)
    async for _ in hero.controls["north"].press():
        hero.body.launch(-280)


def load(sim, level, *behaviours, gravity=1200):
    hero = type(
        "Hero", (Entity,), {"body": Body(24, 30, gravity=gravity), "behaviours": behaviours}
    )
    sim.load(game=Game(level, hero, {"*": Star, "c": Coin, "m": Raft}, keys=KEYS))
    return Problem(sim._run_factory(), playable_actions(sim.game))


async def test_it_finds_the_actions_that_steer_whatever_they_are_called(sim):
    problem = load(sim, YARD.replace("P.", ".P"), roam, win, gravity=0)
    ways = tuple(problem.bits([each]) for each in ("west", "east", "north", "south"))
    assert probe(problem).ways == ways
    await sim.solve(ticks=1500)


async def test_an_action_on_an_arrow_key_goes_with_that_direction(sim):
    problem = load(sim, YARD, Run(200), Jump(400))
    assert probe(problem).toward(0, -1) == problem.bits(["up", "climb"])


async def test_up_may_be_the_jump(sim):
    problem = load(sim, "..........\n" * 3 + "P.......*.\n###..#####", Run(200), jump_on_up, win)
    assert probe(problem).jump == problem.bits(["up"])
    await sim.solve(ticks=2000)


async def test_a_hero_with_no_floor_flaps(sim):
    level = """
        ########################
        ..........#.......#.....
        ..........#.............
        ..P.......#.............
        ......................*.
        ..................#.....
        ..................#.....
        ..........#.......#.....
        ########################
    """
    assert probe(load(sim, level, flap, win, gravity=900)).flaps
    await sim.solve(ticks=8000)


@pytest.mark.parametrize(("behaviour", "x"), [(win, 208), (gather, 144)])
async def test_the_goal_is_what_the_heros_code_finishes_at(sim, behaviour, x):
    with contextlib.closing(Attempt(load(sim, YARD, behaviour))) as attempt:
        assert middle(attempt.target)[0] == x


async def test_with_no_goal_in_sight_it_says_so_and_tells_of_the_furthest_place(sim):
    load(sim, "#.P.......#\n###########", Run(200))
    with pytest.raises(AssertionError, match=r"stuck at \((29|30)\d, .*set `world.finished`"):
        await sim.solve(ticks=3000)


async def test_it_waits_for_a_platform_and_rides_it(sim):
    level = """
        #.......................#
        #.......................#
        #.......................#
        #.P...................*.#
        ####.....m...........####
        ####AAAAAAAAAAAAAAAAA####
    """
    load(sim, level, Run(170), Jump(420), win)
    await sim.solve(ticks=8000)
