"""Turns the position of a stick or a trigger into the strength of each of its directions."""

import math

PRESS_AT, RELEASE_AT = 0.3, 0.2
"""How far a stick or trigger must go to be pressed, and come back to be released."""
PRESS_SLOPE, RELEASE_SLOPE = math.tan(math.radians(31)), math.tan(math.radians(26))
"""How far off one axis a stick must point to press a direction of the other, and release it."""
_FULL_AT = 0.9  # worn sticks never reach their end
_STEPS = 16


def strength_of(along: float, across: float, *, held: bool) -> float:
    """The strength, from 0 to 1, of a direction that is or is not `held` already.

    `along` is how far the stick is pushed that way and `across` how far sideways, from -1 to 1.
    """
    slope = along / abs(across) if across else math.inf
    if along <= (RELEASE_AT if held else PRESS_AT):
        return 0.0
    if slope <= (RELEASE_SLOPE if held else PRESS_SLOPE):
        return 0.0
    push = (along - RELEASE_AT) / (_FULL_AT - RELEASE_AT)
    # The lesser direction grows from nothing up to the diagonal, so a stick can aim at any angle.
    share = min((slope - RELEASE_SLOPE) / (1 - RELEASE_SLOPE), 1)
    return min(math.ceil(push * share * _STEPS) / _STEPS, 1)
