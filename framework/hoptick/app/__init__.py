"""The game as a player meets it: real time, a window, and menus over levels."""

from hoptick.app.app import App
from hoptick.app.flows import clock, level_after, play_levels
from hoptick.app.settings import load_settings, options
from hoptick.app.ui.hints import key_hint
from hoptick.app.ui.items import Fact, Item, Slider, Toggle
from hoptick.app.ui.menus import menu
from hoptick.app.ui.overlays import Curtain, fade_in, fade_out
from hoptick.app.ui.rebinding import rebind
from hoptick.app.ui.style import MenuStyle

__all__ = [
    "App",
    "Curtain",
    "Fact",
    "Item",
    "MenuStyle",
    "Slider",
    "Toggle",
    "clock",
    "fade_in",
    "fade_out",
    "key_hint",
    "level_after",
    "load_settings",
    "menu",
    "options",
    "play_levels",
    "rebind",
]
