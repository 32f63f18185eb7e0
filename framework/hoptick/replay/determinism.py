"""Checks that a run repeats, and finds the lines that draw on real time or shared chance."""

import contextlib
import gc
import random
import sys
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any

from hoptick.replay.divergence import checksums, diverged_entity
from hoptick.replay.recording import Recording
from hoptick.replay.run import Run
from hoptick.scheduler.reports import is_users
from hoptick.waits.fingerprints import fingerprint
from hoptick.world import World

_FEWEST_TICKS_BETWEEN_LOOKS = 30
_MAX_LOOKS = 40
_CLOCKS = {"time", "monotonic", "perf_counter", "process_time", "now", "utcnow", "today"}
_CLOCK_OWNERS = {"time", "datetime", "date", "pygame.time"}
_SHARED_CHANCE = getattr(random.random, "__self__", None)


def check_twice(make: Callable[[], Run], inputs: Recording) -> list[str]:
    """Play the same inputs on two runs from `make`. Each line given back is a fault.

    The hashes are compared on each tick. Plain attributes, which take far longer to read, are
    compared now and then, and on the last tick.
    """
    found: dict[str, None] = {}
    interval = max(_FEWEST_TICKS_BETWEEN_LOOKS, inputs.ticks // _MAX_LOOKS)
    states, attributes = [], {}
    with contextlib.closing((first := make()).world) as world:
        for snapshot in inputs.snapshots():
            first._advance(snapshot)
            states.append((world.state(), checksums(world)))
            if not world.tick % interval or world.tick == inputs.ticks:
                attributes[world.tick] = _attributes(world)
    with _spying(found):
        second = make()
    with contextlib.closing(second.world) as world:
        for snapshot, (state, expected) in zip(inputs.snapshots(), states, strict=True):
            with _spying(found):
                second._advance(snapshot)
            if world.state() != state:
                where = f", in {name}" if (name := diverged_entity(world, expected)) else ""
                return [f"two runs of the same input differ from tick {world.tick}{where}", *found]
            if world.tick in attributes:
                changed = _attributes(world).items() ^ attributes[world.tick].items()
                if changed:
                    when = f"by tick {world.tick}, in {min(changed)[0]}"
                    return [f"two runs of the same input differ {when}", *found]
        with _spying(found):
            world.close()
    return list(found)


def _attributes(world: World) -> dict[str, int]:
    """A hash of each attribute of the world and its entities, by a name like "Bat#3.speed"."""
    owners = {"world": world, **{str(each): each for each in world.entities.values()}}
    return {
        f"{label}.{name}": hash(fingerprint([value]))
        for label, owner in owners.items()
        for name, value in vars(owner).items()
    }


@contextlib.contextmanager
def _spying(found: dict[str, None]) -> Iterator[None]:
    def spy(frame: FrameType, event: str, called: Any) -> None:
        if event != "c_call" or not (fault := _fault(called)):
            return
        caller: FrameType | None = frame
        while caller and caller.f_globals.get("__name__") in ("random", "secrets", "uuid"):
            caller = caller.f_back
        if caller and is_game_code(caller):
            found[f"{caller.f_code.co_filename}:{caller.f_lineno}: {fault}"] = None

    before = sys.getprofile()
    sys.setprofile(spy)
    try:
        yield
    finally:
        sys.setprofile(before)


def is_game_code(frame: FrameType) -> bool:
    """Whether a frame is the user's own, and not of hoptick or of Python."""
    # Hypothesis, for one, times each collection of garbage, in the middle of whatever runs.
    if any(getattr(each, "__code__", None) is frame.f_code for each in gc.callbacks):
        return False
    package = frame.f_globals.get("__name__", "").partition(".")[0]
    return is_users(frame) and package != "click" and package not in sys.stdlib_module_names


def _fault(called: Any) -> str | None:
    owner, name = getattr(called, "__self__", None), getattr(called, "__name__", "")
    if owner is _SHARED_CHANCE or name == "urandom":
        return "draws on the global `random`; use `world.random`"
    is_clock = name.removesuffix("_ns") in _CLOCKS or name == "get_ticks"
    if is_clock and getattr(owner, "__name__", None) in _CLOCK_OWNERS:
        return "reads the wall clock; use `world.time`, or `world.outside` for a real date"
    return None
