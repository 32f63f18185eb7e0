import os
import subprocess
import sys

import pytest

from hoptick import Entity, Level

os.environ.setdefault("SDL_AUDIODRIVER", "dummy")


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
    return sim.load(Level())


@pytest.fixture
def thing(world):
    """A bare entity in it."""
    return world.spawn(Entity)
