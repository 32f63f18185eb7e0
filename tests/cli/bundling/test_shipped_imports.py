"""A bundle leaves the developer tools out, so nothing that a player can run may import them."""

import os
import subprocess
import sys

import pytest

from hoptick.cli.bundling.runtime import PLAYERS_COMMANDS

GAME = """
from hoptick import Body, Entity, Game, Level, ticks


class Hero(Entity):
    body = Body(8, 8)


async def flow(app):
    with app.play():
        await ticks(3)


game = Game({"room": Level("P.\\n##", demo="run.json")}, Hero, flow=flow)
"""
LAUNCHER = """
import sys
from hoptick.cli.bundling.runtime import run_bundled

sys.frozen = FROZEN
for command in COMMANDS:
    sys.argv[1:] = command.split()
    run_bundled("shipped", "game", "Shipped", "shipped")
print("hoptick.devtools" in sys.modules)
"""
COMMANDS = [
    "levels",
    "simulate room --ticks 2 --record run.json --png room.png",
    "replay run.json --gif room.gif",
    "demo room",
    "play",
]


@pytest.mark.parametrize("frozen", [True, False])
def test_the_players_commands_import_the_tools_only_outside_a_bundle(tmp_path, frozen):
    assert {command.split()[0] for command in COMMANDS} == set(PLAYERS_COMMANDS)
    (tmp_path / "shipped.py").write_text(GAME)
    (tmp_path / "launcher.py").write_text(f"{COMMANDS = }\nFROZEN = {frozen}\n{LAUNCHER}")
    result = subprocess.run(
        [sys.executable, "launcher.py"],
        cwd=tmp_path,
        env=os.environ | {"SDL_VIDEODRIVER": "dummy"},
        capture_output=True,
        encoding="utf-8",
        timeout=60,
    )
    assert result.returncode == 0, result.stderr
    assert result.stdout.splitlines()[-1] == str(not frozen)
