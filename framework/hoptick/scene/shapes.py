"""Plain shapes with smooth edges."""

from collections.abc import Sequence
from typing import Any, Unpack

from hoptick.errors import GameError
from hoptick.scene.colors import ColorLike
from hoptick.scene.visual import Visual, _Options

Point = tuple[float, float]

_GEOMETRY = frozenset({"points", "start", "end", "width", "scale_x", "scale_y"})


class _ShapeOptions(_Options, total=False):
    outline_width: float
    scale_x: float
    scale_y: float


class Shape(Visual):
    """What rectangles, circles, polygons and lines have in common."""

    __slots__ = ()

    color: ColorLike | None = (255, 255, 255)
    """The colour that fills it. None leaves it hollow."""
    outline: ColorLike | None = None
    """The colour of its edge, or None for no edge."""
    outline_width: float = 2
    """The width of its edge, in px."""
    scale_x: float = 1
    """How many times wider it is drawn. A negative number mirrors it."""
    scale_y: float = 1
    """How many times taller it is drawn. A negative number turns it upside down."""

    def _changing(self, name: str, value: Any) -> Any:
        if name in _GEOMETRY and self.scene is not None:
            self._settings.reshaped = True
        return super()._changing(name, value)

    @property
    def _is_reshaped(self) -> bool:
        """Whether its outline has changed while it was shown, and so is likely to again."""
        return hasattr(self._settings, "reshaped")


class Rectangle(Shape):
    """A rectangle, whose corners may be round: `Rectangle(64, 16, "tomato", radius=4)`.

    A side that is None is as long as its entity's body, or if it is `fixed`, as the view. So
    `Rectangle(color="black", alpha=0.5, fixed=True)` dims the whole screen.
    """

    __slots__ = ()

    width: float | None = None
    """Its width in px, or None for that of its body or view."""
    height: float | None = None
    """Its height in px, or None for that of its body or view."""
    radius: float = 0
    """The radius of its corners, in px."""

    def __init__(
        self,
        width: float | None = None,
        height: float | None = None,
        color: ColorLike | None = (255, 255, 255),
        radius: float = 0,
        outline: ColorLike | None = None,
        **options: Unpack[_ShapeOptions],
    ) -> None:
        super().__init__()
        self._set(width=width, height=height, color=color, radius=radius, outline=outline)
        self._set(**options)


class Circle(Shape):
    """A disc, or with `color=None` a ring: `Circle(12, "gold", outline="black")`."""

    __slots__ = ()

    radius: float = 0
    """Its radius in px, which includes its outline."""

    def __init__(
        self,
        radius: float,
        color: ColorLike | None = (255, 255, 255),
        outline: ColorLike | None = None,
        **options: Unpack[_ShapeOptions],
    ) -> None:
        super().__init__()
        self._set(radius=radius, color=color, outline=outline, **options)


class Polygon(Shape):
    """A shape with straight sides: `Polygon([(0, -12), (9, 10), (-9, 10)], "white")`.

    Raises `GameError` if it has fewer than three points.
    """

    __slots__ = ()

    points: Sequence[Point] = ()
    """Its corners in order, in px from its position, which it also turns about."""

    def __init__(
        self,
        points: Sequence[Point],
        color: ColorLike | None = (255, 255, 255),
        outline: ColorLike | None = None,
        **options: Unpack[_ShapeOptions],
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
    """A straight line with round ends: `Line((0, 0), (200, 0), "red", width=3)`."""

    __slots__ = ()

    start: Point = (0, 0)
    """One end, in px from its position."""
    end: Point = (0, 0)
    """The other end, in px from its position."""
    width: float = 2
    """Its thickness, in px."""

    def __init__(
        self,
        start: Point,
        end: Point,
        color: ColorLike = "white",
        width: float = 2,
        **options: Unpack[_ShapeOptions],
    ) -> None:
        super().__init__()
        for name, point in ("start", start), ("end", end):
            self._check_pair(name, point, "(0, 0)")
        self._set(start=start, end=end, color=color, width=width, **options)
