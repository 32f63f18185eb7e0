"""What `Body.hits` gives when a body runs into something."""

from __future__ import annotations

from typing import Any, NamedTuple

from hoptick import angles
from hoptick.physics.blocks import Point, Surface
from hoptick.physics.kernel.boxes import Box, Shape


class Collision(NamedTuple):
    """One hit of a body on terrain or on another body, as `Body.hits` gives it.

    async for hit in ball.body.hits():
        if hit.speed > 300:
            ball.world.scene.burst(SPARKS, *hit.point)
    """

    point: Point
    """Where the two met, as (x, y) in px."""
    normal: Point
    """The unit vector that points out of the face that was hit. On a floor it is (0, -1)."""
    velocity: Point
    """The body's own (vx, vy) just before the hit, in px per second."""
    owner: Any
    """The entity that was hit, or None for terrain."""
    surface: Surface
    """The `Surface` of what was hit."""
    category: str = "terrain"
    """The category of what was hit."""

    @property
    def speed(self) -> float:
        """The body's own speed just before the hit, in px per second."""
        return angles.length(*self.velocity)

    def _is_with(self, kind: type | str) -> bool:
        return self.category == kind if isinstance(kind, str) else isinstance(self.owner, kind)


def collision_with(shape: Shape, point: Point, normal: Point, velocity: Point) -> Collision:
    """Describe a hit on a body or on a piece of terrain."""
    owner = shape.owner if isinstance(shape, Box) else None
    return Collision(point, normal, velocity, owner, shape._surface, shape._category)
