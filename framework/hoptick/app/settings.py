"""The settings that every game has, and a menu for them."""

from __future__ import annotations

import functools
import weakref
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated

import msgspec

from hoptick.app.ui.items import Item, Slider, Toggle
from hoptick.app.ui.keymap import Changes
from hoptick.app.ui.menus import menu
from hoptick.app.ui.rebinding import keymap, rebind

if TYPE_CHECKING:
    from hoptick.app.app import App

Volume = Annotated[float, msgspec.Meta(ge=0, le=1)]


@dataclass
class Settings:
    """What settings.json holds."""

    music_volume: Volume = 0.5
    sound_volume: Volume = 0.8
    full_screen: bool = False
    keys: Changes = field(default_factory=dict)


_at_last_save: weakref.WeakKeyDictionary[App, Settings] = weakref.WeakKeyDictionary()
"""What was in effect in each app when it last loaded or saved its settings."""


def load_settings(app: App) -> None:
    """Apply the saved volumes, keys and full screen. Call it first thing in a flow."""
    app.settings = app.storage.open("settings", Settings)
    settings = app.settings.value
    app.music_volume, app.sound_volume = settings.music_volume, settings.sound_volume
    app.full_screen = app.full_screen or settings.full_screen
    if strange := keymap(app).load(settings.keys):
        app.notify(f"settings.json: there is no key or button called {strange[0]!r}.")
    _at_last_save[app] = _in_effect(app)


async def options(
    app: App, actions: Mapping[str, str] | None = None, extras: Sequence[Item] = ()
) -> None:
    """A menu of volumes, full screen, rebinding and a game's own `extras`. It saves as it closes.

    `actions` is as for `rebind`.
    """
    screen = functools.partial(rebind, app, actions)
    others = range(1, app.devices.bindings.players)
    items: list[Item | str] = [
        Slider("Music", app, "music_volume"),
        Slider("Sounds", app, "sound_volume"),
        Toggle("Full screen", app, "full_screen"),
        *extras,
        Item("Keyboard", detail=">", action=screen),
        *(
            Item(f"Player {n + 1} keys", detail=">", action=functools.partial(screen, player=n))
            for n in others
        ),
        Item("Gamepad", detail=">", action=functools.partial(screen, pad=True)),
        "Back",
    ]
    _at_last_save.setdefault(app, _in_effect(app))
    # F11 saves by itself, so only a switch made from here on is this menu's to save.
    _at_last_save[app].full_screen = app.full_screen
    try:
        await menu(app, "Options", items)
    finally:
        _save_changes(app)


def _in_effect(app: App) -> Settings:
    settings = Settings(app.music_volume, app.sound_volume, app.full_screen)
    keymap(app).store(settings.keys)
    return settings


def _save_changes(app: App) -> None:
    """Save only what the player has changed.

    The file may hold more than this app has applied: it may have been unreadable at the start,
    or another copy of the game may have saved since.
    """
    before, now = _at_last_save[app], _in_effect(app)
    with app.storage.open("settings", Settings).edit() as settings:
        for name in "music_volume", "sound_volume", "full_screen":
            if getattr(now, name) != getattr(before, name):
                setattr(settings, name, getattr(now, name))
        for player in before.keys | now.keys:
            old, new = before.keys.get(player, {}), now.keys.get(player, {})
            for action in old | new:
                if action not in new:
                    settings.keys.get(player, {}).pop(action, None)
                elif new[action] != old.get(action):
                    settings.keys.setdefault(player, {})[action] = new[action]
    _at_last_save[app] = now
