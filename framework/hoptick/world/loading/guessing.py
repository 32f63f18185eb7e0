"""Guessing which parts of a map are terrain, when the map was made for another game."""

import math
from collections.abc import Iterator

from hoptick.errors import GameError, unknown
from hoptick.levels import Layer, Map, ObjectLayer, TileLayer, ValueLayer
from hoptick.levels.shapes import bounding_box
from hoptick.world.drop_in import DropIn
from hoptick.world.loading import names
from hoptick.world.loading.classify import ClassifiedMap
from hoptick.world.loading.legend import DEADLY, LADDER, ONE_WAY, SOLID, Legend, Meaning
from hoptick.world.tiles.tile import Tile

_FULL_COVERAGE = 0.95  # A layer that covers this much is a backdrop, or a floor seen from above.


def classify_by_guessing(tilemap: Map, legend: Legend, options: DropIn) -> ClassifiedMap:
    """Classify a map by the `options`, then by the game's legend, then by guesses."""
    chosen = dict(_chosen_terrain(tilemap, options))
    # The marks of text levels would only match an editor's names by accident.
    legend = {name: meaning for name, meaning in legend.items() if len(name) > 1 or name.isdigit()}
    guess_solids = not options.solid
    guesses = dict(_guess_from_words(tilemap, solids=guess_solids))
    classified = ClassifiedMap(
        tilemap, guesses | legend | chosen, usual_solids=guess_solids, strict=False
    )
    if (
        guess_solids
        and not classified.has("solid", "one-way")
        and (name := _likeliest_solid_layer(classified))
    ):
        return ClassifiedMap(tilemap, {**guesses, name: SOLID, **legend, **chosen}, strict=False)
    return classified


def _chosen_terrain(tilemap: Map, options: DropIn) -> Iterator[tuple[str, Tile]]:
    """Yield each name in the options with its tile. Raise `GameError` if the map lacks one."""
    if options == DropIn():
        return
    known = list(dict.fromkeys(_all_names(tilemap)))
    for chosen, kind in (
        (options.solid, SOLID),
        (options.one_way, ONE_WAY),
        (options.ladder, LADDER),
        (options.deadly, DEADLY),
    ):
        for name in chosen:
            if not names.NameResolver({name: kind}).find(known, usual=False):
                problem = unknown("layer, value or class", name, known)
                raise GameError(f"{tilemap.source}: --{kind.role}: {problem}")
            yield name, kind


def _all_names(tilemap: Map) -> Iterator[str]:
    """Yield every name in a map that an option could choose, those of its layers first."""
    for layer in tilemap.layers:
        yield from names.names_of(layer)
    for layer in tilemap.layers:
        if isinstance(layer, ValueLayer):
            yield from (*layer.grid.palette.values(), *layer.value_groups.values())
            yield from (f"{layer.name}/{value}" for value in layer.grid.palette.values())
        elif isinstance(layer, TileLayer):
            tiles = (tile for stack in layer.grid.palette.values() for tile in stack)
            yield from (name for tile in tiles for name in names.names_of(tile.art))
        elif isinstance(layer, ObjectLayer):
            yield from (name for obj in layer.objects for name in names.names_of(obj))


def _guess_from_words(tilemap: Map, *, solids: bool) -> Iterator[tuple[str, Meaning]]:
    """Guess meanings for names such as "Collision Layer 2", which contain a usual name."""
    for layer in tilemap.layers:
        if names.is_backdrop(layer):
            continue
        values = layer.grid.palette.values() if isinstance(layer, ValueLayer) else ()
        for name in (layer.name, *values):
            kind = _kind_among_words(name)
            if kind is None or (kind is SOLID and not solids):
                continue
            if name is layer.name and kind is SOLID and _fills_the_map(tilemap, layer):
                yield name, None
            elif names.usual_meaning(name) is None and not names.is_background_name(name):
                yield name, kind


def _kind_among_words(name: str) -> Tile | None:
    words = names.words(name)
    runs = {"".join(words[at : at + length]) for length in (1, 2) for at in range(len(words))}
    found = [names.usual_meaning(run) for run in runs]
    kinds = (kind for kind in names.USUAL.values() if isinstance(kind, Tile) and kind in found)
    return next(kinds, None)


def _fills_the_map(tilemap: Map, layer: Layer) -> bool:
    """Return whether a tile layer covers the whole map with tiles that are not marked as solid."""
    if not isinstance(layer, TileLayer) or _coverage(tilemap, layer) < _FULL_COVERAGE:
        return False
    arts = (tile.art for stack in layer.grid.palette.values() for tile in stack)
    return not any(
        names.usual_meaning(name) is SOLID for art in arts for name in names.names_of(art)
    )


def _coverage(tilemap: Map, layer: Layer) -> float:
    """Return the fraction of the map's area that a layer could make solid."""
    area = 0.0
    if isinstance(layer, TileLayer | ValueLayer):
        area = layer.grid.count() * layer.cell_width * layer.cell_height
    elif isinstance(layer, ObjectLayer):
        plain = (each for each in layer.objects if not (each.class_name or each.text))
        area = sum(
            math.prod(max(side, 1) for side in bounding_box(each.points)[2:]) for each in plain
        )
    return area / max(tilemap.width * tilemap.height, 1)


def _likeliest_solid_layer(classified: ClassifiedMap) -> str | None:
    """Choose the largest IntGrid, or else the largest tile layer, or else a layer of shapes."""
    tilemap, candidates = classified.map, []
    for entry in classified.layers:
        layer = entry.layer
        if entry.roles or names.is_backdrop(layer) or not layer.name:
            continue
        if 0 < (cover := _coverage(tilemap, layer)) < _FULL_COVERAGE:
            is_plain = not (names.is_in_front(layer) or names.holds_items(layer))
            kind = isinstance(layer, ValueLayer), isinstance(layer, TileLayer)
            candidates.append((is_plain, kind, cover, layer.name))
    return max(candidates)[-1] if candidates else None
