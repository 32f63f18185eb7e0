"""The buttons of a touch screen: which are shown, and which key each one presses."""

from collections.abc import Iterator
from typing import NamedTuple

from hoptick.app import App
from hoptick.input.events import KEYBOARD, Control
from hoptick.input.held import HeldControls
from hoptick.input.holds import MENU_ACTIONS
from hoptick.input.names import is_pad
from hoptick.input.sticks import strength_of

_WAYS = ("left", "right", "up", "down")
_LABELS = {"confirm": "OK"}


class Layout(NamedTuple):
    has_pad: bool
    buttons: list[tuple[str, str]]
    """The action and the label of each."""


class TouchButtons:
    """Makes buttons for the first player's actions, of those that the game is using now."""

    def __init__(self, app: App, held: HeldControls) -> None:
        self._app, self._held = app, held
        self._pressed: dict[str, str | None] = {}
        """The control that each action that is down has pressed. Its keys may change meanwhile."""

    def layout(self) -> Layout:
        app, bindings = self._app, self._app.devices.bindings
        if app.menu is not None:
            used, has_pad = {"confirm", "back"}, True
        else:
            ours = app.run.world._controls.get(0) if app.run and app._listening else None
            used = {name for name, each in app.ui.controls()._buttons.items() if each._watchers}
            used.update(ours._asked_for if ours else ())
            has_pad = ours is not None or not used.isdisjoint(_WAYS)
            used -= {each for way in _WAYS for each in self._on_the_arrow(way)}
        buttons = []
        for action in bindings.actions:
            if action in used and action not in _WAYS and (control := self._control_of(action)):
                buttons.append(
                    (action, _LABELS.get(action) or action.replace("_", " ").capitalize())
                )
                used -= {other for _, other in bindings.meanings(control)}  # It does those too.
        return Layout(has_pad, buttons)

    def press(self, action: str, down: bool) -> Iterator[Control]:
        if down and action not in self._pressed:
            self._pressed[action] = self._control_of(action)
            yield from self._held.change(KEYBOARD, self._pressed[action], 1)
        elif not down:
            yield from self._held.change(KEYBOARD, self._pressed.pop(action, None), 0)

    def steer(self, x: float, y: float) -> Iterator[Control]:
        """A thumb is on the direction pad, at a position from -1 to 1 each way."""
        pushes = zip(_WAYS, ((-x, y), (x, y), (-y, x), (y, x)), strict=True)
        downs = [(strength_of(*push, held=way in self._pressed) > 0, way) for way, push in pushes]
        for down, way in sorted(downs):  # Releases come first.
            yield from self.press(way, down)

    def forget(self) -> None:
        """Note that every control has been released."""
        self._pressed.clear()

    def _on_the_arrow(self, way: str) -> set[str]:
        """Return the game's own actions for a direction, such as "west" on the left arrow.

        The direction pad presses that arrow. Beside a "jump" it would press both, so it does not.
        """
        run, meanings = self._app.run, self._app.devices.bindings.meanings(way)
        ours = run.world._controls.get(0) if run else None
        used = {
            name for player, name in meanings if not player and ours and name in ours._asked_for
        }
        return set() if "jump" in used else used.difference(_WAYS)

    def _control_of(self, action: str) -> str | None:
        """Return the control that does the least besides this action. The up arrow also jumps."""
        bindings = self._app.devices.bindings
        if action in _WAYS and self._on_the_arrow(action):
            return action

        def side_effects(control: str) -> tuple[int, bool]:
            meanings = {meaning for _, meaning in bindings.meanings(control)}
            return len(meanings.difference(MENU_ACTIONS, [action])), not is_pad(control)

        controls = [each for each in bindings.controls(action) if each != "mouse left"]
        return min(controls, key=side_effects, default=None)
