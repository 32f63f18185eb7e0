"""Ticks of 10,000 entities that walk about the random levels of the wide benchmark."""

import contextlib
import io
import tempfile
import time
from pathlib import Path

import trio
from timing import best_seconds
from wide_levels import Walker, load, warren

from hoptick import open_stage
from hoptick.cli.group import hoptick

SETTLING_TICKS = 120


class Stopwatch(io.StringIO):
    """Takes the place of the terminal, and notes the CPU time at which each line ends."""

    def __init__(self) -> None:
        super().__init__()
        self.times: list[float] = []

    def write(self, text: str) -> int:
        if text.endswith("\n"):
            self.times.append(time.process_time())
        return len(text)


def simulated_tick(count: int, quick: bool) -> float:
    """Mean CPU seconds a tick of `hoptick simulate`, with that many of the game's enemies."""
    ticks = 120 if quick else 480
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(Stopwatch()) as watch:
        level = Path(folder) / "horde.txt"
        level.write_text("\n".join(["#P#", *warren(count, "e")]), encoding="utf-8")
        words = ["simulate", str(level), f"--ticks={SETTLING_TICKS + ticks}"]
        hoptick(words, standalone_mode=False)
    return (watch.times[-1] - watch.times[-1 - ticks]) / ticks


def enemies(quick: bool, count: int = 10_000) -> list[float]:
    return [simulated_tick(count, quick), 0.010]


def growth(quick: bool, count: int = 10_000) -> list[float]:
    """A tick of `count` enemies, and 12 times that of a tenth as many."""
    allowed = 12 * simulated_tick(count // 10, quick)
    return [simulated_tick(count, quick), allowed]


async def patrol(count: int, rounds: int) -> list[float]:
    async with open_stage() as stage:
        world, places = load(stage, count)
        for place in places:
            world.spawn(Walker, feet=place)
        await best_seconds([world.step], 2, SETTLING_TICKS)
        return [*await best_seconds([world.step], rounds, 120), 0.016]


def on_slopes(quick: bool, count: int = 10_000) -> list[float]:
    """Mean CPU seconds a tick of patrollers that wait for their walls, on floors with mounds."""
    return trio.run(patrol, count, 1 if quick else 3)
