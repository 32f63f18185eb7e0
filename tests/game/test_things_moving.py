"""Platforms and enemies. Speeds here are px a tick."""

import itertools

import pytest

from hoptick_game.things.enemies import CarefulPatroller, Chaser, Enemy, Patroller
from hoptick_game.things.platforms import Lift, Mover, Shelf


async def path(sim, entity, axis, ticks):
    places = [getattr(entity, axis)]
    for _ in range(ticks):
        await sim.step()
        places.append(getattr(entity, axis))
    return places


def steps(places):
    return [round(b - a, 6) for a, b in itertools.pairwise(places)]


@pytest.mark.parametrize("platform", ["==", "_."])
async def test_a_one_way_platform_is_solid_from_above_only_and_down_drops_through(sim, platform):
    sim.load(f"....\n....\n.{platform}.\n....\n.P..\n####", "foundation")
    await sim.step()
    await sim.tap("jump", ticks=30)
    await sim.step(40)
    assert sim.hero.body.bottom == 64
    await sim.tap("down")
    await sim.step(40)
    assert sim.hero.body.bottom == 160


@pytest.mark.parametrize(
    ("mark", "kind", "height"), [("_", Shelf, 32), ("-", Mover, 32), ("!", Lift, 64)]
)
async def test_a_platform_starts_with_its_corner_at_the_cells(sim, mark, kind, height):
    body = sim.load(f"P....\n#.{mark}..\n.....\n.....", "foundation").find(kind).body
    assert (body.left, body.top, body.width, body.height) == (64, 32, 64, height)
    assert body.one_way


TRACK = """
    ...........
    .....P.....
    #....-....#
"""
SHAFT = """
    ####
    ....
    .!..
    ....
    ....
    ....
    ####
"""


async def test_a_mover_starts_leftward_at_3_and_turns_at_both_walls(sim):
    xs = await path(sim, sim.load(TRACK, "foundation").find(Mover), "x", 130)
    assert steps(xs)[:42] == [-3] * 42
    assert steps(xs)[44:110] == [3] * 66
    assert (min(xs), max(xs), steps(xs)[-1]) == (64, 288, -3)


async def test_a_lift_starts_downward_at_1_and_turns_at_floor_and_roof(sim):
    ys = await path(sim, sim.load(SHAFT).find(Lift), "y", 170)
    assert steps(ys)[:64] == [1] * 64
    assert steps(ys)[66:160] == [-1] * 94
    assert (min(ys), max(ys), steps(ys)[-1]) == (64, 160, 1)


@pytest.mark.parametrize("hero", ["foundation", "meadow", "basic", "classic", "lab-10"])
@pytest.mark.parametrize(
    ("level", "kind"),
    [(TRACK, Mover), ("....\n.P..\n.!..\n....\n....\n####", Lift)],
    ids=["mover", "lift"],
)
async def test_a_rider_never_slides_or_loses_the_ground_even_at_a_turn(sim, level, kind, hero):
    platform = sim.load(level, hero).find(kind).body
    rider = sim.hero.body
    offset = rider.x - platform.x
    for _ in range(80):
        await sim.step()
        assert rider.grounded
        assert (rider.x - platform.x, rider.bottom) == pytest.approx((offset, platform.top))


async def test_walking_on_a_mover_adds_to_its_speed(sim):
    sim.load(TRACK, "foundation")
    await sim.step(2)
    sim.hold("right")
    assert steps(await path(sim, sim.hero, "x", 8)) == [0.5 * n - 3 for n in range(1, 9)]
    assert sim.hero.body.grounded


async def test_a_mover_with_no_wall_does_not_carry_the_hero_off_for_ever(sim):
    world = sim.load("..P..\n..-..", "foundation")
    await sim.until(world.died, within=3)
    assert world.find(Mover).body.left == 64


async def test_a_patroller_starts_leftward_at_2_and_turns_at_walls(sim):
    walker = sim.load("#..e.#P\n#######", "foundation").find(Patroller)
    assert (walker.body.feet, walker.body.width, walker.body.height) == ((112, 32), 32, 32)
    xs = await path(sim, walker, "x", 90)
    assert steps(xs)[:32] == [-2] * 32
    assert (min(xs), max(xs), steps(xs)[-1]) == (48, 144, -2)


async def test_a_patroller_falls_off_a_ledge_at_half_a_px_a_tick_faster_and_ends_outside(sim):
    world = sim.load("....e.P\n....###\n.......\n.......", "foundation")
    walker = world.find(Patroller)
    await sim.until(~walker.body.grounded)
    assert steps(steps(await path(sim, walker, "y", 6))) == [0.5] * 5
    await sim.until(lambda: walker.body.top > 100)
    assert not walker.ended
    await sim.until(walker.ended, within=0.3)
    assert world.deaths.value == 0


