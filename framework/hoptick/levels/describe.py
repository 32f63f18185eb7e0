"""A summary of a map in words, as `hoptick map` prints it."""

from collections import Counter
from collections.abc import Iterable

from hoptick.levels.model import WHITE, ImageLayer, Layer, Map, ObjectLayer, TileLayer, ValueLayer

_MAX_LISTED = 12


def describe(level: Map) -> str:
    """Return a few lines of text about a map: its size, and then each layer, the farthest first."""
    corner = f" from ({level.left}, {level.top})" if level.left or level.top else ""
    lines = [
        f"{level.name}: {level.format} level, {level.width} x {level.height} px{corner},"
        f" tiles of {level.tile_width} x {level.tile_height} px"
    ]
    if level.world:
        lines.append(f"world: {level.world}")
    if level.properties:
        lines.append(f"properties: {_listed(level.properties)}")
    if level.neighbours:
        sides = (f"{each.level} ({each.direction})" for each in level.neighbours)
        lines.append(f"neighbours: {_listed(sides)}")
    lines.append("layers, the farthest first:" if level.layers else "no layers")
    for layer in level.layers:
        name = "/".join((*layer.groups, layer.name))
        lines.append(f"  {name}: {'; '.join([_contents(layer), *_effects(layer)])}")
    return "\n".join(lines)


def _contents(layer: Layer) -> str:
    if isinstance(layer, TileLayer):
        arts = [tile.art for stack in layer.grid.palette.values() for tile in stack]
        tilesets = _listed(sorted({art.tileset for art in arts if art.tileset}))
        return (
            _counted(layer.grid.count(), "tile")
            + (f" from {tilesets}" if tilesets else "")
            + (", some animated" if any(art.animation for art in arts) else "")
            + (", with collision shapes" if any(art.shapes for art in arts) else "")
        )
    if isinstance(layer, ValueLayer):
        return _tally("value", (value for _, _, value in layer.grid.cells()))
    if isinstance(layer, ObjectLayer):
        return _tally("object", (o.class_name or o.name or o.shape for o in layer.objects))
    assert isinstance(layer, ImageLayer)
    if not layer.art or not layer.art.image:
        return "no picture"
    repeats = {"x": layer.repeat_x, "y": layer.repeat_y}
    axes = " and ".join(axis for axis in repeats if repeats[axis])
    return f"picture {layer.art.image.name}" + (f", repeated along {axes}" if axes else "")


def _effects(layer: Layer) -> Iterable[str]:
    if not layer.visible:
        yield "hidden"
    if layer.opacity != 1:
        yield f"opacity {layer.opacity:.2g}"
    if layer.tint != WHITE:
        yield "tinted"
    if layer.parallax != (1, 1):
        yield f"parallax {layer.parallax.x:g}, {layer.parallax.y:g}"
    if layer.properties:
        yield f"properties {_listed(layer.properties)}"


def _tally(noun: str, names: Iterable[str]) -> str:
    counts = Counter(names)
    kinds = _listed(f"{count:,} {name!r}" for name, count in counts.most_common())
    return _counted(counts.total(), noun) + (f" ({kinds})" if kinds else "")


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _listed(names: Iterable[str]) -> str:
    every = list(names)
    more = len(every) - _MAX_LISTED
    return ", ".join(every[:_MAX_LISTED]) + (f" and {more} more" if more > 0 else "")
