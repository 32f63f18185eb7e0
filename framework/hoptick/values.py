"""Converts a save or a carry to plain JSON values and back, refusing what would differ then."""

import dataclasses
import functools
import json
import re
import types
import typing
from collections.abc import Iterator
from typing import Any, TypeVar

import msgspec
import msgspec.inspect

from hoptick.errors import GameError
from hoptick.waits import Property

T = TypeVar("T")

_INT_KEY = re.compile(r"<int>(-?\d+)")
"""How an int key is written in a dict whose annotation does not say that its keys are ints."""
_NOT_DATA = (
    property,
    functools.cached_property,
    classmethod,
    staticmethod,
    types.MemberDescriptorType,
)
_STORABLE = "numbers, text, enums, dates, and lists, tuples, sets, dicts and dataclasses of them"


class PlainSet(list[Any]):
    """A set as JSON holds it. Merging needs to tell it from a list."""


def check_class(kind: type) -> None:
    """Raise `GameError` if a class, or one nested in it, has a field that cannot be saved."""
    try:
        info = msgspec.inspect.type_info(kind)
        if not hasattr(info, "fields"):
            raise GameError(f"{kind.__name__} cannot be saved: write @dataclass above its class")
        _check_type(info, kind.__name__, set())
    except NameError as error:
        fix = "define or import it at the top of the module, and not under TYPE_CHECKING"
        raise GameError(f"{kind.__name__} cannot be saved: {error}; {fix}") from None
    except TypeError as error:
        raise GameError(f"{kind.__name__} cannot be saved: {error}") from None


def to_plain(value: object) -> Any:
    """Return `value` as JSON values. Raise `GameError`, naming the field, if it has no such form.

    A value that merely does not fit its annotation is let through, since it may be a default
    that the game replaces before it saves.
    """
    where = type(value).__name__
    try:
        plain = json.loads(json.dumps(msgspec.to_builtins(value, str_keys=True)))
    except RecursionError:
        raise GameError(f"cannot save {where}: it contains itself") from None
    except (TypeError, ValueError):
        raise _unstorable(value, where) from None
    try:
        back = _converted(plain, type(value))
    except msgspec.ValidationError:
        return plain
    return _checked(value, plain, back, where)


def from_plain(data: dict[str, Any], kind: type[T]) -> T:
    """Build the value. Raise `msgspec.ValidationError` if the data does not fit."""
    value = _converted(data, kind)
    if "<int>" in repr(data):
        _restore_int_keys(value)
    return value


def _converted(data: Any, kind: type[T]) -> T:
    """Convert JSON values to `kind`. A float such as the 4.0 of `8 / 2` may fill an int field."""
    try:
        return msgspec.convert(data, kind, str_keys=True)
    except msgspec.ValidationError:
        whole = json.loads(json.dumps(data), parse_float=_int_if_whole)
        return msgspec.convert(whole, kind, str_keys=True)


def _int_if_whole(text: str) -> float:
    number = float(text)
    return int(number) if number.is_integer() else number


def updated(old: Any, new: Any) -> Any:
    """Make `old` equal `new`, in place where it can be, as the game may hold on to its parts."""
    if old == new:
        return old
    if isinstance(old, dict) and isinstance(new, dict):
        items = {key: updated(old[key], each) if key in old else each for key, each in new.items()}
        old.clear()
        dict.update(old, items)
    elif isinstance(old, list) and isinstance(new, list):
        old[:] = [*map(updated, old, new), *new[len(old) :]]
    elif isinstance(old, set) and isinstance(new, set):
        old.clear()
        old.update(new)
    elif (
        type(old) is type(new) and (fields := field_names(type(old))) and not _is_frozen(type(old))
    ):
        for name in fields:
            setattr(old, name, updated(getattr(old, name), getattr(new, name)))
    else:
        return new
    return old


def field_names(kind: type) -> dict[str, str]:
    """The name in the file of each field of a dataclass or Struct. Other classes have none."""
    if issubclass(kind, msgspec.Struct):
        return dict(zip(kind.__struct_fields__, kind.__struct_encode_fields__, strict=True))
    if dataclasses.is_dataclass(kind):
        return {field.name: field.name for field in dataclasses.fields(kind)}
    return {}


def _is_frozen(kind: Any) -> bool:
    struct = issubclass(kind, msgspec.Struct)
    return bool((kind.__struct_config__ if struct else kind.__dataclass_params__).frozen)


def _check_type(info: Any, where: str, seen: set[type]) -> None:
    if isinstance(info, msgspec.inspect.CustomType) and info.cls is not object:
        name = getattr(info.cls, "__name__", info.cls)
        raise GameError(f"cannot save {where}, a {name}: a save holds {_STORABLE}")
    if hasattr(info, "fields"):
        if info.cls not in seen:
            seen.add(info.cls)
            _check_annotations(typing.get_origin(info.cls) or info.cls)
            for field in info.fields:
                _check_type(field.type, f"{info.cls.__name__}.{field.name}", seen)
        return
    inner = [getattr(info, name, None) for name in ("type", "item_type", "key_type", "value_type")]
    for each in *inner, *getattr(info, "types", ()), *getattr(info, "item_types", ()):
        if each is not None:
            _check_type(each, where, seen)


