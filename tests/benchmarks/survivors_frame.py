"""A whole frame of the survivors example in software, with its shades and sparks kept topped up."""

import random
import runpy
import statistics
import time
from pathlib import Path

import pygame
import trio

from hoptick import Bullets, angles, open_stage
from hoptick.backend import render

EXAMPLE = Path(__file__).parents[2] / "game" / "examples" / "survivors.py"
SHADES, BULLETS, SETTLING_TICKS = 500, 5000, 200


async def frame_times(count: int) -> list[float]:
    example, chance = runpy.run_path(str(EXAMPLE)), random.Random(1)
    renderer, screen, times = render.Renderer(), pygame.Surface((960, 540)), []
    async with open_stage() as stage:
        world = example["game"].load(stage)
        world.step()
        lantern, sparks = world.hero, world.find(Bullets)
        lantern.gems.value = lantern.hearts.value = 1000
        for tick in range(SETTLING_TICKS + count):
            start = time.process_time()
            for _ in range(SHADES - len(world.find_all(example["Shade"]))):
                place = angles.direction(chance.uniform(0, 360), chance.uniform(340, 480))
                world.spawn(example["Shade"], place).health = 20
            sparks.fan(lantern.x, lantern.y, tick, 140, min(max(BULLETS - sparks.count, 0), 100))
            world.scene.remember()
            world.step()
            renderer.draw(screen, world.scene, 0.5)
            if tick >= SETTLING_TICKS:
                times.append(time.process_time() - start)
                assert sparks.count >= 0.98 * BULLETS, sparks.count
    return times


def measure(quick: bool) -> list[float]:
    """The CPU seconds within which 99 frames in 100 are made, and those that a frame may take."""
    times = trio.run(frame_times, 300 if quick else 1200)
    return [statistics.quantiles(times, n=100)[-1], 1 / 60]
