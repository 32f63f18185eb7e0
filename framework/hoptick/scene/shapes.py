"""Plain shapes with smooth edges."""

from collections.abc import Sequence
from typing import Any, Unpack

from hoptick.errors import GameError
from hoptick.scene.colors import Color
from hoptick.scene.visual import Options, Visual

Point = tuple[float, float]

_GEOMETRY = frozenset({"points", "start", "end", "width", "scale_x", "scale_y"})


class ShapeOptions(Options, total=False):
    outline_width: float
    scale_x: float
    scale_y: float


class Shape(Visual):
    """What rectangles, circles, polygons and lines have in common."""

    __slots__ = ()

    color: Color | None = (255, 255, 255)
    """None leaves it hollow."""
    outline: Color | None = None
    outline_width: float = 2
    scale_x: float = 1
    scale_y: float = 1

    def _changing(self, name: str, value: Any) -> Any:
        if name in _GEOMETRY and self.scene is not None:
            self._settings.reshaped = True
        return super()._changing(name, value)

    @property
    def _is_reshaped(self) -> bool:
        """Whether its outline has changed while it was shown, and so is likely to again."""
        return hasattr(self._settings, "reshaped")


class Rectangle(Shape):
    """A side that is None is as long as its anchor's, or if it is `fixed`, as the view's."""

    __slots__ = ()

    width: float | None = None
    height: float | None = None
    radius: float = 0

    def __init__(
        self,
        width: float | None = None,
        height: float | None = None,
        color: Color | None = (255, 255, 255),
        radius: float = 0,
        outline: Color | None = None,
        **options: Unpack[ShapeOptions],
    ) -> None:
        super().__init__()
        self._set(width=width, height=height, color=color, radius=radius, outline=outline)
        self._set(**options)


class Circle(Shape):
    __slots__ = ()

    radius: float = 0

    def __init__(
        self,
        radius: float,
        color: Color | None = (255, 255, 255),
        outline: Color | None = None,
        **options: Unpack[ShapeOptions],
    ) -> None:
        super().__init__()
        self._set(radius=radius, color=color, outline=outline, **options)


class Polygon(Shape):
    """Its points are measured from its position, which it also turns about."""

    __slots__ = ()

    points: Sequence[Point] = ()

    def __init__(
        self,
        points: Sequence[Point],
        color: Color | None = (255, 255, 255),
        outline: Color | None = None,
        **options: Unpack[ShapeOptions],
    ) -> None:
        super().__init__()
        self._set(points=points, color=color, outline=outline, **options)

    def _changing(self, name: str, value: Any) -> Any:
        if name == "points":
            if len(value) < 3:
                raise GameError(f"a polygon needs at least 3 points, not {len(value)}")
            for point in value:
                self._check_pair("every point", point, "(0, 0)")
            value = tuple((x, y) for x, y in value)
        return super()._changing(name, value)


class Line(Shape):
    """From `start` to `end`, both measured from its position, with round ends."""

    __slots__ = ()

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
