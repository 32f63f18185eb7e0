"""The system's own message box."""

import contextlib

import pygame

from hoptick.backend.window import _UNSEEN_DRIVERS, has_display


def show_error(title: str, message: str) -> None:
    """Show a message and wait until it is dismissed. Do nothing where nobody could see it."""
    with contextlib.suppress(pygame.error):
        if has_display() and pygame.display.get_driver() not in _UNSEEN_DRIVERS:
            pygame.display.message_box(title, message, "error")
