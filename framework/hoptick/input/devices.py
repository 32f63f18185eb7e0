"""Turns keys and pad buttons into the actions of players."""

import itertools
from collections.abc import Hashable

from hoptick.input.bindings import Bindings
from hoptick.input.holds import MENU_ACTIONS
from hoptick.input.queue import InputQueue

KEYBOARD = "keyboard"


class Devices:
    """Feeds two queues: the menus', where everyone is player 0, and the level's.

    A pad takes a seat with its first press in a level: the first seat that no other pad and
    no set of keys has been used in. So a lone pad plays the first hero, and one that joins
    someone at the keyboard plays the second.
    """

    def __init__(self, bindings: Bindings, menus: InputQueue) -> None:
        self.bindings = bindings
        self._menus = menus
        self._level: InputQueue | None = None
        self._last_level: InputQueue | None = None  # releases must reach it even in a pause
        self._players = 1
        self._down: dict[tuple[Hashable, str], float] = {}
        self._seats: dict[Hashable, int] = {}
        self._typed: set[int] = set()

    def new_level(self, players: int) -> None:
        """Free the seats for a level of this many players. Two or more pads keep theirs."""
        self._players = players
        self._typed.clear()
        if len(self._seats) < 2:
            self._seats.clear()

    def seat_like(self, other: "Devices") -> None:
        """Give each pad the player that it has in `other`."""
        self._seats, self._typed = dict(other._seats), set(other._typed)

    def connect(self, level: InputQueue | None) -> None:
        """Send input to this level from now on, or with None, such as in a pause, to none.

        What is held carries over, except the press that chose a menu item.
        """
        if level is not self._level:
            self._level, self._last_level = level, level or self._last_level
            for (device, control), strength in self._down.items():
                if control not in self.bindings.controls("confirm"):
                    self._to_level(device, control, strength)

    def change(self, device: Hashable, control: str, strength: float) -> None:
        """A key, button or direction of a stick moved. A strength of 0 is a release."""
        source = device, control
        if strength:
            self._down[source] = strength
            for _, action in self.bindings.meanings(control):
                self._menus.press(0, action, source, strength)
            self._to_level(device, control, strength)
        elif self._down.pop(source, None):
            self._menus.release(source)
            if self._last_level is not None:
                self._last_level.release(source)

    def holds(self, device: Hashable, control: str) -> bool:
        return (device, control) in self._down

    def is_down(self, control: str) -> bool:
        """Whether any device holds it."""
        return any(each == control for _, each in self._down)

    def unplug(self, device: Hashable) -> None:
        self.release_all(device)
        self._seats.pop(device, None)

    def release_all(self, device: Hashable | None = None) -> None:
        for each, control in tuple(self._down):
            if device in (None, each):
                self.change(each, control, 0)

    def _to_level(self, device: Hashable, control: str, strength: float) -> None:
        if self._level is None:
            return
        meanings = self.bindings.meanings(control)
        meanings = [each for each in meanings if each[1] in self._level.exclusive] or meanings
        for player, action in meanings:
            if device != KEYBOARD:
                player = self._seat(device)
            elif action not in MENU_ACTIONS:
                self._typed.add(player)
            if player < self._players:
                self._level.press(player, action, (device, control), strength)

    def _seat(self, pad: Hashable) -> int:
        if self._players == 1:
            return 0
        if pad not in self._seats:
            taken = {*self._seats.values(), *self._typed}
            free = next(seat for seat in itertools.count() if seat not in taken)
            self._seats[pad] = min(free, self._players - 1)
        return self._seats[pad]
