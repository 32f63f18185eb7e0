"""Playing a map that was made for some other game: guesses, and the options that overrule them."""

from __future__ import annotations

import math
from collections.abc import Iterator

from hoptick.errors import GameError, unknown
from hoptick.levels import Box, Layer, Map, ObjectLayer, TileLayer, ValueLayer
from hoptick.levels.shapes import around, corners
from hoptick.physics import Block
from hoptick.world.core.world import World
from hoptick.world.drop_in import DropIn
from hoptick.world.loading import names
from hoptick.world.loading.classify import ClassifiedMap
from hoptick.world.loading.extent import extent
from hoptick.world.loading.layers import zoom_to
from hoptick.world.loading.legend import DEADLY, LADDER, ONE_WAY, SOLID, Legend, Meaning
from hoptick.world.loading.start_points import nearest_free, standing_place
from hoptick.world.rules.player import Player
from hoptick.world.tiles.tile import Tile

_FULL = 0.95  # a layer that covers this much of its map is a floor seen from above, or a backdrop
_GIANT_TILES = 3  # a start this many tiles high says more about a map's scale than its grid does
_MAX_NAMES_LISTED = 6
_HOW_TO_CHOOSE = (
    "choose others with --solid, --one-way, --ladder or --deadly NAME; "
    "`hoptick map FILE` lists the names"
)


def classify_by_guessing(level: Map, legend: Legend, options: DropIn) -> ClassifiedMap:
    """Classify a map by the `options`, then by the game's legend, then by guesses."""
    chosen = dict(_chosen_terrain(level, options))
    # The marks of text levels would only match an editor's names by accident.
    legend = {name: meaning for name, meaning in legend.items() if len(name) > 1 or name.isdigit()}
    guess_solids = not options.solid
    guesses = dict(_by_words(level, solids=guess_solids))
    survey = ClassifiedMap(
        level, guesses | legend | chosen, usual_solids=guess_solids, strict=False
    )
    if guess_solids and not survey.has("solid", "one-way") and (name := _likeliest(survey)):
        return ClassifiedMap(level, {**guesses, name: SOLID, **legend, **chosen}, strict=False)
    return survey


def _chosen_terrain(level: Map, options: DropIn) -> Iterator[tuple[str, Tile]]:
    """Yield each name in the options with its tile. Raise `GameError` if the map lacks one."""
    if options == DropIn():
        return
    known = list(dict.fromkeys(_all_names(level)))
    for chosen, kind in (
        (options.solid, SOLID),
        (options.one_way, ONE_WAY),
        (options.ladder, LADDER),
        (options.deadly, DEADLY),
    ):
        for name in chosen:
            if not names.NameResolver({name: kind}).find(known, usual=False):
                problem = unknown("layer, value or class", name, known)
                raise GameError(f"{level.source}: --{kind.role}: {problem}")
            yield name, kind


def scale_of(survey: ClassifiedMap) -> float:
    """How many px the map takes a tile, and so a hero, to be."""
    tile = survey.level.tile_height
    start = survey.start and survey.start.thing
    if start and start.tile and start.bounds.height >= _GIANT_TILES * tile:
        return start.bounds.height
    return tile


def make_playable(world: World, survey: ClassifiedMap) -> list[str]:
    """Fence in a world that is built, see that a hero starts well, and say what was assumed."""
    level, unit = survey.level, scale_of(survey)
    zoom_to(world, level, unit)
    notes = [f"took as {role}: {', '.join(parts)}" for role, parts in _roles(survey).items()]
    if not survey.has("solid"):
        notes.insert(0, "took nothing as solid")
    area, bottom = extent(survey), level.top + level.height
    for left in (area.left - unit, area.left + area.width):
        fence = Box(left, area.top - area.height, unit, 3 * area.height)
        world.space.add_shape(Block([corners(fence)]))

    if world.hero_type is not None:
        body = world.hero_type()._anchor
        size = body.width or unit, body.height or unit
        seats = world.find_all(Player)
        for seat in seats:
            seat.x, seat.y = nearest_free(world.space, (seat.x, seat.y), size)
        if not seats:
            feet = standing_place(world.space, area, size)
            if feet is None:
                world.space.add_shape(Block([corners(Box(level.left, bottom, level.width, unit))]))
                feet = nearest_free(world.space, (level.left + level.width / 2, bottom), size)
                notes.append("found nowhere to stand, so the map's bottom edge is a floor")
            world.spawn(Player, feet)
            notes.append(f"found no start, so the hero begins at ({feet[0]:g}, {feet[1]:g})")
    return [*notes, _HOW_TO_CHOOSE]


