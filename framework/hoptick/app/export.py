"""Saves a world as a PNG, or a replay as a GIF, without a window."""

import math
from pathlib import Path

from hoptick.backend import render
from hoptick.backend.gif import FRAME_RATE, GifWriter
from hoptick.rendering import RendererName
from hoptick.replay import Replay
from hoptick.world import World

GIF_WIDTH = 640


def save_picture(world: World, path: Path, renderer: RendererName | None = None) -> None:
    """Write what the camera sees as a PNG."""
    render.save_png(render.picture([world.scene], renderer=renderer or "software"), path)


def save_gif(
    replay: Replay, path: Path, renderer: RendererName | None = None, seconds: float = math.inf
) -> None:
    """Run a replay to its end, or for so many `seconds`, and write it as a GIF."""
    world = replay.world
    width, height = world.camera.view
    size = GIF_WIDTH, round(GIF_WIDTH * height / width)
    ticks_a_frame, due = world.game.rate / FRAME_RATE, 0.0
    with render.filming(renderer or "software") as capture, GifWriter(path) as gif:
        gif.add(capture([(world.scene, 1.0)], size))
        ticks = 0
        while not replay.done and ticks < seconds * world.game.rate:
            replay.world.scene.remember()
            replay.step()
            ticks += 1
            while due + ticks_a_frame <= ticks:
                due += ticks_a_frame
                gif.add(capture([(replay.world.scene, 1 - (ticks - due))], size))
