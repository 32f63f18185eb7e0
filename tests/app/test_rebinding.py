import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hoptick.app import load_settings, options, play_levels
from hoptick.app.ui.keymap import Keymap, is_pad
from hoptick.input import Bindings

KEYS = [{"dash": ("z", "pad x")}, {"left": "j", "jump": "i"}]


async def options_first(app):
    load_settings(app)
    await options(app)
    await play_levels(app)


@pytest.fixture
def start(launch, tmp_path):
    return lambda: launch(options_first, folder=tmp_path, keys=KEYS)


async def choose(sim, *labels):
    for label in labels:
        for _ in sim.app.menu.items:
            if sim.app.menu.focus.label != label:
                await sim.type("down")
        assert sim.app.menu.focus.label == label
        await sim.type("return")


def controls(sim, action, player=0):
    return set(sim.app.devices.bindings.controls(action, player))


async def test_a_new_key_works_the_old_ones_do_not_and_it_is_remembered(sim, start):
    start()
    await choose(sim, "Keyboard", "Right")
    await sim.type("e", "escape", "escape")
    for _ in range(2):
        x = sim.hero.x
        await sim.type("d", "right")
        assert sim.hero.x == x
        await sim.type("e")
        assert sim.hero.x > x
        start()
        await sim.type("escape")


async def test_a_new_button_leaves_the_keys_and_the_stick(sim, start):
    start()
    await choose(sim, "Gamepad", "Left")
    await sim.type("pad y")
    assert controls(sim, "left") == {"pad y", "pad stick left", "left", "a"}


async def test_an_action_that_loses_its_only_key_gets_the_other_in_exchange(sim, start):
    start()
    await choose(sim, "Keyboard", "Dash")
    await sim.type("j")
    assert (controls(sim, "dash"), controls(sim, "left", 1)) == ({"j", "pad x"}, {"z"})
    await choose(sim, "Reset all")
    assert (controls(sim, "dash"), controls(sim, "left", 1)) == ({"z", "pad x"}, {"j"})


@pytest.mark.parametrize("press", ["escape", "pad a", "mouse left", None])
async def test_asking_for_a_key_can_always_be_left(sim, start, press):
    app = start()
    await choose(sim, "Keyboard", "Dash")
    await (sim.type(press) if press else sim.step(5 * 60 + 2))
    await sim.type("down")
    assert (app.menu.focus.label, controls(sim, "dash")) == ("Reset all", {"z", "pad x"})


async def test_menus_answer_the_arrows_whatever_they_are_bound_to(sim, start):
    app = start()
    await choose(sim, "Keyboard", "Up")
    await sim.type("down", "down")
    assert "down" in controls(sim, "up") and app.menu.focus.label == "Down"


async def test_closing_the_game_in_the_options_still_saves(sim, start):
    app = start()
    await sim.type("left")
    app.quit()
    await sim.step()
    assert start().music_volume == 0.4


async def test_edited_settings_cannot_lock_the_player_out(sim, start, tmp_path):
    keys = {"1": {"pause": ["Q"], "jump": [], "dash": ["spcae"], "fly": ["f"]}, "7": {"a": ["b"]}}
    file = tmp_path / "settings.json"
    file.write_text(json.dumps({"version": 1, "data": {"keys": keys}}))
    app = start()
    assert controls(sim, "pause") == {"q", "escape", "pad start"}
    assert "space" in controls(sim, "jump") and "z" in controls(sim, "dash")
    assert "'spcae'" in app.notices[0]
    await sim.type("escape")
    kept = json.loads(file.read_text())["data"]["keys"]
    assert (kept["1"]["fly"], kept["7"]) == (["f"], {"a": ["b"]})


SLOTS = [(0, a) for a in ("left", "right", "up", "jump", "dash", "pause")] + [(1, "left")]
PRESSES = [
    "escape",
    "p",
    "z",
    "j",
    "i",
    "a",
    "left",
    "up",
    "w",
    "space",
    "pad a",
    "pad x",
    "pad start",
    "pad left",
    "pad stick left",
]


@settings(derandomize=True, max_examples=200, database=None, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(SLOTS), st.sampled_from(PRESSES)), max_size=25))
def test_no_series_of_changes_leaves_an_action_out_of_reach(changes):
    keys, loaded, stored = (
        Keymap(Bindings(KEYS), Bindings(KEYS)),
        Keymap(Bindings(KEYS), Bindings(KEYS)),
        {},
    )
    for (player, action), control in changes:
        if not (player and is_pad(control)):
            keys.assign(action, control, player)
    keys.store(stored)
    loaded.load(stored)
    for player, action in SLOTS:
        now = keys.bindings.controls(action, player)
        assert set(map(is_pad, now)) == set(map(is_pad, keys.defaults.controls(action, player)))
        assert set(loaded.bindings.controls(action, player)) == set(now)
    assert keys.bindings.meanings("pad start") == [(0, "pause")]
    assert keys.bindings.meanings("escape") == [(0, "pause"), (0, "back")]
