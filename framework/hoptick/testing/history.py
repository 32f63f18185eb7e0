"""The last few ticks of a simulation, kept to explain a failure."""

from collections import deque
from typing import NamedTuple

from hoptick.input import Snapshot
from hoptick.world import World

_TICKS_KEPT = 8


class _HeroState(NamedTuple):
    feet: tuple[float, float]
    velocity: tuple[float, float]
    grounded: bool

    def __str__(self) -> str:
        state = "grounded" if self.grounded else "in the air"
        (x, y), (vx, vy) = self.feet, self.velocity
        return f"feet ({x:.2f}, {y:.2f}), speed ({vx:.1f}, {vy:.1f}), {state}; "


class History:
    """The input and the hero's state on recent ticks. Call it with the world after each tick."""

    def __init__(self) -> None:
        self._ticks: deque[tuple[int, Snapshot, _HeroState | None]] = deque(maxlen=_TICKS_KEPT)

    def __call__(self, world: World) -> None:
        state = None
        if world.hero is not None:
            body = world.hero._anchor
            velocity = getattr(body, "vx", 0), getattr(body, "vy", 0)
            state = _HeroState(body.feet, velocity, bool(getattr(body, "grounded", False)))
        self._ticks.append((world.tick, world._snapshot, state))

    def lines(self) -> list[str]:
        """Return one line of text for each tick, oldest first."""
        lines = []
        for tick, snapshot, hero in self._ticks:
            held = ", ".join(each.action for each in snapshot.held) or "nothing"
            lines.append(f"tick {tick}: {hero or ''}holding {held}")
        return lines
