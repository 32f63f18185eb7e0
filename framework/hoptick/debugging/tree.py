"""The tree of entities in a world, and what each of their behaviours awaits."""

from collections.abc import Iterator
from pathlib import Path

from hoptick.scheduler import Fiber, TaskLocation, locate_task
from hoptick.waits import Behaviour
from hoptick.world import Entity, World

MAX_ENTITIES_SHOWN = 40

Fibers = dict[object, list[Fiber]]


def fibers_by_behaviour(world: World) -> Fibers:
    """Return the tasks of each behaviour: its own task first, then those of its nurseries."""
    found: Fibers = {}
    for fiber in world._scheduler.fibers:
        found.setdefault(fiber.label, []).append(fiber)
    return found


def tasks_of(entity: Entity, fibers: Fibers) -> Iterator[tuple[Behaviour, TaskLocation]]:
    """Yield the behaviour and the current line of each of an entity's tasks."""
    for behaviour in entity._running:
        for fiber in fibers.get(behaviour, ()):
            yield behaviour, locate_task(fiber)


def top_level_entities(world: World, first: Entity | None) -> list[Entity]:
    """Return the entities that have no parent, oldest first.

    The one that is `first`, or is its ancestor, is moved to the front.
    """
    while first is not None and first._parent not in (None, world.root):
        first = first._parent
    top_level = [each for each in world.entities.values() if each._parent in (None, world.root)]
    return sorted(top_level, key=lambda each: each is not first)


def walk(
    entity: Entity, max_children: int | None = None, depth: int = 0
) -> Iterator[tuple[Entity, int]]:
    """Yield an entity and its descendants with their depths. The world's root comes alone."""
    yield entity, depth
    if entity is not entity.world.root:
        for child in entity._child_list[:max_children]:
            yield from walk(child, max_children, depth + 1)


def describe_location(location: TaskLocation) -> str:
    return f"{Path(location.file).name}:{location.line} {location.source}"


def describe_properties(entity: Entity) -> list[str]:
    return [f"{name}={each.value!r}" for name, each in entity._watched_properties().items()]


def describe_world(world: World) -> str:
    """Return the tree as indented text, cut short if there are very many entities."""
    fibers, top_level, lines = fibers_by_behaviour(world), top_level_entities(world, world.hero), []
    for top in world.root, *top_level[:MAX_ENTITIES_SHOWN]:
        for entity, depth in walk(top, MAX_ENTITIES_SHOWN):
            indent = "  " * depth
            words = [f"{indent}{entity!s}"]
            if entity is not world.root:
                words += f"at ({entity.x:g}, {entity.y:g})", *describe_properties(entity)
            lines.append(" ".join(words))
            lines += [
                f"{indent}  {behaviour.name} awaits {location.awaits}, since tick {location.since}"
                f"  [{describe_location(location)}]"
                for behaviour, location in tasks_of(entity, fibers)
            ]
    if len(top_level) > MAX_ENTITIES_SHOWN:
        lines.append(f"and {len(top_level) - MAX_ENTITIES_SHOWN} more entities")
    return "\n".join(lines)
