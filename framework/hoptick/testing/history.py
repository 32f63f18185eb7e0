"""The last ticks of a simulation, kept to explain a failure."""

import itertools
from collections import deque
from typing import NamedTuple

from hoptick.input import Snapshot
from hoptick.world import World

_TICKS_SHOWN = 8
_TICKS_KEPT = 600


class _Hero(NamedTuple):
    id: int
    feet: tuple[float, float]
    speed: tuple[float, float]
    grounded: bool

    def __str__(self) -> str:
        state = "grounded" if self.grounded else "in the air"
        (x, y), (vx, vy) = self.feet, self.speed
        return f"feet ({x:.2f}, {y:.2f}), speed ({vx:.1f}, {vy:.1f}), {state}; "


class History:
    def __init__(self) -> None:
        self._ticks: deque[tuple[int, Snapshot, _Hero | None]] = deque(maxlen=_TICKS_KEPT)

    def note(self, world: World) -> None:
        seen = None
        if (hero := world.hero) is not None:
            body = hero._anchor
            speed = getattr(body, "vx", 0), getattr(body, "vy", 0)
            seen = _Hero(hero._id, body.feet, speed, bool(getattr(body, "grounded", False)))
        self._ticks.append((world.tick, world._snapshot, seen))

    def lines(self) -> list[str]:
        lines = []
        for number, snapshot, hero in list(self._ticks)[-_TICKS_SHOWN:]:
            held = ", ".join(each.action for each in snapshot.held) or "nothing"
            lines.append(f"tick {number}: {hero or ''}holding {held}")
        return lines

    def trail(self) -> list[list[tuple[float, float]]]:
        lives = itertools.groupby((hero for _, _, hero in self._ticks if hero), lambda h: h.id)
        return [[hero.feet for hero in life] for _, life in lives]
