"""Changing values smoothly over time."""

from collections.abc import Callable, Sized
from typing import Any

from hoptick.errors import MistakeError
from hoptick.waits.base import current_fiber
from hoptick.waits.combine import race
from hoptick.waits.conditions import Condition
from hoptick.waits.overrides import read_attribute
from hoptick.waits.time import Duration, tick, to_ticks

_OVERSHOOT = 1.7


class ease:
    """The curves that `tween` can follow. Any function that maps 0 to 0 and 1 to 1 works too."""

    @staticmethod
    def linear(t: float) -> float:
        """Move at one speed throughout."""
        return t

    @staticmethod
    def accelerate(t: float) -> float:
        """Start slowly and speed up."""
        return t * t

    @staticmethod
    def decelerate(t: float) -> float:
        """Start quickly and slow down."""
        return t * (2 - t)

    @staticmethod
    def smooth(t: float) -> float:
        """Start and end slowly."""
        return t * t * (3 - 2 * t)

    @staticmethod
    def overshoot(t: float) -> float:
        """Pass the goal, and come back to it."""
        t -= 1
        return 1 + t * t * ((_OVERSHOOT + 1) * t + _OVERSHOOT)


async def tween(
    target: object,
    duration: Duration,
    curve: Callable[[float], float] = ease.linear,
    /,
    **goals: float | tuple[float, ...] | str | None,
) -> bool:
    """Move attributes of `target` to `goals`, a step each tick: `await tween(door, 0.5, y=64)`.

    A goal is a number, or a tuple of numbers. A colour of a visual or a scene goes from and to any
    colour, a name and None included. `duration` is in seconds, unless it is `ticks(n)`.

    Gives True on arrival, or False as soon as the entity that `target` belongs to ends. Raises
    `GameError` at once if an attribute does not exist, or has no values between its ends.
    """
    count = to_ticks(duration, current_fiber().scheduler.rate)
    if not goals or not callable(curve):
        raise MistakeError("name what a tween changes, as in `tween(door, 0.5, y=64)`")
    paths = [(name, *_ends(target, name, goal)) for name, goal in goals.items()]
    ended = getattr(target, "ended", None)
    if ended is None:  # a body or a visual
        ended = getattr(getattr(target, "owner", None), "ended", None)
    cut = ended if isinstance(ended, Condition) else None
    mine = cut is None or cut is getattr(
        getattr(current_fiber().label, "owner", None), "ended", None
    )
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
    start = read_attribute(target, name)
    color_ends = getattr(target, "_color_ends", None)  # visuals and scenes know their colours
    if color_ends is not None and (ends := color_ends(name, goal)) is not None:
        return ends[0], ends[1]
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
