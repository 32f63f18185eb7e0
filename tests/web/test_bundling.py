"""The parts of a web bundle that can be tested with only Python."""

import io
import zlib
from dataclasses import astuple
from pathlib import Path

import msgspec
import pytest
from PIL import Image

from hoptick import Entity, Game, GameError, Level, art
from hoptick.art import measuring
from hoptick.backend import fonts
from hoptick.cli.bundling.web import pyodide
from hoptick.cli.bundling.web.imports import read_imports
from hoptick.cli.bundling.web.media import Media
from hoptick.input.held import HeldControls
from hoptick.input.names import CONTROLS, KEYS
from hoptick.rendering.lettering import SYMBOLS
from hoptick.storage.browser import key_prefix
from hoptick.web import names
from hoptick.web.touch import TouchButtons


def imports_of(tmp_path, code):
    (path := tmp_path / "hop.py").write_text(code, "utf-8-sig")
    return read_imports(path, "hop.py")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("import math\nimport pygame.draw as draw", "hop.py:2: `pygame`"),
        ("def late():\n    from pygame import Rect", "hop.py:2: `pygame`"),
        ("from hoptick import Canvas as Easel\n\nlook = Easel(print)", "hop.py:3: .*Canvas"),
        ("import hoptick as ht\nlook = ht.Canvas(print)", "hop.py:2: .*Canvas"),
        ("from hoptick import *\nlook = Canvas(print)", "hop.py:2: .*Canvas"),
        ("from hoptick import scene\nlook = scene.Canvas(print)", "hop.py:2: .*Canvas"),
        ("from hoptick.hosting import on_asyncio", "hop.py:1: .*only for the desktop"),
        ("import threading\nthreading.Thread().start()", "hop.py:2: .*no threads"),
    ],
)
def test_what_cannot_work_is_refused_with_its_line(tmp_path, code, message):
    with pytest.raises(GameError, match=message):
        imports_of(tmp_path, code)


@pytest.mark.parametrize(
    "code",
    [
        "class Canvas: ...\nCanvas()",
        "from hoptick import Canvas",
        "import pygame_tricks, threading\nthreading.Lock()",
        "if TYPE_CHECKING:\n    import pygame",
        'if __name__ == "__main__":\n    import pygame',
        "try:\n    import pygame\nexcept ImportError:\n    pygame = None",
        "if sys.platform != 'emscripten':\n    import pygame\n    pygame.init()",
    ],
)
def test_what_a_browser_never_needs_is_let_through(tmp_path, code):
    assert not [each for each in imports_of(tmp_path, code) if each.name == "pygame"]


def test_the_command_refuses_before_it_needs_npm_and_writes_nothing(hoptick_command, tmp_path):
    (tmp_path / "hop.py").write_text("from hoptick import *\ngame = Game()\nCanvas(print)")
    done = hoptick_command("bundle", "--web", "--game", "hop.py", env={"PATH": ""})
    assert done.returncode == 2 and done.stderr.startswith("hoptick: hop.py:3: ")
    assert not (tmp_path / "dist").exists()


def test_without_npm_one_line_says_what_to_do(monkeypatch, tmp_path):
    monkeypatch.setattr(pyodide, "cache_folder", lambda: tmp_path)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(GameError, match=r"^.*install Node\.js.*--runtime DIR$"):
        pyodide.find(None)


def test_a_runtime_that_is_not_the_pinned_one_is_refused(tmp_path):
    with pytest.raises(GameError, match=r"it has no pyodide\.mjs"):
        pyodide.find(tmp_path)
    for name in pyodide.SHA_256:
        (tmp_path / name).write_text("another")
    with pytest.raises(GameError, match=f"is not that of Pyodide {pyodide.VERSION}"):
        pyodide.find(tmp_path)


def test_an_art_file_reads_the_same_from_the_table_and_its_frames_keep_their_pixels(
    tmp_path, monkeypatch
):
    path = (tmp_path / "big.gif").resolve()
    frames = [Image.new("RGB", (900, 1100), (40 * number, 0, 0)) for number in range(5)]
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=[20, 30, 40, 50, 60])
    native, media = art.read(path), Media({"big.gif": path})
    picture = media.pictures["big.gif"]
    assert len(media.converted) == 3
    for number, (place, x, y) in enumerate(picture.corners):
        part = Image.open(io.BytesIO(media.converted[place])).crop((x, y, x + 900, y + 1100))
        assert part.getcolors() == [(900 * 1100, (40 * number, 0, 0, 255))]

    measured = msgspec.json.decode(msgspec.json.encode(picture.measured), type=measuring.Measured)
    assert zlib.decompress(measured.masks[2]) == art.mask(path, 2).bits
    (copy := path.with_name("unread.gif")).touch()
    monkeypatch.setattr(measuring, "table", {copy: measured})
    assert art.read(copy).frames == list(native.frames) and art.bitmap_size(copy) == (900, 1100)


def test_a_sound_that_no_browser_plays_is_refused(tmp_path):
    (path := tmp_path / "tune.mid").write_bytes(b"MThd")
    with pytest.raises(GameError, match=r"tune\.mid: a browser cannot play this"):
        Media({"tune.mid": path})


def test_a_font_lists_the_characters_that_it_has():
    edges = fonts.measure(SYMBOLS)[3]
    has = {each: sum(edge <= ord(each) for edge in edges) % 2 for each in "♥→語"}
    assert has == {"♥": 1, "→": 1, "語": 0}


def test_every_key_and_button_of_a_browser_has_one_of_our_names():
    assert set(names.KEYS.values()) == KEYS
    assert {*names.MOUSE_BUTTONS, *filter(None, names.PAD_BUTTONS)} <= CONTROLS


def test_saves_follow_a_game_to_its_next_upload_but_not_to_another_game():
    def prefix(page, name="Caves"):
        return key_prefix(page, Path(name))

    assert prefix("/html/123/index.html") == prefix("/html/456-78/")
    assert len({prefix("/a/"), prefix("/b/"), prefix("/a/", "Hills")}) == 3


async def test_a_touch_button_presses_only_its_own_action(sim):
    class Hero(Entity):
        async def act(self):
            await (self.controls["jump"] | self.controls["big_swing"])

        behaviours = (act,)

    keys = {"big_swing": ("mouse left", "w", "z"), "spare": "q"}
    app = sim.launch(game=Game(Level("P\n#"), Hero, keys=keys))
    await sim.step(5)
    buttons = TouchButtons(app, HeldControls())
    assert [label for _, label in buttons.layout().buttons] == ["Jump", "Pause", "Big swing"]
    assert [each.name for each in buttons.press("big_swing", True)] == ["z"]
    assert [each.name for each in buttons.steer(0.8, -0.8)] == ["pad right", "pad up"]
    assert [each[1:] for each in map(astuple, buttons.steer(0.8, 0))] == [("pad up", 0)]


async def test_the_direction_pad_presses_a_games_own_actions_on_the_arrows(sim):
    class Hero(Entity):
        async def act(self):
            self.controls.axis("west", "east")
            await (self.controls["jump"] | self.controls["look"])

        behaviours = (act,)

    keys = {"west": "left", "east": "right", "look": ("up", "l")}
    app = sim.launch(game=Game(Level("P\n#"), Hero, keys=keys))
    await sim.step(5)
    buttons = TouchButtons(app, HeldControls())
    assert [label for _, label in buttons.layout().buttons] == ["Jump", "Pause", "Look"]
    assert [each.name for each in buttons.steer(0.8, -0.8)] == ["right", "pad up"]
