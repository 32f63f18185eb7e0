"""Tiled's custom properties as typed values."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from hoptick.levels import limits
from hoptick.levels.files import LevelFileError, error_context, resolve_path, too_deep
from hoptick.levels.model import ObjectRef, Properties, Record, Value
from hoptick.levels.shapes import parse_color
from hoptick.levels.tiled.classes import Classes
from hoptick.levels.tiled.schema import Owner, Property

_PLAIN: dict[str, type[bool | int | float]] = {"bool": bool, "int": int, "float": float}


class PropertyReader:
    """Reads the properties of one map, its tilesets and its templates."""

    def __init__(self, map_path: Path) -> None:
        self.classes = Classes(map_path)
        self._defaults: dict[str, Properties | None] = {}  # None while one is being read

    def written(self, owner: Owner, file: Path) -> dict[str, Value]:
        """Return the properties that `owner` has in `file`. Their paths are relative to it."""
        listed = owner.properties or []
        if isinstance(listed, dict):
            types = owner.propertytypes
            listed = [Property(k, types.get(k, ""), "", each) for k, each in listed.items()]
        return self._all(listed, file)

    def read(self, owner: Owner, file: Path, class_name: str) -> dict[str, Value]:
        return self.completed(class_name, self.written(owner, file))

    def completed(self, class_name: str, properties: Properties) -> dict[str, Value]:
        """Return `properties` with the class's defaults added, also within nested classes."""
        whole = merged(self._defaults_of(class_name), properties)
        return whole | {name: self._filled(whole[name]) for name in properties}

    def _filled(self, value: Value) -> Value:
        if isinstance(value, Record):
            return _record(value.class_name, self.completed(value.class_name, value))
        return tuple(map(self._filled, value)) if type(value) is tuple else value

    def _defaults_of(self, class_name: str) -> Properties:
        if not (members := self.classes.members(class_name)):
            return {}
        if class_name not in self._defaults:
            if sum(each is None for each in self._defaults.values()) >= limits.MAX_NESTING:
                raise too_deep()
            self._defaults[class_name] = None
            project = self.classes.files[0]
            with error_context(f"{project.name}: class {class_name!r}"):
                self._defaults[class_name] = self.completed(
                    "", self._all(members.values(), project)
                )
        if (defaults := self._defaults[class_name]) is None:
            raise LevelFileError(f"the class {class_name!r} holds itself")
        return defaults

    def _all(self, listed: Iterable[Property], file: Path) -> dict[str, Value]:
        values = {}
        for each in listed:
            with error_context(f"property {each.name!r}"):
                values[each.name] = self._typed(each, file, 1)
        return values

    def _typed(self, prop: Property, file: Path, depth: int) -> Value:
        if depth > limits.MAX_NESTING:
            raise too_deep()
        kind, value = prop.type, prop.value
        if isinstance(value, dict):  # in JSON, only the project knows the types of the members
            known = self.classes.members(prop.propertytype)
            members = [
                replace(known.get(name) or Property(name, ""), value=each)
                for name, each in value.items()
            ]
        elif isinstance(value, list):
            members = [_item(each) for each in value]
        elif kind == "class":
            members = []
        else:
            return _scalar(kind, value, file)
        typed = [(member.name, self._typed(member, file, depth + 1)) for member in members]
        if kind == "class" or isinstance(value, dict):
            return _record(prop.propertytype, dict(typed))
        return tuple(member for _, member in typed)


def merged(under: Properties, over: Properties) -> dict[str, Value]:
    """Merge two sets of properties, preferring `over`.

    Tiled saves only the changed members of a class, so nested classes are merged too.
    """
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
        return resolve_path(file, str(value)) if value else None
    try:
        if kind == "object":
            number = msgspec.convert(value or 0, int, strict=False)
            return ObjectRef(number) if number else None
        if kind in _PLAIN:
            plain: Value = msgspec.convert(value or 0, _PLAIN[kind], strict=False)
            return plain
    except msgspec.ValidationError:
        raise LevelFileError(f"{value!r} is not a valid {kind}") from None
    return value
