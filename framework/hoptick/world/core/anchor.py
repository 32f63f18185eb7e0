"""The position of an entity that has no body.

Each entity has an anchor, which holds its position and carries its visuals. The anchor is the
entity's `Body` if it has one, and a `PointAnchor` otherwise.
"""


class PointAnchor:
    """A position with no size, which has the few members of `Body` that placing an entity needs."""

    __slots__ = ("x", "y")
    width = height = _angle = 0.0
    _x: float
    _y: float

    def __init__(self) -> None:
        self.x = self.y = 0.0

    def teleport(self, x: float, y: float) -> None:
        self.x, self.y = x, y

    @property
    def feet(self) -> tuple[float, float]:
        return self.x, self.y


# A body stores its position in `_x` and `_y`. Giving the slots here those names too lets drawing
# read either kind of anchor without calling a property.
PointAnchor._x, PointAnchor._y = vars(PointAnchor)["x"], vars(PointAnchor)["y"]
