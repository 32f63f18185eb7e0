"""The game as a player meets it: real time, a window, and menus over levels."""

from hoptick.app.app import App
from hoptick.app.flows import clock, level_after, play_levels
from hoptick.app.hints import key_hint
from hoptick.app.items import Fact, Item, Slider, Toggle
from hoptick.app.menus import menu
from hoptick.app.overlays import Curtain, fade_in, fade_out
from hoptick.app.rebinding import rebind
from hoptick.app.settings import load_settings, options
from hoptick.app.style import MenuStyle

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
