"""Plain shapes with smooth edges."""

from collections.abc import Sequence
from typing import Any, Unpack

from hoptick.errors import GameError
from hoptick.scene.colors import Color
from hoptick.scene.visual import Options, Visual

Point = tuple[float, float]


class ShapeOptions(Options, total=False):
    outline_width: float
    scale_x: float
    scale_y: float
    angle: float


class Shape(Visual):
    color: Color | None = (255, 255, 255)
    """None leaves it hollow."""
    outline: Color | None = None
    outline_width: float = 2
    scale_x: float = 1
    scale_y: float = 1
    angle: float = 0
    """Degrees clockwise."""


class Rectangle(Shape):
    """A side that is None is as long as its anchor's, or if it is `fixed`, as the view's."""

    width: float | None = None
    height: float | None = None
    radius: float = 0

    def __init__(
        self,
        width: float | None = None,
        height: float | None = None,
        color: Color | None = Shape.color,
        radius: float = 0,
        outline: Color | None = None,
        **options: Unpack[ShapeOptions],
    ) -> None:
        super().__init__()
        self._set(width=width, height=height, color=color, radius=radius, outline=outline)
        self._set(**options)


class Circle(Shape):
    radius: float = 0

    def __init__(
        self,
        radius: float,
        color: Color | None = Shape.color,
        outline: Color | None = None,
        **options: Unpack[ShapeOptions],
    ) -> None:
        super().__init__()
        self._set(radius=radius, color=color, outline=outline, **options)


class Polygon(Shape):
    """Its points are measured from its position, which it also turns about."""

    points: Sequence[Point] = ()

    def __init__(
        self,
        points: Sequence[Point],
        color: Color | None = Shape.color,
        outline: Color | None = None,
        **options: Unpack[ShapeOptions],
    ) -> None:
        super().__init__()
        self._set(points=points, color=color, outline=outline, **options)

    def _changing(self, name: str, value: Any) -> Any:
        if name != "points":
            return super()._changing(name, value)
        if len(value) < 3:
            raise GameError(f"a polygon needs at least 3 points, not {len(value)}")
        for point in value:
            self._check_pair("every point", point, "(0, 0)")
        return tuple((x, y) for x, y in value)


class Line(Shape):
    """From `start` to `end`, both measured from its position, with round ends."""

    start: Point = (0, 0)
    end: Point = (0, 0)
    width: float = 2

    def __init__(
        self,
        start: Point,
        end: Point,
        color: Color = "white",
        width: float = 2,
        **options: Unpack[ShapeOptions],
    ) -> None:
        super().__init__()
        for name, point in ("start", start), ("end", end):
            self._check_pair(name, point, "(0, 0)")
        self._set(start=start, end=end, color=color, width=width, **options)
