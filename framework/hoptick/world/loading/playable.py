"""Making a map from another game playable: its scale, its side walls and a start point."""

from hoptick.levels import Box
from hoptick.levels.shapes import corners
from hoptick.physics import Block
from hoptick.world.core.world import World
from hoptick.world.loading.classify import ClassifiedMap
from hoptick.world.loading.extent import extent
from hoptick.world.loading.layers import zoom_to
from hoptick.world.loading.start_points import nearest_free, standing_place
from hoptick.world.rules.player import Player

_GIANT_TILES = 3  # A start this many tiles high shows a map's scale better than its grid does.
_MAX_NAMES_LISTED = 6
_HOW_TO_CHOOSE = (
    "choose others with --solid, --one-way, --ladder or --deadly NAME; "
    "`hoptick map FILE` lists the names"
)


def scale_of(classified: ClassifiedMap) -> float:
    """Return the size in pixels that the map was drawn for a tile, and so a hero, to have."""
    tile = classified.map.tile_height
    start = classified.start.object if classified.start else None
    if start and start.tile and start.bounds.height >= _GIANT_TILES * tile:
        return start.bounds.height
    return tile


def make_playable(world: World, classified: ClassifiedMap) -> list[str]:
    """Wall in a built world and give its hero a safe start. Return notes on what was guessed."""
    tilemap, unit = classified.map, scale_of(classified)
    zoom_to(world, tilemap, unit)
    notes = [
        f"took as {role}: {', '.join(parts)}" for role, parts in _layers_by_role(classified).items()
    ]
    if not classified.has("solid"):
        notes.insert(0, "took nothing as solid")
    area, bottom = extent(classified), tilemap.top + tilemap.height
    for left in (area.left - unit, area.left + area.width):
        fence = Box(left, area.top - area.height, unit, 3 * area.height)
        world.space.add_shape(Block([corners(fence)]))

    if world.hero_type is not None:
        body = world.hero_type()._anchor
        size = body.width or unit, body.height or unit
        starts = world.find_all(Player)
        for start in starts:
            start.x, start.y = nearest_free(world.space, (start.x, start.y), size)
        if not starts:
            feet = standing_place(world.space, area, size)
            if feet is None:
                world.space.add_shape(
                    Block([corners(Box(tilemap.left, bottom, tilemap.width, unit))])
                )
                feet = nearest_free(world.space, (tilemap.left + tilemap.width / 2, bottom), size)
                notes.append("found nowhere to stand, so the map's bottom edge is a floor")
            world.spawn(Player, feet)
            notes.append(f"found no start, so the hero begins at ({feet[0]:g}, {feet[1]:g})")
    return [*notes, _HOW_TO_CHOOSE]


def _layers_by_role(classified: ClassifiedMap) -> dict[str, list[str]]:
    """For each kind of terrain, describe the layers that were taken for it."""
    roles: dict[str, list[str]] = {}
    for role in dict.fromkeys(
        ["solid", *(role for entry in classified.layers for role in entry.roles)]
    ):
        for entry in classified.layers:
            if reasons := list(entry.roles.get(role, ())):
                text = f"layer {entry.layer.name!r}"
                if reasons != [entry.layer.name]:
                    text += f" ({', '.join(reasons[:_MAX_NAMES_LISTED])})"
                roles.setdefault(role, []).append(text)
    return roles
