"""Pictures of a run, made with no window."""

from pathlib import Path

from hoptick.backend import render
from hoptick.backend.gif import GifWriter
from hoptick.replay import Replay
from hoptick.world import World

GIF_FRAMES_A_SECOND = 25
GIF_WIDTH = 640


def save_picture(world: World, path: Path) -> None:
    """Write what the camera sees as a PNG."""
    render.save_png(render.picture([world.scene]), path)


def save_gif(replay: Replay, path: Path) -> None:
    """Run a replay to its end, filming it."""
    world = replay.world
    width, height = world.camera.view
    frame = render.picture([world.scene], (GIF_WIDTH, round(GIF_WIDTH * height / width)))
    renderer, ticks_a_frame, due = render.Renderer(), world.game.rate / GIF_FRAMES_A_SECOND, 0.0
    with GifWriter(path) as gif:
        gif.add(frame)
        while not replay.done:
            world.scene.remember()
            replay.step()
            while due + ticks_a_frame <= world.tick:
                due += ticks_a_frame
                renderer.draw(frame, world.scene, 1 - (world.tick - due))
                gif.add(frame)
