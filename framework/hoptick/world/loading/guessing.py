"""Guessing which parts of a map are terrain, when the map was made for another game."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator

from hoptick.errors import GameError, unknown
from hoptick.levels import Layer, Map, ObjectLayer, TileLayer, ValueLayer
from hoptick.levels.shapes import bounding_box
from hoptick.world.drop_in import DropIn
from hoptick.world.loading import names
from hoptick.world.loading.classify import ClassifiedMap
from hoptick.world.loading.legend import DEADLY, LADDER, ONE_WAY, SOLID, Legend, Meaning
from hoptick.world.tiles.tile import Tile

_ROOMS_TO_GUESS_FROM = 10
_FULL_COVERAGE = 0.95  # A layer that covers this much is a backdrop, or a floor seen from above.


def classify_by_guessing(tilemap: Map, legend: Legend, options: DropIn) -> ClassifiedMap:
    """Classify a map by the `options`, then by the game's legend, then by guesses."""
    legend = _with_choices([tilemap], legend, options)
    classified = _classify(tilemap, legend, options)
    if name := _missing_ground(classified, options):
        return _classify(tilemap, {name: SOLID, **legend}, options)
    return classified


def guess_for_rooms(
    maps: Callable[[], Iterable[Map]], legend: Legend, options: DropIn
) -> Callable[[Map], ClassifiedMap]:
    """Return a function that classifies any room of a world, and takes the same ground in all."""
    legend = _with_choices(maps(), legend, options)
    for tilemap in itertools.islice(maps(), _ROOMS_TO_GUESS_FROM):
        classified = _classify(tilemap, legend, options)
        if name := _missing_ground(classified, options):
            legend = {name: SOLID, **legend}
        if name or classified.has("solid", "one-way"):
            break
    return lambda tilemap: _classify(tilemap, legend, options)


def _classify(tilemap: Map, legend: Legend, options: DropIn) -> ClassifiedMap:
    guesses = dict(_guess_from_words(tilemap, solids=not options.solid))
    whole = {**guesses, **legend}
    return ClassifiedMap(tilemap, whole, usual_solids=not options.solid, strict=False)


def _missing_ground(classified: ClassifiedMap, options: DropIn) -> str | None:
    """Return the name of a layer to take as solid, if nothing else is ground."""
    if options.solid or classified.has("solid", "one-way"):
        return None
    return _likeliest_solid_layer(classified)


def _with_choices(maps: Iterable[Map], legend: Legend, options: DropIn) -> Legend:
    """Add each name in the options to a legend. Raise `GameError` if none of the maps has one."""
    chosen = {
        **dict.fromkeys(options.solid, SOLID),
        **dict.fromkeys(options.one_way, ONE_WAY),
        **dict.fromkeys(options.ladder, LADDER),
        **dict.fromkeys(options.deadly, DEADLY),
    }
    known: dict[str, None] = {}
    missing, source = list(chosen), None
    for tilemap in maps if missing else ():
        known |= dict.fromkeys(_all_names(tilemap))
        source = source or tilemap.source
        missing = [
            name
            for name in missing
            if not names.NameResolver({name: SOLID}).find(list(known), usual=False)
        ]
        if not missing:
            break
    if missing:
        problem = unknown("layer, value or class", missing[0], known)
        raise GameError(f"{source}: --{chosen[missing[0]].role}: {problem}")
    # The marks of text levels would only match an editor's names by accident.
    return {name: it for name, it in legend.items() if len(name) > 1 or name.isdigit()} | chosen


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
