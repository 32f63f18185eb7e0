"""The tilesets, one for each kind of rock and all with one layout, and the distant backdrops."""

import itertools
import math
import random
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from caverns.pixels import (
    AQUA,
    BONE,
    GOLD,
    INK,
    LEAF,
    RED,
    ROSE,
    WOOD,
    Picture,
    Ramp,
    blend,
    pick,
)

TILE, COLUMNS, VARIANTS = 16, 16, 3
SIDES = ((0, -1), (1, 0), (0, 1), (-1, 0))
CORNERS = ((1, -1), (1, 1), (-1, 1), (-1, -1))
Shape = frozenset[tuple[int, int]]
"""The neighbours of a cell that are open. A corner counts only between two closed sides."""


@dataclass(frozen=True)
class Rock:
    stone: Ramp
    growth: Ramp
    bloom: Ramp


ROCKS = {
    "moss": Rock(("#171a30", "#232c4a", "#34466a", "#4c6a8c", "#7498b0"), LEAF, AQUA),
    "clay": Rock(
        ("#1e1528", "#38233a", "#5c384a", "#8a5658", "#bc8468"),
        ("#5c4030", "#94702f", "#c8a440", "#f0dc80"),
        RED,
    ),
    "shard": Rock(
        ("#171230", "#281e4c", "#3f3070", "#5e4c98", "#8c7cc4"),
        ("#4c2468", "#84388c", "#c05cac", "#f4a4d4"),
        AQUA,
    ),
}


def shape_of(open_cells: set[tuple[int, int]]) -> Shape:
    corners = {(x, y) for x, y in CORNERS if not {(x, 0), (0, y)} & open_cells}
    return frozenset(open_cells & {*SIDES, *corners})


SHAPES = sorted(
    {
        shape_of(set(cells))
        for count in range(9)
        for cells in itertools.combinations(SIDES + CORNERS, count)
    },
    key=sorted,
)
PIECES = ("plank", "thorns", "grass", "bloom", "spike", "vine", "vine_end", "boulder")


def tile_id(kind: str, variant: int, shape: Shape = frozenset()) -> int:
    """Return the place in a tileset of a shape of "rock" or "wall", or of one of the `PIECES`."""
    if kind in PIECES:
        return (2 * len(SHAPES) + PIECES.index(kind)) * VARIANTS + variant
    return (SHAPES.index(shape) + len(SHAPES) * (kind == "wall")) * VARIANTS + variant


