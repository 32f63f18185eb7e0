"""10,000 sprites that move and turn, on the GPU back end, against arcade.

It needs a display: on Linux, `xvfb-run` gives one on which Mesa draws. arcade pins old versions
of Pillow and pymunk, so ARCADE_PYTHON may name another Python that has it.

Our Python share is all that comes before presenting: setting the fields, the tick, planning and
queueing. arcade's is setting the fields alone.
"""

import contextlib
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
from hoptick.backend.gpu import GpuBackend
from hoptick.backend.window import has_display

PICTURE = "sprite.png"
MAX_COLOR_GAP = 10
"""How far apart the mean colours of the two last frames may be, out of 255.

They are about 6 apart, because a disc covers 12% more pixels in arcade than in its file.
"""


async def time_ours(folder: Path, rounds: int) -> dict:
    pygame.display.init()
    window = pygame.Window("sprites", SIZE)
    async with open_stage() as stage:
        world = World(stage, Game(assets=folder))
        world.scene.background, world.camera.view = "black", SIZE
        world.camera.look_at(SIZE[0] / 2, SIZE[1] / 2)
        scenes = [(world.scene, 0.5)]
        sprites = [world.show(Sprite(PICTURE, x=x, y=y)) for x, y in starts()]
        with contextlib.closing(GpuBackend(window)) as gpu:
            renderer = render.Renderer(gpu)

            def move_and_queue():
                world.scene.remember()
                world.step()
                for sprite in sprites:
                    sprite.x += 0.5
                    sprite.y += 0.25
                    sprite.angle += 1.5
                renderer.draw_on_gpu(scenes)

            seconds = time_frames(move_and_queue, gpu.present, rounds)
            pixels = pygame.image.tobytes(renderer.capture(scenes, SIZE), "RGB")
    window.destroy()
    return {**seconds, "color": mean_color(Image.frombytes("RGB", SIZE, pixels))}


def compare(part: str, quick: bool) -> tuple[float, float] | str:
    if not has_display():
        return "it needs a display, such as xvfb-run gives"
    if "ARCADE_PYTHON" not in os.environ and not find_spec("arcade"):
        return "it needs arcade: pip install -e '.[bench]'"
    rounds, python = 3 if quick else 10, os.environ.get("ARCADE_PYTHON", sys.executable)
    with tempfile.TemporaryDirectory() as name:
        write_art(folder := Path(name))
        with Image.open(folder / "disc_0.png") as disc:  # Neither side should have to scale it.
            disc.resize((SPRITE_PX, SPRITE_PX)).save(folder / PICTURE)
        ours = trio.run(time_ours, folder, rounds)
        command = [python, sprites_peer.__file__, str(folder / PICTURE), str(rounds)]
        theirs = json.loads(subprocess.check_output(command).splitlines()[-1])
    gap = math.dist(ours["color"], theirs["color"])
    assert gap <= MAX_COLOR_GAP, f"the mean colours of the pictures differ by {gap:.1f} levels"
    return ours[part], theirs[part]


def python_share(quick: bool):
    return compare("python", quick)


def whole_frame(quick: bool):
    return compare("frame", quick)
