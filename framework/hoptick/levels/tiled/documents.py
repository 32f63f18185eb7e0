"""Parsing a map, tileset or template. XML is put in the shape of Tiled's JSON."""

import codecs
from typing import Any, TypeVar
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

import msgspec

from hoptick.levels import limits
from hoptick.levels.files import LevelFileError, decode_json, too_deep
from hoptick.levels.tiled.schema import EMBEDDED

T = TypeVar("T")

_LAYERS = {"layer": "tilelayer"} | {tag: tag for tag in ("objectgroup", "imagelayer", "group")}
_MAX_XML_DEPTH = 3 * limits.MAX_NESTING + 8  # groups, then two elements for each level of class


def parse(data: bytes, kind: type[T]) -> T:
    """Read either syntax as `kind`, a record of `schema`. Tiled allows either in any file."""
    data = data.lstrip()
    name = kind.__name__.lower()
    if not data:
        raise LevelFileError("is empty")
    try:
        if not data.startswith((b"<", codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return decode_json(data, kind)
        root = _parse_xml(data)
        if root.tag != name:
            raise LevelFileError(f"is not a Tiled {name}: it holds a <{root.tag}>")
        return msgspec.convert(_record(root), kind, strict=False)
    except msgspec.ValidationError as error:
        raise LevelFileError(f"is not a valid Tiled {name}: {error}") from None


def _parse_xml(data: bytes) -> Element:
    builder = TreeBuilder()
    depth = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        if depth > _MAX_XML_DEPTH:
            raise too_deep()
        builder.start(tag, attributes)

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag)

    def refuse_entity(*_: object) -> None:
        raise LevelFileError(
            "declares an XML entity, which Tiled never does and which could be huge"
        )

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = refuse_entity
    try:
        parser.Parse(data, True)
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise LevelFileError(f"is cut off or damaged ({error})") from None
    return builder.close()


def _record(element: Element) -> dict[str, Any]:
    record: dict[str, Any] = {key: value for key, value in element.items() if value}
    lists: dict[str, list[Any]] = {"layers": []} if element.tag == "map" else {}
    for child in element:
        tag = child.tag
        if (element.tag, tag) in (
            ("template", "object"),
            ("template", "tileset"),
            ("tile", "objectgroup"),
        ):
            record[tag] = _record(child)
        elif tag in _LAYERS:
            lists.setdefault("layers", []).append(_record(child) | {"type": _LAYERS[tag]})
        elif tag in ("tileset", "tile", "object"):
            lists.setdefault(f"{tag}s", []).append(_record(child))
        elif tag == "properties":
            lists.setdefault(tag, []).extend(map(_property, child.iterfind("property")))
        elif tag == "image":
            record |= _image(child)
        elif tag == "data":
            record |= _data(child)
        elif tag == "animation":
            record[tag] = [frame.attrib for frame in child]
        elif tag == "wangsets":
            record[tag] = [{"wangtiles": _terrain_tiles(it)} for it in child]
        elif tag == "tileoffset":
            record[tag] = child.attrib
        elif tag == "text":
            record[tag] = child.attrib | {"text": child.text or ""}
        elif tag in ("ellipse", "capsule", "point"):
            record[tag] = True
        elif tag in ("polygon", "polyline"):
            pairs = (pair.partition(",") for pair in child.get("points", "").split())
            record[tag] = [{"x": x, "y": y} for x, _, y in pairs]
    return record | lists


def _terrain_tiles(element: Element) -> list[dict[str, Any]]:
    tiles = element.iterfind("wangtile")
    return [each.attrib | {"wangid": each.get("wangid", "").split(",")} for each in tiles]


def _property(element: Element) -> dict[str, Any]:
    value: object
    if element.get("type") == "class":
        value = [_property(member) for member in element.iterfind("properties/property")]
    elif element.get("type") == "list":
        value = [_property(item) for item in element.iterfind("item")]
    else:
        value = element.get("value", element.text or "")
    return element.attrib | {"value": value}


def _image(element: Element) -> dict[str, Any]:
    return {
        "image": element.get("source", "") if element.find("data") is None else EMBEDDED,
        "imagewidth": element.get("width") or 0,
        "imageheight": element.get("height") or 0,
        "transparentcolor": element.get("trans", ""),
    }


def _data(element: Element) -> dict[str, Any]:
    def cells(holder: Element) -> str | list[str]:
        if element.get("encoding"):
            return holder.text or ""
        return [tile.get("gid", "0") for tile in holder.iterfind("tile")]

    record: dict[str, Any] = dict(element.attrib)
    if chunks := element.findall("chunk"):
        return record | {"chunks": [chunk.attrib | {"data": cells(chunk)} for chunk in chunks]}
    return record | {"data": cells(element)}
