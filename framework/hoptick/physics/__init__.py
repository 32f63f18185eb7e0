"""Platformer physics: upright boxes that move among tiles and polygons.

Lengths are in px, times are in seconds, and y points down. `Space._step` in space.py runs one step,
touches.py detects touches, and the `kernel` package does the arithmetic.
"""

from hoptick.physics.blocks import Block, Surface
from hoptick.physics.body import Body, Platform, Sensor
from hoptick.physics.collisions import Collision
from hoptick.physics.kernel import stepping as _stepping
from hoptick.physics.raycast import Hit
from hoptick.physics.space import Space

COMPILED = not _stepping.__file__.endswith((".py", ".pyc"))
"""Whether the step runs as machine code. The results are the same either way."""

__all__ = [
    "COMPILED",
    "Block",
    "Body",
    "Collision",
    "Hit",
    "Platform",
    "Sensor",
    "Space",
    "Surface",
]
