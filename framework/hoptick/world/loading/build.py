"""Turns a level's data into terrain, pictures and entities."""

from __future__ import annotations

from hoptick.levels import Map, TileLayer, ValueLayer
from hoptick.world.core.world import World
from hoptick.world.loading.classify import ClassifiedMap
from hoptick.world.loading.extent import extent
from hoptick.world.loading.layers import show_layers
from hoptick.world.loading.legend import Legend
from hoptick.world.loading.spawning import Spawner
from hoptick.world.tiles.terrain import add_colliders


def build(world: World, level: Map, legend: Legend) -> None:
    """Add all that a map holds to the world, and bound the camera and the heroes by it."""
    build_classified(world, ClassifiedMap(level, legend))


def build_classified(world: World, survey: ClassifiedMap) -> None:
    """`build`, for a map that is surveyed already."""
    level = survey.level
    left, top, width, height = extent(survey)
    right, bottom = left + width, top + height
    world.map, world.death_line = level, bottom + level.tile_height
    world.upper_death_line = top - level.tile_height
    world.camera.bounds = (left, top, right, bottom)

    for part in survey.parts:
        world.terrain.update(part.roles)
        if part.cells is not None and isinstance(layer := part.layer, TileLayer | ValueLayer):
            add_colliders(
                world.space, part.cells, (layer.cell_width, layer.cell_height), layer.offset
            )
        for block in part.shapes:
            world.space.add_shape(block)
    show_layers(world, survey)
    spawns = [*survey.spawns, *survey.spare_starts[: world.players - 1]]
    Spawner(world, level, spawns).spawn_all()
