import math
import random

import pytest

from hoptick import BehaviourError, Body, Entity, Game, GameError, Level, override, seconds
from hoptick.moves import Chase, EightWay, GridWalk, motion, walk_path, walk_to
from hoptick.physics import Block

CROSS = """
    #########
    ####.####
    ##.....##
    ##.....##
    #...P...#
    ##.....##
    ##.....##
    ####.####
    #########
"""
MAZE = """
    ###########
    #P..#.....#
    ###.#.###.#
    #...#.#...#
    #.###.#.###
    #.....#...#
    ###########
"""
END = (304, 176)
SIDES = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


class Hero(Entity):
    body = Body(20, 20)
    behaviours = (EightWay(120),)


class Stepper(Entity):
    body = Body(32, 32)
    behaviours = (GridWalk(32, 0.1),)


class Hunter(Entity):
    def __init__(self, size=20, paths=None, solid=False):
        self.body = Body(size, size, solid=solid)
        self.behaviours = (Chase(200, 2000, 3000, Hero, paths=paths),)


def load(sim, level, hero=Hero):
    return sim.load(game=Game(level, hero, top_down=True))


async def outcome(sim, walk):
    await sim.until(walk, within=15)
    return walk.result


def place(entity):
    return entity.x, entity.y


async def test_a_top_down_level_has_no_gravity_and_no_death_line(sim):
    game = Game({"above": Level(".P.\n...", top_down=True), "side": ".P.\n..."}, Hero)
    world = sim.load("above", game=game)
    start = place(sim.hero)
    await sim.step(30)
    assert place(sim.hero) == start
    await sim.tap("down", ticks=200)
    assert (world.deaths, sim.hero.y) == (0, pytest.approx(start[1] + 400))
    assert sim.load("side", game=game).hero.body.gravity == 1200


async def test_a_diagonal_is_no_faster_and_sets_the_heading(sim):
    start = place(load(sim, CROSS).hero)
    await sim.tap("left", "up", ticks=15)
    await sim.step(5)
    assert math.dist(start, place(sim.hero)) == pytest.approx(30)
    assert motion(sim.hero).heading == pytest.approx((-(0.5**0.5), -(0.5**0.5)))
    assert motion(sim.hero).facing == -1


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize(("off", "slips"), [(-15, True), (15, True), (17, False), (-17, False)])
async def test_it_slips_round_corners_on_every_side(sim, side, off, slips):
    hero, (dx, dy) = load(sim, CROSS).hero, SIDES[side]
    hero.body.teleport(144 + off * dy, 144 + off * dx)
    await sim.tap(side, ticks=90)
    ahead, aside = (102, math.copysign(6, off)) if slips else (70, off)
    assert place(hero) == pytest.approx(
        (144 + ahead * dx + aside * dy, 144 + ahead * dy + aside * dx)
    )


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("off", [-30, 30])
async def test_it_slides_past_a_slanted_wall_from_every_side(sim, side, off):
    world, (dx, dy) = load(sim, Level()), SIDES[side]
    world.space.add_shape(Block([[(-64, 0), (0, -64), (64, 0), (0, 64)]]))
    hero = world.spawn(Hero, (off * dy - 100 * dx, off * dx - 100 * dy))
    await sim.tap(side, ticks=150)
    assert hero.x * dx + hero.y * dy > 100
    assert abs(hero.x * dy + hero.y * dx) == pytest.approx(74, abs=2)


@pytest.mark.parametrize("size", [5, 20, 32])
@pytest.mark.parametrize("speed", [90, 2500])
async def test_a_walker_arrives_exactly_and_stops(sim, size, speed):
    world = load(sim, MAZE)
    walker = world.spawn(Hunter(size), (48, 48))
    world.hero.end(), world.find_all(Entity)[0].end()
    walk = walker.start(walk_to(walker, END, speed))
    assert await outcome(sim, walk) is True
    await sim.step(3)
    assert place(walker) == pytest.approx(END)


async def test_a_walk_takes_over_from_the_player_and_gives_up_at_a_wall(sim):
    hero = load(sim, CROSS).hero
    sim.hold("left")
    assert await outcome(sim, hero.start(walk_path(hero, [(500, 144)], 300))) is False
    assert (hero.x, motion(hero).mode.value) == (246, "")


async def test_a_walk_waits_for_a_later_mode(sim):
    hero = load(sim, CROSS).hero

    async def stun():
        with override(motion(hero), mode="stunned"):
            hero.body.vx = 0
            await seconds(1)

    walk = hero.start(walk_path(hero, [(200, hero.y)], 60))
    await sim.step(10)
    hero.start(stun())
    await sim.step(50)
    assert hero.x == pytest.approx(154)
    assert await outcome(sim, walk) is True


