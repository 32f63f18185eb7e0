"""What a window reports, as plain values. An `Edit` comes only while a line is being typed."""

from dataclasses import dataclass
from typing import TypeAlias

from hoptick.input.devices import KEYBOARD as KEYBOARD
from hoptick.input.edits import Edit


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
    """The mouse moved to this position, in px of the window's surface."""

    x: float
    y: float


@dataclass(frozen=True, slots=True)
class Unplugged:
    """A pad was disconnected."""

    device: int


@dataclass(frozen=True, slots=True)
class FocusLost:
    """The window lost the keyboard focus."""


@dataclass(frozen=True, slots=True)
class Exposed:
    """The window was resized or uncovered, and needs drawing."""


@dataclass(frozen=True, slots=True)
class Quit:
    """The player closed the window."""


Event: TypeAlias = Control | Edit | Pointer | Unplugged | FocusLost | Exposed | Quit
