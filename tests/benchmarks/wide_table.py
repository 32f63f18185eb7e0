"""Times the rows of the wide benchmark, and prints them."""

import gc
import time
from pathlib import Path

import wide_frames  # noqa: F401  (it adds to CASES)
import wide_levels
import wide_tools
from wide_bounds import BOUNDS
from wide_cases import CASES

from hoptick.launch import on_stage

SIZES = (10, 1000, 10_000)
MAX_GROWTH = 3.0
"""Of the cost for each entity, from 1,000 to 10,000. A quadratic cost grows by 10."""
WARM_UP_SECONDS, ROUND_SECONDS, ROUNDS = 0.15, 0.05, 2


def mean_seconds(work, least_seconds: float) -> float:
    start, count = time.process_time(), 0
    while (spent := time.process_time() - start) < least_seconds:
        work()
        count += 1
    return spent / count


def time_case(prepare, count: int) -> float:
    """CPU seconds for each entity: the best of a few rounds, with the garbage collector on."""

    async def measure(stage) -> float:
        world, places = wide_levels.load(stage, count)
        work = prepare(world, places) or world.step
        for _ in range(3):
            world.step()
        gc.collect()
        mean_seconds(work, WARM_UP_SECONDS)
        return min(mean_seconds(work, ROUND_SECONDS) for _ in range(ROUNDS)) / count

    return on_stage(measure)


def print_tables(words: list[str], folder: Path) -> list[str]:
    """Print the tables, and give the names of what was missed."""
    missed = []

    def wanted(*names: str) -> bool:
        return not words or any(word in name for word in words for name in names)

    def row(name: str, cells: str, fault: str = "") -> None:
        print(f"{name:58}{cells}  {fault and 'MISSED: ' + fault}".rstrip(), flush=True)
        missed.extend([name] if fault else [])

    def scaling(name: str, times: list[float]) -> None:
        growth = times[-1] / times[-2]
        fault = f"{growth:.1f} times the cost each" if growth > MAX_GROWTH else ""
        row(name, "".join(f"{each * 1e6:10.2f}" for each in times), fault)

    if wanted("tools", *CASES):
        row("Microseconds for each entity, among", "".join(f"{size:10,}" for size in SIZES))
    for name, prepare in CASES.items():
        if wanted(name):
            scaling(name, [time_case(prepare, size) for size in SIZES])
    if wanted("tools"):
        columns = [wide_tools.in_a_crowd(size, folder) for size in SIZES]
        for name in columns[0]:
            scaling(name, [column[name] for column in columns])
    if wanted("start-up"):
        print("\nStart-up, in milliseconds")
        for name, seconds in wide_tools.start_up(folder):
            row(name, f"{seconds * 1e3:10.1f}")
    if bounds := [each for each in BOUNDS if wanted("bounds", each.__name__)]:
        print(f"\n{'Bounds':58}{'measured':>10}{'at most':>10}")
    for bound in bounds:
        for name, value, most in on_stage(bound):
            cells = f"{value:10.1f}" + (f"{most:10.1f}" if most else "")
            row(name, cells, "over its bound" if most and value > most else "")
    return missed
