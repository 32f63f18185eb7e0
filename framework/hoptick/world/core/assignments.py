"""What an assignment to an entity does, when it is more than storing a value."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from hoptick.errors import MistakeError
from hoptick.physics import Body
from hoptick.scene import Text, Visual
from hoptick.scene.attributes import RENAME, is_borrowed, mark_borrowed, set_watched
from hoptick.waits import Property, Signal
from hoptick.world.core import declarations
from hoptick.world.core.declarations import BODY_FIELDS, body_fault, member_fault

if TYPE_CHECKING:
    from hoptick.world.core.entity import Entity

# A game may well have its own attributes of these names. They are taken for slips only when they
# first appear after `setup`.
_OF_A_BODY = {
    **{name: f"body.{name}" for name in ("width", "height", "left", "right", "top", "bottom")},
    **{name: f"body.{name}" for name in ("feet", "category", "surface")},
    **dict.fromkeys(("position", "pos"), "x` and `y"),
    "velocity": "body.vx` and `body.vy",
}
_OF_A_VISUAL = ("visible", "alpha", "flip_x", "flip_y", "tint", "color", "scale_x", "scale_y")
_FROM_PYGAME = {
    "rect": "its box is `body`, and its centre `x` and `y`",
    "image": "its picture is `sprite`",
    "kill": "call `end()`",
    "alive": "test `not entity.ended`",
}
_ABSENT = object()

CHECKED = frozenset(
    (
        *(*declarations.PRESETS, *declarations.READ_ONLY, *declarations.PRIVATE),
        *(*declarations.MISSPELT_BEHAVIOURS, "behaviours", "setup", "world", *_OF_A_VISUAL),
    )
)
"""The names that go through `assign` on every entity, whatever their value."""
CHECKED_WITH_A_BODY = frozenset((*BODY_FIELDS, *_OF_A_BODY))
PARTS = (Property, Visual, Body, Signal)
"""The values that go through `assign`, whatever their name."""


def assign(entity: Entity, name: str, value: Any) -> None:
    """Set an attribute as its author means it, or raise `MistakeError` with the likely fix."""
    own, member = entity.__dict__, getattr(type(entity), name, None)
    if isinstance(value, PARTS) and (value is member or value is entity._parts.get(name)):
        return  # a dataclass passes on the template, of which the entity has a copy already
    if isinstance(member, Signal):
        getattr(entity, name)  # so that it has its own, for `set_watched` to find
    if isinstance(member, Property):
        member.__set__(entity, value)
        return
    if name in ("x", "y") and isinstance(value, Property):
        value = value.value
    is_the_games = isinstance(member, property) and member.fset and name not in declarations.PRESETS
    if not is_the_games:
        if fault := member_fault(name, value) or _fault_now(entity, name, value):
            raise MistakeError(f"{entity}: {fault}")
        if name not in declarations.PRESETS:
            if isinstance(value, PARTS):
                entity._checked.add(name)
            if set_watched(entity, name, value):
                return
            if isinstance(value, Visual) or isinstance(own.get(name), Visual):
                replace_visual(entity, name, value)
    object.__setattr__(entity, name, value)
    if entity._id and isinstance(value, Property) and not entity._has_ended:
        entity.world._hasher.refresh(entity)


def replace_visual(entity: Entity, name: str, new: object) -> None:
    """Show `new` in place of the visual of this name.

    An attribute that is given a visual which is shown already only refers to it, as a cursor
    refers to a row, so that visual stays when the attribute moves on.
    """
    old = entity.__dict__.get(name)
    if old is new:
        return
    was_its_own = isinstance(old, Visual) and not is_borrowed(entity, name)
    if was_its_own and not (new is None or isinstance(new, Visual)):
        field = "text" if isinstance(old, Text) else "color"
        raise MistakeError(
            f"{entity}: `{name}` is a {type(old).__name__}, and cannot become {new!r}: set one of "
            f"its attributes, such as `{name}.{'picture' if hasattr(old, 'picture') else field}`"
        )
    is_new = isinstance(new, Visual) and _is_free(new, entity)
    mark_borrowed(entity, name, isinstance(new, Visual) and not is_new)
    if entity._id:
        if isinstance(new, Visual) and (is_new or (was_its_own and new.owner is not entity)):
            entity._show_visual(new)  # this refuses one that is shown by something else
        if was_its_own:
            entity._hide_visual(old)  # type: ignore[arg-type]


def _is_free(visual: Visual, entity: Entity) -> bool:
    """Whether a visual is neither shown nor kept hidden by another living entity."""
    if visual.scene is not None:
        return visual.scene._scheduler.closed
    return visual.owner is entity or getattr(visual.owner, "_has_ended", True)


def adopt_body(entity: Entity, body: Body) -> None:
    """Check a body that an entity is given in `__init__`, against what it has been given so far."""
    if entity._id:
        raise MistakeError(
            f"{entity} is spawned already: give it a body in its class or __init__, and change "
            "that one through its fields, such as `body.height`"
        )
    if body.owner not in (None, entity):
        raise MistakeError(f"{entity} cannot share {body}: give it a `Body(...)` of its own")
    entity._checked.update(CHECKED_WITH_A_BODY)
    for name in BODY_FIELDS:
        value = entity.__dict__.get(name, getattr(type(entity), name, _ABSENT))
        if value is not _ABSENT and (fault := body_fault(name, value, body)):
            raise MistakeError(f"{entity}: {fault}")


def advice_on_reading(entity: Entity, name: str) -> str | None:
    """Say what to write instead of reading an attribute that the entity lacks."""
    return _FROM_PYGAME.get(name) or _advice_about(entity, name)


def _advice_about(entity: Entity, name: str) -> str | None:
    """Say where an attribute that the entity lacks is kept, if it is the body's or a visual's."""
    if isinstance(entity._anchor, Body) and name in CHECKED_WITH_A_BODY:
        return f"use `{_OF_A_BODY.get(name, f'body.{name}')}`"
    if entity._visuals and name in _OF_A_VISUAL:
        return "its sprite or its shapes have that"
    return None


def _fault_now(entity: Entity, name: str, value: object) -> str | None:
    """Find the faults that depend on what the entity has, and on how far it has come."""
    body = entity._anchor
    if name in BODY_FIELDS and isinstance(body, Body):
        if isinstance(entity.__dict__.get(name), Property):
            return None
        return body_fault(name, value, body)
    if name == "world":
        is_a_world = value is None or hasattr(value, "spawn")
        if not is_a_world or (entity._id and value is not entity.world):
            return f"`world` is the world that the entity is spawned in. {RENAME}"
    elif entity._is_set_up:
        if name == "behaviours":
            return "its `behaviours` have started already: use `start(...)` and `stop(...)`"
        if (advice := _advice_about(entity, name)) and not hasattr(entity, name):
            return (
                f"`{name}` would do nothing: {advice}. If it is your own, declare it in the class"
            )
    return None
