import shutil
import sys
from pathlib import Path

import pytest

from hoptick.project import find_game

SCRIPT = Path(__file__).with_name("maze_game.py")


@pytest.fixture
def maze(sim):
    """The module of the small game, which `sim` is set to play."""
    sim.game = find_game(str(SCRIPT))
    return sys.modules[sim.game.named_heroes["hero"].__module__]


@pytest.fixture
def project(tmp_path):
    """A folder in which the commands find the small game."""
    shutil.copy(SCRIPT, tmp_path)
    (tmp_path / "pyproject.toml").write_text('[tool.hoptick]\ngame = "maze_game.py"\n')
    return tmp_path
