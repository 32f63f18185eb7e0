"""What an assignment to an entity does when it is more than storing a value.

`Entity.__setattr__` stores ordinary values itself. It calls `assign` only for the names and the
types that are listed here.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from hoptick.errors import MistakeError
from hoptick.physics import Body
from hoptick.physics.kernel.boxes import RIGID
from hoptick.scene import Text, Visual
from hoptick.scene.attributes import is_borrowed, mark_borrowed, set_watched
from hoptick.waits import Property, Signal
from hoptick.world.core.declarations import PRESETS
from hoptick.world.core.mistakes import (
    BODY_FIELDS,
    RIGID_FIELDS,
    SPECIAL_NAMES,
    WORLD_IS_TAKEN,
    attribute_mistake,
    body_field_mistake,
)

if TYPE_CHECKING:
    from hoptick.world.core.entity import Entity

_BOX_FIELDS = ("width", "height", "left", "right", "top", "bottom", "feet", "category", "surface")
_KEPT_BY_THE_BODY = {
    **{name: f"use `body.{name}`" for name in (*BODY_FIELDS, *_BOX_FIELDS)},
    "position": "use `x` and `y`",
    "pos": "use `x` and `y`",
    "velocity": "use `body.vx` and `body.vy`",
}
_KEPT_BY_A_SHAPE = ("angle", "bounce", "radius")
_KEPT_BY_A_RIGID_BODY = (*_KEPT_BY_A_SHAPE, *RIGID_FIELDS)
_KEPT_BY_VISUALS = ("visible", "alpha", "flip_x", "flip_y", "tint", "color", "scale_x", "scale_y")
_PYGAME_SPRITE_NAMES = {
    "rect": "its box is `body`, and its centre `x` and `y`",
    "image": "its picture is `sprite`",
    "kill": "call `end()`",
    "alive": "test `not entity.ended`",
}
_ABSENT = object()

CHECKED_NAMES = frozenset((*SPECIAL_NAMES, *_KEPT_BY_VISUALS, "world"))
"""The names that go through `assign` on every entity, whatever the value."""
CHECKED_NAMES_WITH_A_BODY = frozenset((*_KEPT_BY_THE_BODY, *_KEPT_BY_A_RIGID_BODY))
"""The names that also go through `assign` on an entity that has a body."""
CHECKED_TYPES = (Property, Visual, Body, Signal)
"""The types of value that go through `assign`, whatever the name."""


def assign(entity: Entity, name: str, value: Any) -> None:
    """Set an attribute as its author means it, or raise `MistakeError` with the likely fix."""
    member = getattr(type(entity), name, None)
    is_part = isinstance(value, CHECKED_TYPES)
    if is_part and (value is member or value is entity._parts.get(name)):
        return  # A dataclass assigns the class's template, and the entity has a copy already.
    if isinstance(member, Property):
        member.__set__(entity, value)
        return
    if isinstance(member, Signal):
        getattr(entity, name)  # This makes the entity's own copy, which `set_watched` protects.
    if name in ("x", "y") and isinstance(value, Property):
        value = value.value

    if name in PRESETS:
        _check(entity, name, value)
    elif not (isinstance(member, property) and member.fset):  # A game's setter decides for itself.
        _check(entity, name, value)
        if is_part:
            entity._checked_names.add(name)
        if set_watched(entity, name, value):
            return
        _replace_visual(entity, name, value)
    object.__setattr__(entity, name, value)
    if entity._id and isinstance(value, Property) and not entity._has_ended:
        entity.world._hasher.refresh(entity)


def check_new_body(entity: Entity, body: Body) -> None:
    """Raise `MistakeError` if an entity cannot take this body, as when it is spawned already."""
    if entity._id:
        raise MistakeError(
            f"{entity} is spawned already: give it a body in its class or __init__, and change "
            "that one through its fields, such as `body.height`"
        )
    if body.owner not in (None, entity):
        raise MistakeError(f"{entity} cannot share {body}: give it a `Body(...)` of its own")
    for name in BODY_FIELDS:
        value = vars(entity).get(name, getattr(type(entity), name, _ABSENT))
        if value is not _ABSENT and (mistake := body_field_mistake(name, value, body)):
            raise MistakeError(f"{entity}: {mistake}")


def advice_on_reading(entity: Entity, name: str) -> str | None:
    """Say what to write instead of reading an attribute that the entity lacks."""
    return _PYGAME_SPRITE_NAMES.get(name) or _where_it_is_kept(entity, name)


def _where_it_is_kept(entity: Entity, name: str) -> str | None:
    if entity._visuals and name in _KEPT_BY_VISUALS:
        return "its sprite or its shapes have that"
    if not isinstance(body := entity._anchor, Body):
        return None
    # An entity that is a plain box is free to have an `angle` of its own, as for an orbit.
    is_shaped, is_rigid = body._radius or body._polygon is not None, body._ROLE == RIGID
    if (is_shaped and name in _KEPT_BY_A_SHAPE) or (is_rigid and name in _KEPT_BY_A_RIGID_BODY):
        return f"use `body.{name}`"
    return _KEPT_BY_THE_BODY.get(name)


def _check(entity: Entity, name: str, value: object) -> None:
    if mistake := attribute_mistake(name, value) or _instance_mistake(entity, name, value):
        raise MistakeError(f"{entity}: {mistake}")


def _instance_mistake(entity: Entity, name: str, value: object) -> str | None:
    """Find the mistakes that depend on the entity's parts, and on whether it is spawned."""
    if name in BODY_FIELDS and isinstance(entity._anchor, Body):
        if isinstance(vars(entity).get(name), Property):
            return None
        return body_field_mistake(name, value, entity._anchor)
    if name == "world":
        is_a_world = value is None or hasattr(value, "spawn")
        is_another_world = entity._id and value is not entity.world
        return WORLD_IS_TAKEN if is_another_world or not is_a_world else None
    if not entity._is_set_up:
        return None  # Until `setup` returns, a name such as `width` may become the game's own.
    if name == "behaviours":
        return "its `behaviours` have started already: use `start(...)` and `stop(...)`"
    if (advice := _where_it_is_kept(entity, name)) and not hasattr(entity, name):
        return f"`{name}` would do nothing: {advice}. If it is your own, declare it in the class"
    return None


