"""The test kit and the command line, on the sample game: in a crowd, and starting up."""

import contextlib
import io
import os
import resource
import subprocess
import sys
import time
from pathlib import Path

import trio
from wide_levels import warren

from hoptick.cli.group import hoptick
from hoptick.testing import open_sim

TICKS = 20
TESTS = 100
TEST = """
import pytest

@pytest.mark.parametrize("_", range({}))
async def test_it(sim, _):
    sim.load("#...#\\n#.P.#\\n#####")
    await sim.step()
"""


def in_a_crowd(count: int, folder: Path) -> dict[str, float]:
    """CPU seconds for each of `count` marks of a level, every one a patrolling enemy."""
    level, recording = folder / "crowd.txt", folder / "crowd.json"
    level.write_text("\n".join(["#P#", *warren(count, "e")]), encoding="utf-8")
    times = {}

    @contextlib.contextmanager
    def timing(name, repeats=1):
        start = time.process_time()
        yield
        times[name] = (time.process_time() - start) / repeats / count

    async def test():
        async with open_sim(folder=folder) as sim:
            sim.load("#P#\n###")
            sim.picture(folder / "crowd.png")  # whatever is done once in a process
            with timing("kit: `sim.load`"):
                sim.load(level)
            await sim.step(3)
            with timing("kit: `sim.step`", TICKS):
                await sim.step(TICKS)
            with timing("kit: `sim.tree`"):
                sim.tree()
            with timing("kit: `sim.picture`"):
                sim.picture(folder / "crowd.png")
            with timing("kit: closing the level"):
                sim.world.close()

    trio.run(test)
    simulate = ["simulate", str(level), f"--ticks={TICKS}", f"--record={recording}"]
    for name, words in (("simulate --record", simulate), ("replay", ["replay", str(recording)])):
        with timing(f"command: `{name}`, {TICKS} ticks"), contextlib.redirect_stdout(io.StringIO()):
            hoptick(words, standalone_mode=False)
    return times


def process_seconds(folder: Path, *words: str) -> float:
    """The best of a few runs of Python, with its bytecode cached as in an installed package."""
    settings = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder / "bytecode")}
    times = []
    for _ in range(3):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run(
            [sys.executable, *words],
            cwd=folder,
            env=os.environ | settings,
            capture_output=True,
            check=True,
        )
        times.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
    return min(times)


def start_up(folder: Path):
    """Names, each with the CPU seconds of a whole process."""
    (folder / "room.txt").write_text("\n".join(["#P#", *warren(10)]), encoding="utf-8")
    for code in ("pass", "import trio", "import hoptick", "from hoptick import *"):
        yield f"`python -c '{code}'`", process_seconds(folder, "-c", code)
    commands = "--version", "levels", "simulate meadow --ticks 1", "map room.txt", "demo basic"
    for command in commands:
        yield f"`hoptick {command}`", process_seconds(folder, "-m", "hoptick", *command.split())

    def pytest(source, *options):
        (folder / "test_it.py").write_text(source, encoding="utf-8")
        return process_seconds(folder, "-m", "pytest", "test_it.py", *options)

    yield "pytest, a plain test, our plugin off", pytest("def test_it(): ...", "-p", "no:hoptick")
    yield "pytest, a plain test", pytest("def test_it(): ...")
    yield "pytest, a `sim` test", (one := pytest(TEST.format(1)))
    yield "each further `sim` test", (pytest(TEST.format(1 + TESTS)) - one) / TESTS
