import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from hoptick.testing.pictures import compare

ROOT = Path(__file__).parents[2]


def without_caption(picture, copy):
    """Lettering differs between releases of pygame-ce, and the arcs do not."""
    with Image.open(picture) as whole:
        whole.crop((0, 48, *whole.size)).save(copy)
    return copy


def test_the_tutorials_pictures_are_those_of_its_code(tmp_path):
    folder = ROOT / "docs" / "pictures"
    subprocess.run([sys.executable, folder / "tutorial.py", tmp_path], check=True)
    names = sorted(path.name for path in folder.glob("tutorial-*.png"))
    assert names == sorted(path.name for path in tmp_path.iterdir())
    for name in names:
        now = without_caption(tmp_path / name, tmp_path / "now.png")
        assert compare(now, without_caption(folder / name, tmp_path / "kept.png"), 0.001) is None


@pytest.mark.parametrize("name", ["shooter", "cutscene"])
def test_the_commands_draw_each_example(hoptick_command, tmp_path, name):
    game = ["--game", ROOT / "game" / "examples" / f"{name}.py"]
    level = hoptick_command("levels", *game).stdout.split()[0]
    done = hoptick_command("simulate", level, "--ticks=240", "--last", "--png=seen.png", *game)
    assert (done.returncode, done.stderr) == (0, "")
    assert (tmp_path / "seen.png").stat().st_size > 5000
