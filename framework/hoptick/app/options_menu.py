"""The options menu, and the loading and saving of the player's settings."""

import functools
from collections.abc import Mapping, Sequence

from hoptick.app.app import App
from hoptick.app.menus import menu
from hoptick.app.rebinding import keymap, rebind
from hoptick.app.settings import Settings
from hoptick.app.ui.items import Item, Slider, Toggle


def load_settings(app: App) -> None:
    """Apply the player's saved volumes, keys and full-screen choice.

    Call it at the start of a flow. If the file names an unknown key, the player sees a notice.
    """
    app.settings = app.storage.open("settings", Settings)
    settings = app.settings.value
    app.music_volume, app.sound_volume = settings.music_volume, settings.sound_volume
    app.full_screen = app.full_screen or settings.full_screen
    if unknown_names := keymap(app).load(settings.keys):
        app.notify(f"settings.json: there is no key or button called {unknown_names[0]!r}.")
    app._saved_settings = _in_effect(app)


async def options(
    app: App, actions: Mapping[str, str] | None = None, extras: Sequence[Item] = ()
) -> None:
    """Show the options menu, and save the player's changes when it closes.

    It offers the volumes, full screen, your own `extras` and the rebinding of keys and pad buttons.
    `actions` gives the label of each action that can be rebound, as for `rebind`.
    """

    def submenu(label: str, *, pad: bool = False, player: int = 0) -> Item:
        action = functools.partial(rebind, app, actions, pad=pad, player=player)
        return Item(label, detail=">", action=action)

    other_players = range(1, app.devices.bindings.players)
    items: list[Item | str] = [
        Slider("Music", app, "music_volume"),
        Slider("Sounds", app, "sound_volume"),
        Toggle("Full screen", app, "full_screen"),
        *extras,
        submenu("Keyboard"),
        *(submenu(f"Player {player + 1} keys", player=player) for player in other_players),
        submenu("Gamepad", pad=True),
        "Back",
    ]
    app._saved_settings = app._saved_settings or _in_effect(app)
    # F11 saves by itself, so only a switch made from here on is this menu's to save.
    app._saved_settings.full_screen = app.full_screen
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
    assert app._saved_settings is not None
    before, now = app._saved_settings, _in_effect(app)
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
    app._saved_settings = now
