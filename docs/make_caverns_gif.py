"""Cut pictures/caverns.gif from the adventure's demo: ``python docs/make_caverns_gif.py``."""

from pathlib import Path

import pygame
import trio
from PIL import Image

from hoptick import open_stage
from hoptick.backend import render
from hoptick.replay import Replay
from hoptick_game import game

ART_SIZE, FRAME_RATE, COLORS = (384, 216), 20, 96
CLIPS = (("Hearth", 1.6, 3.8), ("Chasm", 0.8, 1.6), ("Lair", 21.3, 24.3))
"""Each is a room, and the seconds after first entering it at which to start and to stop."""


def film(replay: Replay, room: str, start: float, stop: float) -> list[Image.Image]:
    """Return the frames of a clip. They share one small palette, which keeps the file small."""
    world, frames = replay.world, []
    while world.room.name != room:
        replay.step()
    entered = world.time
    for frame in range(round(start * FRAME_RATE), round(stop * FRAME_RATE)):
        while world.time < entered + frame / FRAME_RATE:
            replay.step()
        pixels = pygame.image.tobytes(render.picture([world.scene], ART_SIZE), "RGB")
        frames.append(Image.frombytes("RGB", ART_SIZE, pixels))
    samples = frames[::4]
    pixels = b"".join(each.tobytes() for each in samples)
    strip = Image.frombytes("RGB", (ART_SIZE[0], ART_SIZE[1] * len(samples)), pixels)
    palette = strip.quantize(COLORS, Image.Quantize.MAXCOVERAGE, kmeans=3)
    doubled = ART_SIZE[0] * 2, ART_SIZE[1] * 2
    return [f.quantize(palette=palette, dither=Image.Dither.NONE).resize(doubled) for f in frames]


async def main() -> None:
    async with open_stage() as stage:
        replay = Replay.demo(stage, game, "caverns")
        first, *rest = (frame for clip in CLIPS for frame in film(replay, *clip))
    path = Path(__file__).parent / "pictures" / "caverns.gif"
    first.save(path, save_all=True, append_images=rest, duration=1000 // FRAME_RATE, loop=0)


if __name__ == "__main__":
    trio.run(main)