TILESET_SIZE = COLUMNS * TILE, (tile_id(PIECES[-1], VARIANTS) // COLUMNS + 1) * TILE


def depth(shape: Shape, x: float, y: float, radius: float) -> float:
    """Return how far a point of a tile is from open air. Outer corners are rounded."""
    across, down = {-1: x, 1: TILE - x}, {-1: y, 1: TILE - y}
    nearest = min((math.hypot(across.get(i, 0), down.get(j, 0)) for i, j in shape), default=99)
    for i, j in CORNERS:
        if {(i, 0), (0, j)} <= shape and max(across[i], down[j]) < radius:
            nearest = min(nearest, radius - math.hypot(radius - across[i], radius - down[j]))
    return nearest


def stones(x: int, y: int, variant: int) -> tuple[float, float, float]:
    """Return the centre of the stone that a pixel is in, and its distance from the mortar."""
    seeds = [(1, 2), (9, 0), (0, 10), ((8, 8), (10, 9), (7, 10))[variant]]
    near = sorted(
        (math.hypot(x - sx - i, (y - sy - j) * 1.2), sx + i, sy + j)
        for sx, sy in seeds
        for i in (-TILE, 0, TILE)
        for j in (-TILE, 0, TILE)
    )
    return near[0][1], near[0][2], near[1][0] - near[0][0]


def rock_tile(rock: Rock, shape: Shape, variant: int) -> Picture:
    """Draw cobbles that fade into darkness away from the air, with growth on top."""
    tile, chance = Picture(TILE, TILE), random.Random(variant)
    hang = [2 + chance.choice((0, 1, 1, 2, 3)) for _ in range(TILE // 2)]
    for x, y in itertools.product(range(TILE), repeat=2):
        inside = depth(shape, x + 0.5, y + 0.5, 5)
        cx, cy, gap = stones(x, y, variant)
        if inside < 0 or (inside < 1 and gap < 1.2 and (0, -1) not in shape):
            continue
        light = 0.95 - inside / 19 - (x - cx + 2 * (y - cy)) / 45 - 0.38 * (gap < 1.1)
        color = pick(rock.stone, light)
        is_near_air = inside < 30
        if color == rock.stone[0] and gap > 2.2 and is_near_air:
            color = blend(rock.stone[0], rock.stone[1], 0.45)
        if inside < 1:
            color = rock.stone[1]
        if (0, -1) in shape and y <= hang[x // 2] + 1:
            color = pick(rock.growth, 0.99 - y / (hang[x // 2] + 1))
            color = rock.stone[1] if y > hang[x // 2] else color
        tile.dot(x, y, color)
    return tile


def wall_tile(rock: Rock, shape: Shape, variant: int) -> Picture:
    """Draw the dim wall behind the hero, with a ragged edge."""
    tile = Picture(TILE, TILE)
    base = blend(rock.stone[1], rock.stone[2], 0.25)
    for x, y in itertools.product(range(TILE), repeat=2):
        cx, cy, gap = stones(x, y, variant)
        inside = depth(shape, x + 0.5, y + 0.5, 13)
        if inside > 1 and (inside > 6 or depth(shape, cx, cy, 13) > 3):
            lit = blend(base, rock.stone[2], 0.3) if y < cy - 1 else base
            tile.dot(x, y, blend(base, rock.stone[0], 0.3) if gap < 1 else lit)
    return tile


def piece(rock: Rock, kind: str, variant: int) -> Picture:
    tile, chance = Picture(TILE, TILE), random.Random(f"{kind}{variant}")
    if kind == "plank":
        for y, color in enumerate((WOOD[3], WOOD[2], WOOD[2], WOOD[1], INK)):
            tile.box(0, y, TILE, 1, color)
        tile.box(15, 0, 1, 4, WOOD[0])
        tile.box(3 + 2 * variant, 2, 4, 1, WOOD[1])
        tile.box(12, 0, 2, 6, BONE[0])
        tile.dot(12, 0, BONE[1])
    elif kind == "thorns":
        for x in 2, 12, 7:
            tip = x + chance.randint(-1, 1), chance.randint(3, 7)
            tile.polygon(ROSE[1], (x - 2, 15), tip, (x + 2, 15))
            tile.line(ROSE[2], (x - 1, 15), tip)
            tile.line(BONE[3], tip, (tip[0], tip[1] + 2))
        tile.box(0, 14, TILE, 2, ROSE[0])
        return tile.outlined()
    elif kind == "grass":
        for x in chance.sample(range(1, 15), 7):
            top = x + chance.randint(-1, 1), 15 - chance.randint(1, 5)
            tile.line(rock.growth[chance.randint(1, 2)], (x, 15), top)
            tile.dot(*top, rock.growth[3])
    elif kind == "bloom":
        for x, height, size in (5 + variant, 7 + variant, 4), (12 - 4 * (variant == 2), 3, 2.5):
            tile.box(x - 1, 16 - height, 2 if size > 3 else 1, height, BONE[0])
            tile.ball(x, 17 - height, size, size, rock.bloom, floor=17 - height)
    elif kind == "spike":
        for x, length in (4 + variant, 9 + 3 * variant), (11, 8 - variant):
            tile.polygon(rock.stone[2], (x - 3, 0), (x, length), (x + 2, 0))
            tile.line(rock.stone[3], (x - 2, 0), (x, length - 1))
    elif kind == "boulder":
        tile.ball(6 + variant, 16, 6, 5 + variant, rock.stone[1:4])
        tile.ball(12, 16, 3, 3, rock.stone[1:4])
    else:
        for y in range(TILE if kind == "vine" else 8 + 2 * variant):
            stem = 7 + 1.4 * math.sin(y * math.tau / TILE)
            tile.dot(stem, y, rock.growth[1])
            if y % 3 == variant:
                tile.box(stem + (1 if y % 2 else -2), y, 2, 1, rock.growth[chance.randint(1, 2)])
        if kind == "vine_end":
            tile.ball(stem + 0.5, y + 1.5, 1.6, 1.8, (GOLD if variant else rock.bloom)[2:])
    return tile


def tileset(rock: Rock) -> Picture:
    sheet = Picture(*TILESET_SIZE)
    for variant in range(VARIANTS):
        tiles = {tile_id(kind, variant): piece(rock, kind, variant) for kind in PIECES}
        for shape in SHAPES:
            tiles[tile_id("rock", variant, shape)] = rock_tile(rock, shape, variant)
            tiles[tile_id("wall", variant, shape)] = wall_tile(rock, shape, variant)
        for number, tile in tiles.items():
            sheet.paste(tile, number % COLUMNS * TILE, number // COLUMNS * TILE)
    return sheet


def cracked_sheet() -> Picture:
    """Draw the sixteen tiles of an `EdgeSheet` of pale rock with glowing cracks."""
    sheet = Picture(4 * TILE, 4 * TILE)
    for number, x, y in itertools.product(range(16), range(TILE), range(TILE)):
        shape = frozenset(side for bit, side in enumerate(SIDES) if number >> bit & 1)
        cx, cy, gap = stones(x, y, number % VARIANTS)
        color = pick((*WOOD[1:], "#e8c088"), 0.55 - (x - cx + 2 * (y - cy)) / 22)
        color = INK if gap < 0.9 or depth(shape, x + 0.5, y + 0.5, 1) < 1 else color
        sheet.dot(number % 4 * TILE + x, number // 4 * TILE + y, color)
    return sheet


def backdrop(seed: int, grey: int, pillars: int, opening: int) -> Image.Image:
    """Draw a strip of pillars and dripstones that joins up with itself. The game tints it."""
    width, height, chance = 512, 400, random.Random(seed)
    reach = [[0.0] * width, [0.0] * width]
    for edge in reach:
        spikes: list[tuple[float, float, float]] = [
            (chance.randrange(width), chance.uniform(6, 50), chance.uniform(3, 11))
            for _ in range(34)
        ]
        spikes += [
            ((n + seed / 7) * width / pillars + 29 * (n % 3), opening * 1.5, 20)
            for n in range(pillars)
        ]
        for x in range(width):
            for at, length, half in spikes:
                away = abs((x // 2 * 2 - at + width / 2) % width - width / 2)
                edge[x] = max(edge[x], length * math.exp(-((away / half) ** 1.3)))
    shape = Image.new("L", (width, height))
    for x, y in itertools.product(range(width), range(height)):
        roll = 9 * math.sin(x * math.tau * 3 / width + seed)
        edge = reach[y > height / 2]
        if abs(y - height / 2) > opening + roll - edge[round(x + 1.6 * math.sin(y / 5)) % width]:
            shape.putpixel((x, y), 255)
    picture = Image.new("LA", shape.size)
    for x, y in itertools.product(range(width), range(height)):
        if shape.getpixel((x, y)):
            rim = 0 if shape.getpixel(((x - 2) % width, y)) else 12
            picture.putpixel((x, y), (grey + rim - int(abs(y - height / 2) / 25) * 3, 255))
    return picture


def haze() -> Image.Image:
    """Draw the far glow: bands of grey, brightest in the middle, with dithered joins."""
    picture = Image.new("L", (128, 400))
    for x, y in itertools.product(range(128), range(400)):
        picture.putpixel((x, y), 235 - 9 * int(abs(y - 200) / 14 + 0.3 * ((x + y) % 2)))
    return picture


def write(folder: Path) -> None:
    for name, rock in ROCKS.items():
        tileset(rock).image.save(folder / f"{name}.png", optimize=True)
    cracked_sheet().image.save(folder / "cracked.png", optimize=True)
    layers = haze(), backdrop(1, 186, 5, 48), backdrop(2, 146, 3, 70), backdrop(4, 106, 2, 96)
    for number, layer in enumerate(layers):
        layer.convert("RGBA").save(folder / f"backdrop_{number}.png", optimize=True)
