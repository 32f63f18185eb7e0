"""Checks of the values that a game gives to physics, with errors that suggest the fix."""

from __future__ import annotations

import difflib
import functools
import inspect
import math
from collections.abc import Iterable, Sequence
from typing import Any

from hoptick.errors import GameError, MistakeError, near_miss
from hoptick.physics.kernel.broadphase import MAX_COORDINATE

_LEAVE_THE_GROUND = "to leave the ground, call `body.launch(vy)`"
_READ_ONLY = {
    "grounded": _LEAVE_THE_GROUND,
    "standing": _LEAVE_THE_GROUND,
    "gravity_direction": "to turn it over, write `body.gravity_scale *= -1`",
    "previous": "to move it with nothing drawn in between, call `body.teleport(x, y)`",
    "floor_velocity": "set the `vx` and `vy` of the body or of its platform",
    "bumped": "wait for it with `await body.bumped`",
    "crushed": "wait for it with `await body.crushed`",
}
_MOVE_IT = "it follows from where the body is, so set `x`, `y`, `vx` or `vy`"
_EXAMPLE = "write `Body(24, 32, gravity=1200)`, for example"

_OF_A_RIGID_BODY = ("mass", "friction", "damping", "angular_velocity", "apply_impulse")
_OTHER_ENGINES = {
    "`angle`": ("rotation", "heading"),
    "`bounce`": ("restitution", "elasticity", "bounciness"),
    "`vx` and `vy`": ("velocity", "vel", "speed", "dx", "dy", "change_x", "change_y"),
    "`x` and `y`": ("position", "pos", "center", "centre", "center_x", "center_y"),
    "`width` and `height`": ("size", "w", "h", "rect"),
    "`grounded`": ("on_ground", "on_floor", "is_on_floor"),
}


def guard_read_only(cls: type) -> None:
    """Make each property of `cls` that has no setter answer an assignment with the likely fix."""
    for name in dir(cls):
        member = getattr(cls, name)
        if isinstance(member, property) and member.fset is None:
            setattr(cls, name, member.setter(functools.partial(_refuse, name)))


def guard_subclass(cls: type, base: type) -> None:
    """Refuse the fields of `base` in the body of a game's subclass, and their misspellings.

    A value there would hide the field from physics. An instance may have attributes of its own,
    unless their names are near misses of a field's.
    """
    fields = [
        name
        for name in dir(base)
        if not name.startswith("_") and inspect.isdatadescriptor(getattr(base, name))
    ]
    for name, value in vars(cls).items():
        meant = name if name in fields else _misspelt(name, fields)
        if meant and not hasattr(type(value), "__get__") and not name.isupper():
            raise MistakeError(
                f"class {cls.__name__}: `{name}` would do nothing here: write `{meant}=...` in "
                f"the call that makes it, or set `self.{meant}` in `__init__`"
            )
    store = cls.__setattr__
    fine = set(dir(cls))

    def check_and_store(self: Any, name: str, value: Any) -> None:
        if name not in fine:
            if meant := _misspelt(name, fields):
                raise MistakeError(f"{cls.__name__}.{name} would do nothing: spell it `{meant}`")
            fine.add(name)
        store(self, name, value)  # type: ignore[call-arg]

    cls.__setattr__ = check_and_store  # type: ignore[method-assign,assignment]


def _misspelt(name: str, fields: list[str]) -> str | None:
    # A slip keeps the first letter, and `weight` is no misspelling of `height`.
    meant = near_miss(name, [each for each in fields if each[0] == name[:1].lower()])
    return None if name == f"{meant}s" else meant  # A plural is the game's own collection.


def _refuse(name: str, body: object, value: object) -> None:
    raise MistakeError(f"`{name}` of {body} is read-only: {_READ_ONLY.get(name, _MOVE_IT)}")


def number(name: str, value: Any) -> float:
    """`value` as a float. Raises `MistakeError` if it is a pair, some text or `True`.

    Raises `GameError` if it is NaN.
    """
    if value is True or not hasattr(value, "__float__"):
        raise MistakeError(f"a body's `{name}` is one number, not {value!r}: {_EXAMPLE}")
    if value != value:
        raise GameError(f"a body's `{name}` must be finite, not NaN")
    return float(value)


def clamped(*numbers: float) -> Sequence[float]:
    """Return the numbers, with infinities brought in to just past where anything can be."""
    size = sum(map(abs, numbers))
    if size <= MAX_COORDINATE:
        return numbers
    if math.isnan(size):
        raise GameError(f"a place or a distance is not a number: {numbers}")
    far = 4 * MAX_COORDINATE
    return [far if each > far else -far if each < -far else each for each in numbers]


def check_speeds(bodies: Iterable[Any]) -> None:
    """Raise `MistakeError` for the first body that has something else in place of a number."""
    for body in bodies:
        for name in ("vx", "vy", "max_fall", "step", "corner"):
            if not isinstance(value := getattr(body, name), int | float):
                raise MistakeError(f"`{name}` of {body} must be one number, not {value!r}")


def hint_for(cls: type, name: str) -> str:
    """What to write in place of an attribute that bodies lack."""
    for ours, theirs in _OTHER_ENGINES.items():
        if name in theirs:
            return f"did you mean {ours}?"
    if name in _OF_A_RIGID_BODY:
        return "only a `hoptick.rigid.RigidBody` has that"
    members = [each for each in dir(cls) if isinstance(getattr(cls, each), property)]
    methods = [each for each in dir(cls) if callable(getattr(cls, each))]
    public = [each for each in (*members, *methods) if not each.startswith("_")]
    fields = [*public, "vx", "vy", "max_fall", "step", "corner"]
    if near := difflib.get_close_matches(name, fields, n=1):
        return f"did you mean `{near[0]}`?"
    return "a body has only its own fields, so keep this on the entity"
