"""Walking through 500 rooms: memory, and the time of a crossing. Run this file to print them."""

import json
import random
import statistics
import sys
import tempfile
import time
from array import array
from pathlib import Path

import pygame
import trio
from PIL import Image

from hoptick import Body, Entity, Game, Level, Sensor, Sprite, open_stage, seconds
from hoptick.backend.render import Renderer
from hoptick.moves import Fall, Run
from hoptick.scheduler.collecting import FrozenHeap, collect_all

ROOMS, COLUMNS, ROWS, TILE, COINS = 500, 40, 24, 16, 20
DRAWN = 40  # how many rooms are walked through again, with drawing
SPEED = 1920  # px a second, so a room takes 20 ticks


class Hero(Entity):
    body = Body(10, 20)
    behaviours = (Run(SPEED), Fall())


async def blink(coin):
    async for _ in seconds(0.2):
        coin.sprite.visible = not coin.sprite.visible


class Coin(Entity):
    body = Sensor(8, 8)
    sprite = Sprite("coin.png")
    behaviours = (blink,)


def write_world(folder: Path, kind: str) -> Path:
    """A row of rooms. Each has a corridor, about 600 tiles of 64 kinds, and 20 coins."""
    chance = random.Random(1)
    Image.effect_noise((128, 128), 60).convert("RGBA").save(folder / "sheet.png")
    Image.new("RGBA", (8, 8), "gold").save(folder / "coin.png")
    rooms = []
    for number in range(ROOMS):
        is_rock = [not 10 <= cell // COLUMNS < 19 for cell in range(COLUMNS * ROWS)]
        cells = [chance.randint(1, 64) if rock else 0 for rock in is_rock]
        things = [("Coin", 32 * n, 200) for n in range(COINS)] + [("Player", 32, 280)] * (
            not number
        )
        rooms.append((ldtk_room if kind == "LDtk" else tiled_room)(folder, number, cells, things))
    if kind == "LDtk":
        sheet = {"uid": 9, "tileGridSize": TILE, "relPath": "sheet.png", "pxWid": 128}
        world = {"jsonVersion": "1.5.3", "defs": {"tilesets": [sheet]}, "levels": rooms}
    else:
        world = {"maps": rooms}
    path = folder / ("all.ldtk" if kind == "LDtk" else "all.world")
    path.write_text(json.dumps(world))
    return path


def ldtk_room(folder, number, cells, things):
    size = {"__cWid": COLUMNS, "__cHei": ROWS, "__gridSize": TILE, "__tilesetDefUid": 9}
    painted = [
        {"px": [n % COLUMNS * TILE, n // COLUMNS * TILE], "src": [t % 8 * TILE, t // 8 % 8 * TILE]}
        for n, t in enumerate(cells)
        if t
    ]
    walls = {"intGridCsv": [min(cell, 1) for cell in cells], "autoLayerTiles": painted}
    box = {"width": TILE, "height": TILE}
    entities = [{"__identifier": name, "px": [x, y], **box} for name, x, y in things]
    layers = [
        {"__identifier": "Things", "__type": "Entities", "entityInstances": entities, **size},
        {"__identifier": "Walls", "__type": "IntGrid", **walls, **size},
    ]
    place = {"worldX": number * COLUMNS * TILE, "pxWid": COLUMNS * TILE, "pxHei": ROWS * TILE}
    return {"identifier": f"Room_{number}", "layerInstances": layers, **place}


def tiled_room(folder, number, cells, things):
    size, cell = {"width": COLUMNS, "height": ROWS}, {"tilewidth": TILE, "tileheight": TILE}
    objects = [{"id": n + 1, "type": name, "x": x, "y": y} for n, (name, x, y) in enumerate(things)]
    layers = [
        {"type": "tilelayer", "name": "Walls", "data": cells, **size},
        {"type": "objectgroup", "name": "Things", "objects": objects},
    ]
    sheet = {"firstgid": 1, "name": "sheet", "image": "sheet.png", **cell}
    path = folder / f"room_{number}.tmj"
    path.write_text(json.dumps({"layers": layers, "tilesets": [sheet], **size, **cell}))
    return {"fileName": path.name, "x": number * COLUMNS * TILE, "y": 0}


def live_blocks() -> int:
    collect_all()
    return sys.getallocatedblocks()


async def walk(path: Path, draws: bool) -> dict:
    renderer, screen = Renderer(), pygame.Surface((960, 540))
    game = Game(Level(path, rooms=True), Hero, {"Coin": Coin}, assets=path.parent)
    async with open_stage() as stage:
        start = time.process_time()
        world = game.load(stage)
        (heap := FrozenHeap()).freeze()  # as an app does for a level in a window
        load = time.process_time() - start
        world.input.press(0, "right", "key")
        crossings, worst, blocks = array("d"), array("d"), {}
        for number in range(1, DRAWN if draws else ROOMS):
            room, ticks = world.room, []
            while world.room is room:
                start = time.process_time()
                world.step()
                if draws:
                    renderer.draw(screen, world.scene)
                ticks.append(time.process_time() - start)
            crossings.append(ticks[-1])
            worst.append(max(ticks))
            if number in (50, ROOMS - 1):
                blocks[number] = live_blocks()
        heap.thaw()
    milliseconds = {
        "crossing, median": statistics.median(crossings),
        "slowest of a room, median": statistics.median(worst),
        "99th percentile": statistics.quantiles(worst, n=100, method="inclusive")[-1],
        "slowest of all": max(worst),
        "load": load,
    }
    figures = {name: round(each * 1e3, 1) for name, each in milliseconds.items()}
    return figures | {f"blocks after {count} crossings": each for count, each in blocks.items()}


if __name__ == "__main__":
    for kind in ("LDtk", "Tiled"):
        with tempfile.TemporaryDirectory() as folder:
            path = write_world(Path(folder), kind)
            print(kind, "ticks, ms:", trio.run(walk, path, False), flush=True)
            print(kind, "ticks and software frames, ms:", trio.run(walk, path, True), flush=True)
