"""`sim.solve` plays to any goal, or fails with a picture."""

import contextlib
import multiprocessing
import re

import pytest
from PIL import Image

from hoptick import GameError, Level
from hoptick.errors import BehaviourError
from hoptick.solving.archive import Path
from hoptick.solving.attempts import End
from hoptick.solving.probing import probe
from hoptick.solving.problem import Problem, playable_actions
from hoptick.solving.solver import Solver
from hoptick.solving.tidying import Tidier, count_changes
from hoptick.solving.workers import Workers

FLAT = """
    #...........#
    #.k...P...G.#
    #############
"""


def problem_of(sim, level):
    sim.load(level)
    return Problem(sim._run_factory(), playable_actions(sim.game))


async def test_it_finishes_a_level_with_no_death_and_leaves_a_run_that_repeats(sim, maze):
    world = sim.load("pits")
    await sim.solve()
    assert world.finished and world.deaths == 0
    sim.assert_repeats()


async def test_it_finds_the_action_that_a_wall_needs(sim, maze):
    world = sim.load("wall")
    with pytest.raises(AssertionError, match="not found in 2,") as failure:
        await sim.solve(actions=["left", "right", "jump"], ticks=2000)
    assert sim.tick == 0 and "impossible" not in str(failure.value)
    assert re.search(r"stuck at \(1\d\d, 146\), on the way to the goal", str(failure.value))
    with Image.open(str(failure.value).rpartition("reached: ")[2]) as picture:
        assert {(0x9F, 0xDC, 0xC0), (0xFF, 0x2D, 0x7A)} <= {c for _, c in picture.getcolors(9999)}
    await sim.solve()
    assert world.finished


async def test_it_fetches_a_key_that_lies_away_from_the_goal(sim, maze):
    world = sim.load("locked")
    await sim.solve()
    assert world.finished and sim.hero.keys == 1


async def test_it_pushes_a_crate_to_climb_on(sim, maze):
    world = sim.load("""
        #.............G#
        #............###
        #............###
        #............###
        #.P.c........###
        ################
    """)
    await sim.solve(actions=["left", "right", "jump"])
    assert world.finished


GOALS = {
    "an entity": lambda sim, key: key,
    "a class": lambda sim, key: type(key),
    "a point": lambda sim, key: (key.x - 12, key.y),
    "a state": lambda sim, key: key.ended,
    "a comparison": lambda sim, key: sim.hero.keys == 1,
    "two conditions": lambda sim, key: sim.hero.body.left_wall & (sim.hero.keys > 0),
    "a function of the world": lambda sim, key: lambda world: world.hero.keys > 0,
    "a function of the sim": lambda sim, key: lambda: sim.hero.keys > 0,
    "a captured entity": lambda sim, key: lambda: key.ended,
}


@pytest.mark.parametrize("goal", GOALS.values(), ids=GOALS)
async def test_a_goal_may_be(sim, maze, goal):
    world = sim.load(FLAT)
    await sim.tap("right", ticks=5)
    await sim.solve(goal(sim, world.find(maze.Key)))
    await sim.step()
    assert sim.hero.keys == 1 and not world.finished


async def test_waypoints_and_progress_lead_it(sim, maze):
    sim.load(Level(maze.SEALED, waypoints=[(150, 80), maze.Cake]))
    with pytest.raises(AssertionError, match="on the way to waypoint 2 of 2"):
        await sim.solve(ticks=1000)
    sim.load(FLAT)
    await sim.solve(lambda: sim.hero.x < 50, progress=lambda world: -world.hero.x // 32)
    assert sim.hero.x < 50


async def test_a_crash_on_the_way_is_raised(sim, maze):
    sim.load("mined")
    with pytest.raises(BehaviourError, match="boom"):
        await sim.solve()
    assert sim.tick > 0


async def test_mistakes_are_named(sim, maze):
    world = sim.load(FLAT)
    for arguments, words in [
        ({"goal": 3}, "a goal or a waypoint is"),
        ({"goal": sim.hero.x > 300}, "put `lambda:` before it"),
        ({"goal": "Attic"}, "room"),
        ({"goal": sim.hero.body.touches(maze.Key)}, "cannot follow the event"),
        ({"actions": ["dahs"]}, "dash"),
        ({"waypoints": maze.Key}, "is a list"),
    ]:
        with pytest.raises(GameError, match=words):
            await sim.solve(**arguments)
    with pytest.raises(ZeroDivisionError):
        await sim.solve(lambda world: 1 / (world.tick - 9) > 5)
    world.hero.x += 9
    with pytest.raises(GameError, match="differs from its replay"):
        await sim.solve()


async def test_the_answer_depends_on_the_seed_and_not_on_the_processes(sim, maze, monkeypatch):
    async def answer(seed, cores):
        solver = Solver(problem_of(sim, "pits"), seed)
        assert await solver.run(lambda search: search.ticks < 20_000, cores=cores) is End.WON
        return solver.inputs, solver.ticks

    first = await answer(0, 1)
    monkeypatch.setattr("hoptick.solving.workers._FEW_TASKS", 0)  # Hand over every task.
    assert await answer(0, 5) == first != await answer(1, 1)
    monkeypatch.setattr(multiprocessing, "get_start_method", lambda _: "spawn")
    assert await answer(0, 1) == first


async def test_tidying_turns_twitching_into_a_plain_run(sim, maze):
    problem = problem_of(sim, FLAT)
    left, right, jump, down = (problem.bits([each]) for each in ("left", "right", "jump", "down"))
    twitchy = (left,) * 12 + (right, right | down, right | jump, right) * 8 + (right,) * 60
    with contextlib.closing(Workers(problem, None, 2)) as workers:
        tidy = await Tidier(problem, probe(problem), workers, lambda: True).tidy(twitchy)
    assert count_changes(tidy) == 1 and tidy[-1] == right


def test_a_path_may_branch_off_before_its_parent_does():
    first = Path(None, 0, (1, 2, 3, 4), 0)
    second = Path(first, 3, (5, 6), 0)
    assert Path(second, 4, (7,), 0).inputs() == (1, 2, 3, 5, 7)
    assert Path(second, 1, (8,), 0).inputs() == (1, 8)


async def test_tidying_steadies_a_hero_that_wobbles_in_the_air(sim, maze):
    problem = problem_of(sim, FLAT)
    left, right, jump = (problem.bits([each]) for each in ("left", "right", "jump"))
    wobble = ((jump | left,) * 2 + (jump | right,) * 2) * 4
    with contextlib.closing(Workers(problem, None, 1)) as workers:
        tidier = Tidier(problem, probe(problem), workers, lambda: True)
        tidier._ticks_left = 1000
        tidy = await tidier._steady((0, 0, *wobble, *(right,) * 45))
    assert tidy[2:16] == (jump,) * 14


async def test_tidying_walks_straight_where_the_search_wandered(sim, maze):
    room = "#########\n#P......#\n#.......#\n#.......#\n#......G#\n#########"
    problem = problem_of(sim, Level(room, hero="walker", top_down=True))
    left, right, up, down = (problem.bits([each]) for each in ("left", "right", "up", "down"))
    zigzag = (down,) * 40 + (right,) * 20 + (up,) * 40 + (right,) * 50 + (down,) * 40
    with contextlib.closing(Workers(problem, None, 1)) as workers:
        tidy = await Tidier(problem, probe(problem), workers, lambda: True).tidy(zigzag)
    assert len(tidy) < 80 and not any(each & (left | up) for each in tidy)
