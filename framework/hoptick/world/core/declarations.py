"""Reads an entity's class: finds the slips in it, and works out what each instance starts with."""

from __future__ import annotations

import dataclasses
import inspect
import linecache
import re
import sys
import warnings
from collections.abc import Awaitable, Callable, Collection, Iterator, Sequence
from numbers import Real
from types import CodeType, FunctionType, MemberDescriptorType
from typing import Any, NoReturn, TypeAlias

from hoptick.errors import MistakeError, near_miss
from hoptick.physics import Body
from hoptick.scene import Sprite, Visual
from hoptick.scene.attributes import RENAME
from hoptick.waits import Property, Signal

Behaviours: TypeAlias = Sequence[Callable[[Any], Awaitable[object]]]
"""The type to give `behaviours` in a class whose subclasses list others."""

BODY_FIELDS = (
    *("vx", "vy", "gravity", "gravity_scale", "max_fall"),
    *("solid", "one_way", "ignores", "pushed_out", "grounded"),
)
"""On an entity that has a body, an attribute of one of these names is meant for the body."""
READ_ONLY = {
    "ended": "it holds once `end()` has been called",
    "controls": "they are those of the player whose number is in `player`",
}
PRIVATE = ("_id", "_parent", "_anchor", "_running", "_visuals", "_children", "_sprite")
"""The engine's own attributes whose names a game might well choose too."""
MISSPELT_BEHAVIOURS = ("behaviors", "behavior", "behaviour")
PRESETS = ("body", "sprite", "x", "y")
"""The properties of `Entity` that a class body may give a first value."""

_PARTS = {"body": (Body, "Body(24, 32)"), "sprite": (Sprite, 'Sprite("hero.png")')}
_NEVER_CALLED = {
    "update": "write an `async def` that loops with `await tick()`, and list it in `behaviours`",
    "draw": "put a Sprite or a shape in the class, or draw with `Canvas(function)`",
    "start": "name it `setup` to have it called when the entity is spawned",
}


class _NoDefault:
    """Hides a member of `Entity` from `dataclass`, which would take it for a field's default."""

    def __get__(self, entity: object, owner: type) -> NoReturn:
        raise AttributeError


def read_class(cls: type, root: type) -> None:
    """Check a new subclass of `root`, while its class statement is still in the traceback."""
    own, annotated = dict(vars(cls)), _annotated(cls)
    members = members_of(cls, root)
    for fault in _faults(own, members):
        raise MistakeError(f"class {cls.__name__}: {fault}")
    _warn_of_hooks(cls, own)
    # `dataclass(slots=True)` makes the class a second time, from what the first time left in it.
    parts = own.get("_written", {}) | {k: v for k, v in own.items() if isinstance(v, Body | Visual)}
    cls._written = parts  # type: ignore[attr-defined]
    for name in _PARTS:
        if name in own and name not in annotated:
            delattr(cls, name)  # or it would hide the property of this name
    for name in annotated:
        if name not in members and name not in own and name in vars(root) and name != "behaviours":
            setattr(cls, name, _NoDefault())


def finish_class(cls: type, root: type) -> dict[str, Any]:
    """Undo what decorators such as `dataclass` did that an entity cannot bear; give its members.

    This waits for the first instance, because decorators run after `__init_subclass__`.
    """
    for base in cls.__mro__:
        if issubclass(base, root) and base is not root:
            _restore_attributes(base, root)
    members = members_of(cls, root)
    for name in PRESETS:
        if inspect.getattr_static(cls, name) is not vars(root)[name]:  # a mixin hides it
            setattr(cls, name, vars(root)[name])
    equality = getattr(cls.__eq__, "__code__", None)
    if equality and equality.co_filename.startswith("<") and _has_fields(cls):
        # Two bats with the same speed are still two bats.
        cls.__eq__, cls.__hash__ = object.__eq__, object.__hash__  # type: ignore[method-assign,assignment]
    return members


