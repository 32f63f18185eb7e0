import wave

import pytest
from PIL import Image

from hoptick.scene import Assets


@pytest.fixture
def assets(tmp_path):
    (tmp_path / "hero").mkdir()
    for name in "hero/walk_1", "hero/walk_2", "hero/walk_10", "hero/stand", "café [1]":
        Image.new("RGBA", (8, 8)).save(tmp_path / f"{name}.png")
    Image.new("RGBA", (28, 19)).save(tmp_path / "sheet.png")
    with wave.open(str(tmp_path / "jump.wav"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
    return Assets(tmp_path)
