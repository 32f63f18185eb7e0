"""Recognising common mistakes in an entity's class or attributes, and saying how to fix them.

Each function named `..._mistake` returns the message for the user, or None if all is well.
"""

import dataclasses
import inspect
import linecache
import re
import warnings
from collections.abc import Awaitable, Container, Mapping
from numbers import Real
from types import FunctionType, MemberDescriptorType
from typing import Any

from hoptick.errors import near_miss
from hoptick.physics import Body
from hoptick.physics.kernel.boxes import RIGID
from hoptick.scene import Sprite
from hoptick.scene.attributes import RENAME
from hoptick.world.core.signatures import accepts, may_call_super

BODY_FIELDS = (
    "vx",
    "vy",
    "gravity",
    "gravity_scale",
    "max_fall",
    "solid",
    "one_way",
    "ignores",
    "pushed_out",
    "grounded",
)
"""On an entity that has a body, an attribute with one of these names was meant for the body."""
RIGID_FIELDS = ("mass", "friction", "bounce", "damping", "angular_velocity")
"""In a class whose body is rigid, a number with one of these names was meant for the body."""
WORLD_IS_TAKEN = f"`world` is the world that the entity is spawned in. {RENAME}"

_PRIVATE = ("_id", "_parent", "_anchor", "_running", "_visuals", "_children", "_sprite")
_RESERVED = {
    "ended": f"`ended` cannot be set: it becomes true when `end()` is called. {RENAME}",
    "controls": f"`controls` cannot be set: their player's number is in `player`. {RENAME}",
    **{name: f"hoptick uses `{name}` itself: give yours another name" for name in _PRIVATE},
}
_PART_TYPES = {"body": (Body, "Body(24, 32)"), "sprite": (Sprite, 'Sprite("hero.png")')}
_MISSPELT_BEHAVIOURS = ("behaviors", "behavior", "behaviour")
_NEVER_RUNS = "`{}` would never run: spell it `behaviours`"
_CALLBACKS_OF_OTHER_ENGINES = {
    "update": "write an `async def` that loops with `await tick()`, and list it in `behaviours`",
    "draw": "put a Sprite or a shape in the class, or draw with `Canvas(function)`",
    "start": "name it `setup` to have it called when the entity is spawned",
}

SPECIAL_NAMES = (*_PART_TYPES, *_RESERVED, *_MISSPELT_BEHAVIOURS, "x", "y", "behaviours", "setup")
"""The names for which `attribute_mistake` has a rule."""


def attribute_mistake(name: str, value: object) -> str | None:
    """Check one attribute, whether it is written in a class body or assigned to an entity."""
    if name in _PART_TYPES:
        kind, example = _PART_TYPES[name]
        if not isinstance(value, kind):
            return f"`{name}` must be like {example}, not {value!r}"
    elif isinstance(value, Body) and value.owner is None:
        return (
            f"`{name}` would take no part in physics, since an entity has one body, named `body`: "
            "give a second one to a child entity, made with `self.spawn(...)`"
        )
    elif name in ("x", "y") and not isinstance(value, Real):
        return f"`{name}` is the entity's position, a number of px, not {value!r}"
    elif name == "setup" and not callable(value):
        return f"`setup` is the method that is called when the entity is spawned. {RENAME}"
    elif name in _MISSPELT_BEHAVIOURS and isinstance(value, tuple | list):
        return _NEVER_RUNS.format(name)
    elif name == "behaviours":
        return _behaviours_mistake(value)
    return _RESERVED.get(name)


def body_field_mistake(name: str, value: object, body: Body) -> str | None:
    """Check an attribute of an entity whose name is one of the `BODY_FIELDS`."""
    if hasattr(type(value), "__get__"):  # A method or a property of this name is deliberate.
        return None
    if name == "grounded":
        return f"physics keeps `grounded`: read `body.grounded`. {RENAME}"
    if isinstance(value, Real | tuple) and value == getattr(body, name):
        return None  # It only repeats what the body says, as `Body(gravity=gravity)` leaves it.
    return f"`{name}` belongs to the body: set `body.{name}`, or `Body(..., {name}=...)`. {RENAME}"


