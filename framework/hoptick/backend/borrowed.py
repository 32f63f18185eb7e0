"""A stand-in for the window, where the real one belongs to another program."""

from collections.abc import Iterator

import pygame

from hoptick.backend.events import Event, Pointer
from hoptick.backend.sdl_events import Translator
from hoptick.backend.window import Window

PygameEvent = pygame.Event
PygameSurface = pygame.Surface


class BorrowedWindow(Window):
    """It opens nothing, and leaves the display and the event queue to their owner."""

    is_ours = False

    def __init__(self) -> None:
        self._translator = Translator()
        self._surface = pygame.Surface((1, 1))

    @property
    def surface(self) -> pygame.Surface:
        return self._surface

    def borrow(self, surface: pygame.Surface) -> None:
        self._surface = surface

    def translate(self, event: pygame.Event) -> Iterator[Event]:
        for ours in self._translator.translate(event):
            if isinstance(ours, Pointer):
                left, top = self._surface.get_abs_offset()
                ours = Pointer(ours.x - left, ours.y - top)
            yield ours

    def events(self) -> list[Event]:
        """What `translate` has held back until the owner's batch of events was over."""
        return list(self._translator.settle())

    def close(self) -> None:
        self._translator.close()
