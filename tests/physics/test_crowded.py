"""The fast paths for crowds give what plain arithmetic and the full move give."""

import math
import random

import pytest

from hoptick import Body, Sensor
from hoptick.physics import Block
from hoptick.physics.kernel.overlaps import touching

pytestmark = pytest.mark.trio

LAYOUTS = {
    "crowded": (300, (2, 8, 20)),
    "sparse": (5000, (8, 400)),
    "tiny and huge": (1000, (0, 1, 30, 3000)),
}


def scatter(space, chance, count, extent, sides):
    bodies = []
    for _ in range(count):
        body = Sensor(chance.choice(sides), chance.choice(sides), category=chance.choice("ab"))
        body.vx, body.vy = (chance.uniform(-1, 1) * chance.choice((0, 50, 9000)) for _ in "xy")
        bodies.append(space.put(body, *(chance.uniform(-extent, extent) for _ in "xy")))
    return bodies


@pytest.mark.parametrize("layout", LAYOUTS)
async def test_queries_find_every_body_while_scripts_move_add_and_remove_them(room, layout):
    space, chance, (extent, sides) = room(), random.Random(1), LAYOUTS[layout]
    scatter(space, chance, 200, extent, sides)
    for turn in range(400):
        if turn % 100 == 0:
            space.run()
        x, y = (chance.uniform(-extent, extent) for _ in "xy")
        body, reach = chance.choice(space.bodies), chance.choice((1, 30, extent))
        match chance.randrange(6):
            case 0:
                body.x, body.y = x, y
            case 1:
                body.x += 3
            case 2:
                body.width, body.category = chance.choice(sides), chance.choice("ab")
            case 3:
                space._remove_body(body)
            case 4:
                scatter(space, chance, 2, extent, sides)
        area, members = Sensor(2 * reach, 2 * reach), [b for b in space.bodies if b.category == "a"]
        area.teleport(x, y)
        found = space.overlapping(x - reach, y - reach, x + reach, y + reach, "a")
        assert found == [each for each in members if each.overlaps(area)]
        area.width = area.height = 0
        least = min(map(area.distance_to, members))
        assert area.distance_to(space.nearest(x, y, "a")) == pytest.approx(least, abs=1e-4)


@pytest.mark.parametrize("listeners", [2, 60, 200])
@pytest.mark.parametrize("layout", LAYOUTS)
async def test_touching_holds_for_just_those_that_touch(room, layout, listeners):
    space, (extent, sides) = room(), LAYOUTS[layout]
    bodies = scatter(space, random.Random(2), 200, extent, sides)
    states = {body: body.touching("a") for body in bodies[:listeners]}
    members = [body for body in bodies if body.category == "a"]
    for _ in range(4):
        for body, state in states.items():
            assert bool(state) == any(touching(body, b) for b in members if b is not body)
        space.run()


@pytest.mark.parametrize("seed", range(6))
async def test_a_lane_on_a_slope_ends_each_move_where_the_full_move_does(room, seed):
    space, chance = (
        room("#" + "." * 18 + "#", "#../#L../L.../##L..#", "#" * 20),
        random.Random(seed),
    )
    rise, run = chance.uniform(5, 60), chance.uniform(40, 150)
    space.add_shape(Block([[(300, 64), (300 + run, 64 - rise), (300 + 2 * run, 64)]]))
    pairs, on_lanes = [], 0
    for _ in range(8):
        width, x = chance.choice((20, chance.uniform(1, 40))), chance.randrange(60, 560)
        quick, full = (space.put(Body(width, 24), x, -10) for _ in "ab")
        full.in_area(0, 0, math.inf, 0)  # A body whose path is traced takes no lane.
        pairs.append((quick, full))
    for tick in range(300):
        for quick, full in pairs:
            if tick % 100 == 0:
                quick.vx = full.vx = chance.choice((60, -60, chance.uniform(-200, 200)))
        space.run()
        for quick, full in pairs:
            assert space._body_digest(quick) == space._body_digest(full)
            on_lanes += quick._lane is not None
    assert on_lanes > 100
