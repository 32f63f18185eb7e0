"""What a level file holds, whichever editor made it. Lengths are in px, and y points down.

Everything here is immutable, so one `Map` can serve many runs. Maps, layers and tile art compare
and hash by identity, which makes them cheap keys for caches.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntFlag
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from hoptick.levels.grid import Grid

if TYPE_CHECKING:
    from hoptick.levels.ldtk.rules import Rules
    from hoptick.levels.tiled.terrain_sets import TerrainSets


class Point(NamedTuple):
    """A position or a pair of sizes, usually in px."""

    x: float
    """The horizontal part, which grows to the right."""
    y: float
    """The vertical part, which grows downward."""


class Box(NamedTuple):
    """An upright rectangle in px."""

    left: float
    """The x of its left edge."""
    top: float
    """The y of its top edge."""
    width: float
    """Its width in px."""
    height: float
    """Its height in px."""

    @property
    def centre(self) -> Point:
        """The point in its middle."""
        return Point(self.left + self.width / 2, self.top + self.height / 2)


class Color(NamedTuple):
    """A colour that was chosen in a level editor."""

    red: int
    """The red channel, from 0 to 255."""
    green: int
    """The green channel, from 0 to 255."""
    blue: int
    """The blue channel, from 0 to 255."""
    alpha: int = 255
    """The opacity, from 0 (clear) to 255 (opaque)."""


class ObjectRef(NamedTuple):
    """The value of a property that points at another object."""

    id: int | str
    """The `id` of the `MapObject` that it points at."""
    level: str | None = None
    """The name of the level that holds the object, or None if it is in the same level."""


class Record(dict[str, "Value"]):
    """The value of a property whose type is a Tiled class: a dict of its members."""

    class_name: str = ""
    """The name of the Tiled class."""


Value: TypeAlias = (
    "bool | int | float | str | Path | Color | Point | ObjectRef | TileArt | Record"
    " | tuple[Value, ...] | None"
)
"""Any value that a custom property can have."""
Properties: TypeAlias = Mapping[str, Value]
"""The custom properties of a map, layer, tile or object, by name."""
Outline: TypeAlias = tuple[Point, ...]
"""The corners of a shape, in order."""
Shape: TypeAlias = Literal[
    "rectangle", "ellipse", "capsule", "point", "polygon", "polyline", "tile", "text"
]

WHITE = Color(255, 255, 255)
ORIGIN = Point(0, 0)
_WITH_THE_WORLD = Point(1, 1)


class Flip(IntFlag):
    """The ways in which a tile is flipped. `DIAGONAL | X` is a quarter turn clockwise."""

    NONE = 0
    """The tile is not flipped."""
    DIAGONAL = 1
    """The tile's x and y are swapped, before any other flip."""
    Y = 2
    """The tile is flipped top to bottom."""
    X = 4
    """The tile is flipped left to right."""


class Frame(NamedTuple):
    """One frame of an animated tile."""

    art: "TileArt"
    """The picture that the frame shows."""
    seconds: float
    """How long the frame is shown, in seconds."""


class NineSlice(NamedTuple):
    """How a picture grows to `width` and `height` without being stretched.

    Its corners stay as they are, and its edges and middle repeat. With no borders, all of it does.
    """

    width: int
    """The width that the picture grows to, in px."""
    height: int
    """The height that the picture grows to, in px."""
    top: int = 0
    """The thickness of the top border, in px."""
    right: int = 0
    """The thickness of the right border, in px."""
    bottom: int = 0
    """The thickness of the bottom border, in px."""
    left: int = 0
    """The thickness of the left border, in px."""


