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
    """It takes `quick`, and returns our CPU seconds and the peer's, or why it cannot run here."""
    compiled: bool
    unit: str
    peer: str
    goal: float


ROWS = {
    "crowd_polling": Row("crowd.polling", True, "tick", "a plain pygame loop", 2),
    "crowd_waiting": Row("crowd.waiting", True, "tick", "a plain pygame loop", 6),
    "crowd_uncompiled": Row("crowd.waiting", False, "tick", "a plain pygame loop", 1.3),
    "wake": Row("wake.compare", False, "tick", "plain Trio", 6),
    "draw": Row("draw.compare", True, "frame", "pyscroll", 2),
    "headless": Row("headless.compare", True, "tick", "real time", 500),
    "load": Row("load.compare", False, "map", "pytiled-parser", 2),
    "draw_alpha": Row("draw.compare_with_alpha", True, "frame", "pyscroll", 2),
    "draw_uncompiled": Row("draw.compare", False, "frame", "pyscroll", 2),
    "shapes": Row("shapes.compare", True, "frame", "plain pygame", 1),
    "two_views": Row("views.compare", True, "frame", "one view", 1 / 2.2),
    "heap": Row("heap.compare", True, "tick", "bare pymunk", 1 / 1.25),
    "heap_falling": Row("heap.compare_falling", True, "tick", "bare pymunk", 1 / 1.25),
    "heap_uncompiled": Row("heap.compare", False, "tick", "bare pymunk", 1 / 1.25),
    "sprites_python": Row("sprites.python_share", True, "frame", "arcade", 2),
    "sprites_frame": Row("sprites.whole_frame", True, "frame", "arcade", 2),
    "sprites_default": Row("sprites.default_frame", True, "frame", "arcade", 2),
    "path": Row("paths.one_path", True, "path", "arcade", 2),
    "path_uncompiled": Row("paths.one_path", False, "path", "arcade", 2),
    "chasers": Row("paths.chasers", True, "tick", "a budget of 2 ms", 1),
    "bullets": Row("bullets.as_entities", True, "frame", "plain pygame", 1),
    "bullets_data": Row("bullets.as_data", True, "frame", "plain pygame", 2),
    "survivors": Row("survivors_frame.measure", True, "frame", "60 frames a second", 1),
    "touches": Row("touches.compare", True, "tick", "plain pygame", 3),
    "overlapping": Row("touches.overlapping", True, "query", "a budget of 5 us", 1),
    "spawn": Row("spawning.spawn_and_end", True, "spawn and end", "a budget of 25 us", 1),
    "worst_frame": Row("spawning.worst_frame", True, "frame", "3 times the median", 1),
    "enemies": Row("hordes.enemies", True, "tick", "a budget of 10 ms", 1),
    "enemies_growth": Row("hordes.growth", True, "tick", "12 times that of 1,000", 1),
    "slopes_uncompiled": Row("hordes.on_slopes", False, "tick", "a budget of 16 ms", 1),
}
JSON_ROWS = list(ROWS)[:7]
"""What `--json` measures unless rows are named. These need no display and take little time."""


def measure(function: str, kernel: Path | None, quick: bool, **sizes: float):
    """Call it in a process of its own, with that build of the kernel."""
    job = json.dumps([function, kernel and str(kernel), quick, sizes])
    quiet = {"PYGAME_HIDE_SUPPORT_PROMPT": "1", "SDL_AUDIODRIVER": "dummy"}
    command = [sys.executable, __file__, "--job", job]
    done = subprocess.run(command, stdout=subprocess.PIPE, env=os.environ | quiet)
    if done.returncode:
        sys.exit(f"{function} failed; if a module is missing: pip install -e '.[bench]'")
    return json.loads(done.stdout.splitlines()[-1])


def work(function: str, kernel: str | None, quick: bool, sizes: dict[str, float]) -> None:
    builds.use_kernel(Path(kernel) if kernel else None)
    module, name = function.split(".")
    print(json.dumps(getattr(importlib.import_module(module), name)(quick, **sizes)))


def find_kernel() -> Path | None:
    try:
        return builds.compiled_kernel()
    except builds.CompileError as error:
        print(f"Every row runs uncompiled, since compiling failed:\n{error}", file=sys.stderr)
        return None


def measure_rows(names: list[str], quick: bool, **sizes: float) -> dict[str, list[float]]:
    seconds = {}
    with ThreadPoolExecutor() as pool:
        # The rows that need no compiler run while it works, except for those that draw: the
        # processor's caches set their pace, and a compiler beside them would crowd the caches.
        if any(ROWS[name].compiled for name in names):
            compiling = pool.submit(find_kernel)
        for name in sorted(names, key=lambda n: (ROWS[n].unit == "frame", ROWS[n].compiled)):
            row = ROWS[name]
            kernel = compiling.result() if row.compiled else None
            result = measure(row.function, kernel, quick, **sizes)
            if isinstance(result, str):
                print(f"{name} was not measured: {result}", file=sys.stderr)
            else:
                seconds[name] = result
    return {name: seconds[name] for name in names if name in seconds}


def print_table(seconds: dict[str, list[float]]) -> None:
    print(f"{'':18}{'ours, ms':>9}{'peer, ms':>10}{'ratio':>9}{'goal':>7}")
    for name, (ours, theirs) in seconds.items():
        row, ratio = ROWS[name], theirs / ours
        figures = f"{ours * 1e3:#9.3g}{theirs * 1e3:#10.3g}{ratio:8.2f}x{round(row.goal, 2):6g}x"
        verdict = "met   " if ratio >= row.goal else "MISSED"
        print(f"{name:18}{figures}  {verdict}  a {row.unit}, against {row.peer}")


def print_notes(seconds: dict[str, list[float]], quick: bool) -> None:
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
    parser.add_argument("rows", nargs="*", help=f"measure only these, of: {', '.join(ROWS)}")
    parser.add_argument("--quick", action="store_true", help="fewer rounds of the same work")
    parser.add_argument("--json", action="store_true", help="print only the ratios, as one object")
    parser.add_argument(
        "--sizes",
        type=json.loads,
        default={},
        help="""other sizes for the rows that are named, such as '{"foes": 500}' for bullets""",
    )
    parser.add_argument("--job", type=json.loads, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := set(options.rows) - set(ROWS):
        parser.error(f"there is no row {min(unknown)!r}: choose from {', '.join(ROWS)}")
    if options.job:
        work(*options.job)
    elif options.json:
        seconds = measure_rows(options.rows or JSON_ROWS, options.quick, **options.sizes)
        print(json.dumps({name: round(peer / ours, 2) for name, (ours, peer) in seconds.items()}))
    else:
        seconds = measure_rows(options.rows or list(ROWS), options.quick, **options.sizes)
        print_table(seconds)
        if not options.rows:
            print_notes(seconds, options.quick)


if __name__ == "__main__":
    main()
