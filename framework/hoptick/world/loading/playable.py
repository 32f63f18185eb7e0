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
    area = extent(classified)
    for left in (area.left - unit, area.left + area.width):
        fence = Box(left, area.top - area.height, unit, 3 * area.height)
        world.space.add_shape(Block([corners(fence)]))
    return notes_on(classified, give_a_start(world, classified))


def notes_on(classified: ClassifiedMap, more: list[str]) -> list[str]:
    """Return sentences that say what was taken as terrain, then `more`, then how to overrule it."""
    notes = [
        f"took as {role}: {', '.join(parts)}" for role, parts in _layers_by_role(classified).items()
    ]
    if not classified.has("solid"):
        notes.insert(0, "took nothing as solid")
    return [*notes, *more, _HOW_TO_CHOOSE]


def give_a_start(world: World, classified: ClassifiedMap, *, anew: bool = False) -> list[str]:
    """Lift each start out of the ground, and return notes on what was guessed.

    If there is no start, or with `anew`, this finds a place to stand in the map instead.
    """
    if world.hero_type is None:
        return []
    tilemap, unit, body = classified.map, scale_of(classified), world.hero_type()._anchor
    size = body.width or unit, body.height or unit
    starts, notes = world.find_all(Player), []
    if starts and not anew:
        for start in starts:
            start.x, start.y = nearest_free(world.space, (start.x, start.y), size)
        return []
    area = extent(classified)
    if world._rooms is not None:  # The roof of the room below is no floor of this one.
        area = area._replace(height=area.height - 1)
    if (feet := standing_place(world.space, area, size)) is None:
        bottom = tilemap.top + tilemap.height
        if world._rooms is None:
            world.space.add_shape(Block([corners(Box(tilemap.left, bottom, tilemap.width, unit))]))
            notes.append("found nowhere to stand, so the map's bottom edge is a floor")
        else:  # A floor would close the way to the room below.
            bottom -= tilemap.height // 2
        feet = nearest_free(world.space, (tilemap.left + tilemap.width / 2, bottom), size)
    if starts or world.hero is not None:
        world._places.move_starts(feet, world._places.room)
    else:
        world.spawn(Player, feet)
    return [*notes, f"found no start, so the hero begins at ({feet[0]:g}, {feet[1]:g})"]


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
