"""The page as a game's window. It turns the raw events of `page/input.js` into ours."""

import json
from collections import ChainMap
from collections.abc import Iterator
from typing import Any

from hoptick.app import App
from hoptick.app.frames import FULL_SCREEN_KEY
from hoptick.input.edits import EDIT_KEYS, ENDING_KEYS, Edit
from hoptick.input.events import KEYBOARD, Event, Exposed, FocusLost, Pointer, Unplugged
from hoptick.input.held import HeldControls
from hoptick.input.names import KEYS as KEY_NAMES
from hoptick.web import canvases
from hoptick.web.drawing import CanvasBackend
from hoptick.web.names import KEYS, MOUSE_BUTTONS, PAD_BUTTONS, PAD_TRIGGERS
from hoptick.web.touch import Layout, TouchButtons

_NOTCH_PX = 96
_SCROLLING_KEYS = ("space", "left", "right", "up", "down", "page up", "page down", "home", "end")
_LAST_LATIN = "\u024f"


class PageWindow:
    """`host` is the object that `page/start.js` makes."""

    def __init__(self, host: Any, app: App, backend: CanvasBackend) -> None:
        self._host, self._app, self._backend = host, app, backend
        self.fullscreen = False
        self._printed: dict[str, str] = {}
        self.layout = ChainMap({}, self._printed)
        """On a touch screen a hint names a button, and otherwise what is printed on a key."""
        self._held = HeldControls()
        self._touch = TouchButtons(app, self._held)
        self._touch_layout: Layout | None = None
        self._is_touched = self._is_typing = False
        self._pads: set[int] = set()
        self._scrolled_px = 0.0

    def events(self) -> list[Event]:
        raw = json.loads(self._host.input.take())
        return [event for each in raw for event in self._translate(each)]

    def takes_key(self, code: str, is_shortcut: bool) -> bool:
        """Return whether the browser must be kept from acting on a key as it usually does."""
        name = KEYS.get(code)
        if self._is_typing:
            return name in (*EDIT_KEYS, "tab", "up", "down")
        if name in (*_SCROLLING_KEYS, FULL_SCREEN_KEY):
            return True
        if name is None or is_shortcut:
            return False
        is_browsers = name == "tab" or (name[0] == "f" and name[1:].isdigit())
        return not is_browsers or bool(self._app.devices.bindings.meanings(name))

    def set_typing(self, typing: bool) -> None:
        if typing != self._is_typing:
            self._is_typing = typing
            self._host.input.setTyping(typing)

    def toggle_fullscreen(self) -> None:
        self.fullscreen = not self.fullscreen
        self._host.input.setFullScreen(self.fullscreen)

    def flip(self) -> None:
        self._host.canvas.carryOut(canvases.take_calls())
        layout = self._touch.layout() if self._is_touched else Layout(False, [])
        if layout != self._touch_layout:
            self._touch_layout = layout
            main_control = self._app.devices.labels.main_control
            labels = {main_control(each) or "": label for each, label in layout.buttons}
            # A hint behind a menu goes on naming the level's button.
            self.layout.maps[0] = {**self.layout.maps[0], **labels} if self._is_touched else {}
            self._host.touch.show(json.dumps(layout))

    def _translate(self, raw: list[Any]) -> Iterator[Event]:
        held = self._held
        match raw:
            case ["size", width, height]:
                if self._backend.fit(width, height):
                    yield Exposed()
            case ["key", code, down]:
                yield from self._key(KEYS.get(code), down)
            case ["printed", code, character]:
                self._note_layout(KEYS.get(code, ""), character)
            case ["edit", kind, text]:
                yield Edit(kind, text)
            case ["pointer", across, down, buttons]:
                width, height = self._backend.size
                yield Pointer(across * width, down * height)
                for bit, name in enumerate(MOUSE_BUTTONS):
                    yield from held.change(KEYBOARD, name, buttons >> bit & 1)
            case ["wheel", x, y]:
                yield from self._scroll(x, y)
            case ["pads", pads]:
                yield from self._read_pads(pads)
            case ["touched", is_touched]:
                self._is_touched = is_touched
                yield Exposed()
            case ["button", action, down]:
                yield from self._touch.press(action, down)
            case ["thumb", x, y]:
                yield from self._touch.steer(x, y)
            case ["full screen", is_on]:  # The browser has the last word, and its own ways out.
                self._app.full_screen = self.fullscreen = is_on
            case ["canvases lost"]:
                self._backend.forget()
                yield Exposed()
            case ["blur"]:
                self._touch.forget()
                yield from held.release()
                yield FocusLost()

    def _key(self, name: str | None, down: bool) -> Iterator[Event]:
        is_repeat = down and name is not None and (KEYBOARD, name) in self._held
        if is_repeat and self._is_typing and name in EDIT_KEYS and name not in ENDING_KEYS:
            yield Edit("key", name)
        yield from self._held.change(KEYBOARD, name, down)
        if name in ("left meta", "right meta") and not down:
            # macOS reports no release of a key while Command is held.
            for key in sorted(KEY_NAMES):
                yield from self._held.change(KEYBOARD, key, 0)

    def _note_layout(self, name: str, character: str) -> None:
        """As on the desktop, a key with no Latin letter goes by its US name."""
        if len(name) == len(character) == 1 and " " < character <= _LAST_LATIN:
            self._printed[name] = character.lower()

    def _scroll(self, x: float, y: float) -> Iterator[Event]:
        """Report each notch of the wheel as a tap. A touchpad's small moves add up to notches."""
        ways, px = (("up", "down"), y) if abs(y) >= abs(x) else (("left", "right"), x)
        self._scrolled_px = px + (self._scrolled_px if self._scrolled_px * px > 0 else 0)
        if notches := round(abs(self._scrolled_px) / _NOTCH_PX):
            self._scrolled_px = 0
        for strength in (1, 0) * notches:
            yield from self._held.change(KEYBOARD, f"wheel {ways[px > 0]}", strength)

    def _read_pads(self, pads: list[tuple[int, list[float], list[float]]]) -> Iterator[Event]:
        present = {number for number, _, _ in pads}
        for gone in sorted(self._pads - present):
            yield from self._held.release(gone)
            yield Unplugged(gone)
        self._pads = present
        for number, buttons, axes in pads:
            sticks = [*axes, 0, 0, 0, 0][:4]
            yield from self._held.move_axes(number, dict(enumerate(sticks + buttons[PAD_TRIGGERS])))
            for name, value in zip(PAD_BUTTONS, buttons, strict=False):
                yield from self._held.change(number, name, value > 0.5)
