"""Times a 4K frame of some sample levels in both back ends, and compares their pictures.

The time is by the wall clock. On the GPU it includes reading one pixel back, which waits for the
frame to be finished. With no display, SDL_VIDEODRIVER=offscreen reaches a GPU through EGL.
"""

import contextlib
import statistics
import time

import pygame
import trio
from PIL import Image, ImageChops

from hoptick import open_stage
from hoptick.backend import render
from hoptick.backend.gpu import GpuBackend
from hoptick.replay import Replay
from hoptick_game import game

SIZE = (3840, 2160)
LEVELS = ("meadow", "foundation-1", "summit")
FRAMES = 200
MAX_LEVELS_APART = 32


def share_that_agrees(first: pygame.Surface, second: pygame.Surface) -> float:
    images = [Image.frombytes("RGB", SIZE, pygame.image.tobytes(s, "RGB")) for s in (first, second)]
    red, green, blue = ImageChops.difference(*images).split()
    counts = ImageChops.lighter(ImageChops.lighter(red, green), blue).histogram()
    return sum(counts[: MAX_LEVELS_APART + 1]) / sum(counts)


def time_level(replay: Replay, gpu: GpuBackend) -> str:
    on_gpu, in_software = render.Renderer(gpu), render.Renderer()
    surface, scenes = pygame.Surface(SIZE, 0, 32), [(replay.world.scene, 0.5)]
    gpu_seconds, software_seconds = [], []
    for _ in range(FRAMES):
        replay.world.scene.remember()
        replay.step()
        start = time.perf_counter()
        on_gpu.draw_on_gpu(scenes)
        gpu._sdl.to_surface(area=pygame.Rect(0, 0, 1, 1))
        middle = time.perf_counter()
        in_software.draw_all(surface, scenes, clear=True)
        gpu_seconds.append(middle - start)
        software_seconds.append(time.perf_counter() - middle)
    agreement = share_that_agrees(on_gpu.capture(scenes, SIZE), surface)
    return (
        f"GPU {statistics.median(gpu_seconds) * 1e3:.2f} ms, "
        f"software {statistics.median(software_seconds) * 1e3:.2f} ms, "
        f"{agreement:.2%} of the pixels agree"
    )


async def main() -> None:
    pygame.display.init()
    with contextlib.closing(GpuBackend(pygame.Window("4K", SIZE))) as gpu:
        assert gpu.size == SIZE, f"the window has only {gpu.size} px"
        async with open_stage() as stage:
            for name in LEVELS:
                print(f"{name}: {time_level(Replay.demo(stage, game, name), gpu)}")


if __name__ == "__main__":
    trio.run(main)