@pytest.mark.parametrize(("drop", "turns"), [(7, False), (9, True)])
async def test_a_careful_patroller_turns_with_no_ground_8_px_below_its_edge(sim, drop, turns):
    world = sim.load("......c#P\n....#####\n.........", "foundation")
    world.fill(sim.game.legend["#"], 0, 32 + drop, 4, 1)
    xs = await path(sim, world.find(CarefulPatroller), "x", 70)
    assert steps(xs)[:30] == [-2] * 30
    assert (min(xs) >= 140) == turns


async def test_a_careful_patroller_turns_at_walls_too(sim):
    walker = sim.load("#..c.#P\n#######", "foundation").find(CarefulPatroller)
    xs = await path(sim, walker, "x", 90)
    assert (min(xs), max(xs), steps(xs)[-1]) == (48, 144, -2)


async def test_a_chaser_wakes_under_384_px_and_gives_up_past_416(sim):
    chaser = sim.load("P" + "." * 30 + "x.\n" + "#" * 33, "foundation").find(Chaser)

    async def speed_at(gap):
        for _ in range(3):
            sim.hero.body.right = chaser.body.left - gap
            moved = steps(await path(sim, chaser, "x", 1))[0]
        return moved

    speeds = [await speed_at(gap) for gap in (384, 383, 416, 417, 400)]
    assert speeds == [0, -2, -2, 0, 0]
    assert "idle" in chaser.sprite.picture


async def test_a_chaser_falls_at_most_7(sim):
    chaser = sim.load("x\n" + ".\n" * 20).find(Chaser)
    assert steps(await path(sim, chaser, "y", 16)) == [min(n / 2, 7) for n in range(1, 17)]


PEN = "P....\n#....\n" + ".....\n" * 8 + "..{}..\n#####"


@pytest.mark.parametrize("mark", "ecx")
@pytest.mark.parametrize(("above", "stomped"), [(21, True), (19, False)])
async def test_an_enemy_is_stomped_only_from_more_than_20_px_above(sim, mark, above, stomped):
    world = sim.load(PEN.format(mark), "foundation")
    enemy = world.find(Enemy)
    await sim.step()
    sim.hero.body.teleport(enemy.x - 10, enemy.y - above)
    await sim.step()
    assert world.deaths.value == (not stomped)
    assert (world.find_all(Enemy) == []) == stomped
    assert ("sounds/stomp.wav" in sim.sounds) == stomped


@pytest.mark.parametrize("speed", [5, 30, 60])
async def test_a_stomp_at_any_speed_rebounds_at_the_speed_of_the_fall(sim, speed):
    world = sim.load(PEN.format("e"), "foundation")
    enemy, body = world.find(Enemy), sim.hero.body
    await sim.step()
    body.teleport(enemy.x, enemy.y - 33)
    body.vy = speed * 60
    await sim.step()
    assert enemy.ended
    assert body.vy / 60 == pytest.approx(-(speed + 0.5))
    assert world.deaths.value == 0


async def test_a_death_brings_back_beaten_enemies_and_sends_the_rest_home(sim):
    world = sim.load("P.#..e..c.#......\n###########..-..#", "foundation")
    homes = [(type(each), each.x) for each in world.find_all(Enemy) + world.find_all(Mover)]
    await sim.step(10)
    world.find(Patroller).end()
    await sim.step(10)
    assert len(world.find_all(Enemy)) == 1
    sim.hero.end()
    world.settle()
    assert [(type(each), each.x) for each in world.find_all(Enemy) + world.find_all(Mover)] == homes


@pytest.mark.parametrize("hero", ["foundation", "meadow", "lab-1"])
async def test_a_lift_turns_when_its_riders_head_meets_the_roof(sim, hero):
    lift = sim.load("####\n....\n.P..\n.!..\n....\n....\n####", hero).find(Lift).body
    rider, heads = sim.hero.body, []
    for _ in range(200):
        await sim.step()
        assert rider.grounded
        assert rider.bottom == pytest.approx(lift.top)
        heads.append(rider.top)
    assert min(heads) == pytest.approx(32)
    assert heads[-1] > 32


async def test_a_lift_drawn_on_the_floor_rises_out_of_it_and_then_turns_there(sim):
    ys = await path(sim, sim.load("####\n....\n....\n.!..\n####").find(Lift), "y", 130)
    assert steps(ys)[:64] == [-1] * 64
    assert (max(ys[64:]), min(ys)) == (96, 64)


async def test_a_lift_waits_while_its_rider_leaves_it_no_room(sim):
    lift = sim.load("####\n.P..\n.!..\n....\n####", "foundation").find(Lift)
    assert steps(await path(sim, lift, "y", 10)) == [0] * 10
    await sim.tap("down")
    assert steps(await path(sim, lift, "y", 3)) == [-1] * 3


@pytest.mark.parametrize("mark", "ecx")
async def test_any_enemy_ends_once_it_is_wholly_past_a_side(sim, mark):
    enemy = sim.load(f".{mark}.\n###\n" + "...\n" * 9).find(Enemy)
    await sim.step()
    for right, ended in (3, False), (-3, True):
        enemy.body.right = right
        await sim.step()
        assert bool(enemy.ended) == ended
