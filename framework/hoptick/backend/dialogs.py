"""Shows an error in the operating system's message box."""

import contextlib
import signal

import pygame

from hoptick.backend.window import _UNSEEN_DRIVERS, has_display


def show_error(title: str, message: str) -> None:
    """Show a message and wait until it is dismissed. Do nothing where nobody could see it."""
    with contextlib.suppress(pygame.error):
        if has_display() and pygame.display.get_driver() not in _UNSEEN_DRIVERS:
            # The box reads no events, so with SDL's or Python's handlers no signal could end it.
            ending = signal.SIGINT, signal.SIGTERM
            handlers = {each: signal.signal(each, signal.SIG_DFL) for each in ending}
            try:
                pygame.display.message_box(title, message, "error")
            finally:
                for each, handler in handlers.items():
                    signal.signal(each, handler or signal.SIG_DFL)