@dataclass(frozen=True, eq=False)
class TileArt:
    """One tile of a tileset: its picture, its animation and what the editor says about it."""

    image: Path | None
    """The picture's file. It is None if the editor has no picture, and then nothing is drawn."""
    source: tuple[float, float, float, float] | None
    """The part of the picture to show, as (left, top, width, height) in px, or None for all."""
    width: float
    """Its width in the world, in px. `source` is stretched to fit."""
    height: float
    """Its height in the world, in px. `source` is stretched to fit."""
    offset: Point = ORIGIN
    """How far from its cell it is drawn, in px."""
    color_key: Color | None = None
    """The colour in the picture that is drawn as transparent, if there is one."""
    animation: tuple[Frame, ...] = ()
    """The frames of its animation, which are empty if it is still."""
    id: int = 0
    """Its number within its tileset."""
    tileset: str = ""
    """The name of its tileset."""
    class_name: str = ""
    """The class that it has in Tiled, or ""."""
    tags: tuple[str, ...] = ()
    """The enum tags that it has in LDtk."""
    properties: Properties = field(default_factory=dict)
    """Its custom properties. LDtk's custom data is under the name "data"."""
    shapes: tuple["MapObject", ...] = ()
    """Its collision shapes, in px from the top-left corner of the unflipped tile."""
    nine_slice: NineSlice | None = None
    """How `source` is grown before it is drawn, or None if it is not."""
    frame: int = 0
    """Which frame of `image` it shows, for a file that has several."""
    _terrain_sets: "TerrainSets | None" = field(default=None, repr=False)


class Tile(NamedTuple):
    """One use of a `TileArt` in a map. In a layer, it stands on its cell's bottom-left corner.

    This is only what the file says. What a tile means in a game is a `hoptick.Tile`.
    """

    art: TileArt
    """The tile of a tileset that it shows."""
    flip: Flip = Flip.NONE
    """How it is flipped."""
    shift: Point = ORIGIN
    """How far it is moved from its cell, in px."""
    alpha: float = 1.0
    """Its opacity, from 0 to 1."""
    size: Point | None = None
    """Its width and height in px before flipping, or None if it is not stretched."""
    order: int = 0
    """Its place in drawing order: a higher one is drawn later, whatever its cell."""

    def box(self, cell_height: float) -> Box:
        """Return where it is drawn, in px from the top-left corner of a cell of that height."""
        art = self.art
        width, height = self.size or (art.width, art.height)
        x = self.shift.x + art.offset.x * width / art.width
        y = self.shift.y + art.offset.y * height / art.height
        if self.flip & Flip.DIAGONAL:
            width, height = height, width
        return Box(x, y + cell_height - height, width, height)

    def polygons(self, cell_height: float) -> tuple[Outline, ...]:
        """Return its collision shapes as flipped, in px from its cell's top-left corner."""
        return tuple(self.placed(shape.points, cell_height) for shape in self.art.shapes)

    def placed(self, points: Iterable[Point], cell_height: float) -> Outline:
        """Return where points of the unflipped art lie, in px from its cell's top-left corner."""
        left, top, width, height = self.box(cell_height)

        def place(point: Point) -> Point:
            x, y = point.x / self.art.width, point.y / self.art.height
            if self.flip & Flip.DIAGONAL:
                x, y = y, x
            x = 1 - x if self.flip & Flip.X else x
            y = 1 - y if self.flip & Flip.Y else y
            return Point(round(left + x * width, 9), round(top + y * height, 9))

        return tuple(map(place, points))


class TextBlock(NamedTuple):
    """The words of a Tiled text object, and how they are set within the object's box."""

    text: str
    """The words to show."""
    size: float = 16
    """The font size in px."""
    color: Color = Color(0, 0, 0)
    """The colour of the letters."""
    font: str = "sans-serif"
    """The name of the font family that was chosen in Tiled."""
    bold: bool = False
    """Whether the letters are bold."""
    italic: bool = False
    """Whether the letters are italic."""
    wrap: bool = False
    """Whether lines wrap at the width of the box."""
    align: str = "left"
    """The horizontal alignment: "left", "center", "right" or "justify"."""
    vertical_align: str = "top"
    """The vertical alignment: "top", "center" or "bottom"."""
    underline: bool = False
    """Whether the words are underlined."""
    strikeout: bool = False
    """Whether the words are struck through."""
    font_file: Path | None = None
    """The font file to draw with, since a player may lack `font`. None is the default font."""


