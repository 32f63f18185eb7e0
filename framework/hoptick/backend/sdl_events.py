"""Translates SDL's events into those of `hoptick.input.events`."""

import contextlib
from collections.abc import Iterator

import pygame
from pygame._sdl2 import controller

from hoptick.backend.keyboard import KEYS, numbered, read_layout
from hoptick.input.edits import EDIT_KEYS, ENDING_KEYS, Edit
from hoptick.input.events import (
    KEYBOARD,
    Control,
    Event,
    Exposed,
    FocusLost,
    Pointer,
    Quit,
    Unplugged,
)
from hoptick.input.held import HeldControls

_AXIS_END = 32767
_REPEAT_MS = 400, 35  # before a held key first repeats, and between repeats

MOUSE_BUTTONS = {
    **numbered(pygame.BUTTON_LEFT, ["mouse left", "mouse middle", "mouse right"]),
    **numbered(pygame.BUTTON_X1, ["mouse back", "mouse forward"]),
}
PAD_BUTTONS = {
    **numbered(pygame.CONTROLLER_BUTTON_A, ["pad a", "pad b", "pad x", "pad y", "pad back"]),
    pygame.CONTROLLER_BUTTON_GUIDE: "pad guide",
    pygame.CONTROLLER_BUTTON_START: "pad start",
    pygame.CONTROLLER_BUTTON_LEFTSTICK: "pad stick press",
    pygame.CONTROLLER_BUTTON_RIGHTSTICK: "pad right stick press",
    pygame.CONTROLLER_BUTTON_LEFTSHOULDER: "pad left shoulder",
    pygame.CONTROLLER_BUTTON_RIGHTSHOULDER: "pad right shoulder",
    **numbered(pygame.CONTROLLER_BUTTON_DPAD_UP, ["pad up", "pad down", "pad left", "pad right"]),
    **numbered(15, ["pad share", *(f"pad paddle {n}" for n in range(1, 5)), "pad touchpad"]),
}
_EXPOSE_EVENTS = (pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED, pygame.WINDOWRESTORED)


def _wheel_events(event: pygame.Event) -> Iterator[Control]:
    """Report each notch of the wheel as a tap. If a touchpad scrolls both ways, up or down wins."""
    if event.y:
        way = "up" if event.y > 0 else "down"
    elif event.x:
        way = "right" if event.x > 0 else "left"
    else:
        return
    for strength in (1, 0) * abs(event.y or event.x):
        yield Control(KEYBOARD, f"wheel {way}", strength)


def _is_paste(event: pygame.Event) -> bool:
    """Whether a key is Ctrl-V, Command-V or Shift-Insert. Windows reports AltGr as Ctrl and Alt."""
    is_latin = pygame.K_SPACE < event.key < 0x250
    if event.key == pygame.K_v or (event.scancode == pygame.KSCAN_V and not is_latin):
        has_command = event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI)
        return bool(has_command and not event.mod & pygame.KMOD_ALT)
    return bool(event.key == pygame.K_INSERT and event.mod & pygame.KMOD_SHIFT)


