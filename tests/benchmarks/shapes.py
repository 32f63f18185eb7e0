"""A frame of outlines that turn and long lines that move, against plain pygame.

Both sides clear a 960 x 540 surface and draw with smooth edges. Ours also runs the world's tick.
"""

import random

import pygame
import trio
from timing import best_seconds

from hoptick import Game, Line, Polygon, World, open_stage
from hoptick.backend import render

SIZE = (960, 540)
OUTLINES, CORNERS, RADIUS, DEGREES_PER_TICK = 60, 9, 40, 1.7
LINES, LINE_START = 20, (200, 100)


def line_end(number: int, tick: int) -> tuple[float, float]:
    return 700 + tick + number / 3, 400 - number * 9


def make_outlines() -> list:
    """The position of each outline, and its corners relative to that."""
    chance = random.Random(3)
    shape = [
        pygame.Vector2(RADIUS * chance.uniform(0.7, 1), 0).rotate(number * 360 / CORNERS)
        for number in range(CORNERS)
    ]
    positions = [
        pygame.Vector2([chance.uniform(0, side) for side in SIZE]) for _ in range(OUTLINES)
    ]
    return [(at, [corner * chance.uniform(0.6, 1) for corner in shape]) for at in positions]


async def race(rounds: int) -> list[float]:
    outlines, screen, renderer = make_outlines(), pygame.Surface(SIZE), render.Renderer()
    async with open_stage() as stage:
        world = World(stage, Game())
        world.camera.view = SIZE
        world.camera.look_at(SIZE[0] / 2, SIZE[1] / 2)
        polygons = [
            world.show(
                Polygon(list(map(tuple, corners)), None, "black", outline_width=1, x=at.x, y=at.y)
            )
            for at, corners in outlines
        ]
        lines = [world.show(Line(LINE_START, line_end(n, 0), "red", 1)) for n in range(LINES)]

        def ours():
            for polygon in polygons:
                polygon.angle += DEGREES_PER_TICK
            for number, line in enumerate(lines):
                line.end = line_end(number, world.tick)
            world.scene.remember()
            world.step()
            renderer.draw(screen, world.scene, 0.5)

        def theirs():
            screen.fill("white")
            angle = world.tick * DEGREES_PER_TICK
            for at, corners in outlines:
                points = [at + corner.rotate(angle) for corner in corners]
                pygame.draw.aalines(screen, "black", True, points)
            for number in range(LINES):
                pygame.draw.aaline(screen, "red", LINE_START, line_end(number, world.tick))

        return await best_seconds([ours, theirs], rounds, 20)


def compare(quick: bool) -> list[float]:
    """CPU seconds a frame: ours and pygame's."""
    return trio.run(race, 5 if quick else 12)
