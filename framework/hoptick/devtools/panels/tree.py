"""The entities of a world and what their behaviours await."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hoptick.scheduler import Fiber
from hoptick.scheduler.reports import TaskLocation, locate_task
from hoptick.waits import Behaviour
from hoptick.world import Entity, World

MAX_ENTITIES_SHOWN = 40

Fibers = dict[object, list[Fiber]]


class Node(NamedTuple):
    entity: Entity
    depth: int


def fibers_by_behaviour(world: World) -> Fibers:
    """The tasks of each behaviour: its own first, then those of its nurseries."""
    found: Fibers = {}
    for fiber in world._scheduler.fibers:
        found.setdefault(fiber.label, []).append(fiber)
    return found


def tasks_of(entity: Entity, fibers: Fibers) -> Iterator[tuple[Behaviour, TaskLocation]]:
    for behaviour in entity._running:
        for fiber in fibers.get(behaviour, ()):
            yield behaviour, locate_task(fiber)


def families(world: World, first: Entity | None) -> list[Entity]:
    """The entities that no other owns, oldest first, but the one with `first` in it before all."""
    while first is not None and first._parent not in (None, world.root):
        first = first._parent
    tops = [each for each in world.entities.values() if each._parent in (None, world.root)]
    return sorted(tops, key=lambda each: each is not first)


def descend(entity: Entity, most_children: int | None = None, depth: int = 0) -> Iterator[Node]:
    """An entity and then all that it owns. The world's own stands alone."""
    yield Node(entity, depth)
    if entity is not entity.world.root:
        for child in entity._child_list[:most_children]:
            yield from descend(child, most_children, depth + 1)


def place_of(at: TaskLocation) -> str:
    return f"{Path(at.file).name}:{at.line} {at.source}"


def values_of(entity: Entity) -> list[str]:
    return [f"{name}={each.value!r}" for name, each in entity._watched_properties().items()]


def describe_world(world: World) -> str:
    fibers, tops, lines = fibers_by_behaviour(world), families(world, world.hero), []
    for top in world.root, *tops[:MAX_ENTITIES_SHOWN]:
        for entity, depth in descend(top, MAX_ENTITIES_SHOWN):
            indent = "  " * depth
            facts = [f"at ({entity.x:g}, {entity.y:g})", *values_of(entity)]
            lines.append(
                " ".join([f"{indent}{entity!s}", *(() if entity is world.root else facts)])
            )
            lines += [
                f"{indent}  {behaviour.name} awaits {at.awaits}, since tick {at.since}"
                f"  [{place_of(at)}]"
                for behaviour, at in tasks_of(entity, fibers)
            ]
    if len(tops) > MAX_ENTITIES_SHOWN:
        lines.append(f"and {len(tops) - MAX_ENTITIES_SHOWN} more entities")
    return "\n".join(lines)
