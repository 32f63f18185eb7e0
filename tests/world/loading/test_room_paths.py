"""A map that is cut into rooms plays exactly as the whole map does."""

import itertools
import random

import trio
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from hoptick import Body, Entity, Game, Level, open_stage
from hoptick.moves import AirJumps, Climb, DropThrough, Fall, Jump, Run, ShortHop

COLUMNS, ROWS, TICKS = 30, 18, 300
ACTIONS = "left", "right", "right", "jump", "jump", "up", "down"


class Hero(Entity):
    body = Body(20, 28, corner=4, step=3)
    behaviours = (
        *(Run(420), Fall(max_speed=900), Jump(height=120, coyote=0.1, buffer=0.1)),
        *(ShortHop(), AirJumps(2), Climb(150), DropThrough()),
    )


def random_map(chance):
    marks = ".#=/\\H"
    inside = [chance.choices(marks, (70, 8, 6, 3, 3, 3), k=COLUMNS - 2) for _ in range(ROWS - 2)]
    inside[chance.randrange(ROWS - 2)][chance.randrange(COLUMNS - 2)] = "P"
    return ["#" * COLUMNS, *("#" + "".join(row) + "#" for row in inside), "#" * COLUMNS]


def cut(rows, columns, lines):
    return {
        f"{x0} {y0}": (x0, y0, "\n".join(row[x0:x1] for row in rows[y0:y1]))
        for x0, x1 in itertools.pairwise([0, *sorted(columns), COLUMNS])
        for y0, y1 in itertools.pairwise([0, *sorted(lines), ROWS])
    }


async def path_through(level, seed):
    chance, held, path = random.Random(seed), set(), []
    async with open_stage() as stage:
        world = Game(level, Hero).load(stage)
        for _ in range(TICKS):
            if chance.random() < 0.2:
                action = chance.choice(ACTIONS)
                if action in held:
                    world.input.release(action)
                else:
                    world.input.press(0, action, source=action)
                held ^= {action}
            world.step()
            body = world.hero.body
            path.append((body.x, body.y, body.vx, body.vy, bool(body.grounded)))
        world.close()
    return path, world.journey.visited


def test_a_map_cut_into_rooms_gives_the_same_path_tick_for_tick():
    crossings = []

    @settings(max_examples=12, deadline=None, derandomize=True, phases=[Phase.generate])
    @given(
        st.integers(0, 2**32),
        st.sets(st.integers(1, COLUMNS - 1), min_size=1, max_size=8),
        st.sets(st.integers(1, ROWS - 1), min_size=1, max_size=5),
    )
    def check(seed, columns, lines):
        rows = random_map(random.Random(seed))
        whole, _ = trio.run(path_through, Level("\n".join(rows)), seed)
        path, visited = trio.run(path_through, Level(rooms=cut(rows, columns, lines)), seed)
        assert path == whole
        crossings.append(len(visited) - 1)

    check()
    assert sum(crossings) > len(crossings)
