"""Finding the line that gave a body an impossible speed, by running the last ticks again.

A check in each assignment to `vx` and `vy` would slow down every game, for a rare mistake.
"""

import contextlib
import math
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from hoptick.physics import Body
from hoptick.replay.recording import Recording
from hoptick.scheduler import is_user_code
from hoptick.world import World

_TRACED_TICKS = 2  # The speed was set after the last step's physics, or before this one's.


def _flaw(body: Body) -> str | None:
    for name in ("vx", "vy"):
        value = getattr(body, name)
        if not (isinstance(value, int | float) and math.isfinite(value)):
            return f"`{name}` of {body} is set to {value!r} here, but must be a finite number"
    return None


def blame_speed(world: World, recording: Recording, load: Callable[[], World]) -> str | None:
    """If a body of a crashed world has such a speed, say where it was set. `load` starts afresh."""
    body = next(filter(_flaw, world.space._bodies), None)
    if body is None:
        return None
    found: list[str] = []
    line = None

    def trace(frame: FrameType, event: str, _: object) -> Any:
        nonlocal line
        if found or not is_user_code(frame):
            return None
        entity = twin.entities.get(body.owner._id)
        if line and entity is not None and (flaw := _flaw(entity.body)):
            found.append(f"{line}: {flaw}")
        place = frame.f_back if event == "return" else frame
        if event != "call" and place is not None and is_user_code(place):
            line = f"{place.f_code.co_filename}:{place.f_lineno}"
        return trace

    before = sys.gettrace()
    # The same crash ends the second run. If the run does not repeat, there is nothing to tell.
    with contextlib.suppress(Exception), contextlib.closing(load()) as twin:
        try:
            for snapshot in recording.snapshots():
                if twin.tick >= recording.ticks - _TRACED_TICKS:
                    sys.settrace(trace)
                twin.step(snapshot)
        finally:
            sys.settrace(before)
    return found[0] if found else None
