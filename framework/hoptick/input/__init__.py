"""Input as named actions. Devices, tests and replays all feed a world one snapshot a tick."""

from hoptick.input.bindings import Bindings
from hoptick.input.controls import Button, Controls
from hoptick.input.devices import Devices
from hoptick.input.edits import Edit
from hoptick.input.queue import NO_INPUT, Held, InputQueue, Result, Snapshot

__all__ = [
    "NO_INPUT",
    "Bindings",
    "Button",
    "Controls",
    "Devices",
    "Edit",
    "Held",
    "InputQueue",
    "Result",
    "Snapshot",
]
