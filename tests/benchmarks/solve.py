"""`hoptick solve` on the sample levels, or on those that are named. Run this file for a table.

The name `mending` weakens the meadow's jump in a copy of the sample game, and mends its demo.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import hoptick_assets
import hoptick_game

JUMP = "jump_speed: float = 25 * UNIT"
WEAKER = {"5% lower": 0.9747, "6.5% lower": 0.967}
"""Factors for the launch speed. Below 0.966 the rabbit cannot rise from one ledge to the next."""


def solve(name, *arguments, folder=None):
    """Print a row for one command, and return its processor time, which includes the workers'."""
    command = [sys.executable, "-m", "hoptick", "solve", *arguments, "--ticks", "400000"]
    start, before = time.monotonic(), sum(os.times()[2:4])
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    used, result = sum(os.times()[2:4]) - before, done.stdout.strip() or done.stderr
    if result.startswith("{"):
        result = f"finishes in {json.loads(result)['tick']} ticks"
    real = time.monotonic() - start
    print(f"{name:14} {used:6.1f} s of processor {real:6.1f} s real  {result}", flush=True)
    return used


def mend():
    for name, factor in WEAKER.items():
        with tempfile.TemporaryDirectory() as folder:
            for package in hoptick_game, hoptick_assets:
                shutil.copytree(Path(package.__file__).parent, Path(folder, package.__name__))
            hero = Path(folder, "hoptick_game/heroes/meadow.py")
            source = hero.read_text("utf-8")
            assert JUMP in source
            hero.write_text(source.replace(JUMP, f"{JUMP} * {factor}"), "utf-8")
            solve(name, "--demos", "meadow", folder=folder)


if __name__ == "__main__":
    names = sys.argv[1:] or [*hoptick_game.game.levels, "mending"]
    times = {name: solve(name, name) for name in names if name != "mending"}
    times.pop("caverns", None)  # It has hints.
    if times:
        print(f"median with no hints: {statistics.median(times.values()):.1f} s of processor")
    if "mending" in names:
        mend()
