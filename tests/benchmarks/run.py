"""Times hoptick beside its peers. It needs the `bench` extra. docs/speed.md gives the method."""

import argparse
import importlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import builds


class Row(NamedTuple):
    function: str
    """It takes `quick`, and gives our CPU seconds and the peer's."""
    compiled: bool
    unit: str
    peer: str
    goal: float


ROWS = {
    "crowd_polling": Row("crowd.polling", True, "tick", "a plain pygame loop", 2),
    "crowd_waiting": Row("crowd.waiting", True, "tick", "a plain pygame loop", 6),
    "crowd_uncompiled": Row("crowd.waiting", False, "tick", "a plain pygame loop", 1.3),
    "wake": Row("wake.compare", False, "tick", "plain Trio", 6),
    "draw": Row("draw.compare", False, "frame", "pyscroll", 2),
    "headless": Row("headless.compare", True, "tick", "real time", 150),
    "load": Row("load.compare", False, "map", "pytiled-parser", 2),
}


def measure(function: str, kernel: Path | None, quick: bool):
    """Call it in a process of its own, with that build of the kernel."""
    job = json.dumps([function, kernel and str(kernel), quick])
    quiet = {"PYGAME_HIDE_SUPPORT_PROMPT": "1", "SDL_AUDIODRIVER": "dummy"}
    command = [sys.executable, __file__, "--job", job]
    done = subprocess.run(command, stdout=subprocess.PIPE, env=os.environ | quiet)
    if done.returncode:
        sys.exit(f"{function} failed; if a module is missing: pip install -e '.[bench]'")
    return json.loads(done.stdout.splitlines()[-1])


def work(function: str, kernel: str | None, quick: bool) -> None:
    builds.use_kernel(Path(kernel) if kernel else None)
    module, name = function.split(".")
    print(json.dumps(getattr(importlib.import_module(module), name)(quick)))


def find_kernel() -> Path | None:
    try:
        return builds.compiled_kernel()
    except builds.CompileError as error:
        print(f"Every row runs uncompiled, since compiling failed:\n{error}", file=sys.stderr)
        return None


def measure_rows(quick: bool) -> dict[str, list[float]]:
    seconds = {}
    with ThreadPoolExecutor() as pool:
        # The rows that need no compiler run while it works, except for draw: the processor's
        # caches set its pace, and a compiler beside it would crowd them.
        compiling = pool.submit(find_kernel)
        for name in sorted(ROWS, key=lambda name: (name == "draw", ROWS[name].compiled)):
            row = ROWS[name]
            kernel = compiling.result() if row.compiled else None
            seconds[name] = measure(row.function, kernel, quick)
    return {name: seconds[name] for name in ROWS}


def print_table(seconds: dict[str, list[float]], quick: bool) -> None:
    print(f"{'':17}{'ours, ms':>9}{'peer, ms':>10}{'ratio':>9}{'goal':>7}")
    for name, (ours, theirs) in seconds.items():
        row, ratio = ROWS[name], theirs / ours
        figures = f"{ours * 1e3:9.3f}{theirs * 1e3:10.3f}{ratio:8.1f}x{row.goal:6g}x"
        verdict = "met   " if ratio >= row.goal else "MISSED"
        print(f"{name:17}{figures}  {verdict}  a {row.unit}, against {row.peer}")
    crowded, bare = measure("wake.idle", None, quick)
    rigid = measure("rigid.seconds_a_tick", None, quick)
    plain, real = measure("headless.compare", None, quick)
    ours, theirs = seconds["wake"]
    print(f"\nA wake-up costs {ours * 1e3:.2f} us, and {theirs * 1e3:.2f} us on plain Trio.")
    added = f"{crowded / bare - 1:+.1%}"
    print(f"10,000 waiting behaviours add {added} to a tick of 100 busy ones (goal: under 10%).")
    print(f"The crowd takes {rigid * 1e3:.2f} ms a tick on pymunk.")
    print(f"Uncompiled, headless is {real / plain:.0f}x real time.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="fewer rounds of the same work")
    parser.add_argument("--json", action="store_true", help="print only the ratios, as one object")
    parser.add_argument("--job", type=json.loads, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.job:
        work(*options.job)
    elif options.json:
        seconds = measure_rows(options.quick)
        print(json.dumps({name: round(peer / ours, 2) for name, (ours, peer) in seconds.items()}))
    else:
        print_table(measure_rows(options.quick), options.quick)


if __name__ == "__main__":
    main()
