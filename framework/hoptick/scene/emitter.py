"""A steady stream of particles."""

import math

from hoptick.errors import GameError
from hoptick.scene.particles import MAX_PARTICLES, Particles
from hoptick.scene.view import Followed

Point = tuple[float, float]

_MAX_TRAIL_PX = 96  # a longer move in one tick is a teleport, and leaves no particles on its way


class Emitter:
    """A stream of particles, as `with scene.emit(...) as emitter` gives it.

    with self.world.scene.emit(SMOKE, self, rate=60) as emitter:
        await tween(emitter, 2, rate=0)
    """

    __slots__ = ("_at", "_last_place", "_offset", "_owed", "_particles", "_rate")

    def __init__(
        self, particles: Particles, at: Followed | Point, rate: float, offset: Point
    ) -> None:
        self.particles, self.at, self.rate, self.offset = particles, at, rate, offset
        self._owed = 1.0 - 1e-9  # so that the first particle comes at once
        self._last_place: complex | None = None

    @property
    def particles(self) -> Particles:
        """The kind of particles that it gives from now on. Their `count` is not used."""
        return self._particles

    @particles.setter
    def particles(self, particles: Particles) -> None:
        if not isinstance(particles, Particles):
            raise GameError(f"`emit` takes `Particles(...)` first, not {particles!r}")
        self._particles = particles

    @property
    def at(self) -> Followed | Point:
        """The entity that it follows, or its point of the world."""
        return self._at

    @at.setter
    def at(self, at: Followed | Point) -> None:
        if not (_is_point(at) or (hasattr(at, "x") and hasattr(at, "y"))):
            raise GameError(f"particles come from an entity or from a pair (x, y), not {at!r}")
        self._at = at

    @property
    def rate(self) -> float:
        """How many particles it gives each second, from 0 to 10,000."""
        return self._rate

    @rate.setter
    def rate(self, rate: float) -> None:
        if not (hasattr(rate, "__float__") and rate <= MAX_PARTICLES):
            raise GameError(f"a rate is up to {MAX_PARTICLES:,} particles a second, not {rate!r}")
        self._rate = max(rate, 0)  # a tween may overshoot

    @property
    def offset(self) -> Point:
        """How many px to the right of and below `at` the particles start."""
        return self._offset

    @offset.setter
    def offset(self, offset: Point) -> None:
        if not _is_point(offset):
            raise GameError(f"an offset is two numbers, such as (0, -12), not {offset!r}")
        self._offset = offset

    def _advance(self, ticks_a_second: float) -> tuple[int, complex, complex]:
        """Let a tick pass. Return how many particles are due, where it is, and how far it moved."""
        at = self._at
        if getattr(at, "_has_ended", False):
            return 0, 0j, 0j
        x, y = at if isinstance(at, tuple | list) else (at.x, at.y)
        place = complex(x, y) + complex(*self._offset)
        moved = 0j if self._last_place is None else place - self._last_place
        self._last_place = place
        self._owed += self._rate / ticks_a_second
        count = math.floor(self._owed)
        self._owed -= count
        return count, place, moved if abs(moved) < _MAX_TRAIL_PX else 0j


def _is_point(value: object) -> bool:
    is_a_pair = isinstance(value, tuple | list) and len(value) == 2
    return is_a_pair and all(hasattr(each, "__float__") for each in value)  # type: ignore[attr-defined]
