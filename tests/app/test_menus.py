from types import SimpleNamespace

import pytest

from hoptick import BehaviourError, Property, Text
from hoptick.app import Fact, Item, MenuStyle, Slider, Toggle, fade_in, fade_out, menu

LETTERS = list("abcdefghijkl")


@pytest.fixture
def ask(launch):
    """Opens one menu over a level. What it gives lands in `app.answers`."""

    def start(items, **options):
        async def flow(app):
            app.answers = []
            with app.play():
                app.answers.append(await menu(app, "Title", items, **options))

        return launch(flow)

    return start


def words(app):
    return {each.words: each for each in app.ui.scene.visuals if isinstance(each, Text)}


def point_at(sim, label, dx=0):
    """The ui's view is wider or taller than 960 x 540 about the same middle."""
    ui = sim.app.ui
    text, (width, height) = words(sim.app)[label], ui.camera.view
    x, y = text.owner.x + text.x + dx, text.owner.y + text.y
    sim.point(x - ui.camera.x + width / 2, y - ui.camera.y + height / 2)


@pytest.mark.parametrize(
    ("keys", "answer"),
    [
        ("return", "a"),
        ("down,space", "b"),
        ("s,s,keypad enter", "c"),
        ("up,return", "c"),
        ("pad down,pad a", "b"),
        ("pad stick up,pad a", "c"),
        ("wheel up,wheel down,return", "b"),
        *((key, None) for key in ("escape", "p", "backspace", "pad b", "pad start", "mouse right")),
    ],
)
async def test_a_menu_gives_what_was_chosen_and_leaves_nothing(sim, ask, keys, answer):
    app = ask(["a", "b", "c"])
    await sim.type(*keys.split(","))
    assert (app.answers, app.menu, words(app)) == ([answer], None, {})


async def test_back_goes_to_the_last_item_of_a_menu_that_cannot_close(sim, ask):
    app = ask(["a", "b", "c"], closable=False)
    await sim.type("escape", "escape")
    assert (app.answers, app.menu.focus.label) == ([], "c")


async def test_the_focus_skips_what_cannot_be_chosen(sim, ask):
    app = ask([Fact("score"), "a", Item("locked", enabled=False), Item("B", key="b")])
    assert app.menu.focus.label == "a"
    await sim.type("down", "return")
    assert app.answers == ["b"]


async def test_a_menu_with_nothing_to_choose_is_refused(ask):
    with pytest.raises(BehaviourError, match="an item that can be chosen"):
        ask([Fact("score")])


async def test_a_grid_moves_both_ways_and_wraps_in_a_short_column(sim, ask):
    app, seen = ask(LETTERS[:7], columns=3, start="b"), []
    for key in "down", "down", "left", "up", "right":
        await sim.type(key)
        seen.append(app.menu.focus.label)
    assert seen == list("ebaga")


async def test_a_long_list_scrolls_to_keep_the_focus_in_sight(sim, ask):
    app = ask(LETTERS, style=MenuStyle(most_rows=3))
    await sim.type("down", "down")
    assert set(words(app)) == {"Title", *"abc"}
    await sim.type("down")
    assert set(words(app)) == {"Title", *"bcd"}


async def test_a_held_key_repeats_after_a_delay_and_stops_on_release(sim, ask):
    app = ask(LETTERS)
    sim.key_down("down")
    await sim.step(22)
    assert app.menu.focus.label == "b"
    await sim.step(1)
    assert app.menu.focus.label == "c"
    await sim.step(12)
    sim.key_up("down")
    await sim.step(60)
    assert app.menu.focus.label == "e"


async def test_a_menu_that_waits_runs_nothing(sim, ask):
    app = ask(LETTERS)
    await sim.type("down")
    await sim.step(30)
    rounds = app.ui._scheduler.rounds
    await sim.step(120)
    assert app.ui._scheduler.rounds == rounds


async def test_sliders_and_toggles_set_attributes_within_bounds(sim, ask):
    held, shake = SimpleNamespace(volume=0.7, lives=3), Property(False)
    lives = Slider("lives", held, "lives", 1, 5, 4)
    app = ask([Slider("volume", held, "volume"), lives, Toggle("shake", shake, "value")])
    await sim.type("right", "return", "down", *["right"] * 4, "down", "return")
    assert (held.volume, repr(held.lives), shake.value, app.answers) == (0.8, "5", True, [])
    await sim.type("left")
    assert not shake


async def test_a_stick_that_strays_sideways_leaves_a_slider_alone(sim, ask):
    held = SimpleNamespace(volume=0.5)
    ask(["a", Slider("volume", held, "volume")])
    sim.key_down("pad stick down")
    await sim.type("pad stick left")
    assert held.volume == 0.5
    sim.key_up("pad stick down")
    await sim.type("pad stick left")
    assert held.volume == 0.4


async def test_the_mouse_points_and_clicks_only_on_items(sim, ask):
    app = ask(["a", "b", "c"])
    await sim.step(15)
    point_at(sim, "c")
    await sim.step(2)
    assert app.menu.focus.label == "c"
    point_at(sim, "c", dx=300)
    await sim.type("mouse left")
    assert app.answers == []
    point_at(sim, "b")
    await sim.type("mouse left")
    assert app.answers == ["b"]


async def test_the_mouse_drags_a_slider_by_its_track_but_not_its_label(sim, ask):
    held = SimpleNamespace(volume=0.5)
    ask([Slider("volume", held, "volume")])
    await sim.step(15)
    point_at(sim, "volume", dx=10)
    await sim.type("mouse left")
    assert held.volume == 0.5
    point_at(sim, "volume", dx=305)
    sim.key_down("mouse left")
    await sim.step(2)
    assert held.volume == 1
    point_at(sim, "volume", dx=-100)
    await sim.step(2)
    assert held.volume == 0


async def test_a_menu_within_a_menu_returns_to_it_or_answers_for_it(sim, ask):
    app = ask(["a", Item("more", action=lambda: menu(sim.app, "Inner", ["deep"]))])
    await sim.type("down", "return")
    assert set(words(app)) == {"Inner", "deep"}
    await sim.type("escape")
    assert (app.menu.title, app.menu.focus.label) == ("Title", "more")
    await sim.type("return", "return")
    assert app.answers == ["deep"]


async def test_a_level_that_runs_behind_a_menu_gets_no_presses(sim, ask):
    ask(["a"])
    x = sim.hero.x
    await sim.tap("right", ticks=10)
    assert (sim.tick, sim.hero.x) == (10, x)


async def test_the_menus_take_the_shape_of_the_level(sim, ask):
    app = ask(["a"])
    for level, menus in ((400, 400), (960, 960)), ((800, 200), (2160, 540)):
        sim.world.camera.view = level
        await sim.step()
        assert app.ui.camera.view == pytest.approx(menus)


async def test_a_fade_hides_the_picture_until_it_is_brought_back(sim, launch):
    app = launch()
    await sim.step(20)
    await sim.until(fade_out(app))
    [cloth] = [each for each in app.ui.scene.visuals if each.fixed]
    await sim.step(30)
    assert cloth.alpha == 1
    await sim.until(fade_in(app))
    assert cloth.alpha == 0


async def test_notices_take_turns_and_do_not_repeat(sim, launch):
    app = launch()
    for text in "first", "first", "second":
        app.notify(text)
    await sim.step(60)
    assert list(words(app)) == ["first"]
    await sim.until(lambda: list(words(app)) == ["second"])
    await sim.until(lambda: not words(app))
    assert app.notices == ["first", "second"]
