"""Rigid bodies, which have mass, turn and can be joined. They need the `rigid` extra."""

try:
    import pymunk.batch  # noqa: F401
except ImportError as error:
    raise ImportError(
        'hoptick.rigid needs pymunk: install it with `pip install "hoptick[rigid]"`', name="pymunk"
    ) from error

from hoptick.rigid.body import RigidBody
from hoptick.rigid.joints import Hinge, Joint, Motor, Rod, Rope, Spring, Weld

__all__ = ["Hinge", "Joint", "Motor", "RigidBody", "Rod", "Rope", "Spring", "Weld"]
