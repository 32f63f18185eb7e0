"""However a game ends or whatever the machine lacks, a player sees no traceback."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = """
import os, sys
from pathlib import Path
import hoptick_assets
from hoptick import Game, Level, play, seconds, ticks

async def script(world):
    try:
        world.scene.music = "music/lab.wav"
        await ticks(2)
        world.play_sound("sounds/coin.wav", pitch=1.5)
        await ticks(10)
        print("playing", flush=True)
        if "CLOSE" in os.environ:
            import pygame
            pygame.event.post(pygame.Event(pygame.WINDOWCLOSE))
        await seconds(30)
        sys.exit("nothing ended the game")
    finally:
        print("cleaned up")

game = Game(Level(setup=script), assets=Path(hoptick_assets.__file__).parent)

if __name__ == "__main__":
    if "asyncio" in sys.argv:
        import asyncio
        from hoptick.hosting import play_in_asyncio
        try:
            asyncio.run(play_in_asyncio(game))
        except KeyboardInterrupt:
            sys.exit(130)
    else:
        play(game)
"""
WAYS = {
    "script": ["game.py"],
    "command": ["-m", "hoptick", "play", "--game", "game.py"],
    "asyncio": ["game.py", "asyncio"],
}


@pytest.fixture
def start(tmp_path):
    (tmp_path / "game.py").write_text(SCRIPT)

    def start(way, **env):
        return subprocess.Popen(
            [sys.executable, *WAYS[way]],
            cwd=tmp_path,
            env=os.environ | {"SDL_VIDEODRIVER": "dummy"} | env,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            # A shell leaves Ctrl-C ignored in jobs that it runs in the background.
            preexec_fn=None if os.name == "nt" else lambda: signal.signal(2, signal.SIG_DFL),
        )

    return start


def ending(process):
    out, errors = process.communicate(timeout=60)
    return process.returncode, out, errors.lstrip("\n")


@pytest.mark.skipif(os.name == "nt", reason="Ctrl-C would reach the tests too")
@pytest.mark.parametrize("way", WAYS)
def test_ctrl_c_runs_cleanup_and_exits_quietly(start, way):
    process = start(way)
    assert process.stdout.readline() == "playing\n"
    process.send_signal(signal.SIGINT)
    assert ending(process) == (130, "cleaned up\n", "")


@pytest.mark.parametrize("way", WAYS)
def test_closing_the_window_runs_cleanup_and_exits_quietly(start, way):
    assert ending(start(way, CLOSE="1")) == (0, "playing\ncleaned up\n", "")


@pytest.mark.parametrize("driver", ["none-such", "alsa"])
def test_with_no_audio_device_the_game_plays_in_silence(start, tmp_path, driver):
    (no_cards := tmp_path / "alsa.conf").touch()
    process = start("script", CLOSE="1", SDL_AUDIODRIVER=driver, ALSA_CONFIG_PATH=str(no_cards))
    assert ending(process) == (0, "playing\ncleaned up\n", "")


@pytest.mark.parametrize("way", ["script", "command"])
@pytest.mark.parametrize("stub", ["__version__ = '2.6.1'", "raise ImportError('undefined symbol')"])
def test_upstream_pygame_over_pygame_ce_is_told_how_to_mend_it(start, tmp_path, way, stub):
    Path(tmp_path, "site").mkdir()
    Path(tmp_path, "site", "pygame.py").write_text(stub)
    status, _, errors = ending(start(way, PYTHONPATH=str(tmp_path / "site")))
    assert (status, errors.count("\n")) == (2, 1)
    assert "pip install pygame-ce" in errors
