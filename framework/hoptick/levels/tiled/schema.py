"""The parts of Tiled's formats that we read, named as in its JSON format."""

from typing import Annotated, Any

from msgspec import Meta, Struct, field

from hoptick.levels.files import Count, Number, Positive, Whole

Gid = Annotated[int, Meta(ge=-(2**31), lt=2**32)]  # some exporters write flipped ones signed
EMBEDDED = "data:"
"""What `image` starts with when the picture is inside the file."""


class Property(Struct):
    name: str = ""
    type: str = "string"
    propertytype: str = ""
    value: Any = None


class Owner(Struct, kw_only=True):
    """Anything that has custom properties.

    Before Tiled 1.2, JSON had one table of their values and another of their types.
    """

    properties: list[Property] | dict[str, Any] | None = None
    propertytypes: dict[str, str] = {}
    class_name: str = field(name="class", default="")


class Vector(Struct):
    x: Number = 0
    y: Number = 0


class Text(Struct):
    text: str = ""
    pixelsize: Number = 16
    color: str = "#000000"
    fontfamily: str = "sans-serif"
    bold: bool = False
    italic: bool = False
    underline: bool = False
    strikeout: bool = False
    wrap: bool = False
    halign: str = "left"
    valign: str = "top"


class Object(Owner):
    """An object in a layer. A field that is None or empty may be filled in from a template."""

    id: Whole = 0
    name: str = ""
    type: str = ""
    x: Number = 0
    y: Number = 0
    width: Number = 0
    height: Number = 0
    rotation: Number | None = None
    opacity: Number | None = None
    visible: bool | None = None
    gid: Gid = 0
    template: str = ""
    ellipse: bool = False
    capsule: bool = False
    point: bool = False
    polygon: list[Vector] | None = None
    polyline: list[Vector] | None = None
    text: Text | None = None


class Chunk(Struct):
    x: Whole
    y: Whole
    width: Count
    height: Count
    data: list[int] | str


class Layer(Owner):
    type: str = "objectgroup"
    name: str = ""
    visible: bool = True
    opacity: Number = 1
    tintcolor: str = ""
    mode: str = "normal"
    x: Number = 0
    y: Number = 0
    offsetx: Number | None = None
    offsety: Number | None = None
    parallaxx: Number = 1
    parallaxy: Number = 1
    width: Count | None = None
    height: Count | None = None
    encoding: str = "csv"
    compression: str | None = None
    data: list[int] | str | None = None
    chunks: list[Chunk] | None = None
    objects: list[Object] = []
    draworder: str = "topdown"
    image: str = ""
    imagewidth: Count = 0
    imageheight: Count = 0
    transparentcolor: str = ""
    repeatx: bool = False
    repeaty: bool = False
    layers: list["Layer"] = []


class Frame(Struct):
    tileid: Count
    duration: Count


class Tile(Owner):
    id: Count = 0
    type: str = ""
    image: str = ""
    imagewidth: Count = 0
    imageheight: Count = 0
    transparentcolor: str = ""
    x: Count = 0
    y: Count = 0
    width: Count = 0
    height: Count = 0
    animation: list[Frame] = []
    objectgroup: Layer | None = None


class TerrainTile(Struct):
    tileid: Count
    wangid: Annotated[tuple[int, ...], Meta(min_length=8, max_length=8)]


class TerrainSet(Struct):
    wangtiles: list[TerrainTile] = []


class Tileset(Owner):
    type: str = "tileset"
    firstgid: Count = 1
    source: str = ""
    name: str = ""
    tilewidth: Count = 0
    tileheight: Count = 0
    margin: Count = 0
    spacing: Count = 0
    image: str = ""
    imagewidth: Count = 0
    imageheight: Count = 0
    transparentcolor: str = ""
    tileoffset: Vector = field(default_factory=Vector)
    objectalignment: str = "unspecified"
    tilerendersize: str = "tile"
    fillmode: str = "stretch"
    tiles: list[Tile] | dict[int, Tile] = []
    wangsets: Any = ()  # These are read only when a tile is changed.
    tileproperties: dict[int, dict[str, Any]] = {}
    tilepropertytypes: dict[int, dict[str, str]] = {}


class Template(Struct):
    object: Object
    tileset: Tileset | None = None


class Member(Property):
    propertytype: str = field(name="propertyType", default="")


class CustomType(Struct):
    name: str
    members: list[Member] = []


class Project(Struct):
    folders: list[str] = []
    types: list[CustomType] = field(name="propertyTypes", default_factory=list)


class Map(Owner):
    tilewidth: Positive
    tileheight: Positive
    layers: list[Layer]
    width: Count = 0
    height: Count = 0
    orientation: str = "orthogonal"
    renderorder: str = "right-down"
    infinite: bool = False
    backgroundcolor: str = ""
    parallaxoriginx: Number = 0
    parallaxoriginy: Number = 0
    tilesets: list[Tileset] = []
