"""From SDL's events to ours."""

import contextlib
import math
import string
from collections.abc import Iterable, Iterator

import pygame
from pygame._sdl2 import controller

from hoptick.backend.events import (
    KEYBOARD,
    Control,
    Event,
    Exposed,
    FocusLost,
    Pointer,
    Quit,
    Unplugged,
)

PRESS_AT, RELEASE_AT = 0.3, 0.2
"""How far a stick or trigger must go to be pressed, and come back to be released."""
_FULL_AT = 0.9  # worn sticks never reach their end
_STEPS = 16
_AXIS_END = 32767


def _from(first: int, names: Iterable[str]) -> dict[int, str]:
    return dict(enumerate(names, first))


# SDL's scancodes are the usage numbers of the USB keyboard page.
KEYS = {
    **_from(4, [*string.ascii_lowercase, *"1234567890"]),
    **_from(40, ["return", "escape", "backspace", "tab", "space", *"-=[]\\\\;'`,./", "caps lock"]),
    **_from(58, [f"f{number}" for number in range(1, 13)]),
    **_from(70, ["print screen", "scroll lock", "pause", "insert", "home", "page up", "delete"]),
    **_from(77, ["end", "page down", "right", "left", "down", "up", "num lock"]),
    **_from(84, [f"keypad {key}" for key in (*"/*-+", "enter", *"1234567890.")]),
    101: "menu",
    **_from(224, ["left ctrl", "left shift", "left alt", "left meta"]),
    **_from(228, ["right ctrl", "right shift", "right alt", "right meta"]),
}
MOUSE_BUTTONS = _from(pygame.BUTTON_LEFT, ["mouse left", "mouse middle", "mouse right"])
PAD_BUTTONS = {
    **_from(pygame.CONTROLLER_BUTTON_A, ["pad a", "pad b", "pad x", "pad y", "pad back"]),
    pygame.CONTROLLER_BUTTON_START: "pad start",
    pygame.CONTROLLER_BUTTON_LEFTSTICK: "pad stick press",
    pygame.CONTROLLER_BUTTON_RIGHTSTICK: "pad right stick press",
    pygame.CONTROLLER_BUTTON_LEFTSHOULDER: "pad left shoulder",
    pygame.CONTROLLER_BUTTON_RIGHTSHOULDER: "pad right shoulder",
    **_from(pygame.CONTROLLER_BUTTON_DPAD_UP, ["pad up", "pad down", "pad left", "pad right"]),
}
PAD_AXES = {
    pygame.CONTROLLER_AXIS_LEFTX: {-1: "pad stick left", 1: "pad stick right"},
    pygame.CONTROLLER_AXIS_LEFTY: {-1: "pad stick up", 1: "pad stick down"},
    pygame.CONTROLLER_AXIS_RIGHTX: {-1: "pad right stick left", 1: "pad right stick right"},
    pygame.CONTROLLER_AXIS_RIGHTY: {-1: "pad right stick up", 1: "pad right stick down"},
    pygame.CONTROLLER_AXIS_TRIGGERLEFT: {1: "pad left trigger"},
    pygame.CONTROLLER_AXIS_TRIGGERRIGHT: {1: "pad right trigger"},
}
_EXPOSING = (pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED, pygame.WINDOWRESTORED)


class Translator:
    """Reports only changes, and releases all that is held before `FocusLost` or `Unplugged`."""

    def __init__(self) -> None:
        self._held: dict[tuple[str | int, str], float] = {}
        self._pads: dict[int, controller.Controller] = {}

    def translate(self, event: pygame.Event) -> Iterator[Event]:
        kind = event.type
        if kind in (pygame.KEYDOWN, pygame.KEYUP):
            yield from self._change(KEYBOARD, KEYS.get(event.scancode), kind == pygame.KEYDOWN)
        elif kind == pygame.MOUSEMOTION:
            yield Pointer(*event.pos)
        elif kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            if name := MOUSE_BUTTONS.get(event.button):
                yield Pointer(*event.pos)
                yield from self._change(KEYBOARD, name, kind == pygame.MOUSEBUTTONDOWN)
        elif kind == pygame.MOUSEWHEEL and event.y:
            for strength in 1, 0:
                yield Control(KEYBOARD, "wheel up" if event.y > 0 else "wheel down", strength)
        elif kind in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP):
            down = kind == pygame.CONTROLLERBUTTONDOWN
            yield from self._change(event.instance_id, PAD_BUTTONS.get(event.button), down)
        elif kind == pygame.CONTROLLERAXISMOTION:
            yield from self._tilt(event.instance_id, event.axis, event.value / _AXIS_END)
        elif kind == pygame.CONTROLLERDEVICEADDED:
            with contextlib.suppress(pygame.error, RuntimeError):  # it is gone again already
                pad = controller.Controller(event.device_index)
                self._pads[pad.as_joystick().get_instance_id()] = pad
        elif kind == pygame.CONTROLLERDEVICEREMOVED:
            if event.instance_id in self._pads:
                self._pads.pop(event.instance_id).quit()
            yield from self._release(event.instance_id)
            yield Unplugged(event.instance_id)
        elif kind == pygame.WINDOWFOCUSLOST:
            yield from self._release(None)
            yield FocusLost()
        elif kind in _EXPOSING:
            yield Exposed()
        elif kind in (pygame.QUIT, pygame.WINDOWCLOSE):
            yield Quit()

    def close(self) -> None:
        while self._pads:
            self._pads.popitem()[1].quit()

    def _change(self, device: str | int, name: str | None, strength: float) -> Iterator[Control]:
        if name is not None and self._held.get((device, name), 0) != strength:
            if strength:
                self._held[device, name] = strength
            else:
                del self._held[device, name]
            yield Control(device, name, float(strength))

    def _tilt(self, device: int, axis: int, value: float) -> Iterator[Control]:
        # The side that is left comes first, so that both are never held at once.
        for sign, name in sorted(PAD_AXES.get(axis, {}).items(), key=lambda way: way[0] * value):
            strength = 0.0
            if sign * value > (RELEASE_AT if (device, name) in self._held else PRESS_AT):
                part = (sign * value - RELEASE_AT) / (_FULL_AT - RELEASE_AT)
                strength = min(math.ceil(part * _STEPS) / _STEPS, 1)
            yield from self._change(device, name, strength)

    def _release(self, only: int | None) -> Iterator[Control]:
        for device, name in tuple(self._held):
            if only in (None, device):
                yield from self._change(device, name, 0)
