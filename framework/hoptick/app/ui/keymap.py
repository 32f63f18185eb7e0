"""The rules of rebinding, which make sure that every action keeps a key or button."""

from collections.abc import Mapping

from hoptick.input import Bindings
from hoptick.input.names import CONTROLS, is_pad

Changes = dict[str, dict[str, list[str]]]
"""For each player, counted from "1", the controls of the actions that differ from the game's."""

_MENUS_ONLY = ("confirm", "back")  # These may share keys with the level's actions.


def _kind(control: str) -> tuple[bool, bool]:
    """Tell keys, pad buttons and sticks apart, since a new control replaces only its own kind."""
    return is_pad(control), "stick" in control and not control.endswith("press")


class Keymap:
    """Changes a player's `bindings`, and compares them with the game's `defaults`."""

    def __init__(self, bindings: Bindings, defaults: Bindings) -> None:
        self.bindings, self.defaults = bindings, defaults
        first_controls: dict[bool, str] = {}
        for control in defaults.controls("pause"):
            first_controls.setdefault(is_pad(control), control)
        self.reserved = tuple(first_controls.values())
        """The first key and the first button that pause. They cannot be given to other actions."""

    def controls(self, action: str, player: int, pad: bool) -> list[str]:
        return [each for each in self.bindings.controls(action, player) if is_pad(each) == pad]

    def assign(self, action: str, control: str, player: int = 0) -> bool:
        """Make `control` the key or button of `action`, and take it from any other action.

        An action that would have nothing left gets the old control of `action` in exchange. If
        there is none to give, or `control` is reserved, change nothing and return False.
        """
        bindings, pad = self.bindings, is_pad(control)
        current = bindings.controls(action, player)
        old = [
            each for each in current if _kind(each) == _kind(control) and each not in self.reserved
        ]
        old.sort(key=lambda each: len(self._actions_using(each)))
        losers = [] if control in current else self._actions_using(control)
        left_without = [
            (who, what) for who, what in losers if self.controls(what, who, pad) == [control]
        ]
        if control in self.reserved or (left_without and not old):
            return False
        for who, what in losers:
            rest = [each for each in bindings.controls(what, who) if each != control]
            bindings.bind(what, rest + old[:1] if (who, what) in left_without else rest, who)
        kept = [each for each in current if each not in old]
        bindings.bind(action, [control, *kept], player)
        return True

    def reset(self, pad: bool) -> None:
        """Give every player the game's own keys again, or with `pad` its buttons."""
        for player, action in self._all_actions():
            default_controls = [
                each for each in self.defaults.controls(action, player) if is_pad(each) == pad
            ]
            others = self.controls(action, player, not pad)
            self.bindings.bind(
                action, others + default_controls if pad else default_controls + others, player
            )

    def store(self, changes: Changes) -> None:
        """Write the bindings that differ into `changes`. Keep its unknown players and actions."""
        for player, action in self._all_actions():
            controls = self.bindings.controls(action, player)
            if set(controls) != set(self.defaults.controls(action, player)):
                changes.setdefault(str(player + 1), {})[action] = list(controls)
            else:
                changes.get(str(player + 1), {}).pop(action, None)

    def load(self, changes: Mapping[str, Mapping[str, list[str]]]) -> list[str]:
        """Apply saved changes, and return the names in them that are not keys or buttons."""
        unknown_names = []
        for player, action in self._all_actions():
            given = [
                each.strip().lower() for each in changes.get(str(player + 1), {}).get(action, ())
            ]
            unknown_names += [each for each in given if each not in CONTROLS]
            controls = [each for each in given if each in CONTROLS]
            devices = set(map(is_pad, controls))
            default_controls = self.defaults.controls(action, player)
            controls += [each for each in default_controls if is_pad(each) not in devices]
            if (player, action) == (0, "pause"):
                controls += self.reserved
            self.bindings.bind(action, dict.fromkeys(controls), player)
        return unknown_names

    def _actions_using(self, control: str) -> list[tuple[int, str]]:
        return [each for each in self.bindings.meanings(control) if each[1] not in _MENUS_ONLY]

    def _all_actions(self) -> list[tuple[int, str]]:
        players = range(self.bindings.players)
        return [(player, action) for player in players for action in self.bindings.actions]
