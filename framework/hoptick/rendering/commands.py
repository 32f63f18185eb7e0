"""The commands that a back end carries out, in order. All lengths are px of the target."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple, Protocol, TypeAlias

from hoptick.rendering.images import Size
from hoptick.scene.colors import Rgba
from hoptick.scene.visual import Blend

_OFFSCREEN_STEP_PX = 64

RendererName: TypeAlias = Literal["software", "gpu"]
Area: TypeAlias = tuple[int, int, int, int]
"""Left, top, width and height."""
Point: TypeAlias = tuple[float, float]
"""A point of a line or a triangle. Whole numbers are the centres of pixels."""


class Pictures(NamedTuple):
    """Draw a batch of stamps."""

    items: list[Any]
    """A stamp, its left, its top and its angle, and then the same for the next one.

    The list is flat because a tuple for each would keep the garbage collector busy. The angle is
    in degrees clockwise, about the stamp's centre. Left and top are whole numbers unless it is
    turned, and then a back end may round them.
    """


class Fill(NamedTuple):
    """Cover an area with a colour, which may be translucent."""

    area: Area
    color: Rgba
    blend: Blend = "normal"


class Lines(NamedTuple):
    """Draw a batch of opaque lines with smooth edges and round ends."""

    items: list[tuple[Rgba, float, bool, Sequence[Point]]]
    """For each: its colour, its width, whether it returns to its start, and its points."""


class Triangles(NamedTuple):
    """Fill triangles with one opaque colour. Their edges are not smoothed."""

    color: Rgba
    corners: Sequence[tuple[Point, Point, Point]]


class Clipped(NamedTuple):
    """Carry out commands within an area, measured from its corner.

    The area lies wholly within the one that this command is carried out in.
    """

    area: Area
    commands: Sequence[Command]


class Offscreen(NamedTuple):
    """Carry out commands on a new, transparent target, and then draw that as a stamp is drawn."""

    size: Size
    frame: Frame
    left: int
    top: int
    angle: float = 0.0
    blend: Blend = "normal"
    smooth: bool = False


class Custom(NamedTuple):
    """Call `draw(surface, viewport)` with the whole target, clipped to `viewport.rect`."""

    draw: Callable[[Any, Any], object]
    viewport: Any


Command: TypeAlias = Pictures | Fill | Lines | Triangles | Clipped | Offscreen | Custom


class Frame(NamedTuple):
    """All that is drawn on one target."""

    commands: Sequence[Command]
    opaque: bool
    """Whether the commands paint over every pixel, so that what was there does not matter."""


class Backend(Protocol):
    """Carries out commands on one target. It may keep caches, and no other state."""

    @property
    def size(self) -> Size:
        """The size of the target now."""

    def draw(self, frame: Frame) -> None:
        """Carry out the frame's commands."""

    def forget(self) -> None:
        """Drop every cache."""


def has_custom(commands: Sequence[Command]) -> bool:
    """Return whether any of the commands, however deep, calls a game's own drawing code."""
    return any(
        isinstance(command, Custom)
        or (isinstance(command, Clipped) and has_custom(command.commands))
        or (isinstance(command, Offscreen) and has_custom(command.frame.commands))
        for command in commands
    )


def offscreen_side(px: float) -> int:
    """Round a length up, so that a back end is asked for only a few sizes of off-screen target."""
    return math.ceil(px / _OFFSCREEN_STEP_PX) * _OFFSCREEN_STEP_PX


def overlap(area: Area, size: Size) -> Area | None:
    """Return the part of `area` that lies on a target of `size`, or None if there is none."""
    left, top = max(area[0], 0), max(area[1], 0)
    right, bottom = min(area[0] + area[2], size[0]), min(area[1] + area[3], size[1])
    return (left, top, right - left, bottom - top) if right > left and bottom > top else None
