"""The only code that imports pygame: window, devices, drawing and sound."""

import os

from hoptick.errors import GameError

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

_MEND = "run: pip uninstall -y pygame pygame-ce && pip install pygame-ce"

try:
    import pygame
except ImportError as error:
    raise GameError(f"pygame-ce does not load ({error}); {_MEND}") from None

if not getattr(pygame, "IS_CE", False):
    raise GameError(f"the package pygame has overwritten pygame-ce; {_MEND}")
