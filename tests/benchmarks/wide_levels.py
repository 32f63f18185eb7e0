"""Random levels for the wide benchmark, and the crowd that lives in them."""

import math
import random
from pathlib import Path

import hoptick_assets
from hoptick import Body, Entity, Game, World
from hoptick.moves import Patrol

CELL = 32
CELLS_EACH = 3
"""Of floor, so that a crowd is equally dense at every size."""
STOREY = 4
ASSETS = Path(hoptick_assets.__file__).parent
GAME = Game(assets=ASSETS)


def warren(count: int, mark: str = ".", mounds: bool = True) -> list[str]:
    """Storeys with posts, mounds and one-way floors, and room for `count`. Places get `mark`."""
    chance = random.Random(1)
    storeys = math.ceil(math.sqrt(count * CELLS_EACH / STOREY / 2))
    width = math.ceil(count * CELLS_EACH / storeys)
    floors = []
    for _ in range(storeys):
        row = []
        while len(row) < width:
            row += chance.choices([".", "#", "/#\\"], [60, 3, mounds])[0]
        floors.append(row[:width])
    free = [(row, x) for row in floors for x, cell in enumerate(row) if cell == "."]
    for row, x in chance.sample(free, count):
        row[x] = mark
    rows = ["#" * (width + 2)]
    for row in floors:
        rows += [f"#{'.' * width}#"] * (STOREY - 2) + [f"#{''.join(row)}#"]
        rows += [f"#{''.join(chance.choices('#=', [9, 1], k=width))}#"]
    return rows


def load(stage, count: int, mounds: bool = True) -> tuple[World, list[tuple[float, float]]]:
    """An empty warren, and `count` points on its floors."""
    rows = warren(count, "?", mounds)
    places = [
        ((x + 0.5) * CELL, (y + 1) * CELL)
        for y, row in enumerate(rows)
        for x, mark in enumerate(row)
        if mark == "?"
    ]
    random.Random(2).shuffle(places)
    return GAME.load(stage, "\n".join(rows).replace("?", ".")), places


async def patrol(walker: Entity) -> None:
    body = walker.body
    while True:
        for side in (-1, 1):
            body.vx = side * 60
            await body.wall(side)


class Walker(Entity):
    body = Body(20, 24)
    behaviours = (patrol,)


class StockWalker(Entity):
    body = Body(20, 24)
    behaviours = (Patrol(60),)