def _roles(survey: ClassifiedMap) -> dict[str, list[str]]:
    roles: dict[str, list[str]] = {}
    for role in dict.fromkeys(["solid", *(role for part in survey.parts for role in part.roles)]):
        for part in survey.parts:
            if reasons := list(part.roles.get(role, ())):
                text = f"layer {part.layer.name!r}"
                if reasons != [part.layer.name]:
                    text += f" ({', '.join(reasons[:_MAX_NAMES_LISTED])})"
                roles.setdefault(role, []).append(text)
    return roles


def _all_names(level: Map) -> Iterator[str]:
    for layer in level.layers:
        yield from names.names_of(layer)
    for layer in level.layers:
        if isinstance(layer, ValueLayer):
            yield from (*layer.grid.palette.values(), *layer.value_groups.values())
            yield from (f"{layer.name}/{value}" for value in layer.grid.palette.values())
        elif isinstance(layer, TileLayer):
            tiles = (tile for stack in layer.grid.palette.values() for tile in stack)
            yield from (name for tile in tiles for name in names.names_of(tile.art))
        elif isinstance(layer, ObjectLayer):
            yield from (name for thing in layer.objects for name in names.names_of(thing))


def _by_words(level: Map, *, solids: bool) -> Iterator[tuple[str, Meaning]]:
    """Meanings for names such as "Collision Layer 2", which hold a usual name among others."""
    for layer in level.layers:
        if names.is_backdrop(layer):
            continue
        values = layer.grid.palette.values() if isinstance(layer, ValueLayer) else ()
        for name in (layer.name, *values):
            kind = _kind_among_words(name)
            if kind is None or (kind is SOLID and not solids):
                continue
            if name is layer.name and kind is SOLID and _is_wallpaper(level, layer):
                yield name, None
            elif names.usual(name) is None and not names.sounds_behind(name):
                yield name, kind


def _kind_among_words(name: str) -> Tile | None:
    words = names.words(name)
    runs = {"".join(words[at : at + length]) for length in (1, 2) for at in range(len(words))}
    found = [names.usual(run) for run in runs]
    kinds = (kind for kind in names.USUAL.values() if isinstance(kind, Tile) and kind in found)
    return next(kinds, None)


def _is_wallpaper(level: Map, layer: Layer) -> bool:
    if not isinstance(layer, TileLayer) or _cover(level, layer) < _FULL:
        return False
    arts = (tile.art for stack in layer.grid.palette.values() for tile in stack)
    return not any(names.usual(name) is SOLID for art in arts for name in names.names_of(art))


def _cover(level: Map, layer: Layer) -> float:
    """The share of the map that a layer could make solid."""
    area = 0.0
    if isinstance(layer, TileLayer | ValueLayer):
        area = layer.grid.count() * layer.cell_width * layer.cell_height
    elif isinstance(layer, ObjectLayer):
        plain = (each for each in layer.objects if not (each.class_name or each.text))
        area = sum(math.prod(max(side, 1) for side in around(each.points)[2:]) for each in plain)
    return area / max(level.width * level.height, 1)


def _likeliest(survey: ClassifiedMap) -> str | None:
    """The name to take as solid: the largest of the IntGrids, else tile layers, else shapes."""
    level, candidates = survey.level, []
    for part in survey.parts:
        layer = part.layer
        if part.roles or names.is_backdrop(layer) or not layer.name:
            continue
        if 0 < (cover := _cover(level, layer)) < _FULL:
            is_plain = not (names.is_in_front(layer) or names.holds_loose_things(layer))
            rank = 2 if isinstance(layer, ValueLayer) else isinstance(layer, TileLayer)
            candidates.append((is_plain, int(rank), cover, layer.name))
    return max(candidates)[-1] if candidates else None
