"""Keeps track of what is held on a window's devices, so that only changes are reported."""

from collections.abc import Iterator, Mapping

from hoptick.input.events import Control
from hoptick.input.sticks import strength_of

# The axes are numbered as in SDL: x and y of the left stick, of the right one, and the triggers.
PAD_AXES = {
    0: {-1: "pad stick left", 1: "pad stick right"},
    1: {-1: "pad stick up", 1: "pad stick down"},
    2: {-1: "pad right stick left", 1: "pad right stick right"},
    3: {-1: "pad right stick up", 1: "pad right stick down"},
    4: {1: "pad left trigger"},
    5: {1: "pad right trigger"},
}
_OTHER_AXIS = {0: 1, 1: 0, 2: 3, 3: 2}


class HeldControls:
    """The strength of each control that is down. Each method yields the changes that it makes."""

    def __init__(self) -> None:
        self._held: dict[tuple[str | int, str], float] = {}

    def __contains__(self, source: tuple[str | int, str]) -> bool:
        return source in self._held

    def change(self, device: str | int, name: str | None, strength: float) -> Iterator[Control]:
        """Set one control. A `name` of None is a control that has no name, and is ignored."""
        if name is not None and self._held.get((device, name), 0) != strength:
            if strength:
                self._held[device, name] = strength
            else:
                del self._held[device, name]
            yield Control(device, name, float(strength))

    def move_axes(self, pad: int, axes: Mapping[int, float]) -> Iterator[Control]:
        """Set a pad's sticks and triggers, from their positions between -1 and 1."""
        ways = []
        for axis, names in PAD_AXES.items():
            across = axes.get(_OTHER_AXIS[axis], 0) if axis in _OTHER_AXIS else 0
            for sign, name in names.items():
                held = (pad, name) in self._held
                ways.append((strength_of(sign * axes.get(axis, 0), across, held=held), name))
        # Releases come first, so that opposite ways are never held at once. Then comes the
        # strongest way, which is the one that a menu follows.
        for strength, name in sorted(ways, key=lambda way: (way[0] > 0, -way[0])):
            yield from self.change(pad, name, strength)

    def release(self, only: str | int | None = None) -> Iterator[Control]:
        """Release all that is held on one device, or on every device."""
        for device, name in tuple(self._held):
            if only in (None, device):
                yield from self.change(device, name, 0)
