"""What a window reports, as plain values."""

from dataclasses import dataclass
from typing import TypeAlias

KEYBOARD = "keyboard"


@dataclass(frozen=True, slots=True)
class Control:
    """A key, a button or one direction of a stick changed."""

    device: str | int
    """`KEYBOARD`, which includes the mouse, or the instance id of a pad."""
    name: str
    """One of `hoptick.input.names.CONTROLS`."""
    strength: float
    """From 0, released, to 1."""


@dataclass(frozen=True, slots=True)
class Pointer:
    """The mouse is here, in px of the window's surface."""

    x: float
    y: float


@dataclass(frozen=True, slots=True)
class Unplugged:
    device: int


@dataclass(frozen=True, slots=True)
class FocusLost:
    pass


@dataclass(frozen=True, slots=True)
class Exposed:
    """The window was resized or uncovered, and needs drawing."""


@dataclass(frozen=True, slots=True)
class Quit:
    pass


Event: TypeAlias = Control | Pointer | Unplugged | FocusLost | Exposed | Quit
