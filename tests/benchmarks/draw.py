"""A whole frame, against pyscroll. Run this file to print the figures.

The frame is 1280 x 720, with two scrolling tile layers and 1,000 moving sprites, all in view.
Moving them is the game's work, and is timed on neither side. Ours is timed with entities that have
a body and with entities that have none, and the slower counts.
"""

import math
import os
import random
import statistics
import tempfile
import time
from pathlib import Path

import trio
from PIL import Image, ImageChops, ImageDraw

from hoptick import Body, Entity, Game, Sprite, World, open_stage
from hoptick.backend import render
from hoptick.levels import Grid, Tile, TileArt, TileLayer

SIZE = (1280, 720)
COLUMNS, ROWS, CELL = 200, 60, 32
SPRITES = 1000
KINDS = 16
FRAMES = 20
BETWEEN = 0.5
"""We draw half way between two ticks. pyscroll is handed the positions for that moment."""


def write_art(folder: Path) -> None:
    for kind in range(KINDS):
        tile = Image.new("RGBA", (CELL, CELL), (20 + kind * 12, 60, 200 - kind * 9))
        ImageDraw.Draw(tile).line((0, kind, 31, 20), (200, 200, kind * 15))
        if kind >= KINDS // 2:
            tile.paste((0, 0, 0, 0), (0, 0, 4, 4))
        tile.save(folder / f"tile_{kind}.png")
        disc = Image.new("RGBA", (CELL, CELL), (250 - kind * 12, kind * 15, 90))
        rim = [(15 - math.hypot(x - 15.5, y - 15.5)) * 170 for y in range(32) for x in range(32)]
        disc.putalpha(Image.frombytes("L", disc.size, bytes(int(min(max(a, 0), 255)) for a in rim)))
        disc.save(folder / f"disc_{kind}.png")


def make_layers() -> list[dict[tuple[int, int], int]]:
    """A full backdrop, and floors and posts over about a quarter of it."""
    chance = random.Random(3)
    cells = [(x, y) for y in range(ROWS) for x in range(COLUMNS)]
    solid = [(x, y) for x, y in cells if chance.random() < (0.9 if y % 5 == 4 else 0.05)]
    half = KINDS // 2
    return [
        {cell: chance.randrange(half) for cell in cells},
        {cell: half + chance.randrange(half) for cell in solid},
    ]


def make_script(lag: float) -> list:
    """For each frame, the centre of the view and of every sprite, `lag` ticks earlier."""
    chance = random.Random(4)
    starts = [
        (chance.randrange(1150, 2220), chance.randrange(560, 1180), chance.choice((-2, 2)))
        for _ in range(SPRITES)
    ]
    return [
        ((1640 + 4 * n, 860 + 2 * n), [(x + speed * n, y + 2 * n) for x, y, speed in starts])
        for n in (frame - lag for frame in range(FRAMES))
    ]


class Drifter(Entity):
    body = Body(CELL, CELL, gravity=0)


class Ours:
    def __init__(self, stage, folder, layers, screen, kind):
        self.world = world = World(stage, Game(assets=folder))
        self.renderer, self.screen = render.Renderer(), screen
        world.camera.view = SIZE
        arts = [TileArt(folder / f"tile_{kind}.png", None, CELL, CELL) for kind in range(KINDS)]
        for cells in layers:
            grid = Grid.of({cell: (Tile(arts[kind]),) for cell, kind in cells.items()})
            world.scene.show_layer(TileLayer(grid=grid, cell_width=CELL, cell_height=CELL), -1)
        self.entities = [world.spawn(kind) for _ in range(SPRITES)]
        for number, entity in enumerate(self.entities):
            entity.sprite = Sprite(f"disc_{number % KINDS}.png")

    def frame(self, centre, places) -> float:
        start = time.process_time()
        self.world.scene.remember()
        seconds = time.process_time() - start
        for entity, (x, y) in zip(self.entities, places, strict=True):
            if isinstance(entity, Drifter):
                body = entity.body
                body.vx, body.vy = (x - body.x) / self.world.dt, (y - body.y) / self.world.dt
            else:
                entity.x, entity.y = x, y
        self.world.step()
        start = time.process_time()
        self.world.camera.look_at(*centre)
        self.renderer.draw(self.screen, self.world.scene, BETWEEN)
        return seconds + time.process_time() - start


