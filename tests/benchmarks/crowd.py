"""1,000 boxes patrol a map of 200 x 60 tiles: they walk, fall, turn at walls and jump by a timer.

All contenders follow the same rules, and ours and the pygame loop must end in the same places.
"""

import functools
import itertools
import random

import pygame
import trio
from timing import best_seconds

from hoptick import Body, Entity, Game, open_stage, tick, ticks

COLUMNS, ROWS, TILE, SIDE = 200, 60, 32, 24
COUNT = 1000
PERIOD = 90
"""Ticks from one jump to the next, at least."""
SPEED, JUMP, GRAVITY, MAX_FALL = 2.0, 9.0, 0.5, 12.0
"""In px and ticks."""
RATE = 60
SLACK = 0.01
"""Our box is this much narrower, and leaps about this much higher. A touch stops it, where only an
overlap stops a pygame rect, so it would turn or land a tick sooner whenever it arrived flush."""
LEAP = -JUMP * RATE - SLACK


@functools.cache
def solid_cells() -> frozenset[tuple[int, int]]:
    """A rim, a floor with gaps on every fifth row, and posts on the floors."""
    chance = random.Random(1)
    cells = {(x, y) for x in range(COLUMNS) for y in (0, ROWS - 1)}
    cells |= {(x, y) for x in (0, COLUMNS - 1) for y in range(ROWS)}
    for y in range(4, ROWS - 1, 5):
        x = 1
        while x < COLUMNS - 1:
            end = x + chance.randint(15, 40)
            cells.update((each, y) for each in range(x, min(end, COLUMNS)))
            x = end + chance.randint(2, 3)
    for y, x in itertools.product(range(4, ROWS, 5), range(3, COLUMNS - 3)):
        if (x, y) in cells and chance.random() < 0.075:
            cells.update((x, y - up - 1) for up in range(chance.randint(2, 4)))
    return frozenset(cells)


def starts(count: int) -> list[tuple[float, float, float, int]]:
    """Each box's centre, its speed, and the tick of its first jump."""
    chance, solid = random.Random(2), solid_cells()
    floors = sorted((x, y) for x, y in solid if y and (x, y - 1) not in solid)
    return [
        (
            (x + 0.5) * TILE,
            y * TILE - SIDE / 2,
            chance.choice((-SPEED, SPEED)),
            chance.randint(2, PERIOD),
        )
        for x, y in chance.choices(floors, k=count)
    ]


class Walker(Entity):
    body = Body(SIDE - SLACK, SIDE, gravity=GRAVITY * RATE**2, max_fall=MAX_FALL * RATE)

    def __init__(self, speed, first_jump):
        self.body.vx, self.first_jump = speed * RATE, first_jump


async def patrol(walker):
    body, speed, timer = walker.body, walker.body.vx, walker.first_jump
    while True:
        await tick()
        timer -= 1
        if not body.vx:
            speed = -speed
        body.vx = speed
        if body.grounded and timer <= 0:
            body.vy, timer = LEAP, PERIOD


async def turn(walker):
    body, speed = walker.body, walker.body.vx
    while True:
        await body.bumped
        body.vx = speed = -speed


async def hop(walker):
    body = walker.body
    await ticks(walker.first_jump)
    while True:
        if not body.grounded:
            await body.grounded
            await tick()  # the others learn of a landing on the tick after it
        body.vy = LEAP
        await ticks(PERIOD)


class Polling(Walker):
    behaviours = (patrol,)


class Waiting(Walker):
    behaviours = (turn, hop)


def populate(stage, kind, count=COUNT):
    solid = solid_cells()
    rows = ("".join(".#"[(x, y) in solid] for x in range(COLUMNS)) for y in range(ROWS))
    world = Game("\n".join(rows)).load(stage)
    for x, y, speed, first_jump in starts(count):
        world.spawn(kind(speed, first_jump), (x, y))
    world.settle()
    return world


class RectWalker:
    """As a pygame programmer would write it, with no coroutines."""

    def __init__(self, tiles, x, y, speed, timer):
        self.tiles, self.rect = tiles, pygame.FRect(x - SIDE / 2, y - SIDE / 2, SIDE, SIDE)
        self.vx, self.vy, self.timer = speed, 0.0, timer
        self.grounded = self.at_wall = False

    def update(self):
        self.timer -= 1
        if self.at_wall:
            self.vx = -self.vx
        if self.grounded and self.timer <= 0:
            self.vy, self.timer = -JUMP, PERIOD
        rect, self.vy = self.rect, min(self.vy + GRAVITY, MAX_FALL)
        self.grounded = self.at_wall = False
        rect.x += self.vx
        if tile := first_hit(self.tiles, rect):
            rect.x, self.at_wall = tile.left - SIDE if self.vx > 0 else tile.right, True
        rect.y += self.vy
        if tile := first_hit(self.tiles, rect):
            self.grounded = self.vy > 0
            rect.y, self.vy = tile.top - SIDE if self.grounded else tile.bottom, 0.0


def first_hit(tiles, rect):
    for y in range(int(rect.top) >> 5, (int(rect.bottom) >> 5) + 1):
        for x in range(int(rect.left) >> 5, (int(rect.right) >> 5) + 1):
            if (tile := tiles.get((x, y))) and rect.colliderect(tile):
                return tile
    return None


async def race(kind, slices: int) -> list[float]:
    tiles = {(x, y): pygame.FRect(x * TILE, y * TILE, TILE, TILE) for x, y in sorted(solid_cells())}
    theirs = [RectWalker(tiles, *start) for start in starts(COUNT)]

    def their_step():
        for walker in theirs:
            walker.update()

    async with open_stage() as stage:
        world = populate(stage, kind)
        seconds = await best_seconds([world.step, their_step], slices, 30)
        for ours, other in zip(world.find_all(kind), theirs, strict=True):
            gap = abs(ours.x - other.rect.centerx) + abs(ours.y - other.rect.centery)
            assert gap <= 3 * SLACK, f"{ours!r} ended {gap:g} px from its twin in the pygame loop"
    return seconds


def polling(quick: bool) -> list[float]:
    """CPU seconds a tick, ours and the pygame loop's, with every behaviour woken on every tick."""
    return trio.run(race, Polling, 10 if quick else 40)


def waiting(quick: bool) -> list[float]:
    """The same, with each behaviour waiting for its wall or its timer."""
    return trio.run(race, Waiting, 10 if quick else 40)
