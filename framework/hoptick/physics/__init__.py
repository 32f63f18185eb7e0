"""Kinematic boxes among tiles and free shapes, in pixels and seconds, with y down."""

from hoptick.physics.blocks import Block, Surface
from hoptick.physics.body import Body, Platform, Sensor
from hoptick.physics.kernel import stepping as _stepping
from hoptick.physics.queries import Hit
from hoptick.physics.space import Space

COMPILED = not _stepping.__file__.endswith((".py", ".pyc"))
"""Whether the step runs as machine code. The results are the same either way."""

__all__ = ["COMPILED", "Block", "Body", "Hit", "Platform", "Sensor", "Space", "Surface"]
