"""Finds the slips in an entity's class body, while its line is still in the traceback."""

import inspect
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeAlias

from hoptick.physics import Body
from hoptick.scene import Sprite
from hoptick.scheduler import MistakeError

Behaviours: TypeAlias = Sequence[Callable[[Any], Awaitable[object]]]
"""The type to give `behaviours` in a class whose subclasses list others."""

_PARTS = {"body": (Body, "Body(24, 32)"), "sprite": (Sprite, 'Sprite("hero.png")')}


def check_class(cls: type) -> None:
    if fault := _fault(dict(vars(cls))):
        raise MistakeError(f"class {cls.__name__}: {fault}")


def _fault(members: dict[str, Any]) -> str | None:
    for spelling in ("behaviors", "behavior", "behaviour"):
        if isinstance(members.get(spelling), tuple | list) and "behaviours" not in members:
            return f"`{spelling}` would never run: spell it `behaviours`"
    for name, (kind, example) in _PARTS.items():
        if name in members and not isinstance(members[name], kind):
            return f"`{name}` must be like {example}, not {members[name]!r}"
    if inspect.iscoroutinefunction(members.get("setup")):
        return "`setup` cannot wait: make it a plain `def`, and list what waits in `behaviours`"
    listed = members.get("behaviours")
    if callable(listed):
        return "`behaviours` must be a tuple, and one of one needs a comma: `(jump,)`"
    for each in listed if isinstance(listed, tuple | list) else ():
        if isinstance(each, tuple | list):
            return "`behaviours` has a tuple inside it: unpack that, as in `(*modern(), jump)`"
        if isinstance(each, type) and not issubclass(each, Awaitable):
            return f"`behaviours` lists the class {each.__name__}: write `{each.__name__}(...)`"
    return None