def members_of(cls: type, root: type) -> dict[str, Any]:
    """Give all that the game's own classes define for `cls`, in the order of writing."""
    members: dict[str, Any] = {}
    for base in reversed(cls.__mro__):
        if base not in root.__mro__:
            members |= vars(base).get("_written", {})
            for name, value in vars(base).items():
                is_the_roots = name in PRESETS and value is vars(root)[name]
                if not (is_the_roots or isinstance(value, _NoDefault | MemberDescriptorType)):
                    members[name] = value
    return members


def engine_method(cls: type, name: str, arguments: int) -> Any:
    """Find the method that the engine calls: the last override that builds on the engine's own.

    A game's attribute or method that only shares the name is passed over.
    """
    methods = [vars(base).get(name) for base in cls.__mro__]
    *overrides, original = (each for each in methods if isinstance(each, FunctionType))
    fitting = (each for each in overrides if _takes(each, arguments) and _calls(each, name))
    return next(fitting, original)


def body_fault(name: str, value: object, body: Body) -> str | None:
    """Say what is wrong with giving the entity of `body` this attribute, if anything is."""
    is_deliberate = hasattr(type(value), "__get__")  # a method, or a property of either kind
    if name not in BODY_FIELDS or is_deliberate:
        return None
    if name == "grounded":
        return f"physics keeps `grounded`: read `body.grounded`. {RENAME}"
    if isinstance(value, Real | tuple) and value == getattr(body, name):
        return None
    return f"`{name}` belongs to the body: set `body.{name}`, or `Body(..., {name}=...)`. {RENAME}"


def member_fault(name: str, value: object) -> str | None:
    """Say what is wrong with an attribute, whether it is in a class body or is assigned."""
    if name in _PARTS:
        kind, example = _PARTS[name]
        if not isinstance(value, kind):
            return f"`{name}` must be like {example}, not {value!r}"
    elif isinstance(value, Body) and value.owner is None:
        return (
            f"`{name}` would take no part in physics, since an entity has one body, named `body`: "
            "give a second one to a child entity, made with `self.spawn(...)`"
        )
    elif name in ("x", "y") and not isinstance(value, Real):
        return f"`{name}` is the entity's position, a number of px, not {value!r}"
    elif name in READ_ONLY:
        return f"`{name}` cannot be set: {READ_ONLY[name]}. {RENAME}"
    elif name in PRIVATE:
        return f"hoptick uses `{name}` itself: give yours another name"
    elif name == "setup" and not callable(value):
        return f"`setup` is the method that is called when the entity is spawned. {RENAME}"
    elif name in MISSPELT_BEHAVIOURS and isinstance(value, tuple | list):
        return f"`{name}` would never run: spell it `behaviours`"
    elif name == "behaviours":
        return _behaviours_fault(value)
    return None


def _faults(own: dict[str, Any], members: dict[str, Any]) -> Iterator[str]:
    for name, value in own.items():
        if isinstance(value, dataclasses.Field):
            value = value.default
        is_computed = isinstance(value, property) and name in ("behaviours", "controls")
        is_spare = name in MISSPELT_BEHAVIOURS and "behaviours" in own
        if value is dataclasses.MISSING or isinstance(value, MemberDescriptorType):
            continue
        if not (is_computed or is_spare) and (fault := member_fault(name, value)):
            yield fault
        if name == "world" and value is not None:
            yield f"`world` is the world that the entity is in. {RENAME}"
        if isinstance(value, FunctionType) and (fault := _method_fault(name, value, members)):
            yield fault
        is_a_list = isinstance(value, tuple | list) and value and all(map(callable, value))
        if is_a_list and "behaviours" not in own and near_miss(name, ["behaviours"]):
            yield f"`{name}` would never run: spell it `behaviours`"
    if isinstance(body := members.get("body"), Body):
        for name in BODY_FIELDS:
            if name in members and (fault := body_fault(name, members[name], body)):
                yield fault