def class_mistake(
    own: Mapping[str, Any], members: Mapping[str, Any], annotated: Container[str]
) -> str | None:
    """Check a class, given its `own` attributes and all its `members`, inherited ones included.

    A name that is `annotated` may be a dataclass's field, which a map fills in.
    """
    for name, value in own.items():
        if isinstance(value, dataclasses.Field):
            value = value.default
        has_value = value is not dataclasses.MISSING and not isinstance(value, MemberDescriptorType)
        if has_value and (mistake := _member_mistake(name, value, own, members)):
            return mistake
    if isinstance(body := members.get("body"), Body):
        for name in BODY_FIELDS:
            if name in members and (mistake := body_field_mistake(name, members[name], body)):
                return mistake
        for name in RIGID_FIELDS if body._ROLE == RIGID else ():
            is_a_number = isinstance(own.get(name), Real) and name not in annotated
            if is_a_number and own[name] != getattr(body, name):
                return f"`{name}` belongs to the body: write `RigidBody(..., {name}=...)`. {RENAME}"
    return None


def warn_of_unused_callbacks(cls: type) -> None:
    """Warn of a method such as `update`, which other engines would call and this one does not.

    It is only a warning, because code in another file may call the method.
    """
    if cls.__module__.startswith("hoptick."):
        return
    for name, advice in _CALLBACKS_OF_OTHER_ENGINES.items():
        method = vars(cls).get(name)
        if isinstance(method, FunctionType) and not inspect.iscoroutinefunction(method):
            file, line = method.__code__.co_filename, method.__code__.co_firstlineno
            source = "".join(linecache.getlines(file))
            if source and not re.search(rf"\.{name}\b|behaviours\b.*=.*\b{name}\b", source):
                message = f"hoptick never calls {cls.__name__}.{name}: {advice}"
                warnings.warn_explicit(message, UserWarning, file, line)


def _member_mistake(
    name: str, value: object, own: Mapping[str, Any], members: Mapping[str, Any]
) -> str | None:
    if isinstance(value, property) and name in ("behaviours", "controls"):
        return None  # A class may compute these.
    if name == "world" and value is not None:
        return WORLD_IS_TAKEN
    if "behaviours" in own:
        if name in _MISSPELT_BEHAVIOURS:
            return None  # The author knows the right spelling, so this is something else.
    elif _is_list_of_functions(value) and near_miss(name, ["behaviours"]):
        return _NEVER_RUNS.format(name)
    if mistake := attribute_mistake(name, value):
        return mistake
    return _method_mistake(name, value, members) if isinstance(value, FunctionType) else None


def _is_list_of_functions(value: object) -> bool:
    return isinstance(value, tuple | list) and len(value) > 0 and all(map(callable, value))


def _method_mistake(name: str, method: FunctionType, members: Mapping[str, Any]) -> str | None:
    if name == "setup":
        if inspect.iscoroutinefunction(method) or inspect.isgeneratorfunction(method):
            return "`setup` cannot wait: make it a plain `def`, and list what waits in `behaviours`"
        if not accepts(method, 0):
            return "`setup` takes only `self`: the world is `self.world`"
    elif name == "end" and accepts(method, 0):
        if inspect.iscoroutinefunction(method):
            return "`end` cannot wait: give this another name, and call `self.end()` at its end"
        if not may_call_super(method, name):
            return "this `end` would never end the entity: call `super().end()` in it, or rename it"
    elif "setup" not in members and name.replace("_", "").casefold() == "setup" and name[0] != "_":
        return f"`{name}` would never be called: spell it `setup`"
    return None


def _behaviours_mistake(behaviours: object) -> str | None:
    if callable(behaviours):
        return "`behaviours` must be a tuple, and a tuple of one item needs a comma: `(jump,)`"
    if isinstance(behaviours, set | frozenset):
        return "`behaviours` take their turns in order, so they must be a tuple and not a set"
    if not isinstance(behaviours, tuple | list):
        return None
    for item in behaviours:
        if isinstance(item, tuple | list):
            return "`behaviours` has a tuple inside it: unpack that, as in `(*modern(), jump)`"
        if isinstance(item, type) and not issubclass(item, Awaitable):
            return f"`behaviours` lists the class {item.__name__}: write `{item.__name__}(...)`"
        if isinstance(item, str):
            return f"`behaviours` lists the text {item!r}: list the function, with no quotes"
        if isinstance(item, FunctionType) and not accepts(item, 0):
            name = item.__name__
            if not item.__code__.co_argcount:
                return f"a behaviour is given its entity, so write `async def {name}(entity)`"
            return f"`{name}` gets only its entity: give its other parameters defaults"
    return None
