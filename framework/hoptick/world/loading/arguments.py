"""Passing the custom properties of a map object as arguments to its entity's class."""

import dataclasses
import difflib
import functools
import inspect
import sys
import types
import typing
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from hoptick.errors import callable_name
from hoptick.levels import Properties
from hoptick.levels.files import LevelFileError, error_context
from hoptick.world.core.signatures import signature_of
from hoptick.world.loading.names import normalize

EMPTY = inspect.Parameter.empty
# A parameter that has no annotation takes its type from its default.
_HINT_BY_DEFAULT: dict[type, Any] = {bool: bool, str: str, int: int | float, float: int | float}
_MIN_SIMILARITY = 0.8  # From 0 to 1. Names that are more alike are taken for a misspelling.


class _Parameter(NamedTuple):
    name: str
    hint: Any
    """The parameter's type, or a string if its module does not define the type."""
    default: Any


class _Signature(NamedTuple):
    parameters: dict[str, _Parameter]
    """The parameters by their normalized names."""
    takes_any: bool
    """Whether there is a `**keywords` parameter."""


class ArgumentBinder:
    """Matches properties to parameters. It remembers signatures, and lasts for one load.

    `convert(value, hint)` turns a property's value into the type of its parameter.
    """

    def __init__(self, convert: Callable[[Any, Any], object]) -> None:
        self._convert = convert
        # A callable need not be hashable, so its id is the key. Holding it keeps that id its own.
        self._signatures: dict[int, tuple[object, _Signature]] = {}

    def bind(
        self,
        make: Callable[..., object],
        properties: Properties,
        supply: Callable[[Any], object] = lambda hint: EMPTY,
    ) -> dict[str, object]:
        """Return the keyword arguments for `make`, or raise a `Flaw` that names the property.

        For a parameter that has no property, `supply(hint)` may give a value, or else `EMPTY`.
        A property that has no parameter is left out, unless it looks like a misspelling of one.
        """
        if id(make) not in self._signatures:
            self._signatures[id(make)] = make, _read_signature(make)
        _, (parameters, takes_any) = self._signatures[id(make)]
        given = {normalize(name): name for name in properties}
        unmatched = [name for name in properties if normalize(name) not in parameters]
        values: dict[str, object] = {}
        if takes_any:
            values = {name: properties[name] for name in unmatched}
        else:
            unset = [short for short in parameters if short not in given]
            for name in unmatched:
                if near := _closest(normalize(name), unset):
                    raise LevelFileError(
                        f"property {name!r}: {callable_name(make)} has no such parameter; "
                        f"did you mean {parameters[near].name!r}?"
                    )

        for short, (name, hint, default) in parameters.items():
            value = properties[given[short]] if short in given else None
            with error_context(f"property {given.get(short, name)!r}"):
                if value is not None:
                    values[name] = self._convert(value, hint)
                elif short not in given and (supplied := supply(hint)) is not EMPTY:
                    values[name] = supplied
                elif default is EMPTY and type(None) in typing.get_args(hint):
                    values[name] = None
                elif default is EMPTY:
                    raise LevelFileError(f"is missing, and {callable_name(make)} needs it")
        return values


def _closest(name: str, known: list[str]) -> str | None:
    """Return the known name that is nearly the same, or has the same letters in another order."""
    if similar := difflib.get_close_matches(name, known, 1, _MIN_SIMILARITY):
        return similar[0]
    return next((each for each in known if len(each) > 2 and sorted(each) == sorted(name)), None)


def _read_signature(make: Callable[..., object]) -> _Signature:
    if isinstance(make, functools.partial):
        inner, takes_any = _read_signature(make.func)
        remaining = {
            short: each._replace(default=make.keywords.get(each.name, each.default))
            for short, each in list(inner.items())[len(make.args) :]
        }
        return _Signature(remaining, takes_any)
    # An entity's `__new__` takes anything, so read `__init__`. A named tuple has only `__new__`.
    has_init = isinstance(make, type) and not issubclass(make, tuple)
    function: Any = make.__init__ if has_init else make
    listed = list(signature_of(function).parameters.values())
    if has_init:
        listed = listed[1:]  # Leave out `self`.
    parameters = {}
    for each in listed:
        if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
            hint = _resolved(each.annotation, _namespace(make, function, each.name))
            if hint is EMPTY:
                hint = _HINT_BY_DEFAULT.get(type(each.default), Any)
            parameters[normalize(each.name)] = _Parameter(each.name, hint, each.default)
    return _Signature(parameters, any(each.kind is each.VAR_KEYWORD for each in listed))


def _namespace(make: object, function: object, name: str) -> Mapping[str, Any]:
    """Return the globals of the module that defined a parameter, or an inherited field."""
    if isinstance(make, type) and dataclasses.is_dataclass(make):
        field = make.__dataclass_fields__.get(name)
        for base in make.__mro__:  # The last class that has the field is the one that defined it.
            if field and getattr(base, "__dataclass_fields__", {}).get(name) is field:
                function = base
    module = sys.modules.get(getattr(function, "__module__", ""))
    return getattr(function, "__globals__", None) or getattr(module, "__dict__", {})


def _resolved(annotation: Any, namespace: Mapping[str, Any]) -> Any:
    """Evaluate an annotation. If it names something undefined, return its text."""
    holder = types.SimpleNamespace(__annotations__={"hint": annotation})
    try:
        hint = typing.get_type_hints(holder, dict(namespace))["hint"]
    except NameError:
        return getattr(annotation, "__forward_arg__", str(annotation))
    return hint.type if isinstance(hint, dataclasses.InitVar) else hint
