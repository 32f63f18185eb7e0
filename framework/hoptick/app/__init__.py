"""The game as a player meets it: real time, a window, and menus over levels."""

from hoptick.app.app import App

__all__ = ["App"]
