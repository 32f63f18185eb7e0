"""Checks on assignments, for the objects that a game may add its own attributes to."""

import functools
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from hoptick.errors import MistakeError, near_miss
from hoptick.waits import Property, Signal
from hoptick.waits.properties import edits

RENAME = "If it is your own attribute, give it another name"
BACKGROUND_NAMES = ("background_color", "background_colour", "bg_color", "bg_colour")
_UNNAMED = Property(None).name
_cached_near_miss = functools.lru_cache(1024)(near_miss)


class Guarded:
    """Refuses an assignment that would do nothing, or would break one of the engine's members.

    Any other new attribute is the game's own, and is left alone.
    """

    _NOUN: ClassVar[str]
    """What messages call the object."""
    _READ_ONLY: ClassVar[Mapping[str, str]] = {}
    """The attributes that cannot be replaced, each with what to do instead."""
    _SETTINGS: ClassVar[tuple[str, ...]] = ()
    """The attributes whose misspellings are refused."""
    _ELSEWHERE: ClassVar[Mapping[str, str]] = {}
    """The names of things that the engine keeps in another place, each with what to write."""
    _SHADOWABLE: ClassVar[tuple[str, ...]] = ()
    """The methods whose names a game may use for attributes of its own."""

    def _assign(self, name: str, value: Any) -> None:
        own, member = self.__dict__, getattr(type(self), name, None)
        if name in self._READ_ONLY and (name in own or member is not None):
            raise MistakeError(f"{self._NOUN}.{name} cannot be set: {self._READ_ONLY[name]}")
        if member is None:
            if name not in own and (advice := self._advice_about(name)):
                raise MistakeError(f"{self._NOUN}.{name} would do nothing: {advice}. {RENAME}")
            if not set_watched(self, name, value):
                own[name] = value
        elif callable(member) and not callable(value) and name not in self._SHADOWABLE:
            raise MistakeError(f"{self._NOUN}.{name} is a method: call it. {RENAME}")
        elif isinstance(member, property) and member.fset is None:
            raise MistakeError(f"{self._NOUN}.{name} cannot be set. {RENAME}")
        else:
            object.__setattr__(self, name, value)

    if not TYPE_CHECKING:  # or type checkers would accept any misspelt attribute
        __setattr__ = _assign

    def _advice_about(self, name: str) -> str | None:
        """Say what to write instead of an attribute that does not exist, if that can be told."""
        if name.startswith("_") or name in self._SETTINGS or name in self._READ_ONLY:
            return None
        if name in self._ELSEWHERE:
            return self._ELSEWHERE[name]
        meant = _cached_near_miss(name, (*self._SETTINGS, *self._ELSEWHERE))
        if meant is None or name == f"{meant}s":  # a plural is the game's own collection
            return None
        return self._ELSEWHERE.get(meant, f"spell it `{meant}`")


def set_watched(holder: object, name: str, value: Any) -> bool:
    """Make a `Property` that was assigned to an instance behave like one in a class body.

    Return True if `value` has gone into the property of this name, and False if the caller is to
    store it. A property that already has a name belongs to something else, so this attribute
    merely refers to it.
    """
    held = holder.__dict__.get(name)
    if isinstance(held, Property) or isinstance(value, Property):
        edits.count += 1
    if isinstance(held, Property):
        if held is value:  # as after `+=`
            return True
        is_a_value = not (value is None or isinstance(value, Property))
        if not is_borrowed(holder, name) or (is_a_value and held.name == name):
            held.value = value
            return True
        if is_a_value:
            raise MistakeError(
                f"`{name}` refers to the property `{held.name}`: set `{name}.value` to change "
                "that, or keep a plain copy by reading `.value` where you first set it"
            )
    elif isinstance(held, Signal) and not (value is None or isinstance(value, Signal)):
        raise MistakeError(f"`{name}` is a signal: send a value with `{name}.emit(...)`")
    if isinstance(value, Property):
        mark_borrowed(holder, name, value.name != _UNNAMED)
        if value.name == _UNNAMED:
            value.name = name
    return False


def is_borrowed(holder: object, name: str) -> bool:
    """Whether this attribute only refers to a property or a visual that has another home."""
    return name in holder.__dict__.get("_borrowed_names", ())


def mark_borrowed(holder: object, name: str, borrowed: bool) -> None:
    if borrowed:
        holder.__dict__.setdefault("_borrowed_names", set()).add(name)
    elif is_borrowed(holder, name):
        holder.__dict__["_borrowed_names"].remove(name)
