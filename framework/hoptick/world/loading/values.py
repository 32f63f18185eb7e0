"""Converting the value of an editor's property to the type that a parameter asks for."""

import collections.abc
import contextlib
import dataclasses
import enum
import functools
import math
import operator
import types
import typing
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from hoptick import levels
from hoptick.errors import callable_name, unknown
from hoptick.levels import Box, Color, Map, MapObject, ObjectRef, Point, TileArt
from hoptick.levels.files import LevelFileError, error_context, resolve_path
from hoptick.levels.shapes import parse_color
from hoptick.scene import Sprite
from hoptick.world.core.entity import Entity
from hoptick.world.loading.arguments import ArgumentBinder
from hoptick.world.loading.names import describe_object, normalize

_COLLECTIONS = (list, tuple, set, frozenset, collections.abc.Sequence, collections.abc.Iterable)
_TYPE_DESCRIPTIONS = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text",
    Path: "a file",
    Color: "a colour",
    Point: "a point",
    MapObject: "an object",
}


class Converter:
    """Converts the property values of one map. Call it with a value and a type hint.

    `entity_of` returns the entity that an object of the map becomes, if it becomes one, and
    `is_gone` whether that has ended for good. A value that does not fit its type raises
    a `LevelFileError`.
    """

    def __init__(
        self,
        tilemap: Map,
        entity_of: Callable[[MapObject], Entity | None],
        is_gone: Callable[[MapObject], bool],
    ) -> None:
        self._map, self._entity_of, self._is_gone = tilemap, entity_of, is_gone
        self.binder = ArgumentBinder(self)

    def __call__(self, value: Any, hint: Any) -> object:
        if isinstance(hint, str):
            raise LevelFileError(
                f"its type, {hint}, must be imported or defined at the top of its module"
            )
        # Look through a `type` alias or a `NewType`.
        hint = getattr(hint, "__value__", None) or getattr(hint, "__supertype__", hint)
        kind, inner = typing.get_origin(hint) or hint, typing.get_args(hint)
        if kind in (Any, object) or (type(value) is kind and not inner):
            return value
        if kind in (typing.Union, types.UnionType):
            return self._to_union(value, inner)
        if isinstance(value, ObjectRef):
            return self._follow_reference(value, hint)
        if kind is typing.Literal:
            return _find_choice(value, {str(each): each for each in inner})
        if kind in _COLLECTIONS and isinstance(value, tuple):
            return self._to_collection(value, kind, inner)
        if kind in (dict, Mapping) and isinstance(value, dict):
            return {name: self(each, inner[1] if inner else Any) for name, each in value.items()}
        if isinstance(kind, type) and (made := self._to_class(value, kind)) is not None:
            return made
        raise LevelFileError(f"should be {_describe_type(hint)}, not {_describe_value(value)}")

    @functools.cached_property
    def _objects(self) -> dict[int | str, MapObject]:
        return {each.id: each for each in self._map.objects}

    def _to_class(self, value: Any, kind: type) -> object:
        """Convert a value to an instance of `kind`, or return None if that cannot be done."""
        if issubclass(kind, enum.Enum):
            return _to_enum(value, kind)
        if isinstance(value, dict) and (dataclasses.is_dataclass(kind) or hasattr(kind, "_fields")):
            return kind(**self.binder.bind(kind, value))
        if kind in (bool, int, float):
            return _to_scalar(value, kind)
        # In JSON, the members of a Tiled class come as bare text.
        if kind is Color and isinstance(value, str):
            return parse_color(value)
        if kind is Path and isinstance(value, str):
            return resolve_path(self._map.source or Path("level"), value)
        if kind is Sprite and isinstance(value, TileArt | Path):
            return Sprite(levels.Tile(value) if isinstance(value, TileArt) else value)
        if kind is str and isinstance(value, Path | Color):
            return str(value) if isinstance(value, Path) else f"#{bytes(value).hex()}"
        return value if not typing.is_typeddict(kind) and isinstance(value, kind) else None

    def _to_union(self, value: Any, hints: tuple[Any, ...]) -> object:
        if type(value) in hints:
            return value
        real = [hint for hint in hints if hint is not type(None)]
        if len(real) == 1:
            return self(value, real[0])
        for hint in real:
            with contextlib.suppress(LevelFileError):
                return self(value, hint)
        wanted = " or ".join(
            map(_describe_type, [each for each in real if each is not int] or real)
        )
        raise LevelFileError(f"should be {wanted}, not {_describe_value(value)}")

    def _to_collection(self, values: tuple[Any, ...], kind: Any, inner: tuple[Any, ...]) -> object:
        if kind is tuple and inner and inner[-1] is not ...:
            hints = inner
        else:
            hints = (inner[0] if inner else Any,) * len(values)
        if len(hints) != len(values):
            raise LevelFileError(f"should have {len(hints)} items, not {len(values)}")
        items = []
        for number, (value, hint) in enumerate(zip(values, hints, strict=True), 1):
            with error_context(f"item {number}"):
                items.append(self(value, hint))
        return kind(items) if kind in (list, set, frozenset) else tuple(items)

    def _follow_reference(self, reference: ObjectRef, hint: Any) -> object:
        """Convert a reference to another object into its entity, box, centre or points."""
        if reference.level not in (None, self._map.name):
            raise LevelFileError(
                f"points into the level {reference.level!r}, so its type must be ObjectRef"
            )
        if (target := self._objects.get(reference.id)) is None:
            raise LevelFileError(f"points at the object {reference.id}, which is not in the map")
        kind = typing.get_origin(hint) or hint
        if hint is MapObject:
            return target
        if hint is Box:
            return target.bounds
        if isinstance(kind, type) and issubclass(kind, Entity):
            if self._is_gone(target):
                return None
            if isinstance(entity := self._entity_of(target), kind):
                return entity
            raise LevelFileError(
                f"points at {describe_object(target)}, which is no {kind.__name__}"
            )
        if hint is Point or hint == tuple[float, float]:
            return target.bounds.centre
        if kind in _COLLECTIONS:
            return self(target.points, hint)
        raise LevelFileError(
            f"should be {_describe_type(hint)}, not a reference to {describe_object(target)}"
        )


