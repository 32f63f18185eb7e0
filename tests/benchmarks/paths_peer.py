"""The map of paths.py, and arcade's side of it, which runs as a script and prints JSON.

Nothing here imports hoptick.
"""

import json
import math
import random
import time

SIDE, TILE, BODY = 200, 32, 24
PAIRS, APART = 40, 20
"""The ends of a path are up to this many cells apart on each axis: arcade gives up on long ones."""


def walls() -> set[tuple[int, int]]:
    """A rim, and short walls that cover about a fifth of the map."""
    chance = random.Random(1)
    cells = {each for n in range(SIDE) for e in (0, SIDE - 1) for each in ((n, e), (e, n))}
    for _ in range(SIDE * SIDE // 20):
        x, y, level = chance.randrange(SIDE), chance.randrange(SIDE), chance.random() < 0.5
        for n in range(chance.randint(2, 7)):
            cells.add((min(x + n, SIDE - 1), y) if level else (x, min(y + n, SIDE - 1)))
    return cells


def open_cells() -> list[tuple[int, int]]:
    """The free cells that can be reached from the middle, nearest first."""
    seen = walls()
    cells = [next((x, SIDE // 2) for x in range(SIDE // 2, SIDE) if (x, SIDE // 2) not in seen)]
    seen.add(cells[0])
    for x, y in cells:
        for each in (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1):
            if each not in seen:
                seen.add(each)
                cells.append(each)
    return cells


def pairs() -> list[tuple[tuple[int, int], tuple[int, int]]]:
    chance, cells, found = random.Random(2), open_cells(), []
    while len(found) < PAIRS:
        a, b = chance.sample(cells, 2)
        if APART / 2 <= max(abs(a[0] - b[0]), abs(a[1] - b[1])) <= APART:
            found.append((a, b))
    return found


def time_each(find, rounds: int = 3) -> list[float | None]:
    """The best CPU seconds for each pair, or None where no path was found."""
    seconds = []
    for a, b in pairs():
        best = math.inf
        for _ in range(rounds):
            start = time.process_time()
            path = find(a, b)
            best = min(best, time.process_time() - start)
        seconds.append(best if path else None)
    return seconds


def time_arcade() -> list[float | None]:
    import arcade

    # Its search reads only these cells, which are filled in directly and are not timed.
    barriers = object.__new__(arcade.AStarBarrierList)
    barriers.grid_size, barriers.barrier_list = TILE, sorted(walls())
    barriers.left = barriers.bottom = 0
    barriers.right = barriers.top = SIDE - 1
    return time_each(
        lambda a, b: arcade.astar_calculate_path(
            (a[0] * TILE, a[1] * TILE), (b[0] * TILE, b[1] * TILE), barriers
        )
    )


if __name__ == "__main__":
    print(json.dumps(time_arcade()))
