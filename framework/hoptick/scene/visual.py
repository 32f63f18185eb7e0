"""What all things that are drawn have in common."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, Protocol, Self, TypedDict, Unpack

from hoptick import levels
from hoptick.errors import GameError, unknown
from hoptick.scene import colors
from hoptick.waits import override

if TYPE_CHECKING:
    from hoptick.scene.scene import Scene


class Anchor(Protocol):
    """A box, by its centre, that visuals move with. A body keeps `cx` and `cy` as plain fields."""

    @property
    def cx(self) -> float: ...
    @property
    def cy(self) -> float: ...
    @property
    def width(self) -> float: ...
    @property
    def height(self) -> float: ...


class _Nowhere:
    __slots__ = ("cx", "cy", "height", "width")

    def __init__(self) -> None:
        self.cx = self.cy = self.width = self.height = 0.0


NOWHERE: Anchor = _Nowhere()
"""The anchor of visuals that have none."""

UNDRAWN = (-1, None, 0.0, 0.0, math.inf, None)
"""The value of `Visual.drawn` that makes a renderer look at the visual afresh."""

_COLORS = frozenset({"color", "outline", "tint", "background", "border"})
_ORDERING = frozenset({"layer", "fixed", "parallax"})
_NUMBERS = frozenset(
    {"layer", "alpha", "angle", "scale_x", "scale_y", "radius", "width", "height", "outline_width"}
)
_MOST_ALPHA = 2  # a tween may overshoot 1, but anything above this was meant to be out of 255
_UNSET = object()


class Options(TypedDict, total=False):
    """The keywords that every visual takes. Each is an attribute of `Visual` too."""

    x: float
    y: float
    layer: float
    visible: bool
    alpha: float
    fixed: bool
    parallax: float | tuple[float, float]
    origin: tuple[float, float]


class Visual:
    """Something to draw. Change its attributes at any time."""

    x: float
    y: float
    """From its anchor, or its place in the world if it has none."""
    layer: float = 0
    """Higher is nearer. Within a layer, what was shown later is nearer."""
    visible: bool = True
    alpha: float = 1
    fixed: bool = False
    """Whether it is placed in px of the view, whatever the camera does, and above the world."""
    parallax: float | tuple[float, float] = 1
    """How fast it scrolls: 1 with the world, 0 not at all."""
    origin: tuple[float, float] = (0.5, 0.5)
    """The point, in fractions of its size, that sits on the same point of its anchor's box.

    It also scales and turns about this point: (0.5, 1) keeps feet on the ground.
    """
    owner: object = None
    scene: Scene | None = None
    drawn: Any
    """The renderer's notes, which any change of looks throws away."""

    def __init__(self, **options: Unpack[Options]) -> None:
        vars(self).update(x=0.0, y=0.0, drawn=UNDRAWN)
        self._set(**options)

    def override(self, **values: object) -> AbstractContextManager[None]:
        """Set attributes for the length of a `with` block."""
        return override(self, **values)

    def enter(self, scene: Scene) -> None:
        """Check the names it uses, as it is about to be shown."""

    def _set(self, **values: object) -> None:
        for name, value in values.items():
            setattr(self, name, value)

    def _changing(self, name: str, value: Any) -> Any:
        """Check the new value of an attribute, and give what to store."""
        if name in _COLORS and value is not None:
            return colors.stored(value)
        if name in _NUMBERS and value is not None and not hasattr(value, "__float__"):
            raise self._not_a_number(name, value)
        if name == "alpha" and value > _MOST_ALPHA:
            raise GameError(f"alpha goes from 0 to 1, not to 255: write {value / 255:.2g}")
        if name == "origin":
            self._check_pair(name, value, "(0.5, 1) for the middle of its bottom edge")
        if name in _ORDERING and self.scene is not None:
            self.scene.reorder()
        return value

    def _not_a_number(self, name: str, value: object) -> GameError:
        return GameError(f"a {type(self).__name__}'s {name} is a number, not {value!r}")

    def _check_pair(self, name: str, value: Any, example: str) -> None:
        if isinstance(value, str) or not hasattr(value, "__len__") or len(value) != 2:
            kind = type(self).__name__
            raise GameError(f"a {kind}'s {name} is two numbers, such as {example}, not {value!r}")

    def _assign(self, name: str, value: Any) -> None:
        state = self.__dict__
        if name == "x" or name == "y":
            if type(value) is not float and not hasattr(value, "__float__"):
                raise self._not_a_number(name, value)
            state[name] = value
        elif (old := getattr(self, name, _UNSET)) is _UNSET and name[0] != "_":
            if type(self).__module__.startswith(__package__):
                known = (each for each in dir(self) if each[0] != "_")
                raise unknown(f"attribute of {type(self).__name__}", name, known)
            state[name] = value
        elif old is not value or name == "frame":
            object.__setattr__(self, name, self._changing(name, value))
            state["drawn"] = UNDRAWN

    if not TYPE_CHECKING:  # or type checkers would accept any misspelt attribute
        __setattr__ = _assign

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        state = twin.__dict__
        state.update(self.__dict__, drawn=UNDRAWN)
        if self.scene is not None or self.owner is not None:
            state.update(scene=None, owner=None)
        return twin

    def __repr__(self) -> str:
        return f"<{type(self).__name__} at ({self.x:g}, {self.y:g})>"


class Canvas(Visual):
    """Your own pygame drawing: `draw(surface, viewport)` is called for each frame.

    It is not called in runs without pictures, so it must not change the game.
    """

    draw: Callable[[Any, Any], object]

    def __init__(self, draw: Callable[[Any, Any], object], **options: Unpack[Options]) -> None:
        super().__init__(**options)
        if not callable(draw):
            raise GameError(f"a Canvas takes a function, `draw(surface, viewport)`, not {draw!r}")
        vars(self)["draw"] = draw


class MapLayer(Visual):
    """A layer of a level file. It has its own offset, opacity and parallax."""

    source: levels.Layer

    def __init__(self, source: levels.Layer, **options: Unpack[Options]) -> None:
        super().__init__(**options)
        vars(self)["source"] = source