def _method_fault(name: str, method: FunctionType, members: Collection[str]) -> str | None:
    if name == "setup":
        if inspect.iscoroutinefunction(method) or inspect.isgeneratorfunction(method):
            return "`setup` cannot wait: make it a plain `def`, and list what waits in `behaviours`"
        if not _takes(method, 0):
            return "`setup` takes only `self`: the world is `self.world`"
    elif name == "end" and _takes(method, 0):
        if inspect.iscoroutinefunction(method):
            return "`end` cannot wait: give this another name, and call `self.end()` at its end"
        if not _calls(method, name):
            return "this `end` would never end the entity: call `super().end()` in it, or rename it"
    elif "setup" not in members and name.replace("_", "").casefold() == "setup" and name[0] != "_":
        return f"`{name}` would never be called: spell it `setup`"
    return None


def _behaviours_fault(listed: object) -> str | None:
    if callable(listed):
        return "`behaviours` must be a tuple, and one of one needs a comma: `(jump,)`"
    if isinstance(listed, set | frozenset):
        return "`behaviours` take their turns in order, so they must be a tuple and not a set"
    if inspect.iscoroutine(listed):
        listed = [listed]
    for each in listed if isinstance(listed, tuple | list) else ():
        if isinstance(each, tuple | list):
            return "`behaviours` has a tuple inside it: unpack that, as in `(*modern(), jump)`"
        if isinstance(each, type) and not issubclass(each, Awaitable):
            return f"`behaviours` lists the class {each.__name__}: write `{each.__name__}(...)`"
        if isinstance(each, str):
            return f"`behaviours` lists the text {each!r}: list the function, with no quotes"
    return None


def _warn_of_hooks(cls: type, own: dict[str, Any]) -> None:
    """Warn of a method that other engines would call. Another file may call it, so it is legal."""
    for name, advice in _NEVER_CALLED.items():
        if isinstance(method := own.get(name), FunctionType):
            file, line = method.__code__.co_filename, method.__code__.co_firstlineno
            source = "".join(linecache.getlines(file))
            is_ours = cls.__module__.startswith("hoptick.")
            is_used = re.search(rf"\.{name}\b|behaviours\b.*=.*\b{name}\b", source)
            if source and not (is_ours or is_used or inspect.iscoroutinefunction(method)):
                message = f"hoptick never calls {cls.__name__}.{name}: {advice}"
                warnings.warn_explicit(message, UserWarning, file, line)


def _restore_attributes(cls: type, root: type) -> None:
    """Make the attributes of `cls` plain again, and put its presets out of the properties' way."""
    fields = getattr(cls, "__dataclass_fields__", {})
    for name, value in tuple(vars(cls).items()):
        if isinstance(value, _NoDefault | MemberDescriptorType):
            delattr(cls, name)  # every entity has a dict, so a slot would save nothing
            value = fields[name].default if name in fields else None
            if not isinstance(value, Body | Visual | Property | Signal):
                continue
            setattr(cls, name, value)
        if name in PRESETS and value is not vars(root)[name]:
            vars(cls)["_written"][name] = value
            delattr(cls, name)


def _has_fields(cls: type) -> bool:
    return dataclasses.is_dataclass(cls) or hasattr(cls, "__attrs_attrs__")


def _annotated(cls: type) -> Collection[str]:
    if sys.version_info >= (3, 14):
        import annotationlib

        # As text, because an annotation may name what is imported only for type checkers.
        return annotationlib.get_annotations(cls, format=annotationlib.Format.STRING)
    else:
        return inspect.get_annotations(cls)


def _takes(method: FunctionType, arguments: int) -> bool:
    """Whether a method can be called with this many arguments after `self`."""
    code = method.__code__
    most = sys.maxsize if code.co_flags & inspect.CO_VARARGS else code.co_argcount
    return code.co_argcount - len(method.__defaults__ or ()) <= 1 + arguments <= most


def _calls(method: FunctionType, name: str) -> bool:
    """Whether a method may call the one that it overrides. A decorated one is trusted to."""

    def mentions(code: CodeType) -> bool:
        inner = (each for each in code.co_consts if isinstance(each, CodeType))
        return name in code.co_names or any(map(mentions, inner))

    return method.__code__.co_name != name or mentions(method.__code__)
