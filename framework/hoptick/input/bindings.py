"""Key bindings: which keys and buttons trigger which actions."""

from collections.abc import Iterable, Mapping, Sequence

from hoptick.errors import GameError, unknown
from hoptick.input.names import CONTROLS

Keys = Mapping[str, str | Sequence[str]]

DEFAULT_KEYS: Keys = {
    "left": ("left", "a", "pad left", "pad stick left"),
    "right": ("right", "d", "pad right", "pad stick right"),
    "up": ("up", "w", "pad up", "pad stick up"),
    "down": ("down", "s", "pad down", "pad stick down"),
    "jump": ("space", "up", "w", "pad a"),
    "pause": ("escape", "p", "pad start"),
    "confirm": ("return", "space", "pad a"),
    "back": ("escape", "backspace", "pad b"),
}


class Bindings:
    """The keys and buttons that trigger each action, for each player.

        bindings = Bindings({"dash": ["x", "pad x"]})
        bindings.bind("jump", "z")

    Pass one mapping, or a list with one for each player. The first player's mapping adds to or
    replaces the default keys, and its pad buttons apply to every pad.
    """

    def __init__(self, players: Keys | Sequence[Keys] = ()) -> None:
        if isinstance(players, Mapping):
            players = [players]
        first, *others = players or [{}]
        layouts = [{**DEFAULT_KEYS, **first}, *others]
        self.actions = tuple(dict.fromkeys(action for keys in layouts for action in keys))
        """The name of every action that any player has."""
        self._players: list[dict[str, tuple[str, ...]]] = [{} for _ in layouts]
        for player, keys in enumerate(layouts):
            for action, controls in keys.items():
                self.bind(action, controls, player)

    @property
    def players(self) -> int:
        """The number of players who have their own set of keys."""
        return len(self._players)

    def controls(self, action: str, player: int = 0) -> tuple[str, ...]:
        """Return the names of a player's keys and buttons for an action.

        Players count from 0. It raises `GameError` for an unknown action.
        """
        return self._players[player].get(self._check(action), ())

    def bind(self, action: str, controls: str | Iterable[str], player: int = 0) -> None:
        """Replace a player's keys and buttons for an action.

        A key that is held now still releases its old action. It raises `GameError` for an unknown
        action, key or button.
        """
        given = [controls] if isinstance(controls, str | int) else list(controls)
        if not all(isinstance(each, str) for each in given):
            raise GameError(f'name the keys of {action!r} in text, such as "space", not {given!r}')
        names = [each.lower() for each in given]
        for name in names:
            if name not in CONTROLS:
                raise unknown(f"key or button for {action!r},", name, sorted(CONTROLS))
        self._players[player][self._check(action)] = tuple(names)

    def _check(self, action: str) -> str:
        if action not in self.actions:
            raise unknown("action", action, self.actions)
        return action

    def meanings(self, control: str) -> list[tuple[int, str]]:
        """Return each `(player, action)` that a key or button is bound to."""
        return [
            (player, action)
            for player, keys in enumerate(self._players)
            for action, controls in keys.items()
            if control in controls
        ]
