"""Runs a game for a player: the flow from level to level, menus, fades and settings."""

from hoptick.app.app import App
from hoptick.app.fades import Curtain, fade_in, fade_out
from hoptick.app.flows import clock, level_after, play_levels
from hoptick.app.flows import default_flow as _default_flow
from hoptick.app.menus import menu
from hoptick.app.options_menu import load_settings, options
from hoptick.app.rebinding import rebind
from hoptick.app.ui.hints import key_hint
from hoptick.app.ui.items import Fact, Item, Slider, TextField, Toggle
from hoptick.app.ui.style import MenuStyle

# Flows are built on `App`, so `App` cannot import the one that a game gets by default.
App._default_flow = _default_flow

__all__ = [
    "App",
    "Curtain",
    "Fact",
    "Item",
    "MenuStyle",
    "Slider",
    "TextField",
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
