"""What a level file holds, whichever editor made it. Lengths are in px, and y points down.

Everything here is immutable, so one `Map` can serve many runs. Maps, layers and tile art compare
and hash by identity, which makes them cheap keys for caches.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntFlag
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from hoptick.levels.grid import Grid


class Point(NamedTuple):
    x: float
    y: float


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def centre(self) -> Point:
        return Point(self.left + self.width / 2, self.top + self.height / 2)


class Color(NamedTuple):
    """Channels from 0 to 255."""

    red: int
    green: int
    blue: int
    alpha: int = 255


class ObjectRef(NamedTuple):
    """A property that points at the object with this `id`. `level` is set if it is elsewhere."""

    id: int | str
    level: str | None = None


class Record(dict[str, "Value"]):
    """The members of a property whose type is a Tiled class."""

    class_name: str = ""


Value: TypeAlias = (
    "bool | int | float | str | Path | Color | Point | ObjectRef | TileArt | Record"
    " | tuple[Value, ...] | None"
)
Properties: TypeAlias = Mapping[str, Value]
Polygon: TypeAlias = tuple[Point, ...]
Shape: TypeAlias = Literal[
    "rectangle", "ellipse", "capsule", "point", "polygon", "polyline", "tile", "text"
]

WHITE = Color(255, 255, 255)
ORIGIN = Point(0, 0)
_WITH_THE_WORLD = Point(1, 1)


class Flip(IntFlag):
    """DIAGONAL swaps x and y, and comes first. DIAGONAL | X is a quarter turn clockwise."""

    NONE = 0
    DIAGONAL = 1
    Y = 2
    X = 4


class Frame(NamedTuple):
    art: "TileArt"
    seconds: float


class NineSlice(NamedTuple):
    """How a picture grows to `width` and `height` without being stretched.

    Its corners stay as they are, and its edges and middle repeat. With no borders, all of it does.
    """

    width: int
    height: int
    top: int = 0
    right: int = 0
    bottom: int = 0
    left: int = 0


@dataclass(frozen=True, eq=False)
class TileArt:
    """One tile of a tileset."""

    image: Path | None
    """None where the editor has no picture for it: then it draws nothing."""
    source: tuple[float, float, float, float] | None
    """Left, top, width and height within the picture. None is all of it."""
    width: float
    height: float
    """Its size in the world, to which `source` is stretched."""
    offset: Point = ORIGIN
    color_key: Color | None = None
    animation: tuple[Frame, ...] = ()
    id: int = 0
    tileset: str = ""
    class_name: str = ""
    tags: tuple[str, ...] = ()
    """LDtk's enum tags."""
    properties: Properties = field(default_factory=dict)
    shapes: tuple["MapObject", ...] = ()
    """Collision shapes, measured from the top-left corner of the unflipped tile."""
    nine_slice: NineSlice | None = None
    """If it is set, `source` is first grown in this way."""
    frame: int = 0
    """Which frame of `image` it shows, for a file that has several."""


class Tile(NamedTuple):
    """Tile art as it is placed. In a layer it stands on its cell's bottom-left corner."""

    art: TileArt
    flip: Flip = Flip.NONE
    shift: Point = ORIGIN
    alpha: float = 1.0
    size: Point | None = None
    """Width and height before flipping, if it is stretched."""
    order: int = 0
    """A higher one is drawn later, whatever its cell. LDtk's off-grid tiles need it."""

    def box(self, cell_height: float) -> Box:
        """Where it is drawn, measured from its cell's top-left corner."""
        art = self.art
        width, height = self.size or (art.width, art.height)
        x = self.shift.x + art.offset.x * width / art.width
        y = self.shift.y + art.offset.y * height / art.height
        if self.flip & Flip.DIAGONAL:
            width, height = height, width
        return Box(x, y + cell_height - height, width, height)

    def polygons(self, cell_height: float) -> tuple[Polygon, ...]:
        """The outline of each of `art.shapes` as flipped, from the cell's top-left corner."""
        return tuple(self.placed(shape.points, cell_height) for shape in self.art.shapes)

    def placed(self, points: Iterable[Point], cell_height: float) -> Polygon:
        """Where points of the unflipped art lie, from the cell's top-left corner."""
        left, top, width, height = self.box(cell_height)

        def place(point: Point) -> Point:
            x, y = point.x / self.art.width, point.y / self.art.height
            if self.flip & Flip.DIAGONAL:
                x, y = y, x
            x = 1 - x if self.flip & Flip.X else x
            y = 1 - y if self.flip & Flip.Y else y
            return Point(round(left + x * width, 9), round(top + y * height, 9))

        return tuple(map(place, points))


class Text(NamedTuple):
    """What a Tiled text object says, and how it is set within the object's box."""

    text: str
    size: float = 16
    color: Color = Color(0, 0, 0)
    font: str = "sans-serif"
    bold: bool = False
    italic: bool = False
    wrap: bool = False
    align: str = "left"
    vertical_align: str = "top"
    underline: bool = False
    strikeout: bool = False
    font_file: Path | None = None
    """The font to draw it in, since a player may lack the family `font`. None is the default."""