class Translator:
    """Translates a stream of SDL's events, and reports only the controls that change.

    It releases every held control before it reports `FocusLost` or `Unplugged`.
    """

    def __init__(self) -> None:
        self._held = HeldControls()
        self._axes: dict[int, dict[int, float]] = {}
        self._moved: dict[int, set[int]] = {}  # each pad's axes that `settle` has yet to report
        self._pads: list[controller.Controller] = []
        self._usual_repeat: tuple[int, int] | None = None  # It is set while a line is typed.
        self.layout = read_layout()
        """The character on each key. This one dict is kept up to date."""
        with contextlib.suppress(pygame.error, RuntimeError):  # the keyboard works without pads
            controller.init()
            for index in range(controller.get_count()):
                self._open_pad(index)

    def translate(self, event: pygame.Event) -> Iterator[Event]:
        kind = event.type
        if self.is_typing:
            yield from self._edits(event)
        if kind in (pygame.KEYDOWN, pygame.KEYUP):
            yield from self._held.change(KEYBOARD, KEYS.get(event.scancode), kind == pygame.KEYDOWN)
        elif kind == pygame.MOUSEMOTION:
            yield Pointer(*event.pos)
        elif kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            if name := MOUSE_BUTTONS.get(event.button):
                yield Pointer(*event.pos)
                yield from self._held.change(KEYBOARD, name, kind == pygame.MOUSEBUTTONDOWN)
        elif kind == pygame.MOUSEWHEEL:
            yield from _wheel_events(event)
        elif kind in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP):
            down = kind == pygame.CONTROLLERBUTTONDOWN
            if event.instance_id in self._moved:  # the stick moved first
                yield from self._report_axes(event.instance_id)
            yield from self._held.change(event.instance_id, PAD_BUTTONS.get(event.button), down)
        elif kind == pygame.CONTROLLERAXISMOTION:
            pad = event.instance_id
            if event.axis in self._moved.get(pad, ()):  # the pad's next report has begun
                yield from self._report_axes(pad)
            self._axes.setdefault(pad, {})[event.axis] = event.value / _AXIS_END
            self._moved.setdefault(pad, set()).add(event.axis)
        elif kind == pygame.CONTROLLERDEVICEADDED:
            self._open_pad(event.device_index)
        elif kind == pygame.CONTROLLERDEVICEREMOVED:
            self._pads = [pad for pad in self._pads if pad.get_init() and pad.attached()]
            self._axes.pop(event.instance_id, None)
            self._moved.pop(event.instance_id, None)
            yield from self._held.release(event.instance_id)
            yield Unplugged(event.instance_id)
        elif kind == pygame.WINDOWFOCUSLOST:
            self._axes.clear()
            self._moved.clear()
            yield from self._held.release()
            yield FocusLost()
        elif kind in (pygame.KEYMAPCHANGED, pygame.WINDOWFOCUSGAINED):
            self.layout.clear()
            self.layout.update(read_layout())
            yield Exposed()
        elif kind in _EXPOSE_EVENTS:
            yield Exposed()
        elif kind in (pygame.QUIT, pygame.WINDOWCLOSE):
            yield Quit()

    @property
    def is_typing(self) -> bool:
        return self._usual_repeat is not None

    def set_typing(self, typing: bool) -> None:
        """Begin or end reporting text, and with it the repeat of held keys."""
        if self._usual_repeat is not None and not typing:
            pygame.key.set_repeat(*self._usual_repeat)
            self._usual_repeat = None
        elif self._usual_repeat is None and typing and pygame.display.get_init():
            self._usual_repeat = pygame.key.get_repeat()
            pygame.key.set_repeat(*_REPEAT_MS)
            pygame.key.start_text_input()

    def settle(self) -> Iterator[Control]:
        """Report the sticks and triggers. Call it after each batch of events.

        A stick's two axes arrive as two events, and the first alone points the wrong way.
        """
        for pad in tuple(self._moved):
            yield from self._report_axes(pad)

    def close(self) -> None:
        with contextlib.suppress(pygame.error):  # a host may have closed its display
            self.set_typing(False)
        # pygame has one object for each pad, which a host program may hold too, so `quit` would
        # close the host's. A pad closes by itself when nobody holds it any more.
        self._pads.clear()

    def _edits(self, event: pygame.Event) -> Iterator[Edit]:
        """Report text, a paste, or a key's repeat. The key's first press is a `Control`."""
        if event.type == pygame.TEXTINPUT:
            yield Edit("text", event.text)
        elif event.type == pygame.TEXTEDITING:
            yield Edit("composing", event.text)
        elif event.type == pygame.KEYDOWN:
            name = KEYS.get(event.scancode, "")
            if _is_paste(event):
                with contextlib.suppress(pygame.error, UnicodeError):  # it holds no text
                    yield Edit("text", pygame.scrap.get_text())
            elif name in EDIT_KEYS and name not in ENDING_KEYS and (KEYBOARD, name) in self._held:
                yield Edit("key", name)

    def _open_pad(self, index: int) -> None:
        with contextlib.suppress(pygame.error, RuntimeError):  # it is no pad, or is gone again
            if (pad := controller.Controller(index)) not in self._pads:
                self._pads.append(pad)

    def _report_axes(self, pad: int) -> Iterator[Control]:
        del self._moved[pad]
        return self._held.move_axes(pad, self._axes[pad])
