"""Typing a line of text, in a level and in a menu."""

from types import SimpleNamespace

import pygame
import pytest

from hoptick import Game, GameError, Level, Text, race, seconds
from hoptick.app import TextField, menu
from hoptick.backend.sdl_events import Translator
from hoptick.input import Edit
from hoptick.input.events import Control
from hoptick.replay import Replay, write_recording


def setup(world):
    world.label, world.lines, world.jumps = world.show(Text("old")), [], []

    async def ask(world):
        for _ in range(2):
            world.lines.append(await world.read_line(world.label, limit=8))

    world.start(ask)
    world.root.on(world.controls()["jump"].press(), lambda: world.jumps.append(world.tick))


GAME = Game(Level(setup=setup))


async def test_a_line_is_edited_at_its_caret_and_its_label_is_given_back(sim):
    world = sim.load(game=GAME)
    sim.write("Zoxe\u0301!")
    sim.edit("left", "left", "backspace", "end", "right", "backspace", "home", "left", "delete")
    await sim.step()
    assert world.label.words == "|oé"
    sim.write("Ł\nsecond")
    sim.edit("escape")
    await sim.step(2)
    assert (world.lines, world.label.words) == (["Łoé", None], "old")


async def test_a_paste_becomes_one_clean_line_within_the_limit(sim):
    world = sim.load(game=GAME)
    await sim.step()
    world.input._type(Edit("text", "\ufeffa\r\nb\tc\0\ud800" + "d" * 10**6))
    sim.edit("return")
    await sim.step()
    assert world.lines == ["a b cddd"]


async def test_an_input_method_keeps_its_own_keys_and_a_recording_repeats_it(sim, tmp_path):
    world = sim.load(game=GAME)
    sim.write("a")
    sim.write("ni", composing=True)
    sim.edit("backspace")
    await sim.step()
    assert world.label.words == "a[ni]|"
    sim.edit("return")
    for _ in range(3):
        sim.write("你")
        await sim.step()
    sim.edit("return")
    await sim.step()
    write_recording(sim.run.recording, path := tmp_path / "run.json")
    replay = Replay.open(sim.stage, GAME, path)
    replay.finish()
    assert replay.world.lines == world.lines == ["a你你你"]


async def test_no_action_fires_while_typing_and_the_last_key_is_no_press(sim):
    app = sim.launch(game=GAME)
    await sim.step()
    await sim.type("space", "p", "escape")
    sim.key_down("pad a")
    await sim.step(5)
    assert (sim.world.lines, sim.world.jumps, app.menu) == ([None, ""], [], None)
    await sim.type("space")
    assert len(sim.world.jumps) == 1


async def test_opening_a_line_releases_actions_and_cancelling_it_frees_the_keys(sim):
    world = sim.load(game=Game(Level()))
    sim.hold("right")
    await sim.step()
    world.start(lambda world: race(world.read_line(), seconds(0.1)))
    await sim.step(2)
    assert not world.controls().x and len(world.scene.visuals) == 1
    await sim.step(10)
    sim.hold("left")
    await sim.step()
    assert world.controls().x == -1 and not world.scene.visuals
    with pytest.raises(GameError, match="no line is open"):
        sim.write("a")


async def test_escape_leaves_a_replay_in_which_a_line_is_open(sim):
    sim.load(game=GAME)
    await sim.step(200)
    replay = Replay(sim.stage, GAME, sim.run.recording)
    app = sim.launch(game=Game(Level(), flow=lambda app: seconds(0)))
    app.begin(replay)
    await sim.step(5)
    await sim.type("escape")
    assert app.over


@pytest.mark.parametrize(("end", "name"), [("return", "Ada"), ("escape", "A"), ("click", "Ada")])
async def test_a_text_field_sets_its_attribute_and_leaves_the_menu_open(sim, end, name):
    profile = SimpleNamespace(name="A")
    items = [TextField("Name", profile, "name"), "Play"]
    app = sim.launch(game=Game(flow=lambda app: menu(app, "New game", items)))
    await sim.step(20)
    await sim.click((480, 270))
    sim.write("dax")
    await sim.type("down", "backspace")
    await (sim.click((5, 5)) if end == "click" else sim.type(end))
    assert (profile.name, app.menu.focus.label) == (name, "Name")
    await sim.type("down", "return")
    assert app.over


async def test_slips_are_named(sim):
    world = sim.load(game=GAME)
    with pytest.raises(GameError, match="text="):
        await world.read_line("Name?")
    with pytest.raises(GameError, match="limit"):
        await world.read_line(limit=0)
    with pytest.raises(GameError, match="own behaviours"):
        await world.read_line()
    with pytest.raises(GameError, match="string"):
        TextField("Name", SimpleNamespace(name=None), "name")


def test_sdl_reports_text_pastes_and_repeats_only_while_typing(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(pygame.scrap, "get_text", lambda: "pasted")
    pygame.display.init()
    translator = Translator()

    def send(kind, **fields):
        return list(translator.translate(pygame.Event(kind, **{"key": 0, "mod": 0, **fields})))

    try:
        assert send(pygame.TEXTINPUT, text="ê") == []
        translator.set_typing(True)
        assert send(pygame.TEXTINPUT, text="ê") == [Edit("text", "ê")]
        assert send(pygame.TEXTEDITING, text="ni") == [Edit("composing", "ni")]
        backspace = {"scancode": pygame.KSCAN_BACKSPACE}
        assert send(pygame.KEYDOWN, **backspace) == [Control("keyboard", "backspace", 1)]
        assert send(pygame.KEYDOWN, **backspace) == [Edit("key", "backspace")]
        for key, scancode in (pygame.K_v, pygame.KSCAN_PERIOD), (ord("м"), pygame.KSCAN_V):
            found = send(pygame.KEYDOWN, key=key, scancode=scancode, mod=pygame.KMOD_LCTRL)
            assert found[0] == Edit("text", "pasted")
        alt_gr = pygame.KMOD_LCTRL | pygame.KMOD_RALT
        assert send(pygame.KEYDOWN, key=pygame.K_v, scancode=pygame.KSCAN_V, mod=alt_gr) == []
        translator.close()
        assert pygame.key.get_repeat() == (0, 0)
    finally:
        pygame.display.quit()
