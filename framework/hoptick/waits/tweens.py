"""Changing values smoothly over time."""

from collections.abc import Callable
from typing import Any

from hoptick.waits.base import current
from hoptick.waits.combine import race
from hoptick.waits.conditions import Condition
from hoptick.waits.overrides import read
from hoptick.waits.time import Duration, tick, to_ticks

_OVERSHOOT = 1.7


class ease:
    """Curves for `tween`. Any function from 0..1 to 0..1 serves as well."""

    @staticmethod
    def linear(t: float) -> float:
        return t

    @staticmethod
    def accelerate(t: float) -> float:
        return t * t

    @staticmethod
    def decelerate(t: float) -> float:
        return t * (2 - t)

    @staticmethod
    def smooth(t: float) -> float:
        """Slow at both ends."""
        return t * t * (3 - 2 * t)

    @staticmethod
    def overshoot(t: float) -> float:
        """Passes the goal and comes back."""
        t -= 1
        return 1 + t * t * ((_OVERSHOOT + 1) * t + _OVERSHOOT)


async def tween(
    target: object,
    duration: Duration,
    curve: Callable[[float], float] = ease.linear,
    /,
    **goals: float | tuple[float, ...],
) -> bool:
    """Move attributes of `target` to `goals`, a step each tick: `await tween(door, 0.5, y=64)`.

    Gives True on arrival, or False as soon as the entity that `target` belongs to ends.
    """
    count = to_ticks(duration, current().scheduler.rate)
    paths = [(name, read(target, name), goal) for name, goal in goals.items()]
    ended = getattr(getattr(target, "owner", None) or target, "ended", None)
    cut = ended if isinstance(ended, Condition) else None
    mine = cut is None or cut is getattr(getattr(current().label, "owner", None), "ended", None)
    step = tick() if cut is None or mine else race(cut, tick())
    for done in range(1, count + 1):
        await step
        if not mine and cut:
            return False
        if done < count:
            part = curve(done / count)
            for name, start, goal in paths:
                setattr(target, name, _between(start, goal, part))
    for name, goal in goals.items():
        setattr(target, name, goal)
    return True


def _between(start: Any, goal: Any, part: float) -> Any:
    if isinstance(goal, tuple):
        return tuple(a + (b - a) * part for a, b in zip(start, goal, strict=True))
    return start + (goal - start) * part
