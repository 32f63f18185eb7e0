"""The names of keys and buttons as they are shown to the player."""

from collections.abc import Mapping

from hoptick.input.bindings import Bindings
from hoptick.input.names import is_pad

_DIRECTIONS = ("left", "right", "up", "down")
_IN_WORDS = {  # since many fonts have no arrows
    **{way: f"{way} arrow" for way in _DIRECTIONS},
    **{f"pad {way}": f"d-pad {way}" for way in _DIRECTIONS},
}


class KeyLabels:
    """Names the keys of a set of bindings as they are printed on the player's keyboard."""

    def __init__(self, bindings: Bindings) -> None:
        self.bindings = bindings
        """The keys and buttons of each action."""
        self.layout: Mapping[str, str] = {}
        """The character printed on each key, by key name. Other keys are shown by name."""
        self.on_pads: set[int] = set()
        """The players whose last press was on a pad."""

    def label(self, control: str) -> str:
        """Return the name to show, such as "Left arrow", or "Z" for "w" on a French keyboard."""
        name = self.layout.get(control) or _IN_WORDS.get(control) or control.removeprefix("pad ")
        capital = name.capitalize()
        return capital if len(capital) == len(name) else name  # or ß would become Ss

    def main_control(self, action: str, player: int = 0) -> str | None:
        """Return an action's first key, or its first button if the player is using a pad.

        It returns None if nothing is bound, and raises `GameError` for an unknown action.
        """
        own = self.bindings.controls(action, player) if player < self.bindings.players else ()
        keys = [each for each in own if not is_pad(each)]
        buttons = [each for each in (*own, *self.bindings.controls(action)) if is_pad(each)]
        controls = buttons + keys if player in self.on_pads else keys + buttons
        return controls[0] if controls else None
