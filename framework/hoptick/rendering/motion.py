"""Which changes between two ticks are drawn as motion, and which as a jump. mypyc compiles this."""

import math
from typing import Final

from hoptick.scene.places import Place

SURE_STEP_PX: Final = 24.0
"""A move of less than this in one tick is never taken for a teleport."""
MAX_TURN: Final = 90.0
"""A turn of this many degrees in one tick, or of more, is drawn as a jump."""
_MAX_SPEEDUP: Final = 3


def teleported(place: Place, dx: float, dy: float, rate: float) -> bool:
    """Return whether a tick's move is far beyond both the last one and the anchor's speed."""
    if math.isnan(place.x):  # It is new.
        return True
    anchor = place.anchor
    usual = math.hypot(getattr(anchor, "vx", 0), getattr(anchor, "vy", 0)) / rate
    last = math.hypot(place.x - place.earlier_x, place.y - place.earlier_y)
    if not math.isnan(last):
        # Two teleports in a row look like speed, so a body's last move counts only so far.
        usual = max(usual, min(last, 4 * SURE_STEP_PX) if hasattr(anchor, "vx") else last)
    return not math.hypot(dx, dy) <= max(SURE_STEP_PX, _MAX_SPEEDUP * usual)


def smooth_turn(degrees: float) -> float:
    """Return a tick's turn by the shorter way round, or 0 if it is a jump."""
    degrees = (degrees + 180) % 360 - 180
    return degrees if -MAX_TURN < degrees < MAX_TURN else 0.0
