"""The screen on which a player chooses keys and pad buttons."""

import dataclasses
import functools
from collections.abc import Mapping

from hoptick.app.app import App
from hoptick.app.menus import menu
from hoptick.app.ui.card import LAYER, veil
from hoptick.app.ui.items import Item
from hoptick.app.ui.keymap import Keymap
from hoptick.input import Bindings
from hoptick.input.names import CONTROLS, is_mouse, is_pad
from hoptick.scene import Panel
from hoptick.waits import race, seconds, tick

TIMEOUT_SECONDS = 5
_WIDTH = 520
_CANCEL_CONTROLS = ("escape", "pad start")
_SIDE_BUTTONS = ("mouse back", "mouse forward")


def keymap(app: App) -> Keymap:
    return Keymap(app.devices.bindings, Bindings(app.game.keys))


async def rebind(
    app: App, actions: Mapping[str, str] | None = None, *, pad: bool = False, player: int = 0
) -> None:
    """Show a menu in which the player changes their keys, or with `pad` the buttons of all pads.

    `actions` maps each action to list to its label. By default every action but "confirm" and
    "back" is listed. `player` counts from 0. The changes apply at once, and `options` saves them.
    """
    keys = keymap(app)
    if actions is None:
        listed = [each for each in app.game.actions if each not in ("confirm", "back")]
        actions = {each: each.replace("_", " ").capitalize() for each in listed}
    items = [
        Item(
            label,
            detail=functools.partial(_describe, app, keys, action, player, pad),
            action=functools.partial(_ask_for_control, app, keys, action, label, player, pad),
        )
        for action, label in actions.items()
        if player == 0 or keys.defaults.controls(action, player)
    ]
    if pad:
        title = "Gamepad"
    elif player == 0:
        title = "Keyboard"
    else:
        title = f"Player {player + 1}"
    style = dataclasses.replace(app.style, width=_WIDTH, height=30, text_size=20, most_rows=11)
    reset = Item("Reset all", action=lambda: keys.reset(pad))
    await menu(app, title, [*items, reset, "Back"], style=style)


def _describe(app: App, keys: Keymap, action: str, player: int, pad: bool) -> str:
    return ", ".join(map(app.devices.labels.label, keys.controls(action, player, pad))) or "none"


def _uses_mouse(bindings: Bindings) -> bool:
    return any(bindings.meanings(control) for control in CONTROLS if is_mouse(control))


async def _ask_for_control(
    app: App, keys: Keymap, action: str, label: str, player: int, pad: bool
) -> None:
    style, camera = app.style, app.ui.camera
    kind, cancel = ("button", "Start") if pad else ("key", "Escape")
    prompt = f"Press a {kind} for {label}\n{cancel} cancels"
    panel = Panel(prompt, 26, style.ink, background=style.card, border=style.ink, radius=24)
    panel.x, panel.y, panel.layer, panel.padding = camera.x, camera.y, LAYER, (48, 32)
    with app.ui.showing(veil(style.veil or (0, 0, 0, 0), LAYER), panel):
        _, control = await race(app.control_pressed, seconds(TIMEOUT_SECONDS))
        await tick()
    if control is None or control in _CANCEL_CONTROLS or is_pad(control) != pad:
        return
    # A stray click must not take the place of a key, in a game that has no use for the mouse.
    if is_mouse(control) and control not in _SIDE_BUTTONS and not _uses_mouse(keys.defaults):
        return
    if not keys.assign(action, control, player):
        name = app.devices.labels.label(control)
        app.notify(f"{name} cannot be spared: something else needs it.")
    elif style.pick_sound is not None:
        app.ui.play_sound(style.pick_sound)