async def test_a_goal_in_a_wall_is_reported_at_the_games_line(sim):
    async def go(hero):
        await walk_to(hero, (16, 16), 100)

    load(sim, CROSS).hero.start(go)
    with pytest.raises((BehaviourError, GameError), match=r"inside a wall") as caught:
        await sim.step()
    assert "test_top_down.py" in str(caught.value)


@pytest.mark.parametrize(
    ("size", "paths", "catches"), [(20, None, 1), (32, None, 1), (20, False, 0)]
)
async def test_a_chaser_finds_its_way_through_a_maze(sim, size, paths, catches):
    world = load(sim, MAZE)
    hunter = world.spawn(Hunter(size, paths), END)
    await sim.step(300)
    assert hunter.body.overlaps(world.hero) == catches


@pytest.mark.parametrize("spot", [(208, 112), (-500, 40), (1e8, 0)])
async def test_a_chaser_waits_while_its_quarry_is_out_of_reach(sim, spot):
    world = load(sim, MAZE)
    hunter = world.spawn(Hunter(4), END)
    await sim.step(10)
    world.hero.body.teleport(*spot)
    await sim.step(90)
    assert (hunter.body.vx, hunter.body.vy) == (0, 0)
    world.hero.body.teleport(48, 48)
    await sim.until(lambda: hunter.body.overlaps(world.hero))


async def test_a_chaser_comes_through_a_door_once_it_opens(sim):
    class Door(Entity):
        body = Body(32, 32, solid=True)

    world = load(sim, MAZE)
    door, hunter = world.spawn(Door, (112, 80)), world.spawn(Hunter(solid=True), END)
    await sim.step(60)
    assert place(hunter) == END
    door.end()
    await sim.until(lambda: hunter.body.distance_to(world.hero) < 1)


async def test_a_crowd_catches_up_and_repeats_whatever_paths_a_test_asks_for(sim):
    async def run(asks):
        chance = random.Random(3)
        rows = [["#" if chance.random() < 0.25 else "." for _ in range(30)] for _ in range(30)]
        rows[15][13:18] = "..P.."
        world = load(sim, "\n".join(map("".join, rows)))
        spots = [
            (x * 32 + 16, y * 32 + 16) for y in range(30) for x in range(30) if rows[y][x] == "."
        ]
        crowd = [world.spawn(Hunter(chance.choice([14, 32])), at) for at in spots[::23]]
        for side in SIDES:
            await sim.tap(side, ticks=25)
            if asks:
                crowd = [each for each in crowd if world.space.path(each, world.hero)]
        await sim.step(400)
        return world.state(), [each.body.distance_to(world.hero) for each in crowd]

    state, gaps = await run(asks=True)
    assert len(gaps) > 15
    assert max(gaps) == 0
    assert (await run(asks=False))[0] == state


async def test_a_tap_is_one_whole_step_and_a_hold_steps_without_a_pause(sim):
    hero = load(sim, CROSS, Stepper).hero
    await sim.tap("left")
    await sim.step(20)
    assert place(hero) == pytest.approx((112, 144))
    await sim.tap("right", ticks=18)
    assert place(hero) == pytest.approx((208, 144))
    await sim.tap("right", ticks=60)
    assert place(hero) == pytest.approx((240, 144))


async def test_a_press_during_a_step_is_taken_next_and_a_wall_only_turns_it(sim):
    hero = load(sim, CROSS, Stepper).hero
    for side in "left", "up":
        await sim.tap(side)
    await sim.step(20)
    assert place(hero) == pytest.approx((112, 112))
    await sim.tap("up", ticks=30)
    assert place(hero) == pytest.approx((112, 80))
    assert motion(hero).heading == (0, -1)


async def test_two_that_step_into_one_cell_go_back(sim):
    class Crate(Entity):
        body = Body(32, 32, solid=True)

    world = load(sim, Level())
    left, right = world.spawn(Crate, (0, 0)), world.spawn(Crate, (64, 0))
    right.start(GridWalk().step(right, -1, 0))
    left.start(GridWalk().step(left, 1, 0))
    await sim.step(30)
    assert (left.x, right.x) == pytest.approx((0, 64))


@pytest.mark.parametrize("seed", range(12))
async def test_a_walker_gets_past_free_polygons(sim, seed):
    chance, world = random.Random(seed), load(sim, Level())
    for _ in range(12):
        x, y = chance.uniform(100, 400), chance.uniform(-120, 120)
        corners = [(x + chance.uniform(-60, 60), y + chance.uniform(-60, 60)) for _ in range(3)]
        world.space.add_shape(Block([corners]))
    walker = world.spawn(Hunter(chance.uniform(2, 40)))
    path = world.space.path(walker, (500, 0))
    walk = walker.start(walk_path(walker, path, chance.choice([100, 300, 900])))
    assert await outcome(sim, walk) is True
    assert place(walker) == pytest.approx((500, 0), abs=1e-5)
