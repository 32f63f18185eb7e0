"""Building a world from a map: first the terrain, then the pictures, then the entities."""

from hoptick.levels import Map
from hoptick.world.core.world import World
from hoptick.world.loading.classify import ClassifiedMap
from hoptick.world.loading.extent import extent
from hoptick.world.loading.layers import frame_map, lay_map
from hoptick.world.loading.legend import Legend
from hoptick.world.loading.spawning import Spawner


def build(world: World, tilemap: Map, legend: Legend) -> None:
    """Add a map's terrain, pictures and entities to a world, as the legend describes them.

    The map's edges become the camera's bounds and the world's death lines. `Game.load` does all
    this for a level; call it yourself for a map that your own code reads or changes. A map that
    does not fit the legend raises `GameError`.
    """
    build_classified(world, ClassifiedMap(tilemap, legend))


def build_classified(world: World, classified: ClassifiedMap) -> None:
    """Do the work of `build` for a map that has been classified already."""
    tilemap = classified.map
    left, top, width, height = extent(classified)
    right, bottom = left + width, top + height
    world.map = tilemap
    if not world.space.top_down:
        world.death_line = bottom + tilemap.tile_height
        world.upper_death_line = top - tilemap.tile_height
    world.space._pathfinder.keep_within((left, top, right, bottom))
    world.camera.bounds = (left, top, right, bottom)

    for entry in classified.layers:
        world.terrain.update(entry.roles)
    frame_map(world, tilemap)
    world._tiles.layers += lay_map(world, world._tiles.section, classified)
    spawns = [*classified.spawns, *classified.spare_starts[: world.players - 1]]
    world._places.marked = [spawn.object for spawn in spawns]
    Spawner(world, tilemap, spawns).spawn_all()
