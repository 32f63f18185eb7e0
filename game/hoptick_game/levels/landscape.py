"""Scenery that several levels share: distant land, clouds, plants and water."""

import random
from collections.abc import Mapping

from hoptick import Rectangle, Sprite, World
from hoptick.levels import ValueLayer

TILE = 32
DISTANCES = {"far": (0.2, -9), "near": (0.45, -8)}
"""The parallax and the layer of each strip of land."""
RISE_PARALLAX = 0.3
"""How fast distant land moves up and down, as a part of how fast it moves sideways."""
CLOUD_PARALLAX = 0.3
CLOUD_SPACING_PX = 330
WIDE_PLANTS = ("tree", "bush_1", "bush_2")
"""These need open sky, and a level cell of ground on either side."""
WIDE_PLANT_HEADROOM = 5


def size(world: World) -> tuple[float, float]:
    """Return the width and height of the whole level, in px."""
    return (world.map.width, world.map.height) if world.map else world.camera.view


def horizon(world: World, name: str, bottom: float = 0) -> list[Sprite]:
    """Two strips of land, such as "hills", that scroll slower than the level."""
    strips = []
    for distance, (parallax, layer) in DISTANCES.items():
        land = Sprite(f"scenery/{name}_{distance}.svg", origin=(0.5, 1), repeat_x=True)
        land.y, land.parallax, land.layer = bottom, parallax, layer
        strips.append(world.show(land))
    return strips


def distant_land(world: World, name: str, scale: float = 1) -> None:
    """Show a horizon in a tall level. It meets the bottom of the view at the level's floor."""
    half = world.camera.view[1] / 2
    for land, (parallax, _) in zip(horizon(world, name), DISTANCES.values(), strict=True):
        rise = parallax * RISE_PARALLAX
        land.y, land.parallax = half + rise * (size(world)[1] - half), (parallax, rise)
        land.scale_x = land.scale_y = scale


def sky(world: World) -> None:
    """The sun, and clouds for the length of the level."""
    chance, (width, height) = random.Random(0), world.camera.view
    world.show(Sprite("scenery/sun.svg", x=width / 4, y=-height / 3.5, parallax=0, layer=-10))
    reach = round(size(world)[0] * CLOUD_PARALLAX + width / 2)
    for number, x in enumerate(range(-round(width / 3), reach, CLOUD_SPACING_PX)):
        cloud = Sprite(f"scenery/cloud_{number % 3 + 1}.svg", layer=-7)
        cloud.x, cloud.y = x + 120 * chance.random(), -height * (0.05 + 0.3 * chance.random())
        cloud.parallax = CLOUD_PARALLAX, 0
        world.show(cloud)


def water(world: World, depth_px: float) -> None:
    """Show water along the bottom of the level, behind the ground."""
    width, height = size(world)
    for picture, below, tall in ("water_top", 0, TILE), ("water", TILE, depth_px):
        sheet = Sprite(f"scenery/{picture}.svg", size=(width, tall), repeat=True, origin=(0, 0))
        sheet.y, sheet.layer, sheet.scroll = height - depth_px + below, -1.5, (TILE, 0)
        world.show(sheet)


def back_wall(
    world: World, color: str, column: float, row: float, columns: float, rows: float
) -> None:
    """Hide the distant land behind a tunnel or a room."""
    wall = Rectangle(columns * TILE, rows * TILE, color, origin=(0, 0), layer=-3)
    wall.x, wall.y = column * TILE, row * TILE
    world.show(wall)


def plant(world: World, odds: Mapping[str, float]) -> None:
    """Scatter scenery on bare ground. `odds` gives each picture's chance on any one cell."""
    layers = world.map.layers if world.map else ()
    grids = [layer.grid for layer in layers if isinstance(layer, ValueLayer)]
    cells = {(x, y): mark for grid in grids for x, y, mark in grid.cells()}
    chance = random.Random(0)  # Using `world.random` would let scenery change the gameplay.

    def has_room(x: int, y: int, name: str) -> bool:
        wide = name in WIDE_PLANTS
        sides = (-1, 0, 1) if wide else (0,)
        headroom = WIDE_PLANT_HEADROOM if wide else 1
        flat = all(cells.get((x + side, y)) == "#" for side in sides)
        # Nothing stands beside it either, so that it never hides spikes or passes for a pickup.
        around = [(x + side, y - up) for side in (-1, 0, 1) for up in range(1, headroom + 1)]
        if wide and any(cells.get((x, row)) == "#" for row in range(y)):
            return False
        return flat and y >= headroom and not any(cell in cells for cell in around)

    for x, y in [cell for cell in cells if has_room(*cell, "")]:
        for name, probability in odds.items():
            if chance.random() < probability and has_room(x, y, name):
                picture = Sprite(f"scenery/{name}.svg", origin=(0.5, 1), layer=-2)
                picture.x, picture.y = (x + 0.5) * TILE, y * TILE
                world.show(picture)
                last_column = x + 1 if name in WIDE_PLANTS else x
                cells[last_column, y - 1] = name
