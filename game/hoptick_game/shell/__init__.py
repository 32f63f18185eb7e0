"""The game around the levels: its title, menus, counters and saved progress."""

from hoptick_game.shell.counters import show_counters
from hoptick_game.shell.flow import flow

__all__ = ["flow", "show_counters"]
