"""Particles in the air. They are worked out from their age when drawn, so ticks do not pay.

mypyc compiles this.
"""

from __future__ import annotations

import math
import random
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from hoptick.scene.clips import Cel
    from hoptick.scene.colors import Rgba
    from hoptick.scene.particles import Particles, Range

Trail: TypeAlias = tuple[float, float, float]
"""How far an emitter moved along x and y in the tick of a burst, and that tick's seconds."""


class Speck:
    """One particle, as it starts."""

    __slots__ = ("cel", "color", "head_start", "life", "size", "vx", "vy", "x", "y")

    def __init__(self, burst: Burst, index: int, chance: random.Random) -> None:
        kind = burst.kind
        # Each takes its own slice of the fan, so that a small burst is never lopsided.
        part = (index + chance.random()) / burst.count - 0.5
        dx = dy = self.head_start = 0.0
        if (trail := burst.trail) is not None:  # a stream is spread over the tick and the path
            along = part + 0.5
            dx, dy, self.head_start = along * trail[0], along * trail[1], along * trail[2]
            part = chance.random() - 0.5
        angle = math.radians(kind.direction + kind.spread * part)
        self.size = _within(kind.size, chance)
        speed = _within(kind.speed, chance)
        self.life = _within(kind.life, chance)
        self.vx, self.vy = speed * math.cos(angle), speed * math.sin(angle)
        self.x: float = burst.x + kind.area[0] * (chance.random() - 0.5) - dx
        self.y: float = burst.y + kind.area[1] * (chance.random() - 0.5) - dy
        self.cel: Cel | None = chance.choice(burst.cels) if burst.cels else None
        self.color: Rgba = chance.choice(kind._rgba)


class Burst:
    """Particles that start on one tick. Their seed decides all that is random about them."""

    __slots__ = ("_specks", "cels", "count", "kind", "seed", "tick", "trail", "x", "y")

    def __init__(
        self,
        kind: Particles,
        at: tuple[float, float],
        tick: int,
        seed: int,
        cels: tuple[Cel, ...],
        count: int,
        trail: Trail | None,
    ) -> None:
        self.kind, self.tick, self.seed = kind, tick, seed
        self.x, self.y = at
        self.cels, self.count, self.trail = cels, count, trail
        self._specks: list[Speck] | None = None

    def specks(self, seconds: float) -> list[tuple[float, float, float, float, Speck]]:
        """Return the x, y, size and alpha of each that is alive so many seconds after the burst."""
        if self._specks is None:
            chance = random.Random(self.seed)
            self._specks = [Speck(self, index, chance) for index in range(self.count)]
        kind = self.kind
        drag: float = kind.drag
        gravity: float = kind.gravity
        shrinks, fades = bool(kind.shrink), bool(kind.fade)
        alive = []
        for speck in self._specks:
            age = seconds + speck.head_start
            if age >= 0.0 and age < speck.life:
                travel = age if drag == 0.0 else (1.0 - math.exp(-drag * age)) / drag
                x = speck.x + speck.vx * travel
                y = speck.y + speck.vy * travel + gravity * age * age / 2.0
                left = 1.0 - (age / speck.life) * (age / speck.life)
                size = speck.size * left if shrinks else speck.size
                alive.append((x, y, size, left if fades else 1.0, speck))
        return alive


def _within(amount: Range, chance: random.Random) -> float:
    low, high = (amount[0], amount[1]) if isinstance(amount, (tuple, list)) else (amount, amount)
    return low + (high - low) * chance.random()
