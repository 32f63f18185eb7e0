"""The game's window."""

import contextlib
import os
import sys
from pathlib import Path
from typing import Self

import pygame
from pygame._sdl2 import controller

from hoptick.backend import images
from hoptick.backend.devices import Translator
from hoptick.backend.events import Event
from hoptick.errors import GameError

_UNSEEN_DRIVERS = ("offscreen", "dummy", "evdev")
_ICON_PX = 64
_LEAST_SIZE = (160, 90)
_MOST_OF_DESKTOP = 0.9
_USUAL_REFRESH_RATE = 60


def has_display() -> bool:
    """Whether a window can open: one that is seen, or on a driver that SDL_VIDEODRIVER names."""
    chosen = bool(os.environ.get("SDL_VIDEODRIVER"))
    desktop = any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY"))
    if not (chosen or desktop or sys.platform in ("win32", "darwin")):
        return False
    was_ready = pygame.display.get_init()
    try:
        pygame.display.init()
    except pygame.error:
        return False
    usable = chosen or pygame.display.get_driver() not in _UNSEEN_DRIVERS
    if not (usable or was_ready):
        pygame.display.quit()
    return usable


class Window:
    """A resizable window, and the keyboard, mouse and pads that go with it."""

    def __init__(self, title: str, size: tuple[float, float], icon: Path | None = None) -> None:
        """It opens at `size`, or smaller if the desktop is."""
        picture = None if icon is None else images.cut(icon, None, (_ICON_PX, _ICON_PX))
        try:
            pygame.display.init()
            desktop = pygame.display.get_desktop_sizes()[0]
            fit = min(1, *(_MOST_OF_DESKTOP * desktop[axis] / size[axis] for axis in (0, 1)))
            size = round(size[0] * fit), round(size[1] * fit)
            self._window = pygame.Window(title, size, resizable=True)
            self._window.get_surface()
        except pygame.error as error:
            raise GameError(f"cannot open a window: {error}") from None
        self._window.minimum_size = min(size[0], _LEAST_SIZE[0]), min(size[1], _LEAST_SIZE[1])
        if picture is not None:
            self._window.set_icon(picture)
        self.fullscreen = False
        self._translator = Translator()
        pygame.key.stop_text_input()  # or a held letter may open the system's accent picker

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def surface(self) -> pygame.Surface:
        """What to draw on. Ask again for each frame: a resize replaces it."""
        return self._window.get_surface()

    @property
    def layout(self) -> dict[str, str]:
        """The character on each key of the player's keyboard. It is kept up to date."""
        return self._translator.layout

    @property
    def refresh_rate(self) -> int:
        """Frames a second of the fastest display, or 60 if none says."""
        try:
            return max(pygame.display.get_desktop_refresh_rates()) or _USUAL_REFRESH_RATE
        except pygame.error:
            return _USUAL_REFRESH_RATE

    def flip(self) -> None:
        """Show what was drawn. It does not wait for the display."""
        with contextlib.suppress(pygame.error):  # resized since it was drawn: Exposed follows
            self._window.flip()

    def toggle_fullscreen(self) -> None:
        self.fullscreen = not self.fullscreen
        if self.fullscreen:
            self._window.set_fullscreen(desktop=True)
        else:
            self._window.set_windowed()

    def events(self) -> list[Event]:
        """All that has happened since the last call, in order."""
        found = [ours for event in pygame.event.get() for ours in self._translator.translate(event)]
        return [*found, *self._translator.settle()]

    def close(self) -> None:
        self._translator.close()
        controller.quit()
        self._window.destroy()
        pygame.display.quit()
