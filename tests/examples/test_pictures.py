import subprocess
import sys
from pathlib import Path

import pytest

from hoptick.testing.pictures import compare

ROOT = Path(__file__).parents[2]


def test_the_tutorials_pictures_are_those_of_its_code(tmp_path):
    folder = ROOT / "docs" / "pictures"
    subprocess.run([sys.executable, folder / "tutorial.py", tmp_path], check=True)
    names = sorted(path.name for path in folder.glob("tutorial-*.png"))
    assert names == sorted(path.name for path in tmp_path.iterdir())
    assert not any(compare(tmp_path / name, folder / name, 0.001) for name in names)


@pytest.mark.parametrize("name", ["shooter", "cutscene"])
def test_the_commands_draw_each_example(hoptick_command, tmp_path, name):
    game = ["--game", ROOT / "game" / "examples" / f"{name}.py"]
    level = hoptick_command("levels", *game).stdout.split()[0]
    done = hoptick_command("simulate", level, "--ticks=240", "--last", "--png=seen.png", *game)
    assert (done.returncode, done.stderr) == (0, "")
    assert (tmp_path / "seen.png").stat().st_size > 5000
