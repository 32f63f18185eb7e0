"""Gives each instance its own copy of the value that a property starts with."""

import copy
import gc
import sys
from collections.abc import Iterator
from typing import Any

from hoptick.errors import MistakeError


def own_copy(holder: Any) -> Any:
    """A deep copy of `holder.value`, in which the game's constants stay themselves.

    `Property(Inventory())` means a new inventory for each entity, but `Property(IDLE)` means that
    very object, since the game will compare with it. What tells them apart is that something
    else refers to `IDLE`.
    """
    constants: dict[int, Any] = {}
    seen: set[int] = set()
    unread: list[object] = [holder]
    while unread:
        for member, references in _members(unread.pop()):
            if id(member) in seen:
                continue
            seen.add(id(member))
            if (references > _UNSHARED_COUNT or callable(member)) and _is_hashable(member):
                constants[id(member)] = member
            else:
                unread.append(member)
    try:
        return copy.deepcopy(holder.value, constants)
    except TypeError as error:
        raise MistakeError(
            f"each instance needs its own copy of {holder.value!r}, which cannot be copied "
            f"({error}): start with `Property(None)`, and set the value in `setup`"
        ) from None


def _members(container: object) -> Iterator[tuple[object, int]]:
    """Each object that `container` refers to, with the number of references to it."""
    members = gc.get_referents(container)
    return zip(members, list(map(sys.getrefcount, members)), strict=True)


def _is_hashable(value: object) -> bool:
    try:
        hash(value)
    except (TypeError, MistakeError):
        return False
    return True


_UNSHARED_COUNT = next(_members([object()]))[1]
"""What `_members` counts for an object that only its container refers to."""
