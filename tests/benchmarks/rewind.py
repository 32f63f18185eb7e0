"""Rewind and reload, a minute into a level, through the window's own loop; 100 reloads;
and steps back ten minutes into `caverns`.

    python tests/benchmarks/rewind.py [--compiled] [LEVEL]

Times are processor time, from the key press or the moment that the save is noticed to the end of
the frame that shows the result. The exit status is 1 if either is under 120 times real time, if
memory grows, or if a step back in the long run takes a second.
"""

# ruff: noqa: E402

import argparse
import contextlib
import gc
import itertools
import os
import shutil
import statistics
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1")

import builds
import pygame

parser = argparse.ArgumentParser()
parser.add_argument("level", nargs="?", default="foundation-1")
parser.add_argument("--compiled", action="store_true", help="use the compiled build")
OPTIONS = parser.parse_args()
builds.use_kernel(builds.compiled_kernel() if OPTIONS.compiled else None)

from hoptick import App
from hoptick.app.loop import WINDOW_SIZE
from hoptick.backend.audio import Audio
from hoptick.backend.window import Window
from hoptick.devtools.loop import ToolLoop
from hoptick.devtools.spares import LAG_SECONDS
from hoptick.devtools.workbench import Workbench
from hoptick.input import NO_INPUT
from hoptick.launch import on_stage
from hoptick.project import find_game
from hoptick.replay import read_recording

SECONDS = 60
MIN_SPEEDUP = 120
RELOADS = 100
MAX_GROWTH = 0.02
REPEATS = 7
LONG_LEVEL, LONG_MINUTES, MAX_STEP_SECONDS = "caverns", 10, 1


def finish(loop):
    """Seconds until the loop has no task left, and those of its longest frame."""
    frames = []
    while not frames or loop.bench.busy:
        start = time.thread_time()
        loop.frame(0)
        frames.append(time.thread_time() - start)
    assert not loop.bench.error, loop.bench.error
    return sum(frames), max(frames)


def rewind(loop):
    for kind in pygame.KEYDOWN, pygame.KEYUP:
        pygame.event.post(pygame.Event(kind, scancode=pygame.KSCAN_F6))
    return finish(loop)


def reload(loop, file):
    game = loop.bench.timeline.game
    file.write_text(file.read_text() + "\n")
    while True:
        time.sleep(0.02)
        times = finish(loop)
        if loop.bench.timeline.game is not game:
            return times


def report(name, seconds, samples):
    middle = statistics.median(total for total, _ in samples)
    longest = max(frame for _, frame in samples)
    print(
        f"{name}: {middle * 1000:.0f} ms, {seconds / middle:.0f} times real time; "
        f"longest frame {longest * 1000:.0f} ms"
    )
    return seconds / middle >= MIN_SPEEDUP


def memory():
    gc.unfreeze()
    while gc.collect():  # a finaliser can leave more for the next pass
        pass
    return sys.getallocatedblocks()


async def measure(stage, level, file):
    game = find_game()
    demo = read_recording(game.file(game.level(level)[1].demo))
    app = App(stage, game, level, seed=demo.seed)
    app.begin()
    inputs = list(demo.snapshots())[:-1]  # short of the goal, where the flow would move on
    for tick in range(SECONDS * game.rate):
        app.run._advance(inputs[tick] if tick < len(inputs) else NO_INPUT)
    print(f"{level}: {len(app.run.world.entities)} entities at tick {app.run.world.tick}")
    with (
        Window("rewind", WINDOW_SIZE) as window,
        contextlib.closing(Audio()) as audio,
        contextlib.closing(Workbench(app, watch=True)) as bench,
    ):
        loop = ToolLoop(bench, window, audio)
        del app, game
        finish(loop)
        good = report("rewind", SECONDS, [rewind(loop) for _ in range(REPEATS)])
        good &= report("reload", SECONDS, [reload(loop, file) for _ in range(REPEATS)])

        bench.go_to(60)
        for _ in range(5):
            reload(loop, file)
        before = memory()
        for _ in range(RELOADS):
            reload(loop, file)
        after = memory()
        print(f"{RELOADS} reloads: from {before:,} blocks on Python's heap to {after:,}")
    return good and after < before * (1 + MAX_GROWTH)


async def measure_long_run(stage):
    """Play the demo short of its goal and then stand still, with the tools' share of each frame."""
    game = find_game()
    demo = read_recording(game.file(game.level(LONG_LEVEL)[1].demo))
    app = App(stage, game, LONG_LEVEL, seed=demo.seed)
    app.begin()
    inputs = itertools.islice(demo.snapshots(), demo.ticks - 10 * game.rate)
    app.run.world.input._take = lambda: next(inputs, NO_INPUT)
    with (
        Window("rewind", WINDOW_SIZE) as window,
        contextlib.closing(Audio()) as audio,
        contextlib.closing(Workbench(app)) as bench,
    ):
        loop, frames = ToolLoop(bench, window, audio), []
        while app.run.world.tick < LONG_MINUTES * 60 * game.rate:
            start = time.thread_time()
            bench.advance(1 / game.rate)
            frames.append(time.thread_time() - start)
        print(
            f"{LONG_LEVEL}: a frame's ticks take {statistics.mean(frames) * 1000:.2f} ms with the "
            f"spare runs, and {max(frames) * 1000:.0f} ms at worst"
        )
        finish(loop)
        steps = [rewind(loop) for _ in range(len(LAG_SECONDS) + 1)]
        times = ", ".join(f"{total * 1000:.0f}" for total, _ in steps)
        longest = max(frame for _, frame in steps) * 1000
        print(f"steps back with no pause between: {times} ms; longest frame {longest:.0f} ms")
    return steps[0][0] < MAX_STEP_SECONDS


def main():
    level = OPTIONS.level
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "hoptick_game")
        shutil.copytree(Path(find_spec("hoptick_game").origin).parent, copy)
        sys.path.insert(0, folder)
        good = on_stage(lambda stage: measure(stage, level, copy / "heroes" / "hero.py"))
        good &= on_stage(measure_long_run)
    sys.exit(not good)


if __name__ == "__main__":
    main()
