"""10,000 sprites that move and turn, on the GPU back end, against arcade.

It needs a display: on Linux, `xvfb-run` gives one on which Mesa draws. arcade pins old versions
of Pillow and pymunk, so ARCADE_PYTHON may name another Python that has it.

Our Python share is all that comes before presenting: setting the fields, the tick, planning and
queueing. arcade's is setting the fields alone.
"""

import json
import math
import os
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

import pygame
import sprites_peer
import trio
from draw import write_art
from PIL import Image
from sprites_peer import SIZE, SPRITE_PX, mean_color, starts, time_frames

from hoptick import Game, Sprite, World, open_stage
from hoptick.backend import render
from hoptick.backend.window import Window, has_display

PICTURE = "sprite.png"
MAX_COLOR_GAP = 10
"""How far apart the mean colours of the two last frames may be, out of 255.

They are about 6 apart, because a disc covers 12% more pixels in arcade than in its file.
"""


async def time_ours(folder: Path, rounds: int, on_gpu: bool) -> dict:
    async with open_stage() as stage:
        world = World(stage, Game(assets=folder))
        world.scene.background, world.camera.view = "black", SIZE
        world.camera.look_at(SIZE[0] / 2, SIZE[1] / 2)
        scenes = [(world.scene, 0.5)]
        sprites = [world.show(Sprite(PICTURE, x=x, y=y)) for x, y in starts()]
        with Window("sprites", SIZE, renderer="gpu" if on_gpu else None) as window:
            window._window.size = SIZE  # It opens smaller on a small display.
            pygame.event.pump()
            renderer, window.on_surface = render.Renderer(window.gpu), window.gpu is None

            def move_and_draw():
                world.scene.remember()
                world.step()
                for sprite in sprites:
                    sprite.x += 0.5
                    sprite.y += 0.25
                    sprite.angle += 1.5
                if window.gpu is None:
                    renderer.draw_all(window.surface, scenes, clear=True)
                else:
                    renderer.draw_on_gpu(scenes)

            seconds = time_frames(move_and_draw, window.flip, rounds)
            assert window.size == SIZE
            pixels = pygame.image.tobytes(renderer.capture(scenes, SIZE), "RGB")
    return {**seconds, "color": mean_color(Image.frombytes("RGB", SIZE, pixels))}


def compare(part: str, quick: bool, on_gpu: bool = True) -> tuple[float, float] | str:
    if not has_display():
        return "it needs a display, such as xvfb-run gives"
    if "ARCADE_PYTHON" not in os.environ and not find_spec("arcade"):
        return "it needs arcade: pip install -e '.[bench]'"
    rounds, python = 3 if quick else 10, os.environ.get("ARCADE_PYTHON", sys.executable)
    with tempfile.TemporaryDirectory() as name:
        write_art(folder := Path(name))
        with Image.open(folder / "disc_0.png") as disc:  # Neither side should have to scale it.
            disc.resize((SPRITE_PX, SPRITE_PX)).save(folder / PICTURE)
        ours = trio.run(time_ours, folder, rounds, on_gpu)
        command = [python, sprites_peer.__file__, str(folder / PICTURE), str(rounds)]
        theirs = json.loads(subprocess.check_output(command).splitlines()[-1])
    gap = math.dist(ours["color"], theirs["color"])
    assert gap <= MAX_COLOR_GAP, f"the mean colours of the pictures differ by {gap:.1f} levels"
    return ours[part], theirs[part]


def python_share(quick: bool):
    return compare("python", quick)


def whole_frame(quick: bool):
    return compare("frame", quick)


def default_frame(quick: bool):
    """The whole frame, with the renderer that a window chooses by itself."""
    return compare("frame", quick, on_gpu=False)
