"""Catching the marks and names in a level that miss the legend's."""

import functools
from collections.abc import Iterator

from hoptick.errors import GameError, near_miss, unknown
from hoptick.levels import Layer, Map, ObjectLayer, TileLayer, ValueLayer
from hoptick.levels.files import Flaw
from hoptick.world.loading import names
from hoptick.world.loading.legend import Legend
from hoptick.world.loading.values import label
from hoptick.world.tiles.tile import Tile


def check_marks(level: Map, legend: Legend) -> None:
    """Raise a `Flaw` if a text level has a mark that the legend lacks, or gives a longer name.

    A legend's words are left alone unless the level seems to use one: they serve editors' maps.
    """
    (layer,) = level.layers
    assert isinstance(layer, ValueLayer)
    longer = [name for name in legend if len(name) > 1]
    lacking = set(layer.grid.palette.values()) - set(legend)
    not_words = [name for name in longer if len(name) == 2 or not name.isalpha()]
    for name in longer if lacking else not_words:
        is_mark_list = not any(map(str.isalnum, name)) or name.strip() in lacking
        if (name in not_words or lacking & set(name)) and (is_mark_list or _spells(layer, name)):
            raise Flaw(
                f"the legend's {name!r} has {len(name)} characters, but each character of a text "
                "level is a tile of its own; give each mark one character and its own line"
            )
    if lacking:
        column, row, mark = next(cell for cell in layer.grid.cells() if cell[2] in lacking)
        problem = unknown("mark", mark, [name for name in legend if len(name) == 1])
        if holder := next((name for name in longer if mark in name and name in not_words), None):
            problem = GameError(f"{problem} (a mark is one character, so {holder!r} is not one)")
        raise Flaw(f"row {row + 1}, column {column + 1}: {problem}")


def _spells(layer: ValueLayer, name: str) -> bool:
    """Whether these characters stand side by side somewhere in a text level."""
    grid = layer.grid
    if not set(name) <= set(grid.palette.values()):
        return False
    firsts = grid.meaning({code: mark for code, mark in grid.palette.items() if mark == name[0]})
    return any(
        all(grid.get(column + step, row) == mark for step, mark in enumerate(name))
        for column, row, _ in firsts.cells()
    )


def check_spelling(level: Map, legend: Legend) -> None:
    """Raise a `Flaw` if something that the legend does not name is a near miss of one of its names.

    One legend serves many maps, so a name that this map merely lacks is no mistake.
    """
    legend = {name: meaning for name, meaning in legend.items() if len(name) > 1}
    if not legend:
        return
    glossary = names.NameResolver(legend)
    things = {layer: dict(_things(layer)) for layer in level.layers}
    present = {name for each in things.values() for called in each for name in called}
    present |= {name for layer in level.layers for name in names.names_of(layer)}
    used = {glossary.entry_for(name) for name in present}

    @functools.cache
    def check(name: str, only_unused: bool) -> str | None:
        known = [each for each, meaning in legend.items() if meaning is not None]
        if only_unused or names.usual(name):
            known = [each for each in known if names.key(each) not in used]
        near = near_miss(name, known)
        return near if near and _is_likely(name, near, legend) else None

    for layer, contents in things.items():
        layer_names = names.names_of(layer)
        if glossary.find(layer_names, usual=False):
            continue
        for called, place in contents.items():
            if glossary.find(called, usual=False):
                continue
            # A layer "Torches" of scenery is no slip if the legend's "torch" is found elsewhere.
            for name in (*called, *layer_names):
                if near := check(name, name not in called):
                    where = f"layer {layer.name!r}" + (f": {place}" if name in called else "")
                    raise Flaw(
                        f"{where}: the map says {name!r} and the legend says {near!r}; spell them "
                        f"alike, or if they differ on purpose, add {_line_for(name)} to the legend"
                    )


def _things(layer: Layer) -> Iterator[tuple[tuple[str, ...], str]]:
    """Yield the names of each thing in a layer, and how to find it in the editor."""
    if isinstance(layer, ValueLayer):
        for value in layer.grid.palette.values():
            yield tuple(names.names_of_value(layer, value)), f"value {value!r}"
    elif isinstance(layer, TileLayer):
        for art in (tile.art for stack in layer.grid.palette.values() for tile in stack):
            yield tuple(names.names_of(art)), f"tile {art.id} of {art.tileset!r}"
    elif isinstance(layer, ObjectLayer):
        for thing in layer.objects:
            yield tuple(names.names_of(thing)), label(thing)


def _is_likely(name: str, near: str, legend: Legend) -> bool:
    """A usual name is spelt right, and a legend's "star" or "slayer" is no slip for one."""
    if not (usual := names.usual(name)):
        return True
    both_are_terrain = isinstance(usual, Tile) and isinstance(legend[near], Tile)
    has_same_letters = sorted(names.key(name)) == sorted(names.key(near))
    return both_are_terrain or has_same_letters or legend[near] is usual


def _line_for(name: str) -> str:
    return f"a line for {name!r}" if names.usual(name) else f"{name!r}: None"
