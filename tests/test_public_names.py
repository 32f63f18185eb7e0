"""The top-level names are few, and the sample game needs no private one."""

import ast
import subprocess
import sys
from pathlib import Path

import hoptick

NAMES = """
    App BehaviourError Behaviours Body Canvas Circle Condition Duration EdgeSheet Entity Game
    GameError Level
    Line Panel Particles Platform Player Polygon Property Rectangle Sensor Sheet Signal Sprite
    Surface Text Tile View Wait World after_physics all_of before_physics condition during ease
    open_stage override paint play race seconds tick ticks tween until whenever
"""


def test_the_public_names_are_these():
    assert hoptick.__all__ == NAMES.split()


def test_games_and_stock_moves_touch_no_private_name_of_another_object():
    root = Path(__file__).parent.parent
    files = [*(root / "game").rglob("*.py"), *(root / "framework/hoptick/moves").glob("*.py")]
    private = [
        f"{file.name}:{node.lineno}"
        for file in files
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        if isinstance(node, ast.Attribute)
        and node.attr.startswith("_")
        and not node.attr.endswith("__")
        and ast.unparse(node.value) != "self"
    ]
    assert len(files) > 20 and private == []


def test_every_public_name_is_there_and_no_other():
    assert all(getattr(hoptick, name) and name in dir(hoptick) for name in hoptick.__all__)
    assert not hasattr(hoptick, "Scheduler")


def test_the_pytest_plugin_loads_neither_the_world_nor_the_test_kit():
    code = "import sys, hoptick.testing.plugin; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "hoptick.testing.plugin" in loaded
    assert not {"hoptick.waits", "hoptick.testing.sim", "pygame"} & set(loaded)
