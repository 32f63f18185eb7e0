"""The work of sprites.py, and arcade's side of it, which runs as a script and prints JSON.

It has a process of its own because SDL and pyglet would take the OpenGL context from each other.
Nothing here imports hoptick.
"""

import json
import math
import random
import sys
import time

from PIL import ImageStat

SIZE = (1280, 720)
COUNT, SPRITE_PX = 10_000, 16
FRAMES_PER_ROUND = 3


def starts() -> list[tuple[float, float]]:
    chance = random.Random(5)
    return [(chance.uniform(0, 1200), chance.uniform(0, 700)) for _ in range(COUNT)]


def time_frames(python_share, rest, rounds: int) -> dict[str, float]:
    """The CPU seconds a frame in the best round, for Python's share and for the whole.

    The whole counts every thread, since Mesa draws in threads of its own.
    """
    best = {"python": math.inf, "frame": math.inf}
    for _ in range(rounds):
        python, round_start = 0.0, time.process_time()
        for _ in range(FRAMES_PER_ROUND):
            start = time.thread_time()
            python_share()
            python += time.thread_time() - start
            rest()
        best["frame"] = min(best["frame"], (time.process_time() - round_start) / FRAMES_PER_ROUND)
        best["python"] = min(best["python"], python / FRAMES_PER_ROUND)
    return best


def mean_color(image) -> list[float]:
    return ImageStat.Stat(image.convert("RGB")).mean


def time_arcade(picture: str, rounds: int) -> dict:
    import arcade

    window = arcade.Window(*SIZE, antialiasing=False, vsync=False)
    texture, sprites = arcade.load_texture(picture), arcade.SpriteList()
    for x, y in starts():
        sprites.append(arcade.Sprite(texture, center_x=x, center_y=SIZE[1] - y))

    def move():
        for sprite in sprites:
            x, y = sprite.position  # This is quicker than setting center_x and center_y.
            sprite.position = x + 0.5, y - 0.25
            sprite.angle += 1.5

    def draw():
        window.clear(color=(0, 0, 0, 255))
        sprites.draw()

    def draw_and_present():
        draw()
        window.flip()
        window.ctx.finish()

    seconds = time_frames(move, draw_and_present, rounds)
    draw()
    return {**seconds, "color": mean_color(arcade.get_image())}


if __name__ == "__main__":
    print(json.dumps(time_arcade(sys.argv[1], int(sys.argv[2]))))