def _check_annotations(kind: type) -> None:
    if not (dataclasses.is_dataclass(kind) or issubclass(kind, msgspec.Struct)):
        return
    hints = typing.get_type_hints(kind)
    declared = {*field_names(kind), *getattr(kind, "__dataclass_fields__", ())}
    for base in kind.__mro__:
        for name, default in vars(base).items():
            shared = typing.ClassVar in (hints.get(name), typing.get_origin(hints.get(name)))
            if name in declared or shared or name.startswith("_") or name.isupper():
                continue
            if callable(default) or isinstance(default, _NOT_DATA):
                continue
            fix = f"annotate it, as in `{name}: {type(default).__name__} = ...`"
            if name in hints:
                fix = f"write @dataclass above the class {base.__name__}"
            raise GameError(f"{base.__name__}.{name} would never be saved: {fix}")


def _parts(value: Any, where: str) -> Iterator[tuple[Any, str]]:
    """Yield a value's direct members, each with the expression that names it in messages."""
    if isinstance(value, dict):
        yield from ((each, f"{where}[{key!r}]") for key, each in value.items())
    elif isinstance(value, list | tuple | set | frozenset):
        yield from ((each, f"{where}[{place}]") for place, each in enumerate(value))
    else:
        yield from ((getattr(value, name), f"{where}.{name}") for name in field_names(type(value)))


def _can_store(value: object) -> bool:
    try:
        json.dumps(msgspec.to_builtins(value, str_keys=True))
    except (TypeError, ValueError):
        return False
    return True


def _unstorable(value: object, where: str) -> GameError:
    for part, place in _parts(value, where):
        if not _can_store(part):
            return _unstorable(part, place)
    if isinstance(value, dict):
        key = next((key for key in value if not _can_store({key: 0})), None)
        return GameError(f"cannot save the key {key!r} of {where}: use text, numbers or enums")
    fix = "store its `.value`" if isinstance(value, Property) else f"a save holds {_STORABLE}"
    return GameError(f"cannot save {where}, a {type(value).__name__}: {fix}")


def _checked(value: Any, plain: Any, back: Any, where: str) -> Any:
    """Return the `plain` form of a value, after checking that it loads `back` unchanged."""
    if not _keeps_its_type(value, back):
        kind = type(value).__name__
        raise GameError(
            f"cannot save {where}: this {kind} would come back as a {type(back).__name__}; "
            f"say {kind} in the field's annotation"
        )
    if isinstance(value, set | frozenset):
        return PlainSet(sorted(plain, key=json.dumps))
    if isinstance(value, dict):
        return _checked_dict(value, plain, back, where)
    if isinstance(value, list | tuple) and len(value) == len(back):
        parts = zip(_parts(value, where), plain, back, strict=True)
        return [_checked(each, form, again, place) for (each, place), form, again in parts]
    if fields := field_names(type(value)):
        for name in getattr(value, "__dict__", ()):
            if not (name.startswith("_") or hasattr(type(back), name) or hasattr(back, name)):
                raise GameError(
                    f"{where}.{name} would never be saved, as it is no field of "
                    f"{type(value).__name__}; its fields are {', '.join(fields)}"
                )
        for name, key in fields.items():
            if isinstance(plain, dict) and key in plain:
                each, again = getattr(value, name), getattr(back, name)
                plain[key] = _checked(each, plain[key], again, f"{where}.{name}")
    return plain


def _keeps_its_type(value: object, back: object) -> bool:
    if field_names(type(value)):
        return type(back) is type(value)
    alike = (int | float, set | frozenset, bytes | bytearray, type(back))
    return any(isinstance(value, kind) and isinstance(back, kind) for kind in alike)


def _checked_dict(value: dict[Any, Any], plain: Any, back: Any, where: str) -> dict[str, Any]:
    if len(plain) != len(value):
        raise GameError(
            f"cannot save {where}: two of its keys are the same as text, like 1 and '1'"
        )
    checked = {}
    for (key, each), (text, form) in zip(value.items(), plain.items(), strict=True):
        if key in back:
            checked[text] = _checked(each, form, back[key], f"{where}[{key!r}]")
        elif type(key) is int and text in back:
            checked[f"<int>{key}"] = _checked(each, form, back[text], f"{where}[{key!r}]")
        elif text in back:
            raise GameError(
                f"cannot save the key {key!r} of {where}: it would come back as text; annotate "
                f"the field as dict[{type(key).__name__}, ...]"
            )
        else:  # The class changes its own keys as it is built.
            checked[text] = form
    return checked


def _restore_int_keys(value: object) -> None:
    if isinstance(value, dict):
        items = list(value.items())
        value.clear()
        for key, each in items:
            number = _INT_KEY.fullmatch(key) if isinstance(key, str) else None
            value[int(number[1]) if number else key] = each
    for part, _ in _parts(value, ""):
        _restore_int_keys(part)
