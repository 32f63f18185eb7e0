"""Turns any value into text that is the same in every process, to tell when it has changed.

The text holds no address, and does not depend on the order of a set or a dict, or on whether
two equal parts are one object. Nothing here recurses, so a value may be nested to any depth,
and the time grows in step with the number of objects in it.
"""

import array
import collections
import contextlib
import dataclasses
import datetime
import enum
import functools
import hashlib
import numbers
import random
import sys
import types
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from typing import Any

from hoptick.waits.base import PerInstance
from hoptick.waits.conditions import Condition

_SIMPLE = frozenset({bool, int, str, type(None)})
_NAMED = (type, types.FunctionType, types.MethodType, types.BuiltinFunctionType)
_CYCLE_ROUNDS = 3
"""How many references away an object in a cycle takes account of its neighbours."""


@dataclasses.dataclass(slots=True)
class _Parts:
    """The contents of a container. Unless `ordered`, every `width` members form one item."""

    members: list[Any]
    ordered: bool = True
    width: int = 1


def fingerprint(values: list[Any]) -> str:
    """Return text that differs whenever the contents of `values` differ."""
    return _flat(values) or _nested(values)


def is_mutable(value: object) -> bool:
    """Whether the fingerprint of this very object can change, as that of a list can."""
    kind: type = type(value)
    if kind in _SIMPLE or kind is float:
        return False
    if isinstance(value, tuple):
        return any(isinstance(each, tuple) or is_mutable(each) for each in value)
    return _reader(kind) not in _UNCHANGING


def any_mutable(values: list[Any]) -> bool:
    """Whether `is_mutable` holds for any of these values."""
    return not set(map(type, values)) - _SIMPLE <= {float} and any(map(is_mutable, values))


def _flat(values: list[Any]) -> str | None:
    """Fingerprint a list of only numbers, strings and None quickly. Return None for any other."""
    kinds = set(map(type, values))
    if float in kinds:
        kinds.remove(float)
        values = [_whole(each) if type(each) is float else each for each in values]
    try:
        return ascii(values) if kinds <= _SIMPLE else None
    except ValueError:  # Python refuses to write an int of thousands of digits in decimal.
        return None


def _whole(number: float) -> float:
    """3.0 counts as 3, because a compiled body gives 3.0 back for the 3 that it was given."""
    return int(number) if number.is_integer() else number


def _nested(root: list[Any]) -> str:
    """Fingerprint any list, by hashing its containers from the innermost outwards."""
    texts: dict[int, str] = {}
    containers: dict[int, tuple[str, _Parts]] = {}
    holders = collections.defaultdict(list)
    found = {id(root): root}  # Keeping each object alive keeps its id from being used again.
    unread, ready = [root], []
    while unread:
        value = unread.pop()
        content = _reader(type(value))(value)
        if isinstance(content, _Parts):
            name = type(value).__name__
            if content.ordered and (flat := _flat(content.members)):
                content = name + flat
            else:
                containers[id(value)] = name, content
                for member in content.members:
                    holders[id(member)].append(id(value))
                    if id(member) not in found:
                        found[id(member)] = member
                        unread.append(member)
                if content.members:
                    continue
                content = name
        texts[id(value)] = content
        ready.append(id(value))

    def summary(key: int) -> str:
        name, parts = containers[key]
        items: list[Any] = [texts.get(id(member), "") for member in parts.members]
        if not parts.ordered:
            items = sorted(items[at : at + parts.width] for at in range(0, len(items), parts.width))
        return hashlib.blake2b(ascii((name, items)).encode(), digest_size=12).hexdigest()

    # A container is hashed as soon as all of its members have been.
    missing = {key: len(parts.members) for key, (_, parts) in containers.items()}
    while ready:
        for holder in holders[ready.pop()]:
            missing[holder] -= 1
            if not missing[holder]:
                texts[holder] = summary(holder)
                ready.append(holder)

    # The rest lead into a cycle. Hash them all together, so that their order does not matter.
    cyclic = [key for key, count in missing.items() if count]
    for _ in range(_CYCLE_ROUNDS):
        texts |= {key: summary(key) for key in cyclic}
    return texts[id(root)] + "".join(sorted({texts[key] for key in cyclic}))


@functools.lru_cache(1024)
def _reader(kind: type) -> Callable[[Any], str | _Parts]:
    """Return the function that turns a value of this class into text, or into its members."""
    for kinds, reader in _READERS:
        if issubclass(kind, kinds):
            return reader
    # The inside of a sprite, a task or an open file differs from one process to the next.
    packages = {(base.__module__ or "").partition(".")[0] for base in kind.__mro__}
    is_standard_library = kind.__module__.partition(".")[0] in sys.stdlib_module_names
    if packages & {"hoptick", "trio"} or (
        is_standard_library and not dataclasses.is_dataclass(kind)
    ):
        return _label
    if hasattr(kind, "tolist"):  # a NumPy array
        return lambda value: _Parts([value.tolist()])
    if "pygame" in packages and hasattr(kind, "__len__"):  # a vector, a rectangle or a colour
        return _in_order
    return _attributes


def _label(value: object) -> str:
    """Return the name of the value's class, with its id if it is an entity."""
    return f"{type(value).__name__}#{getattr(value, '__dict__', {}).get('_id', '')}"


def _enum_name(member: enum.Enum) -> str:
    return f"{type(member).__name__}.{member.name}"


def _qualified_name(value: object) -> str:
    return str(getattr(value, "__qualname__", ""))


def _in_order(values: Iterable[Any]) -> _Parts:
    return _Parts(list(values))


def _items(mapping: Mapping[Any, Any]) -> _Parts:
    members = [each for item in mapping.items() for each in item]
    return _Parts(members, ordered=isinstance(mapping, collections.OrderedDict), width=2)


def _attributes(value: object) -> _Parts:
    attributes = dict(getattr(value, "__dict__", ()))
    for base in type(value).__mro__:
        for name, member in vars(base).items():
            if isinstance(member, types.MemberDescriptorType):
                with contextlib.suppress(AttributeError):  # a slot that has no value yet
                    attributes[name] = member.__get__(value)
            elif isinstance(member, PerInstance):  # It is made when it is first read.
                attributes[name] = getattr(value, name)
            elif isinstance(member, functools.cached_property):  # Drawing may have filled it.
                attributes.pop(name, None)
    return _items(attributes)


def _number(value: float) -> str:
    number = _whole(float(value)) if isinstance(value, float) else value
    return hex(number) if isinstance(number, int) else repr(float(number))


_UNCHANGING: tuple[object, ...] = _label, _enum_name, _qualified_name, _number, str
_READERS: Sequence[tuple[Any, Callable[[Any], str | _Parts]]] = (
    (enum.Enum, _enum_name),
    ((bool, type(None), str, bytes, bytearray, array.array, range), ascii),
    ((int, float), _number),
    ((numbers.Number, datetime.date, datetime.time, datetime.timedelta), str),
    (_NAMED, _qualified_name),
    (Condition, lambda value: _Parts([getattr(value, "value", None)])),
    (random.SystemRandom, _label),
    (random.Random, lambda value: _Parts([value.getstate()])),
    (Mapping, _items),
    (Set, lambda value: _Parts(list(value), ordered=False)),
    (Sequence, _in_order),
    (types.SimpleNamespace, _attributes),
)