@dataclass(frozen=True, kw_only=True)
class MapObject:
    """An object in a Tiled map, or an entity in an LDtk level.

    Positions are in world px, and include the offset of the object's layer.

        def find_doors(level):
            return [each.bounds for each in level.objects if each.class_name == "Door"]
    """

    id: int | str = 0
    """Its id in the editor, which an `ObjectRef` refers to."""
    name: str = ""
    """The name that it has in the editor, or ""."""
    class_name: str = ""
    """Its class, or else that of its template or tile. In LDtk, it is the entity's identifier."""
    shape: Shape = "rectangle"
    """Its sort of shape.

    It is "rectangle", "ellipse", "capsule", "point", "polygon", "polyline", "tile" or "text".
    """
    bounds: Box
    """The upright box around it in px, after alignment, pivot and rotation."""
    position: Point = ORIGIN
    """The point that the editor shows as its position and rotates it about, in px."""
    size: Point = ORIGIN
    """Its width and height in px, before rotation."""
    rotation: float = 0.0
    """Its rotation in degrees clockwise."""
    points: Outline = ()
    """Its outline in px, after rotation. A rectangle's corners go clockwise from the top left."""
    tile: Tile | None = None
    """The tile that it shows, or None.

    The tile stands on the bottom-left corner of the unrotated object.
    """
    text: TextBlock | None = None
    """The words and style of a text object, or None for any other object."""
    visible: bool = True
    """Whether it is shown in the editor."""
    opacity: float = 1.0
    """Its opacity, from 0 to 1."""
    tags: tuple[str, ...] = ()
    """The tags that its entity has in LDtk."""
    properties: Properties = field(default_factory=dict)
    """Its custom properties. Its own replace its template's, which replace its tile's."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Layer:
    """The base class of a map's layers. It includes the effects of the groups around the layer."""

    name: str = ""
    """The name that it has in the editor."""
    class_name: str = ""
    """The class that it has in Tiled, or ""."""
    groups: tuple[str, ...] = ()
    """The names of the groups around it, outermost first."""
    visible: bool = True
    """Whether it is shown."""
    offset: Point = ORIGIN
    """The world position of cell (0, 0) or of the picture, in px. Objects include it already."""
    opacity: float = 1.0
    """Its opacity, from 0 to 1."""
    tint: Color = WHITE
    """The colour that its pictures are multiplied by."""
    blend: Literal["normal", "add", "multiply"] = "normal"
    """How it mixes with what is behind it."""
    parallax: Point = _WITH_THE_WORLD
    """How fast it scrolls on each axis: 1 is with the world, and 0 is not at all."""
    parallax_origin: Point = ORIGIN
    """The centre of the view, in px, at which parallax shifts nothing."""
    parallax_scale: float = 1.0
    """The scale at which it is drawn, about the world's (0, 0). LDtk shrinks far layers."""
    clip: Box | None = None
    """The box outside which nothing is drawn, in px, or None."""
    properties: Properties = field(default_factory=dict)
    """Its custom properties."""


@dataclass(frozen=True, eq=False, kw_only=True)
class TileLayer(Layer):
    """A layer of tiles on a grid.

    layer = TileLayer(grid=Grid.of({(3, 5): (Tile(grass),)}), cell_width=32, cell_height=32)
    """

    grid: Grid[tuple[Tile, ...]]
    """The stack of tiles in each cell, the lowest first."""
    cell_width: int
    """The width of a cell in px."""
    cell_height: int
    """The height of a cell in px."""
    draw_order: str = "right-down"
    """Which way columns and rows are drawn, which matters where tiles overlap."""
    painted_from: str = ""
    """The name of the IntGrid from which LDtk's rules chose these tiles, or ""."""
    _rules: "Rules | None" = field(default=None, repr=False)


