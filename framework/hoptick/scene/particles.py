"""Kinds of sparks and dust."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import get_args

from hoptick.errors import GameError, unknown
from hoptick.scene.colors import ColorLike, Rgba, rgba
from hoptick.scene.pictures import Picture, frozen
from hoptick.scene.visual import Blend

MAX_PARTICLES = 10_000
"""The most that one burst can have, and that an emitter can give in a second."""

Range = float | tuple[float, float]


@dataclass(frozen=True, kw_only=True)
class Particles:
    """A kind of particles, for `scene.burst` and `scene.emit`.

        SPARKS = Particles(count=20, colors=["gold", "orange"], gravity=400, blend="add")
        world.scene.burst(SPARKS, hero.x, hero.y)

    Where a pair of numbers is given, each particle takes a value between them. Raises `GameError`
    if there are over 10,000 in a burst, or if they have no life or no colour.
    """

    count: int = 12
    """How many there are in one burst."""
    colors: Sequence[ColorLike] = ("white",)
    """Each particle is a dot of one of these colours, or a `picture` that is tinted by it."""
    picture: Picture | None = None
    """A picture, of which each particle shows one frame. With None, they are dots."""
    size: Range = (4, 8)
    """The width of a particle, in px."""
    speed: Range = (40, 140)
    """The speed at which a particle starts, in px a second."""
    direction: float = -90
    """The way that they fly, in degrees clockwise from the right: -90 is up."""
    spread: float = 360
    """The width of the fan about that direction, in degrees."""
    area: tuple[float, float] = (0, 0)
    """The width and height in px of the box in which they start."""
    gravity: float = 0
    """How fast they gain downward speed, in px a second, each second."""
    drag: float = 0
    """How fast they lose their first speed: at 1, about two thirds in a second."""
    life: Range = (0.3, 0.6)
    """How long a particle lasts, in seconds."""
    fade: bool = True
    """Whether they fade out as they age."""
    shrink: bool = False
    """Whether they shrink to nothing as they age."""
    layer: float = 10
    """Their depth among the visuals: a higher layer is nearer."""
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

    @cached_property
    def _rgba(self) -> tuple[Rgba, ...]:
        return tuple(map(rgba, self.colors))

    @property
    def longest_life(self) -> float:
        """The longest that one of them can last, in seconds."""
        return max(_ends(self.life))


def _ends(amount: Range) -> tuple[float, float]:
    return (amount[0], amount[1]) if isinstance(amount, tuple | list) else (amount, amount)
