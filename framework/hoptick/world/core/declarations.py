"""Reading the body of an entity's class, to find what each of its instances starts with.

A line such as `body = Body(24, 32)` would hide the `body` property of `Entity`. So those lines are
taken out of the class and kept in its `_templates`, from which each instance gets copies.

This takes two steps. `prepare_class` runs at the class statement, before any decorator.
`finish_class` runs at the first instance, and repairs what decorators such as `dataclass` did.
The parameter `root` is always `Entity`, which this module cannot import.
"""

import dataclasses
import inspect
from collections.abc import Awaitable, Callable, Sequence
from types import FunctionType, MemberDescriptorType
from typing import Any, NoReturn, TypeAlias

from hoptick.errors import MistakeError
from hoptick.physics import Body
from hoptick.scene import Visual
from hoptick.waits import Property, Signal
from hoptick.world.core.class_properties import guard_properties, restore_properties
from hoptick.world.core.mistakes import class_mistake, warn_of_unused_callbacks
from hoptick.world.core.signatures import accepts, annotated_names, may_call_super

Behaviours: TypeAlias = Sequence[Callable[[Any], Awaitable[object]]]
"""The type of `Entity.behaviours`. Annotate with it so that a subclass may list other ones."""

PRESETS = ("body", "sprite", "x", "y")
"""The properties of `Entity` to which a class body may give a first value."""


class _NoDefault:
    """Hides a member of `Entity` from `dataclass`, which would take it for a field's default."""

    def __get__(self, entity: object, owner: type) -> NoReturn:
        raise AttributeError


_PLACEHOLDERS = (_NoDefault, MemberDescriptorType)  # The second is the type of a slot.


def prepare_class(cls: type, root: type) -> None:
    """Check a new entity class, while its class statement is still in the traceback."""
    own, annotated = dict(vars(cls)), annotated_names(cls)
    members = _members(cls, root)
    if mistake := class_mistake(own, members, annotated):
        raise MistakeError(f"class {cls.__name__}: {mistake}")
    warn_of_unused_callbacks(cls)
    guard_properties(cls)
    parts = {name: value for name, value in own.items() if isinstance(value, Body | Visual)}
    # `dataclass(slots=True)` makes the class a second time, so it may have templates already.
    cls._templates = own.get("_templates", {}) | parts  # type: ignore[attr-defined]
    for name in ("body", "sprite"):
        if name in own and name not in annotated:  # `dataclass` has yet to see an annotated one.
            delattr(cls, name)
    for name in annotated:
        if name in vars(root) and name not in members and name not in own and name != "behaviours":
            setattr(cls, name, _NoDefault())


def finish_class(cls: type, root: type) -> dict[str, Any]:
    """Make a class ready for its first instance, and return its members by name."""
    for base in cls.__mro__:
        if issubclass(base, root) and base is not root:
            _undo_decorators(base, root)
    restore_properties(cls)
    members = _members(cls, root)
    for name in PRESETS:
        if inspect.getattr_static(cls, name) is not vars(root)[name]:  # A mixin hides the property.
            setattr(cls, name, vars(root)[name])
    if _has_generated_equality(cls):  # Two bats with the same speed are still two bats.
        cls.__eq__, cls.__hash__ = object.__eq__, object.__hash__  # type: ignore[method-assign,assignment]
    return members


def engine_method(cls: type, name: str, argument_count: int) -> Any:
    """Return the version of a method of `Entity` that the engine should call for this class.

    A game may override `start` or `end`, or use the name for something unrelated. An override
    counts only if it takes the same arguments and could call the original.
    """
    found = [vars(base).get(name) for base in cls.__mro__]
    *overrides, original = [method for method in found if isinstance(method, FunctionType)]
    for method in overrides:
        if accepts(method, argument_count) and may_call_super(method, name):
            return method
    return original


def _members(cls: type, root: type) -> dict[str, Any]:
    """Return all that the game's own classes define for `cls`, in the order of writing."""
    members: dict[str, Any] = {}
    for base in reversed(cls.__mro__):
        if base not in root.__mro__:
            members |= vars(base).get("_templates", {})
            for name, value in vars(base).items():
                is_root_property = name in PRESETS and value is vars(root)[name]
                if not is_root_property and not isinstance(value, _PLACEHOLDERS):
                    members[name] = value
    return members


def _undo_decorators(cls: type, root: type) -> None:
    """Remove slots and placeholders from a class, and move its presets into its templates."""
    fields = getattr(cls, "__dataclass_fields__", {})
    for name, value in tuple(vars(cls).items()):
        if isinstance(value, _PLACEHOLDERS):
            delattr(cls, name)  # Every entity has a `__dict__`, so a slot would save nothing.
            value = fields[name].default if name in fields else None
            if not isinstance(value, Body | Visual | Property | Signal):
                continue
            setattr(cls, name, value)
        if name in PRESETS and value is not vars(root)[name]:
            vars(cls)["_templates"][name] = value
            delattr(cls, name)


def _has_generated_equality(cls: type) -> bool:
    """Return whether `dataclass` or `attrs` wrote the class's `__eq__`."""
    code = getattr(cls.__eq__, "__code__", None)
    has_fields = dataclasses.is_dataclass(cls) or hasattr(cls, "__attrs_attrs__")
    return has_fields and code is not None and code.co_filename.startswith("<")
