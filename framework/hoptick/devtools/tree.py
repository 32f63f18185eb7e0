"""The entities of a world and what their behaviours await, as text."""

from collections.abc import Iterator
from pathlib import Path

from hoptick.scheduler import Fiber
from hoptick.scheduler.reports import standing
from hoptick.world import Entity, World

MOST_ENTITIES_SHOWN = 40


def fibers_by_behaviour(world: World) -> dict[object, list[Fiber]]:
    """The tasks of each behaviour: its own first, then those of its nurseries."""
    found: dict[object, list[Fiber]] = {}
    for fiber in world.scheduler.fibers:
        found.setdefault(fiber.label, []).append(fiber)
    return found


def describe_world(world: World) -> str:
    fibers = fibers_by_behaviour(world)
    tops = [each for each in world.entities.values() if each.parent in (None, world.root)]
    tops.sort(key=lambda each: world.hero is None or each is not (world.hero.parent or world.hero))
    shown = [world.root, *tops[:MOST_ENTITIES_SHOWN]]
    lines = [line for entity in shown for line in _entity(entity, fibers, "")]
    if len(tops) > MOST_ENTITIES_SHOWN:
        lines.append(f"and {len(tops) - MOST_ENTITIES_SHOWN} more entities")
    return "\n".join(lines)


def _entity(entity: Entity, fibers: dict[object, list[Fiber]], indent: str) -> Iterator[str]:
    is_root = entity is entity.world.root
    values = "".join(f" {name}={each.value!r}" for name, each in entity.properties().items())
    yield f"{indent}{entity!s}" + ("" if is_root else f" at ({entity.x:g}, {entity.y:g}){values}")
    for behaviour in entity.running:
        for fiber in fibers.get(behaviour, ()):
            at = standing(fiber)
            yield (
                f"{indent}  {behaviour.name} awaits {at.awaits}, since tick {at.since}"
                f"  [{Path(at.file).name}:{at.line} {at.source}]"
            )
    for child in () if is_root else entity.children[:MOST_ENTITIES_SHOWN]:
        yield from _entity(child, fibers, indent + "  ")
