"""The game's window."""

import contextlib
import os
import sys
from pathlib import Path
from typing import Self

import pygame
from pygame._sdl2 import controller

from hoptick.backend.gpu import GpuBackend
from hoptick.backend.raster import Rasterizer
from hoptick.backend.sdl import Sdl
from hoptick.backend.sdl_events import Translator
from hoptick.errors import GameError
from hoptick.input.events import Event, Exposed, Pointer
from hoptick.rendering import RendererName
from hoptick.rendering.images import FileImage

_UNSEEN_DRIVERS = ("offscreen", "dummy", "evdev")
_ICON_PX = 64
_MIN_SIZE = (160, 90)
_MAX_OF_DESKTOP = 0.9
_USUAL_REFRESH_RATE = 60
_BEHIND_VSYNC = 0.98  # of a frame: a display's true rate may be a little above the one it reports
_RESETS = (pygame.RENDER_TARGETS_RESET, pygame.RENDER_DEVICE_RESET)


def has_display() -> bool:
    """Return whether a window can open on a display, or on the driver in SDL_VIDEODRIVER."""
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

    gpu: GpuBackend | None = None
    """What draws in this window, unless that is done in software."""
    is_ours = True
    on_surface = True
    """Whether the frame is drawn on `surface`. Whoever draws through `gpu` sets it to False."""

    def __init__(
        self,
        title: str,
        size: tuple[float, float],
        icon: Path | None = None,
        renderer: RendererName | None = "software",
    ) -> None:
        """Open a window of `size` px, or a smaller one if the desktop is smaller.

        With `renderer=None` it uses the GPU if there is a real one. Raises `GameError` if it
        cannot open, or if "gpu" is asked for and there is none.
        """
        self._sdl = Sdl()
        icon_size = _ICON_PX, _ICON_PX
        picture = None if icon is None else Rasterizer().surface(FileImage(icon, None, icon_size))
        # Windows would otherwise stretch the window's pixels on a dense display.
        os.environ.setdefault("SDL_WINDOWS_DPI_SCALING", "1")
        os.environ.setdefault("SDL_IME_SHOW_UI", "1")  # or Windows hides an input method's choices
        try:
            pygame.display.init()
            desktop = pygame.display.get_desktop_sizes()[0]
            fit = min(1, *(_MAX_OF_DESKTOP * desktop[axis] / size[axis] for axis in (0, 1)))
            size = round(size[0] * fit), round(size[1] * fit)
            if renderer != "software":
                self._open_on_gpu(title, size, insist=renderer == "gpu")
            if self.gpu is None:
                self._window = pygame.Window(title, size, resizable=True)
                self._window.get_surface()
        except pygame.error as error:
            raise GameError(f"cannot open a window: {error}") from None
        self._spare = pygame.Surface((0, 0))
        self._window.minimum_size = min(size[0], _MIN_SIZE[0]), min(size[1], _MIN_SIZE[1])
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
        """The surface to draw on in software. Ask again for each frame: a resize replaces it."""
        if self.gpu is None:
            return self._window.get_surface()
        if self._spare.size != self._window.size:
            self._spare = pygame.Surface(self._window.size, 0, 32)
        return self._spare

    @property
    def size(self) -> tuple[int, int]:
        """The size of the frame in px. `Pointer` events are measured in these too."""
        return self.surface.size if self.gpu is None or self.on_surface else self.gpu.size

    @property
    def layout(self) -> dict[str, str]:
        """The character on each key of the player's keyboard. It is kept up to date."""
        return self._translator.layout

    @property
    def refresh_rate(self) -> int:
        """The frames a second of the window's display, or 60 if the display does not say."""
        try:
            rates = pygame.display.get_desktop_refresh_rates()
            return rates[self._sdl.display_of(self._window)] or _USUAL_REFRESH_RATE
        except (pygame.error, IndexError):  # a display has just been unplugged
            return _USUAL_REFRESH_RATE

    @property
    def frame_seconds(self) -> float:
        """The least time between frames. It keeps the pace where vsync is on in name only."""
        return (1 if self.gpu is None else _BEHIND_VSYNC) / self.refresh_rate

    def flip(self) -> None:
        """Show what was drawn. On the GPU, this waits for the display."""
        if self.gpu is None:
            with contextlib.suppress(pygame.error):  # resized since it was drawn: Exposed follows
                self._window.flip()
            return
        if self.on_surface:
            self.gpu.draw_surface(self.surface)
        self.gpu.present()

    def toggle_fullscreen(self) -> None:
        """Switch between filling the screen and being an ordinary window."""
        self.fullscreen = not self.fullscreen
        if self.fullscreen:
            self._window.set_fullscreen(desktop=True)
        else:
            self._window.set_windowed()

    def set_typing(self, typing: bool) -> None:
        """Say whether a line is being typed. Only then do dead keys and input methods work."""
        if self.is_ours and self._translator.is_typing and not typing:
            pygame.key.stop_text_input()
        self._translator.set_typing(typing)

    def events(self) -> list[Event]:
        """Return all that has happened since the last call, in order."""
        found: list[Event] = []
        for event in pygame.event.get():
            if event.type in _RESETS and self.gpu is not None:
                self.gpu.forget()
                found.append(Exposed())
            found += map(self._in_frame_px, self._translator.translate(event))
        return [*found, *self._translator.settle()]

    def close(self) -> None:
        """Close the window. Leaving its `with` block does this too."""
        self._translator.close()
        controller.quit()
        if self.gpu is not None:
            self.gpu.close()
        self._window.destroy()
        pygame.display.quit()

    def _open_on_gpu(self, title: str, size: tuple[float, float], *, insist: bool) -> None:
        window = pygame.Window(title, size, resizable=True, allow_high_dpi=True, hidden=True)
        try:
            gpu = GpuBackend(window, vsync=True)
        except GameError:
            window.destroy()
            if insist:
                raise
            return
        if insist or not self._sdl.gpu_is_emulated():
            self._window, self.gpu = window, gpu
            window.show()
        else:  # our own software is much faster than OpenGL's
            gpu.close()
            window.destroy()

    def _in_frame_px(self, event: Event) -> Event:
        if not isinstance(event, Pointer):
            return event
        (width, height), (across, down) = self.size, self._window.size
        return Pointer(event.x * width / max(across, 1), event.y * height / max(down, 1))
