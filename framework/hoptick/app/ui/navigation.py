"""Keys, pads and the mouse, as a menu understands them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, cast

from hoptick.input import Bindings
from hoptick.waits import Wait, race, seconds, tick

if TYPE_CHECKING:
    from hoptick.app.app import App

WAYS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
_STICK = tuple(f"pad stick {way}" for way in WAYS)

# These work whatever the bindings are, so that no rebinding can put a menu out of reach.
_FIXED = {
    **{f"{device}{way}": way for way in WAYS for device in ("", "pad ", "pad stick ")},
    **dict.fromkeys(("return", "keypad enter", "pad a"), "confirm"),
    **dict.fromkeys(("escape", "pad b", "mouse right"), "back"),
    "pad start": "pause",
    "mouse left": "click",
    "wheel up": "scroll up",
    "wheel down": "scroll down",
}
_BOUND = ("confirm", "back", *WAYS, "pause")


def command_of(control: str, bindings: Bindings) -> str | None:
    """What a key or button tells a menu to do, if anything."""
    actions = [action for _, action in bindings.meanings(control)]
    return _FIXED.get(control) or next((each for each in _BOUND if each in actions), None)


class Navigator:
    """Gives each command from now on. It sleeps unless a direction is held."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._presses = aiter(app._presses)
        self.pointer = app.ui.pointer
        """Where in the menus' world the mouse was for the last command."""
        self._held: str | None = None
        self._delay = 0.0

    async def next(self) -> str:
        """A way, "confirm", "back", "pause", "click", "scroll up", "scroll down" or "point"."""
        while True:
            command = await self._wait()
            if command is not None:
                # Presses arrive between ticks. Acting on one within its tick keeps the same
                # press from also counting as an action for whoever waits after the menu.
                await tick()
                return command

    async def _wait(self) -> str | None:
        app = self._app
        waits: list[Wait[Any]] = [cast("Wait[Any]", anext(self._presses)), app._pointer_moved]
        place, press = await race(*waits, *([seconds(self._delay)] if self._held else []))
        if place == 1:
            self.pointer = app.ui.camera.to_world(*app.ui.input.pointer)
            return "point"
        if place == 2:
            if not (self._held and app.devices.is_down(self._held)):
                self._held = None
                return None
            self._delay = app.style.repeat_seconds
            return command_of(self._held, app.devices.bindings)
        control, self.pointer = press
        if control in _STICK and self._held in _STICK and self._is_leaning(control):
            return None
        command = command_of(control, app.devices.bindings)
        self._held = control if command in WAYS else None
        self._delay = app.style.repeat_after_seconds
        return command

    def _is_leaning(self, control: str) -> bool:
        """Whether a stick that is pushed one way has only strayed into another."""
        return control != self._held and self._app.devices.is_down(self._held or "")
