"""Kinematic boxes among tiles and free shapes, in pixels and seconds, with y down."""

from hoptick.physics.blocks import Block, Surface
from hoptick.physics.body import Body, Platform, Sensor
from hoptick.physics.queries import Hit
from hoptick.physics.space import Space

__all__ = ["Block", "Body", "Hit", "Platform", "Sensor", "Space", "Surface"]