class Theirs:
    def __init__(self, folder, layers, screen):
        import pygame
        import pyscroll

        def load(name):
            return [pygame.image.load(folder / f"{name}_{n}.png") for n in range(KINDS)]

        tiles = [
            tile.convert() if kind < KINDS // 2 else tile.convert_alpha()
            for kind, tile in enumerate(load("tile"))
        ]
        discs = [disc.convert_alpha() for disc in load("disc")]

        class Data(pyscroll.data.PyscrollDataAdapter):
            tile_size, map_size, visible_tile_layers = (CELL, CELL), (COLUMNS, ROWS), (0, 1)

            def get_animations(self):
                return []

            def reload_data(self):
                pass

            def _get_tile_image(self, x, y, layer):
                kind = layers[layer].get((x, y))
                return None if kind is None else tiles[kind]

        self.screen = screen
        self.group = pyscroll.PyscrollGroup(pyscroll.BufferedRenderer(Data(), SIZE))
        self.sprites = [pygame.sprite.Sprite() for _ in range(SPRITES)]
        for number, sprite in enumerate(self.sprites):
            sprite.image = discs[number % KINDS]
            sprite.rect = sprite.image.get_rect()
            self.group.add(sprite, layer=2 + number)  # within one layer it would sort them by x

    def frame(self, centre, places) -> float:
        for sprite, place in zip(self.sprites, places, strict=True):
            sprite.rect.center = place
        start = time.process_time()
        self.group.center(tuple(map(int, centre)))
        self.group.draw(self.screen)
        return time.process_time() - start


def take_turns(sides, scripts, rounds: int) -> list[float]:
    """For each side, the mean over its frames of each frame's best CPU seconds."""
    best = [[math.inf] * (FRAMES - 1) for _ in sides]
    for _ in range(rounds):
        for place, (side, script) in enumerate(zip(sides, scripts, strict=True)):
            side.frame(*script[0])
            seconds = [side.frame(*step) for step in script[1:]]
            best[place] = list(map(min, best[place], seconds))
    return [statistics.fmean(frames) for frames in best]


async def race(rounds: int, folder: Path, alpha: bool) -> list[float]:
    import pygame

    pygame.display.init()
    screen = pygame.display.set_mode(SIZE)  # pyscroll cannot work without one
    if alpha:
        screen = pygame.Surface(SIZE, pygame.SRCALPHA, 32)
    layers, scripts = make_layers(), [make_script(lag) for lag in (0.0, 0.0, 1 - BETWEEN)]
    async with open_stage() as stage:
        sides = [Ours(stage, folder, layers, screen.copy(), kind) for kind in (Entity, Drifter)]
        sides.append(Theirs(folder, layers, screen.copy()))
        seconds = take_turns(sides, scripts, rounds)
    shots = [Image.frombytes("RGB", SIZE, pygame.image.tobytes(s.screen, "RGB")) for s in sides]
    for shot in shots[:2]:
        gap = max(high for _, high in ImageChops.difference(shot, shots[2]).getextrema())
        assert gap <= 6, f"the pictures differ by {gap} levels"  # the blitters round differently
    pygame.display.quit()
    return seconds


def compare(quick: bool, alpha: bool = False) -> tuple[float, float]:
    """CPU seconds a frame: ours, with `remember`, and pyscroll's."""
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    with tempfile.TemporaryDirectory() as folder:
        write_art(Path(folder))
        *ours, theirs = trio.run(race, 8 if quick else 30, Path(folder), alpha)
    return max(ours), theirs


def compare_with_alpha(quick: bool) -> tuple[float, float]:
    """The same on a target with an alpha channel, such as a window on macOS has."""
    return compare(quick, alpha=True)


if __name__ == "__main__":
    ours, theirs = compare(quick=False)
    print(f"{ours * 1e3:.2f} ms a frame, pyscroll {theirs * 1e3:.2f} ms: {theirs / ours:.2f}x")
