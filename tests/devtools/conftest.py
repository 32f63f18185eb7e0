import contextlib
import shutil
import sys
import time
import wave
from pathlib import Path

import pygame
import pytest

import hoptick_game
from hoptick import App
from hoptick.backend.audio import Audio
from hoptick.backend.window import Window
from hoptick.devtools.loop import ToolLoop
from hoptick.devtools.workbench import Workbench
from hoptick.project import find_game

TICK = 1 / 60


class Desk:
    """A developer at a window. Keys and clicks go through SDL, and edits through the disk."""

    def __init__(self, loop):
        self.loop, self.bench = loop, loop.bench

    @property
    def run(self):
        return self.bench.timeline.run

    @property
    def world(self):
        return self.run.world

    @property
    def tick(self):
        return self.world.tick

    def frames(self, count=1, seconds=TICK):
        for _ in range(count):
            self.loop.frame(seconds)

    def ticks(self, count):
        """Like `frames`, with fewer of them to draw."""
        for part in [10] * (count // 10) + [count % 10]:
            self.loop.frame(part * TICK)

    def states(self, count):
        """Play, and give the hash of each tick by its number."""
        found = {self.tick: self.world.state()}
        self.run._observers.append(lambda world: found.update({world.tick: world.state()}))
        self.ticks(count)
        return found

    def settle(self):
        """Take in the events, and finish what they began, with no time passing."""
        self.loop.frame(0)
        while self.bench.busy:
            self.loop.frame(0)

    def post(self, kind, **fields):
        pygame.event.post(pygame.Event(kind, fields))

    def down(self, key):
        self.post(pygame.KEYDOWN, scancode=getattr(pygame, f"KSCAN_{key.upper()}"))

    def up(self, key):
        self.post(pygame.KEYUP, scancode=getattr(pygame, f"KSCAN_{key.upper()}"))

    def press(self, *keys):
        for key in keys:
            self.down(key)
            self.up(key)
            self.settle()

    def click(self, x, y):
        for kind in pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP:
            self.post(kind, pos=(x, y), button=pygame.BUTTON_LEFT)
        self.settle()

    def scrub_to(self, tick):
        width, height = self.loop.window.surface.size
        self.click(12 + (width - 24) * tick / self.bench.timeline.recording.ticks, height - 30)

    def save(self, path, old, new):
        """Edit a file, and wait until the game has taken the edit or refused it."""
        text = path.read_text()
        assert old in text
        self.write(path, text.replace(old, new))

    def write(self, path, text):
        before = self.bench.timeline.game, self.bench.error
        path.write_text(text)
        deadline = time.monotonic() + 20
        while (self.bench.timeline.game, self.bench.error) == before:
            assert time.monotonic() < deadline, "the save was not noticed"
            time.sleep(0.01)
            self.settle()

    def pixels(self, color):
        """How many pixels of the window have this colour."""
        surface = self.loop.window.surface
        return pygame.mask.from_threshold(surface, color, (1, 1, 1, 255)).count()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder. Whatever is imported from it is forgotten afterwards."""
    path = tmp_path / "my gämes"
    path.mkdir()
    monkeypatch.chdir(path)
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("HOPTICK_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    yield path
    for name, module in list(sys.modules.items()):
        if str(getattr(module, "__dict__", {}).get("__file__")).startswith(str(path)):
            del sys.modules[name]


@pytest.fixture
def pond(folder):
    """A copy of the second game, as the project in the working folder."""
    ignored = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(__file__).parent / "pond", folder, ignore=ignored, dirs_exist_ok=True)
    (folder / "pyproject.toml").write_text('[tool.hoptick]\ngame = "pond"\n')
    with wave.open(str(folder / "croak.wav"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(160))
    return folder


@pytest.fixture
def sample_copy(folder, monkeypatch):
    """The sample game's code, in a copy that may be edited."""
    copy = folder / "hoptick_game"
    ignored = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(hoptick_game.__file__).parent, copy, ignore=ignored)
    for name in [name for name in sys.modules if name.partition(".")[0] == "hoptick_game"]:
        monkeypatch.delitem(sys.modules, name)
    sys.path.insert(0, str(folder))
    return copy


@pytest.fixture
def open_desk(folder):
    """Opens the working folder's game in a window, on the stage of `sim`."""

    saves = folder.parent / "data"

    @contextlib.contextmanager
    def opened(sim, level=None, *, game=None, watch=False, replay=None, hashing=False):
        app = App(sim.stage, game or find_game(), level, seed=7, hashing=hashing, folder=saves)
        app.begin(replay)
        with (
            Window("test", (800, 450)) as window,
            contextlib.closing(Audio()) as audio,
            contextlib.closing(Workbench(app, watch=watch)) as bench,
        ):
            yield Desk(ToolLoop(bench, window, audio))

    return opened


@pytest.fixture(params=["sample", "pond"])
def level(request, folder):
    """A level of each game in turn, with that game as the working folder's."""
    if request.param == "sample":
        return "meadow"
    request.getfixturevalue("pond")
    return "shore"
