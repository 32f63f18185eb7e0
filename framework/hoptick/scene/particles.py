"""Sparks and dust. They are worked out from their age when drawn, so ticks do not pay for them."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, get_args

from hoptick.errors import GameError, unknown
from hoptick.scene.clips import Cel
from hoptick.scene.colors import Color, Rgba, rgba
from hoptick.scene.pictures import Picture, frozen
from hoptick.scene.visual import Blend

MAX_PARTICLES = 10_000
"""In one burst."""

Range = float | tuple[float, float]


@dataclass(frozen=True, kw_only=True)
class Particles:
    """A kind of burst. Where a pair of numbers is given, each particle takes one between them."""

    count: int = 12
    colors: Sequence[Color] = ("white",)
    """Each particle is a dot of one of these, or a `picture` tinted by it."""
    picture: Picture | None = None
    """Each particle shows one of its frames."""
    size: Range = (4, 8)
    """Width in px."""
    speed: Range = (40, 140)
    """In px a second."""
    direction: float = -90
    """Degrees clockwise from the right: -90 is up."""
    spread: float = 360
    """The width of the fan, in degrees."""
    area: tuple[float, float] = (0, 0)
    """The size of the box in which they start."""
    gravity: float = 0
    """In px a second, each second."""
    drag: float = 0
    """How fast they lose their first speed: at 1, about two thirds in a second."""
    life: Range = (0.3, 0.6)
    """In seconds."""
    fade: bool = True
    shrink: bool = False
    layer: float = 10
    blend: Blend = "normal"
    """With "add" they glow, and with "multiply" they darken."""

    def __post_init__(self) -> None:
        if not 0 <= self.count <= MAX_PARTICLES:
            raise GameError(f"a burst has 0 to {MAX_PARTICLES:,} particles, not {self.count}")
        if min(_ends(self.life)) <= 0 or not self.colors:
            raise GameError("particles need a life above 0 and at least one colour")
        if self.blend not in get_args(Blend):
            raise unknown("blend", self.blend, get_args(Blend))
        colors = [self.colors] if isinstance(self.colors, str) else self.colors
        object.__setattr__(self, "colors", tuple(map(rgba, colors)))
        if self.picture is not None:
            object.__setattr__(self, "picture", frozen(self.picture))

    @property
    def longest_life(self) -> float:
        return max(_ends(self.life))


class Speck(NamedTuple):
    """One particle at one moment."""

    x: float
    y: float
    size: float
    alpha: float
    color: Rgba
    cel: Cel | None


@dataclass(eq=False)
class Burst:
    kind: Particles
    x: float
    y: float
    tick: int
    seed: int
    cels: tuple[Cel, ...]

    def specks(self, age: float) -> Iterator[Speck]:
        """The particles that are alive `age` seconds after the burst."""
        kind = self.kind
        travel = (1 - math.exp(-kind.drag * age)) / kind.drag if kind.drag else age
        fall = kind.gravity * age * age / 2
        for (x, y, size, _, color, cel), vx, vy, life in self._starts:
            if 0 <= age < life:
                left = 1 - (age / life) ** 2
                size *= left if kind.shrink else 1
                alpha = left if kind.fade else 1
                yield Speck(x + vx * travel, y + vy * travel + fall, size, alpha, color, cel)

    @cached_property
    def _starts(self) -> list[tuple[Speck, float, float, float]]:
        kind, chance = self.kind, random.Random(self.seed)
        colors = [rgba(color) for color in kind.colors]
        starts = []
        for index in range(kind.count):
            # Each takes its own slice of the fan, so that a small burst is never lopsided.
            part = (index + chance.random()) / kind.count - 0.5
            angle = math.radians(kind.direction + kind.spread * part)
            size, speed, life = (
                chance.uniform(*_ends(each)) for each in (kind.size, kind.speed, kind.life)
            )
            x, y = (side * (chance.random() - 0.5) for side in kind.area)
            cel = chance.choice(self.cels) if self.cels else None
            speck = Speck(self.x + x, self.y + y, size, 1, chance.choice(colors), cel)
            starts.append((speck, speed * math.cos(angle), speed * math.sin(angle), life))
        return starts


def _ends(amount: Range) -> tuple[float, float]:
    return (amount[0], amount[1]) if isinstance(amount, tuple | list) else (amount, amount)
