import itertools

import pytest

from hoptick import BehaviourError, Body, Entity, Platform, tick
from hoptick.moves import Pushable, Run, motion


class Hero(Entity):
    body = Body(20, 40)
    behaviours = (Run(150, acceleration=900, braking=400),)


class Crate(Entity):
    body = Body(32, 32, solid=True)
    behaviours = (Pushable(70, by=Hero),)


STEP = 70 / 60


def load(sim, level):
    return sim.load(level, Hero, legend={"C": Crate}).find_all(Crate)


@pytest.mark.parametrize(("row", "key", "side"), [(".PC....", "right", 1), ("....CP.", "left", -1)])
async def test_a_crate_slides_evenly_with_its_pusher_flush_and_stops_at_once(sim, row, key, side):
    [crate] = load(sim, f"{row}\n#######")
    sim.hold(key)
    await sim.until(motion(crate).mode == "pushed")
    for _ in range(40):
        x = crate.x
        await sim.step()
        assert crate.x - x == pytest.approx(side * STEP)
        assert sim.hero.body.distance_to(crate) < 1e-6 and motion(crate).mode == "pushed"
    sim.release(key)
    x = crate.x
    await sim.step(3)
    assert crate.x == x and not motion(crate).mode


async def test_a_row_and_what_is_stacked_on_it_move_as_one_until_a_wall(sim):
    crates = load(sim, "..C.....\n..CC...#\n.PCCC..#\n########")
    starts = [each.x for each in crates]
    sim.hold("right")
    await sim.until(motion(crates[-1]).mode == "pushed")
    for _ in range(80):
        x = sim.hero.x
        await sim.step()
        moves = [each.x - start for each, start in zip(crates, starts, strict=True)]
        assert moves == pytest.approx([moves[0]] * 6) and sim.hero.x - x < STEP + 1e-6
    assert moves[0] == pytest.approx(64)


async def test_crates_drop_into_gaps_of_their_own_width(sim):
    crates = load(sim, ".PCC......\n#####.#.##\n##########")
    sim.hold("right")
    await sim.step(240)
    assert [(round(each.x, 3), each.y) for each in crates] == [(240, 48), (176, 48)]


async def test_a_crate_goes_over_slopes_and_falls_off_ledges(sim):
    [crate] = load(sim, "...........\n.PC./#.....\n######.....\n###########")
    sim.hold("right")
    await sim.step(200)
    assert crate.x > 200 and crate.y == 80


async def test_a_crate_rides_a_platform_and_can_be_pushed_along_it(sim):
    class Raft(Entity):
        body = Platform(400, 10, vx=30, vy=-20)

    [crate] = load(sim, ".PC.....\n" + "........\n" * 3)
    raft = sim.world.spawn(Raft, (100, 37))
    sim.hold("right")
    await sim.until(motion(crate).mode == "pushed")
    places = []
    for _ in range(20):
        await sim.step()
        places.append(crate.x - raft.x)
    assert [b - a for a, b in itertools.pairwise(places)] == pytest.approx([STEP] * 19)


async def test_only_the_named_class_pushes_and_only_with_a_footing(sim):
    class Dog(Entity):
        body = Body(20, 20)
        behaviours = (Run(100),)

    [crate] = load(sim, ".PC...\n######")
    sim.world.spawn(Dog, (50, 22))
    sim.hero.body.gravity_scale, sim.hero.y = 0, 5
    sim.hold("right")
    await sim.step(30)
    assert crate.x == 80


async def test_a_weightless_crate_is_pushed_up_and_down_too(sim, world):
    class Block(Entity):
        body = Body(32, 32, solid=True, gravity=0)
        behaviours = (Pushable(60),)

    class Walker(Entity):
        body = Body(20, 20, gravity=0)

        async def walk(self):
            while True:
                self.body.vy = -100
                await tick()

        behaviours = (walk,)

    block, walker = world.spawn(Block), world.spawn(Walker, (0, 26))
    await sim.step(30)
    assert (block.x, block.y, walker.y) == pytest.approx((0, -30, -4))


async def test_a_crate_must_be_solid(sim, world):
    class Ghost(Crate):
        body = Body(32, 32)

    world.spawn(Ghost)
    with pytest.raises(BehaviourError, match="solid=True"):
        await sim.step()
