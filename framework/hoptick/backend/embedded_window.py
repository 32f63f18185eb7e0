"""The window of a game that is embedded in another pygame program."""

from collections.abc import Iterator

import pygame

from hoptick.backend.sdl_events import Translator
from hoptick.backend.window import Window
from hoptick.input.events import Event, Pointer

PygameEvent = pygame.Event
PygameSurface = pygame.Surface


class EmbeddedWindow(Window):
    """Draws on a surface of the host program, which keeps the display and the event queue."""

    is_ours = False

    def __init__(self) -> None:
        self._translator = Translator()
        self._surface = pygame.Surface((1, 1))

    @property
    def surface(self) -> pygame.Surface:
        return self._surface

    def set_surface(self, surface: pygame.Surface) -> None:
        self._surface = surface

    def translate(self, event: pygame.Event) -> Iterator[Event]:
        for ours in self._translator.translate(event):
            if isinstance(ours, Pointer):
                left, top = self._surface.get_abs_offset()
                ours = Pointer(ours.x - left, ours.y - top)
            yield ours

    def events(self) -> list[Event]:
        """Return the stick events that `translate` held back until the end of the batch."""
        return list(self._translator.settle())

    def close(self) -> None:
        self._translator.close()