@dataclass(frozen=True, eq=False, kw_only=True)
class ValueLayer(Layer):
    """A layer of names on a grid: the characters of a text level, or an LDtk IntGrid.

    An IntGrid value that has no name is named by its number. That number is also its palette code.
    """

    grid: Grid[str]
    """The name in each cell."""
    cell_width: int
    """The width of a cell in px."""
    cell_height: int
    """The height of a cell in px."""
    colors: Mapping[str, Color] = field(default_factory=dict)
    """The colour that each value has in LDtk."""
    value_groups: Mapping[str, str] = field(default_factory=dict)
    """The name of the LDtk group that a value belongs to, for those that have one."""


@dataclass(frozen=True, eq=False, kw_only=True)
class ImageLayer(Layer):
    """A layer of one picture, whose top-left corner is at `offset`."""

    art: TileArt | None
    """The picture, or None if the layer has none."""
    repeat_x: bool = False
    """Whether the picture repeats to the left and right."""
    repeat_y: bool = False
    """Whether the picture repeats up and down."""


@dataclass(frozen=True, eq=False, kw_only=True)
class ObjectLayer(Layer):
    """A layer of Tiled objects or LDtk entities."""

    objects: tuple[MapObject, ...]
    """Its objects, in the order of the file."""
    top_down: bool = False
    """Whether the objects are drawn in order of `position.y`, and not in the file's order."""


class Neighbour(NamedTuple):
    """A level that lies next to another in an LDtk world."""

    level: str
    """The name of the neighbouring level."""
    direction: str
    """Where it lies.

    This is "n", "s", "e", "w" or a corner such as "ne", or else "<" for a lower depth, ">" for a
    higher one, and "o" for a level that overlaps.
    """


@dataclass(frozen=True, eq=False, kw_only=True)
class Map:
    """One level as its file describes it, whichever editor made it. It cannot be changed.

    `read_map` and `parse_text` make one, and `world.map` is the one that a world was built from.

        level = parse_text("P..\\n###")
        assert (level.width, level.height) == (96, 64)
    """

    name: str
    """The name of the level."""
    source: Path | None = None
    """The file that it was read from, or None if it was made in code."""
    format: str = "text"
    """The format that it was read from: "text", "Tiled" or "LDtk"."""
    left: int = 0
    """The x of its left edge in px.

    It is 0 except in an infinite map, which covers the chunks of 16 x 16 cells that have tiles.
    """
    top: int = 0
    """The y of its top edge in px. It is 0 except in an infinite map."""
    width: int
    """Its width in px."""
    height: int
    """Its height in px."""
    infinite: bool = False
    """Whether it is an infinite Tiled map, whose edges its author never chose."""
    tile_width: int
    """The width of a cell of its grid, in px."""
    tile_height: int
    """The height of a cell of its grid, in px."""
    layers: tuple[Layer, ...]
    """Its layers in drawing order, the farthest first."""
    background: Color | None = None
    """The background colour that was chosen in the editor, or None."""
    class_name: str = ""
    """The class that it has in Tiled, or ""."""
    properties: Properties = field(default_factory=dict)
    """Its custom properties."""
    world: str = ""
    """The name of the LDtk world that holds it, or ""."""
    world_position: Point = ORIGIN
    """Where its top-left corner lies in that LDtk world, in px."""
    neighbours: tuple[Neighbour, ...] = ()
    """The levels next to it in that LDtk world."""
    files: tuple[Path, ...] = ()
    """Every file that it was made from, pictures included. See also `needed_files`."""

    @property
    def objects(self) -> list[MapObject]:
        """A new list of the objects in all of its layers."""
        layers = (layer for layer in self.layers if isinstance(layer, ObjectLayer))
        return [each for layer in layers for each in layer.objects]
