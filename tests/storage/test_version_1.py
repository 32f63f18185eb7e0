"""The files in version_1/ were written by the first release. Never regenerate them."""

import enum
import json
import math
import shutil
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from hoptick import Game, Level
from hoptick.app.settings import Settings
from hoptick.storage import Storage


class Hat(enum.Enum):
    NONE = "none"
    STRAW = "straw"


@dataclass
class Slot:
    name: str = ""
    hat: Hat = Hat.NONE
    at: tuple[float, float] = (0, 0)


@dataclass
class Progress:
    coins: int = 0
    level: str | None = None
    best: dict[str, float] = field(default_factory=dict)
    doors: dict[int, bool] = field(default_factory=dict)
    rooms: set[int] = field(default_factory=set)
    slots: list[Slot] = field(default_factory=list)
    notes: dict = field(default_factory=dict)


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(Path(__file__).parent / "version_1", tmp_path / "saves")


def test_a_version_1_save_opens_whole_and_stays_whole(folder):
    before = json.loads((folder / "progress.json").read_bytes())
    with Storage(folder, pytest.fail).open("progress", Progress).edit() as progress:
        assert progress == Progress(
            500,
            "forêt",
            {"cave": 12.5, "peak": math.inf},
            {2: True, 10: False},
            {1, 3},
            [Slot("Zoë", Hat.STRAW, (1.5, -2))],
            {"seen": ["owl", 1, None]},
        )
        progress.coins = before["data"]["coins"] = 501
    assert json.loads((folder / "progress.json").read_bytes()) == before


async def test_version_1_settings_open_whole_and_take_effect(sim, folder):
    app = sim.launch(game=Game(Level()), folder=folder)
    assert app.settings.value == Settings(0.2, 1.0, True, {"1": {"jump": ["k", "pad a"]}})
    assert (app.music_volume, app.sound_volume, app.full_screen) == (0.2, 1.0, True)
    assert list(app.devices.bindings.controls("jump")) == ["k", "pad a"]
    assert app.notices == []
