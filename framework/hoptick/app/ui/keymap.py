"""The rules of rebinding, under which no action is ever left out of reach."""

from collections.abc import Mapping

from hoptick.input import Bindings
from hoptick.input.names import CONTROLS, is_pad

Changes = dict[str, dict[str, list[str]]]
"""For each player, counted from "1", the controls of the actions that differ from the game's."""

_MENUS_ONLY = ("confirm", "back")  # they share keys with the level's actions and do no harm


def _kind(control: str) -> tuple[bool, bool]:
    """A new button takes the place of buttons, but leaves the stick working."""
    return is_pad(control), "stick" in control and not control.endswith("press")


class Keymap:
    """Changes `bindings`, and knows the game's own `defaults`."""

    def __init__(self, bindings: Bindings, defaults: Bindings) -> None:
        self.bindings, self.defaults = bindings, defaults
        pause = defaults.controls("pause")
        self.reserved = tuple({is_pad(each): each for each in reversed(pause)}.values())[::-1]
        """The first key and the first button that pause. They always will."""

    def of(self, action: str, player: int, pad: bool) -> list[str]:
        return [each for each in self.bindings.controls(action, player) if is_pad(each) == pad]

    def assign(self, action: str, control: str, player: int = 0) -> bool:
        """Make `control` the key or button of `action`, and take it from any other action.

        One that would have nothing left gets the old control in exchange. If there is none to
        give, or `control` is reserved, nothing changes and the answer is False.
        """
        bindings, pad = self.bindings, is_pad(control)
        had = bindings.controls(action, player)
        old = [each for each in had if _kind(each) == _kind(control) and each not in self.reserved]
        old.sort(key=lambda each: len(self._users(each)))
        losers = [] if control in had else self._users(control)
        bare = [(who, what) for who, what in losers if self.of(what, who, pad) == [control]]
        if control in self.reserved or (bare and not old):
            return False
        for who, what in losers:
            rest = [each for each in bindings.controls(what, who) if each != control]
            bindings.bind(what, rest + old[:1] if (who, what) in bare else rest, who)
        kept = [each for each in had if each not in old]
        bindings.bind(action, [control, *kept], player)
        return True

    def reset(self, pad: bool) -> None:
        """Give every player the game's own keys again, or with `pad` its buttons."""
        for player, action in self._slots():
            usual = [each for each in self.defaults.controls(action, player) if is_pad(each) == pad]
            others = self.of(action, player, not pad)
            self.bindings.bind(action, others + usual if pad else usual + others, player)

    def store(self, changes: Changes) -> None:
        """Bring `changes` up to date. What it says of unknown players and actions stays."""
        for player, action in self._slots():
            controls = self.bindings.controls(action, player)
            if set(controls) != set(self.defaults.controls(action, player)):
                changes.setdefault(str(player + 1), {})[action] = list(controls)
            else:
                changes.get(str(player + 1), {}).pop(action, None)

    def load(self, changes: Mapping[str, Mapping[str, list[str]]]) -> list[str]:
        """Apply stored changes, and give the names in them that are no key or button."""
        strange = []
        for player, action in self._slots():
            given = [
                each.strip().lower() for each in changes.get(str(player + 1), {}).get(action, ())
            ]
            strange += [each for each in given if each not in CONTROLS]
            controls = [each for each in given if each in CONTROLS]
            devices = set(map(is_pad, controls))
            usual = self.defaults.controls(action, player)
            controls += [each for each in usual if is_pad(each) not in devices]
            if (player, action) == (0, "pause"):
                controls += self.reserved
            self.bindings.bind(action, dict.fromkeys(controls), player)
        return strange

    def _users(self, control: str) -> list[tuple[int, str]]:
        return [each for each in self.bindings.meanings(control) if each[1] not in _MENUS_ONLY]

    def _slots(self) -> list[tuple[int, str]]:
        players = range(self.bindings.players)
        return [(player, action) for player in players for action in self.bindings.actions]
