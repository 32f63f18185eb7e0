"""Checks that a run is deterministic, and finds lines that would not repeat in a replay."""

import contextlib
import gc
import math
import random
import sys
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any

from hoptick.replay.divergence import checksums, diverged_entity
from hoptick.replay.recording import Recording
from hoptick.replay.run import Playthrough
from hoptick.scheduler import is_user_code
from hoptick.waits.fingerprints import fingerprint
from hoptick.world import World

_MIN_TICKS_BETWEEN_SAMPLES = 30
_MAX_SAMPLES = 40
_CLOCKS = {"time", "monotonic", "perf_counter", "process_time", "now", "utcnow", "today"}
_CLOCK_OWNERS = {"time", "datetime", "date", "pygame.time"}
_VARYING_MATH = {
    **dict.fromkeys(
        ("sin", "cos", "tan"), "`hoptick.angles.direction`, `sin` or `cos`, in degrees"
    ),
    **dict.fromkeys(("atan2", "atan", "asin", "acos"), "`hoptick.angles.angle_of`, in degrees"),
    **dict.fromkeys(("hypot", "dist"), "`hoptick.angles.length`"),
    **dict.fromkeys(
        (
            "exp",
            "exp2",
            "expm1",
            "pow",
            "log",
            "log2",
            "log10",
            "log1p",
            "cbrt",
            "sinh",
            "cosh",
            "tanh",
        ),
        "plain arithmetic or `math.sqrt`",
    ),
}
_GLOBAL_RANDOM = getattr(random.random, "__self__", None)


def check_twice(make: Callable[[], Playthrough], inputs: Recording) -> list[str]:
    """Play the same inputs on two runs from `make`, and return a message for each fault.

    The state hashes are compared on every tick. Plain attributes take far longer to read, so they
    are compared at intervals and on the last tick.
    """
    faults: dict[str, None] = {}
    interval = max(_MIN_TICKS_BETWEEN_SAMPLES, inputs.ticks // _MAX_SAMPLES)
    states, attributes = [], {}
    with contextlib.closing((first := make()).world) as world:
        for snapshot in inputs.snapshots():
            first._advance(snapshot)
            states.append((world.state(), checksums(world)))
            if not world.tick % interval or world.tick == inputs.ticks:
                attributes[world.tick] = _attributes(world)
    with _detect_unrepeatable_calls(faults):
        second = make()
    with contextlib.closing(second.world) as world:
        for snapshot, (state, expected) in zip(inputs.snapshots(), states, strict=True):
            with _detect_unrepeatable_calls(faults):
                second._advance(snapshot)
            if world.state() != state:
                where = f", in {name}" if (name := diverged_entity(world, expected)) else ""
                return [f"two runs of the same input differ from tick {world.tick}{where}", *faults]
            if world.tick in attributes:
                changed = _attributes(world).items() ^ attributes[world.tick].items()
                if changed:
                    when = f"by tick {world.tick}, in {min(changed)[0]}"
                    return [f"two runs of the same input differ {when}", *faults]
        with _detect_unrepeatable_calls(faults):
            world.close()
    return list(faults)


def _attributes(world: World) -> dict[str, int]:
    """Hash what the state hash leaves out, each part under a name like "Bat#3.speed"."""
    owners = {"world": world, **{str(each): each for each in world.entities.values()}}
    attributes = {
        f"{label}.{name}": hash(fingerprint([value]))
        for label, owner in owners.items()
        for name, value in vars(owner).items()
    }
    return attributes | {"the tiles of `world.fill`": hash(world._tiles.describe_fills())}


@contextlib.contextmanager
def _detect_unrepeatable_calls(faults: dict[str, None]) -> Iterator[None]:
    """Add a key to `faults` for each line of the game whose result would not repeat."""

    def profile(frame: FrameType, event: str, called: Any) -> None:
        if event != "c_call" or not (fault := _fault_of(called)):
            return
        if frame.f_code is random.Random.sample.__code__ and called is math.log:
            return  # It rounds this logarithm of a whole number up, so every system agrees.
        caller: FrameType | None = frame
        while caller and caller.f_globals.get("__name__") in ("random", "secrets", "uuid"):
            caller = caller.f_back
        if caller and is_game_code(caller):
            faults[f"{caller.f_code.co_filename}:{caller.f_lineno}: {fault}"] = None

    before = sys.getprofile()
    sys.setprofile(profile)
    try:
        yield
    finally:
        sys.setprofile(before)


def is_game_code(frame: FrameType) -> bool:
    """Return whether a stack frame runs the user's own code, and not hoptick's or Python's."""
    # Garbage collection callbacks run in the middle of anything, and Hypothesis has one that
    # reads the clock.
    if any(getattr(each, "__code__", None) is frame.f_code for each in gc.callbacks):
        return False
    package = frame.f_globals.get("__name__", "").partition(".")[0]
    return is_user_code(frame) and package != "click" and package not in sys.stdlib_module_names


def _fault_of(called: Any) -> str | None:
    owner, name = getattr(called, "__self__", None), getattr(called, "__name__", "")
    if owner is _GLOBAL_RANDOM or name == "urandom":
        return "draws on the global `random`; use `world.random`"
    if owner is math and name in _VARYING_MATH:
        return f"`math.{name}` differs between systems; use {_VARYING_MATH[name]}"
    is_clock = name.removesuffix("_ns") in _CLOCKS or name == "get_ticks"
    if is_clock and getattr(owner, "__name__", None) in _CLOCK_OWNERS:
        return "reads the wall clock; use `world.time`, or `world.outside` for a real date"
    return None