def _replace_visual(entity: Entity, name: str, new: object) -> None:
    """If an attribute holds a visual or is given one, hide the old visual and show the new.

    An attribute that is given a visual which is shown already only borrows it, as `selected`
    might refer to one row of a menu. That visual stays shown when the attribute changes again.
    """
    old = vars(entity).get(name)
    if old is new:
        return
    owned = old if isinstance(old, Visual) and not is_borrowed(entity, name) else None
    if isinstance(new, Visual):
        is_free = _is_free(new, entity)
        mark_borrowed(entity, name, not is_free)
        if entity._id and (is_free or (owned is not None and new.owner is not entity)):
            entity._show_visual(new)  # This refuses a visual that something else shows.
    elif owned is not None and new is not None:
        raise MistakeError(
            f"{entity}: `{name}` is a {type(owned).__name__}, and cannot become {new!r}: set one "
            f"of its attributes, such as `{name}.{_main_attribute(owned)}`"
        )
    elif isinstance(old, Visual):
        mark_borrowed(entity, name, False)
    if entity._id and owned is not None:
        entity._hide_visual(owned)


def _main_attribute(visual: Visual) -> str:
    if hasattr(visual, "picture"):
        return "picture"
    return "text" if isinstance(visual, Text) else "color"


def _is_free(visual: Visual, entity: Entity) -> bool:
    """Return whether a visual is neither shown nor kept hidden by another living entity."""
    if visual.scene is not None:
        return visual.scene._scheduler.closed
    return visual.owner is entity or getattr(visual.owner, "_has_ended", True)
