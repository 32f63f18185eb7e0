"""What keys and buttons are called when a player reads about them."""

from collections.abc import Mapping

from hoptick.input.bindings import Bindings
from hoptick.input.names import is_pad

_WAYS = ("left", "right", "up", "down")
_IN_WORDS = {  # since many fonts have no arrows
    **{way: f"{way} arrow" for way in _WAYS},
    **{f"pad {way}": f"d-pad {way}" for way in _WAYS},
}


class KeyLabels:
    """Names the keys of a set of bindings as they are printed on the player's keyboard."""

    def __init__(self, bindings: Bindings) -> None:
        self.bindings = bindings
        self.layout: Mapping[str, str] = {}
        """The character on each key, by the key's name. A key that it lacks goes by its name."""
        self.on_pads: set[int] = set()
        """The players whose last press was on a pad."""

    def label(self, control: str) -> str:
        """The name of one key or button, such as "Left arrow", or "Z" for "w" in France."""
        name = self.layout.get(control) or _IN_WORDS.get(control) or control.removeprefix("pad ")
        capital = name.capitalize()
        return capital if len(capital) == len(name) else name  # or ß would become Ss

    def main_control(self, action: str, player: int = 0) -> str | None:
        """The first key of an action, or its first button if the player is on a pad."""
        own = self.bindings.controls(action, player) if player < self.bindings.players else ()
        keys = [each for each in own if not is_pad(each)]
        buttons = [each for each in (*own, *self.bindings.controls(action)) if is_pad(each)]
        return next(iter(buttons + keys if player in self.on_pads else keys + buttons), None)
