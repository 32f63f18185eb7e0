"""Turns keys, pad buttons and the mouse into menu commands."""

from typing import Any, cast

from hoptick.app.ui.style import MenuStyle
from hoptick.input import Bindings, Devices
from hoptick.waits import Signal, Wait, race, seconds, tick
from hoptick.world import World

DIRECTIONS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
_STICK = tuple(f"pad stick {way}" for way in DIRECTIONS)

# These work whatever the bindings are, so that no rebinding can put a menu out of reach.
_FIXED = {
    **{f"{device}{way}": way for way in DIRECTIONS for device in ("", "pad ", "pad stick ")},
    **dict.fromkeys(("return", "keypad enter", "pad a"), "confirm"),
    **dict.fromkeys(("escape", "pad b", "mouse right"), "back"),
    "pad start": "pause",
    "mouse left": "click",
    "wheel up": "scroll up",
    "wheel down": "scroll down",
}
_BOUND = ("confirm", "back", *DIRECTIONS, "pause")


def command_of(control: str, bindings: Bindings) -> str | None:
    """What a key or button tells a menu to do, if anything."""
    actions = [action for _, action in bindings.meanings(control)]
    return _FIXED.get(control) or next((each for each in _BOUND if each in actions), None)


class MenuInput:
    """The presses and mouse movements that an app passes on to its menus."""

    def __init__(self, ui: World, devices: Devices) -> None:
        self.ui, self.devices = ui, devices
        self.pressed = Signal[tuple[str, tuple[float, float]]]("a key or button")
        """Gives each key or button as it goes down, with the mouse's position at that moment."""
        self.pointer_moved = Signal[None]("the mouse to move")

    @property
    def pointer(self) -> tuple[float, float]:
        """The latest position of the mouse in `ui`, even between two ticks."""
        return self.ui.camera.to_world(*self.ui.input.pointer)


class Navigator:
    """Turns input into menu commands, and repeats a direction while it is held."""

    def __init__(self, menu_input: MenuInput, style: MenuStyle) -> None:
        self._input, self._devices, self._style = menu_input, menu_input.devices, style
        self._presses = aiter(menu_input.pressed)
        self.pointer = menu_input.ui.pointer
        """Where in the menus' world the mouse was for the last command."""
        self._held: str | None = None
        self._delay = 0.0

    async def next(self) -> str:
        """Wait for the next command.

        It is a direction, "confirm", "back", "pause", "click", "scroll up", "scroll down" or
        "point".
        """
        while True:
            command = await self._wait()
            if command is not None:
                # Presses arrive between ticks. Acting on one within its tick keeps the same
                # press from also counting as an action for whoever waits after the menu.
                await tick()
                return command

    async def _wait(self) -> str | None:
        next_press = cast("Wait[Any]", anext(self._presses))
        waits: list[Wait[Any]] = [next_press, self._input.pointer_moved]
        if self._held:
            waits.append(seconds(self._delay))
        place, press = await race(*waits)
        if place == 1:  # The mouse moved.
            self.pointer = self._input.pointer
            return "point"
        if place == 2:  # It is time to repeat the held direction.
            if not (self._held and self._devices.is_down(self._held)):
                self._held = None
                return None
            self._delay = self._style.repeat_seconds
            return command_of(self._held, self._devices.bindings)
        control, self.pointer = press
        if control in _STICK and self._held in _STICK and self._is_stick_drift(control):
            return None
        command = command_of(control, self._devices.bindings)
        self._held = control if command in DIRECTIONS else None
        self._delay = self._style.repeat_after_seconds
        return command

    def _is_stick_drift(self, control: str) -> bool:
        """Whether a stick that is still held one way has also strayed into another."""
        return control != self._held and self._devices.is_down(self._held or "")
