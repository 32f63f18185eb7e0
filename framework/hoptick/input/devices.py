"""Turns keys and pad buttons into the actions of players."""

import itertools
from collections.abc import Hashable

from hoptick.input.bindings import Bindings
from hoptick.input.holds import MENU_ACTIONS
from hoptick.input.labels import KeyLabels
from hoptick.input.names import is_mouse
from hoptick.input.queue import InputQueue

KEYBOARD = "keyboard"

Source = tuple[Hashable, str]
"""A device, and one of its keys or buttons."""


class Devices:
    """Sends the state of the keyboard, mouse and pads to the menus and to the current level.

    In the menus, every device is player 0. In a level, a pad's first press assigns it to the first
    player who has no pad and has not used the keyboard. So a lone pad plays the first hero, and a
    pad that joins someone at the keyboard plays the second.
    """

    def __init__(self, bindings: Bindings, menus: InputQueue) -> None:
        self.bindings: Bindings = bindings
        """The keys and buttons of each action."""
        self.labels = menus.labels = KeyLabels(bindings)
        """The names of keys and buttons, as they should be shown to the player."""
        self._menus = menus
        self._level: InputQueue | None = None
        self._is_replaying = False  # The level takes its input from a recording.
        self._players = 1
        self._down: dict[Source, float] = {}
        # The levels that each held key was sent to. Its release must reach even a paused one.
        self._reached: dict[Source, set[InputQueue]] = {}
        self._for_menus: set[Source] = set()
        self._pad_players: dict[Hashable, int] = {}
        self._keyboard_players: set[int] = set()

    def _new_level(self, players: int) -> None:
        """Prepare for a level with this many players. A lone pad is assigned afresh."""
        self._players = players
        self._keyboard_players.clear()
        if len(self._pad_players) < 2:
            self._pad_players.clear()

    def _copy_players(self, other: "Devices") -> None:
        """Give each pad the player that it has in `other`."""
        self._pad_players, self._keyboard_players = (
            dict(other._pad_players),
            set(other._keyboard_players),
        )

    def _connect(self, level: InputQueue | None) -> None:
        """Send input to this level from now on, or to no level if it is None, as in a pause.

        Keys that are down carry over as held, without counting as a new press. Keys that were
        pressed for the menus do not reach the level at all.
        """
        if level is self._level:
            return
        if (left := self._level) is not None:
            left._drop_presses()  # such as the one that opened a menu
            self._for_menus = {source for source in self._for_menus if not left._is_held(source)}
        self._level = level
        for source, strength in self._down.items():
            self._to_level(source, strength, carried=True)

    def _change(
        self, device: Hashable, control: str, strength: float, *, for_menus: bool = False
    ) -> None:
        """A key, button or direction of a stick moved. A strength of 0 is a release.

        A press that is `for_menus` reaches only a level that is listening now, and that takes it
        before a menu opens.
        """
        source, click = (device, control), is_mouse(control)
        if strength:
            is_new = source not in self._down
            self._down[source] = strength
            for _, action in () if self._typing else self.bindings.meanings(control):
                self._menus.press(0, action, source, strength, click=click)
            if click and is_new:
                self._menus._press_mouse(control, source)
            self._to_level(source, strength, carried=not is_new)
            if is_new and for_menus:
                self._for_menus.add(source)
            if is_new and (self._level is None or self._players == 1):
                self._note_device(0, device)
        elif self._down.pop(source, None):
            self._for_menus.discard(source)
            for queue in self._menus, *self._reached.pop(source, ()):
                queue.release(source, click=click)

    @property
    def _typing(self) -> InputQueue | None:
        """The queue of the world in which a line of text is open. The menus come first."""
        queues = self._menus, None if self._is_replaying else self._level
        return next((each for each in queues if each and each._lines), None)

    def _is_held(self, device: Hashable, control: str) -> bool:
        return (device, control) in self._down

    def is_down(self, control: str) -> bool:
        """Return whether a key or button, such as "space", is held on any device."""
        return any(each == control for _, each in self._down)

    def _unplug(self, device: Hashable) -> None:
        self._release_all(device)
        self._pad_players.pop(device, None)

    def _release_all(self, device: Hashable | None = None) -> None:
        for each, control in tuple(self._down):
            if device in (None, each):
                self._change(each, control, 0)

    def _to_level(self, source: Source, strength: float, *, carried: bool) -> None:
        level, (device, control) = self._level, source
        if level is None or (source in self._for_menus and not level._is_held(source)):
            return
        self._reached.setdefault(source, set()).add(level)
        click = is_mouse(control) and not carried
        if click:
            level._press_mouse(control, source)
        meanings = () if self._typing else self.bindings.meanings(control)
        meanings = [each for each in meanings if each[1] in level.exclusive] or meanings
        for player, action in meanings:
            if device != KEYBOARD:
                player = self._player_of(device)
            elif action not in MENU_ACTIONS:
                self._keyboard_players.add(player)
            if player < self._players:
                level.press(player, action, source, strength, carried=carried, click=click)
                if not carried:
                    self._note_device(player, device)

    def _note_device(self, player: int, device: Hashable) -> None:
        if device == KEYBOARD:
            self.labels.on_pads.discard(player)
        else:
            self.labels.on_pads.add(player)

    def _player_of(self, pad: Hashable) -> int:
        if self._players == 1:
            return 0
        if pad not in self._pad_players:
            taken = {*self._pad_players.values(), *self._keyboard_players}
            free = next(each for each in itertools.count() if each not in taken)
            self._pad_players[pad] = min(free, self._players - 1)
        return self._pad_players[pad]
