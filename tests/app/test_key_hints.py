"""Menus and signs name the player's own keys."""

import re
import string
from pathlib import Path

import pytest

from hoptick import BehaviourError, Game, GameError, Level, Text, tick
from hoptick.app import Item, key_hint, menu, rebind
from hoptick.backend import keyboard
from hoptick.input.names import CONTROLS
from hoptick_game import game as sample

FRENCH = {"w": "z", "a": "q", ";": "m", "-": "ß"}


def words_on_screen(world):
    return [each.words for each in world.scene.visuals if isinstance(each, Text)]


async def test_a_hint_follows_the_bindings_the_layout_and_the_device(sim, launch):
    app = launch()
    hint = key_hint(sim.world, "{jump} {{or}} {left}", labels={"left": "←"})
    assert hint() == "Space {or} ←"
    app.devices.bindings.bind("jump", ["w", "pad y"])
    assert hint() == "W {or} ←"
    app.devices.labels.layout = FRENCH
    assert hint() == "Z {or} ←"
    await sim.type("pad x")
    assert hint() == "Y {or} D-pad left"
    await sim.type("q")
    assert hint() == "Z {or} ←"


async def test_each_player_is_told_their_own_keys_or_buttons(sim):
    sim.launch(game=Game(Level(players=2), keys=[{}, {"jump": "i"}]))
    hints = [key_hint(sim.world, "{jump}", player=player) for player in (0, 1)]
    assert [hint() for hint in hints] == ["Space", "I"]
    await sim.type("left", "pad a")
    assert [hint() for hint in hints] == ["Space", "A"]


async def test_a_menu_can_show_a_hint(sim, launch):
    def flow(app):
        return menu(app, "", [Item("Go", hint=key_hint(app.ui, "{confirm} chooses"))])

    assert "Return chooses" in words_on_screen(launch(flow).ui)


async def test_the_rebinding_screen_uses_the_layout_and_takes_a_side_button(sim, launch):
    async def flow(app):
        app.devices.labels.layout = FRENCH
        await rebind(app)

    app = launch(flow)
    assert "Left arrow, Q" in words_on_screen(app.ui)
    for control, label in ("-", "ß"), ("<", "<"), ("mouse back", "Mouse back"):
        await sim.type("return", control)
        assert app.menu.focus.detail() == label


@pytest.mark.parametrize(
    ("template", "labels", "message"),
    [("{jmup}", {}, "jump"), ("{}", {}, "action"), ("{", {}, "brace"), ("", {"lft": ""}, "left")],
)
async def test_a_slip_in_a_hint_is_refused_at_once(sim, template, labels, message):
    world = sim.load(game=Game(Level()))
    with pytest.raises(GameError, match=message):
        key_hint(world, template, labels=labels)


async def test_a_level_cannot_read_a_hint_since_its_run_would_not_replay(sim):
    async def script(world):
        await tick()
        world.deaths = len(key_hint(world, "{jump}")())

    sim.load(game=Game(Level(setup=script)))
    with pytest.raises(BehaviourError, match="replay"):
        await sim.step()


@pytest.mark.parametrize("level", ["basic", "lab-1", "meadow", "foundation-1", "summit"])
async def test_the_samples_signs_name_rebound_keys(sim, level):
    app = sim.launch(level, game=sample)
    await sim.step(2)
    assert "Space" in " ".join(words_on_screen(sim.world))
    for action in "left", "right", "up", "down", "jump", "sprint", "dash":
        app.devices.bindings.bind(action, "home")
    words = " ".join(words_on_screen(sim.world))
    assert "Home" in words and not re.search("Space|Shift|[←→↑↓{}]", words)


def test_the_layout_is_read_from_sdl(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    keyboard.pygame.display.init()
    try:
        layout = keyboard.read_layout()
    finally:
        keyboard.pygame.display.quit()
    assert all(layout[name] == name for name in string.ascii_lowercase + "1;/")
    assert "space" not in layout


def test_the_manual_lists_every_key_name():
    page = (Path(__file__).parents[2] / "docs" / "input.md").read_text(encoding="utf-8")
    in_a_range = r"[a-z0-9]|f\d+|(keypad|pad paddle) \d"
    names = [name for name in CONTROLS if not re.fullmatch(in_a_range, name)]
    assert [name for name in names if f"`{name}`" not in page and f"` {name} `" not in page] == []
