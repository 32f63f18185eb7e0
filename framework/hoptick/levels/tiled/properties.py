"""Tiled's custom properties as typed values."""

from pathlib import Path
from typing import Any

import msgspec

from hoptick.levels import limits
from hoptick.levels.files import Flaw, beside, blame, too_deep
from hoptick.levels.model import ObjectRef, Properties, Record, Value
from hoptick.levels.shapes import parse_color
from hoptick.levels.tiled.schema import Owner, Property

_PLAIN: dict[str, type[bool | int | float]] = {"bool": bool, "int": int, "float": float}


def read_properties(owner: Owner, file: Path) -> dict[str, Value]:
    """`file` is the one they are written in: their paths start from there."""
    listed = owner.properties or []
    if isinstance(listed, dict):
        types = owner.propertytypes
        listed = [Property(name, types.get(name, ""), "", each) for name, each in listed.items()]
    values = {}
    for each in listed:
        with blame(f"property {each.name!r}"):
            values[each.name] = _typed(each, file, 1)
    return values


def merged(under: Properties, over: Properties) -> dict[str, Value]:
    """Both sets, `over` winning. Tiled saves only a class's changed members, so those merge."""
    values = {**under, **over}
    for name, value in over.items():
        old = under.get(name)
        if (
            isinstance(value, Record)
            and isinstance(old, Record)
            and old.class_name == value.class_name
        ):
            values[name] = _record(value.class_name, merged(old, value))
    return values


def _record(class_name: str, members: Properties) -> Record:
    record = Record(members)
    record.class_name = class_name
    return record


def _typed(prop: Property, file: Path, depth: int) -> Value:
    if depth > limits.NESTING:
        raise too_deep()
    kind, value = prop.type, prop.value
    if isinstance(value, dict):  # JSON gives no types for the members of a class
        members = [Property(name, "", "", member) for name, member in value.items()]
    elif isinstance(value, list):
        members = [_item(each) for each in value]
    else:
        return _scalar(kind, value, file)
    typed = [(member.name, _typed(member, file, depth + 1)) for member in members]
    if kind == "class" or isinstance(value, dict):
        return _record(prop.propertytype, dict(typed))
    return tuple(member for _, member in typed)


def _item(item: Any) -> Property:
    if isinstance(item, dict) and "value" in item:
        return msgspec.convert(item, Property)
    return Property(type="", value=item)


def _scalar(kind: str, value: bool | int | float | str | None, file: Path) -> Value:
    if value is None:
        return None
    if kind == "color":
        return parse_color(str(value))
    if kind == "file":
        return beside(file, str(value)) if value else None
    try:
        if kind == "object":
            number = msgspec.convert(value or 0, int, strict=False)
            return ObjectRef(number) if number else None
        if kind in _PLAIN:
            plain: Value = msgspec.convert(value or 0, _PLAIN[kind], strict=False)
            return plain
    except msgspec.ValidationError:
        raise Flaw(f"{value!r} is not a valid {kind}") from None
    return value
