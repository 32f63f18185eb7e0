"""Changing values smoothly over time."""

from collections.abc import Callable, Sized
from typing import Any

from hoptick.errors import MistakeError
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
    if not goals or not callable(curve):
        raise MistakeError("name what a tween changes, as in `tween(door, 0.5, y=64)`")
    paths = [(name, *_ends(target, name, goal)) for name, goal in goals.items()]
    ended = getattr(target, "ended", None)
    if ended is None:  # a body or a visual
        ended = getattr(getattr(target, "owner", None), "ended", None)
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


def _ends(target: object, name: str, goal: Any) -> tuple[Any, Any]:
    """Give the two ends of one attribute's path, having checked that there is a way between."""
    if name in ("curve", "ease", "easing") and callable(goal):
        raise MistakeError("a tween's curve comes third: `tween(door, 0.5, ease.smooth, y=64)`")
    start = read(target, name)
    if isinstance(start, tuple) and isinstance(goal, list):
        goal = tuple(goal)
    if isinstance(goal, tuple):
        has_a_way = isinstance(start, Sized) and len(start) == len(goal)
    else:
        has_a_way = hasattr(goal, "__sub__") and hasattr(start, "__sub__")
    if not has_a_way:
        raise MistakeError(
            f"cannot tween `{name}` from {start!r} to {goal!r}: both must be numbers, or tuples of "
            "one length, such as (255, 0, 0) for a colour"
        )
    return start, goal


def _between(start: Any, goal: Any, part: float) -> Any:
    if isinstance(goal, tuple):
        return tuple(a + (b - a) * part for a, b in zip(start, goal, strict=True))
    return start + (goal - start) * part
