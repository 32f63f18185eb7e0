"""The limits that hoptick promises to keep. Each function gives figures with their bounds."""

import gc
import math
import os
import statistics
import time
import tracemalloc
from typing import NamedTuple

import pygame
import trio
from wide_levels import Walker, load

from hoptick import App
from hoptick.backend import render
from hoptick.backend.window import has_display
from hoptick.input.devices import KEYBOARD
from hoptick.launch import show
from hoptick.replay import Playthrough
from hoptick_game import game

TICK_MS = 1000 / 60
TICKS_A_MINUTE = 3600
DEADLY = """
#..........#
#P.o..e..AA#
############
"""


class Figure(NamedTuple):
    name: str
    value: float
    most: float | None = None


def each_ms(work, count: int) -> list[float]:
    times = []
    for _ in range(count):
        start = time.process_time()
        work()
        times.append((time.process_time() - start) * 1000)
    return times


def traced_bytes() -> int:
    gc.collect()
    return tracemalloc.get_traced_memory()[0]


async def patrollers_fit(stage):
    figures = []
    for mounds, ground in ((False, "no slopes"), (True, "slopes")):
        world, places = load(stage, 10_000, mounds)
        for place in places:
            world.spawn(Walker, feet=place)
        each_ms(world.step, 240)
        times, name = each_ms(world.step, 240), f"10,000 waiting patrollers, {ground}"
        figures += [
            Figure(f"{name}, mean ms a tick", statistics.mean(times), TICK_MS),
            Figure(f"{name}, worst tick, ms", max(times)),
        ]
        collection = each_ms(gc.collect, 2)[-1]
        world.close()
    return [*figures, Figure("10,000 waiting patrollers, a full collection, ms", collection)]


async def size(stage):
    """The second crowd is measured, since the first also fills the level's cache of terrain."""
    world, places = load(stage, 1000)
    for measured in (False, True):
        for entity in world.find_all(Walker):
            entity.end()
        world.step()
        if measured:
            gc.collect()
            tracemalloc.start()
        for place in places:
            world.spawn(Walker, feet=place)
        each_ms(world.step, 120)
    each = traced_bytes() / len(places)
    tracemalloc.stop()
    return [Figure("an entity with a body and one behaviour, bytes", each, 5 * 1024)]


def run_and_jump(world, step, minutes: int) -> None:
    """Hold right, and jump once a second."""
    world.input.press(0, "right", "right")
    for _ in range(minutes * 60):
        world.input.press(0, "jump", "jump")
        for tick in range(60):
            if tick == 5:
                world.input.release("jump")
            step()


async def hour(stage):
    world = game.load(stage, DEADLY, "foundation")
    tracemalloc.start()
    run_and_jump(world, world.step, 2)
    before, deaths = traced_bytes(), world.deaths.value
    run_and_jump(world, world.step, 60)
    growth, deaths = traced_bytes() - before, world.deaths.value - deaths
    assert deaths > 500, "the hero must keep dying"
    figures = [Figure(f"an hour with {deaths:,} respawns, growth in KB", growth / 1024, 64)]
    for hashing, name in ((False, "its input alone"), (True, "input, hashes and checksums")):
        run = Playthrough(stage, game, DEADLY, "foundation", hashing=hashing)
        run_and_jump(run.world, run.step, 1)
        before = traced_bytes()
        run_and_jump(run.world, run.step, 3)
        figures += [Figure(f"recording {name}, KB an hour", (traced_bytes() - before) * 20 / 1024)]
    tracemalloc.stop()
    return figures


async def zoom_spikes(stage):
    world = game.load(stage, "foundation-1")
    renderer, screen = render.Renderer(), pygame.Surface((1280, 720), 0, 32)
    zooms = [1.0] * 3 + [2 ** math.sin(n * math.pi / 60) for n in range(1, 110)]
    zooms = iter(zooms + zooms[-1:] * 10)

    def frame():
        world.step()
        world.camera.zoom = next(zooms)
        renderer.draw(screen, world.scene)

    first, *_ = each_ms(frame, 3)
    moving, resting = each_ms(frame, 109), each_ms(frame, 10)
    return [
        Figure("foundation-1, first frame, ms", first),
        Figure("foundation-1, zooming from 0.5 to 2, mean ms a frame", statistics.mean(moving)),
        Figure("foundation-1, zooming from 0.5 to 2, worst frame, ms", max(moving)),
        Figure("foundation-1, worst frame as the zoom comes to rest, ms", max(resting)),
    ]


async def pause(stage):
    os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
    where = "a window" if has_display() else "SDL's dummy window"
    if not has_display():
        os.environ["SDL_VIDEODRIVER"] = "dummy"
    app = App(stage, game, "foundation-1")
    app.begin()
    async with trio.open_nursery() as nursery:
        nursery.start_soon(show, app)
        while app.run is None or app.run.world.tick < 60:
            await trio.sleep(0.1)
        app.change(KEYBOARD, "escape", 1)
        app.change(KEYBOARD, "escape", 0)
        await trio.sleep(2)
        assert app.run.world.paused
        start, began = time.process_time(), time.perf_counter()
        await trio.sleep(3)
        share = (time.process_time() - start) / (time.perf_counter() - began)
        app.quit()
    return [Figure(f"paused in {where}, % of a core", share * 100, 5)]


BOUNDS = [patrollers_fit, size, hour, zoom_spikes, pause]