@dataclass(frozen=True, kw_only=True)
class MapObject:
    """A Tiled object or an LDtk entity, in world px, its layer's offset included."""

    id: int | str = 0
    name: str = ""
    class_name: str = ""
    """Its own class, else its template's, else its tile's. In LDtk, the entity's identifier."""
    shape: Shape = "rectangle"
    bounds: Box
    """The upright box around it, after alignment, pivot and rotation."""
    position: Point = ORIGIN
    """The point that the editor shows as its position, and turns it about."""
    size: Point = ORIGIN
    """Width and height before rotation."""
    rotation: float = 0.0
    """Degrees clockwise."""
    points: Polygon = ()
    """Its outline, after rotation. A box gives its corners clockwise from its top-left one."""
    tile: Tile | None = None
    """It stands on the bottom-left corner of the unturned object, as on a cell's."""
    text: Text | None = None
    visible: bool = True
    opacity: float = 1.0
    tags: tuple[str, ...] = ()
    properties: Properties = field(default_factory=dict)
    """The tile's, then the template's, then its own: the later wins."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Layer:
    """What all layers have. The effects of the groups around a layer are already folded in."""

    name: str = ""
    class_name: str = ""
    groups: tuple[str, ...] = ()
    """Names of the groups around it, outermost first."""
    visible: bool = True
    offset: Point = ORIGIN
    """The world position of cell (0, 0) or of the picture. Objects already include it."""
    opacity: float = 1.0
    tint: Color = WHITE
    blend: Literal["normal", "add", "multiply"] = "normal"
    """How it mixes with what is behind it."""
    parallax: Point = _WITH_THE_WORLD
    """How fast it scrolls: 1 with the world, 0 not at all."""
    parallax_origin: Point = ORIGIN
    """When the view is centred here, parallax shifts nothing."""
    parallax_scale: float = 1.0
    """How large it is drawn, about the world's (0, 0). LDtk shrinks a layer that is far away."""
    clip: Box | None = None
    """If it is set, nothing is drawn outside this box."""
    properties: Properties = field(default_factory=dict)


@dataclass(frozen=True, eq=False, kw_only=True)
class TileLayer(Layer):
    """Pictures on a grid. Each cell holds a stack of tiles, the lowest first.

    TileLayer(grid=Grid.of({(3, 5): (Tile(grass),)}), cell_width=32, cell_height=32)
    """

    grid: Grid[tuple[Tile, ...]]
    cell_width: int
    cell_height: int
    draw_order: str = "right-down"
    """Which way columns and rows are drawn, which matters where tiles overlap."""


@dataclass(frozen=True, eq=False, kw_only=True)
class ValueLayer(Layer):
    """Named values on a grid: the marks of a text level, or an LDtk IntGrid.

    An IntGrid value with no name is named by its number. Its palette code is that number too.
    """

    grid: Grid[str]
    cell_width: int
    cell_height: int
    colors: Mapping[str, Color] = field(default_factory=dict)
    value_groups: Mapping[str, str] = field(default_factory=dict)
    """The name of the LDtk group that a value belongs to, for those that have one."""


@dataclass(frozen=True, eq=False, kw_only=True)
class ImageLayer(Layer):
    """One picture with its top-left corner at `offset`."""

    art: TileArt | None
    repeat_x: bool = False
    repeat_y: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class ObjectLayer(Layer):
    objects: tuple[MapObject, ...]
    """In the file's order."""
    top_down: bool = False
    """Whether they are drawn in order of `position.y` instead."""


class Neighbour(NamedTuple):
    level: str
    direction: str
    """n, s, e, w or a corner such as ne; < is below in depth, > above, and o overlaps."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Map:
    """One level."""

    name: str
    source: Path | None = None
    format: str = "text"
    left: int = 0
    top: int = 0
    """Zero, except in an infinite map, which covers the 16 x 16 chunks that have tiles."""
    width: int
    height: int
    infinite: bool = False
    """Whether it is an infinite Tiled map, whose edges its author never chose."""
    tile_width: int
    tile_height: int
    layers: tuple[Layer, ...]
    """In drawing order, the farthest first."""
    background: Color | None = None
    class_name: str = ""
    properties: Properties = field(default_factory=dict)
    world: str = ""
    world_position: Point = ORIGIN
    neighbours: tuple[Neighbour, ...] = ()
    files: tuple[Path, ...] = ()
    """Every file it was made from, pictures included. `needed_files` adds those it only names."""

    @property
    def objects(self) -> list[MapObject]:
        """The objects of all layers."""
        layers = (layer for layer in self.layers if isinstance(layer, ObjectLayer))
        return [each for layer in layers for each in layer.objects]