def _to_scalar(value: Any, kind: type) -> bool | int | float | None:
    """Convert to a bool or a number, or return None if that cannot be done.

    Text is accepted, as it is the type of a new property in Tiled and the only one in old maps.
    """
    if kind is bool:
        return {"true": True, "false": False}.get(str(value).strip().casefold())
    if type(value) not in (int, float, str):
        return None
    try:
        number = float(value)
    except (ValueError, OverflowError):
        return None
    if kind is int:
        return int(number) if number.is_integer() else None
    return number if math.isfinite(number) else None


def _to_enum(value: Any, kind: type[enum.Enum]) -> enum.Enum:
    members = list(kind)
    if issubclass(kind, enum.Flag):
        if type(value) is int and 0 <= value < 1 << len(members):
            chosen = [each for bit, each in enumerate(members) if value >> bit & 1]
        else:
            names = filter(None, str(value).split(","))
            chosen = [_find_choice(name, kind.__members__) for name in names]
        return functools.reduce(operator.or_, chosen, kind(0))
    if type(value) is int and 0 <= value < len(members) and not isinstance(members[0], int):
        return members[value]  # Tiled can store a choice as its index in the list.
    by_value = {str(each.value): each for each in members if not isinstance(each.value, tuple)}
    found: enum.Enum = by_value.get(str(value)) or _find_choice(value, kind.__members__)
    return found


def _find_choice(value: Any, choices: Mapping[str, Any]) -> Any:
    for name, choice in choices.items():
        if normalize(name).casefold() == normalize(str(value)).casefold():
            return choice
    raise LevelFileError(str(unknown("choice", value, choices)))


def _describe_type(hint: Any) -> str:
    kind = typing.get_origin(hint) or hint
    return (
        "a list"
        if kind in _COLLECTIONS
        else _TYPE_DESCRIPTIONS.get(kind) or f"a {callable_name(kind)}"
    )


def _describe_value(value: Any) -> str:
    if type(value) in (bool, int, float, str):
        return repr(value)[:60]
    if value is None:
        return "nothing"
    if isinstance(value, dict):
        return "a class"
    return _describe_type(Path if isinstance(value, Path) else type(value))
