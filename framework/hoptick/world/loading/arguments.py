"""From the properties that an editor gives an object to the arguments of what makes its entity."""

import dataclasses
import difflib
import functools
import inspect
import sys
import types
import typing
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from hoptick.levels import Properties
from hoptick.levels.files import Flaw, blame
from hoptick.world.core.signatures import signature_of
from hoptick.world.loading.names import key

EMPTY = inspect.Parameter.empty
_NEAR = 0.8  # how alike two names are, from 0 to 1, when one is taken for a slip of the other


class Parameter(NamedTuple):
    name: str
    hint: Any
    """A string, if it names a type that its module does not have."""
    default: Any


class Signature(NamedTuple):
    parameters: dict[str, Parameter]
    """By `key`."""
    takes_any: bool


def arguments(
    make: Callable[..., object],
    properties: Properties,
    convert: Callable[[Any, Any], object],
    supply: Callable[[Any], object] = lambda hint: EMPTY,
) -> dict[str, object]:
    """Keywords for `make`. `supply` gives what a type stands for when no property is set.

    A property that matches no parameter is left out, unless it looks like a slip for one.
    """
    parameters, takes_any = _signature(make)
    given = {key(name): name for name in properties}
    spare = [name for name in properties if key(name) not in parameters]
    unset = [short for short in parameters if short not in given]
    for name in () if takes_any else spare:
        if near := difflib.get_close_matches(key(name), unset, 1, _NEAR) or [
            short for short in unset if len(short) > 2 and sorted(short) == sorted(key(name))
        ]:
            wanted = parameters[near[0]].name
            raise Flaw(f"property {name!r}: {title(make)} has none such; did you mean {wanted!r}?")

    values: dict[str, object] = {name: properties[name] for name in spare if takes_any}
    for short, (name, hint, default) in parameters.items():
        value = properties[given[short]] if short in given else None
        with blame(f"property {given.get(short, name)!r}"):
            if value is not None:
                values[name] = convert(value, hint)
            elif short not in given and (supplied := supply(hint)) is not EMPTY:
                values[name] = supplied
            elif default is EMPTY and type(None) in typing.get_args(hint):
                values[name] = None
            elif default is EMPTY:
                raise Flaw(f"is missing, and {title(make)} needs it")
    return values


def title(make: object) -> str:
    inner = make.func if isinstance(make, functools.partial) else make
    return getattr(inner, "__name__", type(inner).__name__)


def _signature(make: Callable[..., object]) -> Signature:
    try:
        return _remembered(make)
    except TypeError:  # a callable object need not be hashable
        return _read(make)


def _read(make: Callable[..., object]) -> Signature:
    if isinstance(make, functools.partial):
        inner, takes_any = _signature(make.func)
        left = {
            short: each._replace(default=make.keywords.get(each.name, each.default))
            for short, each in list(inner.items())[len(make.args) :]
        }
        return Signature(left, takes_any)
    # An entity's `__new__` takes anything, so it is `__init__` that tells.
    is_entity_like = isinstance(make, type) and not issubclass(make, tuple)
    function: Any = make.__init__ if is_entity_like else make
    listed = list(signature_of(function).parameters.values())[is_entity_like:]
    parameters = {}
    for each in listed:
        if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
            hint = _resolved(each.annotation, _namespace(make, function, each.name))
            if hint is EMPTY:
                hint = type(each.default) if type(each.default) in (bool, str) else Any
                hint = int | float if type(each.default) in (int, float) else hint
            parameters[key(each.name)] = Parameter(each.name, hint, each.default)
    return Signature(parameters, any(each.kind is each.VAR_KEYWORD for each in listed))


_remembered = functools.lru_cache(256)(_read)


def forget() -> None:
    """Let go of every class that has been looked at."""
    _remembered.cache_clear()


def _namespace(make: object, function: object, name: str) -> Mapping[str, Any]:
    """The globals where a parameter was written: for a dataclass's field, maybe in a base."""
    if isinstance(make, type) and dataclasses.is_dataclass(make):
        field = make.__dataclass_fields__.get(name)
        for base in make.__mro__ if field else ():  # the last that has it is where it was written
            if getattr(base, "__dataclass_fields__", {}).get(name) is field:
                function = base
    module = sys.modules.get(getattr(function, "__module__", ""))
    return getattr(function, "__globals__", None) or getattr(module, "__dict__", {})


def _resolved(annotation: Any, namespace: Mapping[str, Any]) -> Any:
    holder = types.SimpleNamespace(__annotations__={"hint": annotation})
    try:
        hint = typing.get_type_hints(holder, dict(namespace))["hint"]
    except NameError:
        return getattr(annotation, "__forward_arg__", str(annotation))
    return hint.type if isinstance(hint, dataclasses.InitVar) else hint
