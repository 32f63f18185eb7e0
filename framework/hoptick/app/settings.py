"""The settings that every game has, and a menu for them."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated

import msgspec

from hoptick.app.items import Item, Slider, Toggle
from hoptick.app.keymap import Changes
from hoptick.app.menus import menu
from hoptick.app.rebinding import keymap, rebind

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


def load_settings(app: App) -> None:
    """Apply the saved volumes, keys and full screen. Call it first thing in a flow."""
    app.settings = app.storage.open("settings", Settings)
    settings = app.settings.value
    app.music_volume, app.sound_volume = settings.music_volume, settings.sound_volume
    app.full_screen = app.full_screen or settings.full_screen
    if strange := keymap(app).load(settings.keys):
        app.notify(f"settings.json: there is no key or button called {strange[0]!r}.")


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
    with app.storage.open("settings", Settings).edit() as settings:
        try:
            await menu(app, "Options", items)
        finally:
            settings.music_volume, settings.sound_volume = app.music_volume, app.sound_volume
            settings.full_screen = app.full_screen
            keymap(app).store(settings.keys)
