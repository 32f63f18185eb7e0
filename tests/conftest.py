import math
import os
import subprocess
import sys
import uuid

import pytest

from hoptick import Entity, Game, Level
from hoptick.app import pacer

os.environ.setdefault("SDL_AUDIODRIVER", "dummy")


@pytest.fixture(autouse=True)
def data_folder(tmp_path_factory, monkeypatch):
    """Where even a real window keeps its saves. It is only made if something is written."""
    folder = tmp_path_factory.getbasetemp() / f"data-{uuid.uuid4().hex}"
    monkeypatch.setenv("HOPTICK_DATA_DIR", str(folder))
    return folder


@pytest.fixture(autouse=True)
def every_tick_runs(monkeypatch):
    """A test's frames run all their ticks, however busy the machine is."""
    monkeypatch.setattr(pacer, "MAX_FRAME_SECONDS", math.inf)


@pytest.fixture
def hoptick_command(tmp_path):
    """Runs the real command in an empty folder, with no display."""

    def run(*args, env=None, cwd=tmp_path):
        hidden = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
        environment = {k: v for k, v in os.environ.items() if k not in hidden} | (env or {})
        command = [sys.executable, "-m", "hoptick", *map(str, args)]
        return subprocess.run(
            command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8", timeout=120
        )

    return run


@pytest.fixture
def world(sim):
    """An empty world."""
    return sim.load(Level(), game=Game(keys=sim.game.keys, assets=sim.game.assets))


@pytest.fixture
def thing(world):
    """A bare entity in it."""
    return world.spawn(Entity)
