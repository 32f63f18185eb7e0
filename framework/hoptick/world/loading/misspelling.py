"""Reporting the marks and names in a level that are misspelt or missing from the legend."""

import functools
from collections.abc import Iterator

from hoptick.errors import GameError, near_miss, unknown
from hoptick.levels import Layer, Map, ObjectLayer, TileLayer, ValueLayer
from hoptick.levels.files import LevelFileError
from hoptick.world.loading import names
from hoptick.world.loading.legend import Legend
from hoptick.world.tiles.tile import Tile


def check_marks(tilemap: Map, legend: Legend) -> None:
    """Raise a `Flaw` if a text level has an unknown mark, or uses one of several characters.

    A word in the legend is meant for editors' maps, so it is a mistake only if the level seems to
    use it as a mark.
    """
    (layer,) = tilemap.layers
    assert isinstance(layer, ValueLayer)
    longer = [name for name in legend if len(name) > 1]
    unknown_marks = set(layer.grid.palette.values()) - set(legend)
    not_words = [name for name in longer if len(name) == 2 or not name.isalpha()]
    for name in longer:
        if name not in not_words and not unknown_marks & set(name):
            continue
        is_mark_list = not any(map(str.isalnum, name)) or name.strip() in unknown_marks
        if is_mark_list or _appears_in_a_row(layer, name):
            raise LevelFileError(
                f"the legend's {name!r} has {len(name)} characters, but each character of a text "
                "level is a tile of its own; give each mark one character and its own line"
            )
    if unknown_marks:
        column, row, mark = next(cell for cell in layer.grid.cells() if cell[2] in unknown_marks)
        problem = unknown("mark", mark, [name for name in legend if len(name) == 1])
        if holder := next((name for name in longer if mark in name and name in not_words), None):
            problem = GameError(f"{problem} (a mark is one character, so {holder!r} is not one)")
        raise LevelFileError(f"row {row + 1}, column {column + 1}: {problem}")


def _appears_in_a_row(layer: ValueLayer, name: str) -> bool:
    """Return whether the characters of `name` stand side by side somewhere in a text level."""
    grid = layer.grid
    if not set(name) <= set(grid.palette.values()):
        return False
    firsts = grid.with_palette(
        {code: mark for code, mark in grid.palette.items() if mark == name[0]}
    )
    return any(
        all(grid.get(column + step, row) == mark for step, mark in enumerate(name))
        for column, row, _ in firsts.cells()
    )


def check_spelling(tilemap: Map, legend: Legend) -> None:
    """Raise a `Flaw` if a name in the map is not in the legend, but nearly matches one that is.

    One legend serves many maps, so an entry that this map does not use is no mistake.
    """
    legend = {name: meaning for name, meaning in legend.items() if len(name) > 1}
    if not legend:
        return
    resolver = names.NameResolver(legend)
    items = {layer: dict(_items(layer)) for layer in tilemap.layers}
    present = {name for each in items.values() for item_names in each for name in item_names}
    present |= {name for layer in tilemap.layers for name in names.names_of(layer)}
    used = {resolver.entry_for(name) for name in present}

    @functools.cache
    def misspelt_entry(name: str, only_unused: bool) -> str | None:
        known = [each for each, meaning in legend.items() if meaning is not None]
        if only_unused or names.usual_meaning(name):
            known = [each for each in known if names.normalize(each) not in used]
        near = near_miss(name, known)
        return near if near and _is_likely_misspelling(name, near, legend) else None

    for layer, contents in items.items():
        layer_names = names.names_of(layer)
        if resolver.find(layer_names, usual=False):
            continue
        for item_names, place in contents.items():
            if resolver.find(item_names, usual=False):
                continue
            # A layer "Torches" of scenery is no mistake if the legend's "torch" is found elsewhere.
            for name in (*item_names, *layer_names):
                if near := misspelt_entry(name, name not in item_names):
                    where = f"layer {layer.name!r}" + (f": {place}" if name in item_names else "")
                    raise LevelFileError(
                        f"{where}: the map says {name!r} and the legend says {near!r}; spell them "
                        f"alike, or if they differ on purpose, add {_line_for(name)} to the legend"
                    )


def _items(layer: Layer) -> Iterator[tuple[tuple[str, ...], str]]:
    """Yield the names of each value, tile or object in a layer, and where to find it."""
    if isinstance(layer, ValueLayer):
        for value in layer.grid.palette.values():
            yield tuple(names.names_of_value(layer, value)), f"value {value!r}"
    elif isinstance(layer, TileLayer):
        for art in (tile.art for stack in layer.grid.palette.values() for tile in stack):
            yield tuple(names.names_of(art)), f"tile {art.id} of {art.tileset!r}"
    elif isinstance(layer, ObjectLayer):
        for obj in layer.objects:
            yield tuple(names.names_of(obj)), names.describe_object(obj)


def _is_likely_misspelling(name: str, near: str, legend: Legend) -> bool:
    """Rule out chance likenesses, such as the usual name "start" and a legend's "star"."""
    if not (usual := names.usual_meaning(name)):
        return True
    both_are_terrain = isinstance(usual, Tile) and isinstance(legend[near], Tile)
    has_same_letters = sorted(names.normalize(name)) == sorted(names.normalize(near))
    return both_are_terrain or has_same_letters or legend[near] is usual


def _line_for(name: str) -> str:
    return f"a line for {name!r}" if names.usual_meaning(name) else f"{name!r}: None"
