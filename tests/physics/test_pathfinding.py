import itertools
import math
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hoptick import Body, Entity, Game, GameError, Level
from hoptick.physics import Block
from hoptick.physics.kernel.boxes import overlap
from hoptick.physics.kernel.broadphase import Broadphase
from hoptick.physics.kernel.navigation import Navigator

ROOMS = """
    #########
    #...#...#
    #...#...#
    #.......#
    #...#...#
    #########
"""
GOAL = (240, 48)


class Thing(Entity):
    def __init__(self, width=20, height=None, **settings):
        self.body = Body(width, width if height is None else height, **settings)


def load(sim, level=ROOMS):
    return sim.load(game=Game(level, top_down=True))


def box(left, top, right, bottom):
    return Block([[(left, top), (right, top), (right, bottom), (left, bottom)]])


def assert_fits(terrain, body, path):
    half = body.width / 2, body.height / 2
    for (x0, y0), (x1, y1) in itertools.pairwise([(body.x, body.y), *path]):
        steps = int(math.dist((x0, y0), (x1, y1))) + 1
        for step in range(steps + 1):
            x, y = x0 + (x1 - x0) * step / steps, y0 + (y1 - y0) * step / steps
            near = terrain.within(x - half[0], y - half[1], x + half[0], y + half[1]).solids
            assert not any(overlap(shape, x, y, *half) for shape in near), (x, y)


async def test_a_path_bends_only_at_the_corners_that_the_body_must_clear(sim):
    world = load(sim)
    thing = world.spawn(Thing(), (48, 48))
    assert world.space.path(thing.body, GOAL) == [(118, 106), (170, 106), GOAL]
    assert world.space.path(thing, (100, 140)) == [(100, 140)]


@pytest.mark.parametrize(("size", "fits"), [(0, True), (31.9, True), (32, True), (32.01, False)])
async def test_a_body_fits_through_a_gap_of_up_to_its_own_size(sim, size, fits):
    world = load(sim)
    assert bool(world.space.path(world.spawn(Thing(size), (64, 64)), (224, 64))) == fits


async def test_a_path_ends_touching_a_goal_that_is_too_near_a_wall(sim):
    world = load(sim)
    assert world.space.path(world.spawn(Thing(), (48, 48)), (256, 33))[-1] == (246, 42)


async def test_a_path_follows_shapes_that_come_and_go(sim):
    world = load(sim)
    thing, door = world.spawn(Thing(), (48, 48)), box(140, 96, 141, 110)
    assert world.space.path(thing, GOAL)
    world.space.add_shape(door)
    assert world.space.path(thing, GOAL) is None
    world.space.remove_shape(door)
    assert world.space.path(thing, GOAL)


async def test_a_solid_body_is_in_the_way_unless_it_is_ignored_or_is_the_goal(sim):
    world = load(sim)
    door = world.spawn(Thing(32, solid=True, category="door"), (144, 112))
    thing = world.spawn(Thing(solid=True), (48, 48))
    assert world.space.path(thing, GOAL) is None
    assert world.space.path(thing, door)
    assert world.space.path(world.spawn(Thing(ignores="door"), (48, 140)), GOAL)
    door.end()
    assert world.space.path(thing, GOAL)


async def test_a_path_stays_on_the_map_but_goes_round_anything_without_one(sim):
    world = load(sim, "..#..\n..#..")
    assert world.space.path(world.spawn(Thing(), (16, 16)), (144, 16)) is None
    world = load(sim, Level())
    world.space.add_shape(box(0, -3000, 10, 5000))
    path = world.space.path(world.spawn(Thing(), (-50, 0)), (50, 0))
    assert path == [(-10, -3010), (20, -3010), (50, 0)]


async def test_an_endless_wall_ends_the_search(sim):
    world = load(sim, Level())
    world.space.add_shape(box(-1e8, 0, 1e8, 10))
    assert world.space.path(world.spawn(Thing(), (0, -50)), (0, 50)) is None


async def test_a_path_leads_through_rooms_that_were_never_entered(sim):
    rooms = {"a": (0, 0, "..#\n...\n###"), "b": (3, 0, "...\n.#.\n.#.")}
    world = load(sim, Level(rooms=rooms))
    thing = world.spawn(Thing(), (16, 16))
    path = world.space.path(thing, (176, 80))
    assert path[-1] == (176, 80)
    assert len(path) == 5
    assert_fits(world.space._broadphase.terrain, thing.body, path)


@pytest.mark.parametrize(
    ("goal", "message"),
    [
        ((144, 48), "inside a wall"),
        ((128, 16), "inside a wall"),
        ((math.nan, 3), "finite"),
        ((math.inf, 3), "finite"),
        ((1e8, 3), "too far"),
        ("exit", "pair of numbers"),
        (None, "pair of numbers"),
    ],
)
async def test_a_bad_goal_is_an_error(sim, goal, message):
    world = load(sim)
    with pytest.raises(GameError, match=message):
        world.space.path(world.spawn(Thing(), (48, 48)), goal)


async def test_an_entity_in_a_wall_is_merely_out_of_reach(sim):
    world = load(sim)
    assert world.space.path(world.spawn(Thing(), (48, 48)), world.spawn(Thing(4), (16, 80))) is None


def find(blocks, body, goal):
    broadphase = Broadphase()
    for block in blocks:
        broadphase.terrain.add(block)
    path = Navigator(broadphase).path(body, goal, (0.0, 0.0))
    if path:
        assert path[-1] == goal
        assert_fits(broadphase.terrain, body, path)
    return path


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.integers(0, 10**6), st.sampled_from([3, 20, 32, 33, 64]), st.sampled_from([17.3, 32, 50]))
def test_a_path_exists_exactly_when_a_flood_over_the_cells_arrives(seed, width, height):
    chance, span = random.Random(seed), (math.ceil(width / 32), math.ceil(height / 32))
    cells = set(itertools.product(range(-1, 17), repeat=2))
    share = 0.35 / (span[0] * span[1])
    walls = {c for c in sorted(cells) if -1 in c or 16 in c or chance.random() < share}
    covered = list(itertools.product(*map(range, span)))
    free = {(x, y) for x, y in cells if not any((x + i, y + j) in walls for i, j in covered)}
    start, goal = chance.sample(sorted(free), 2)
    flood = [start]
    for x, y in flood:
        flood += sorted({(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)} & free - set(flood))
    body = Body(width, height)
    body.teleport(start[0] * 32 + span[0] * 16, start[1] * 32 + span[1] * 16)
    blocks = [box(x * 32, y * 32, x * 32 + 32, y * 32 + 32) for x, y in sorted(walls)]
    path = find(blocks, body, (goal[0] * 32.0 + span[0] * 16, goal[1] * 32.0 + span[1] * 16))
    assert (path is not None) == (goal in flood)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.integers(0, 10**6))
def test_a_path_clears_free_polygons(seed):
    chance = random.Random(seed)
    blocks = [
        Block([[(x + chance.uniform(-60, 60), y + chance.uniform(-60, 60)) for _ in range(3)]])
        for x, y in [(chance.uniform(100, 400), chance.uniform(-150, 150)) for _ in range(12)]
    ]
    assert find(blocks, Body(chance.uniform(1, 40), chance.uniform(1, 40)), (500.0, 0.0))
