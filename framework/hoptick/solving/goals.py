"""Reads goals and waypoints: where each one is, and whether it has been reached."""

from __future__ import annotations

import functools
import inspect
import math
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, cast

from hoptick.errors import MistakeError, unknown
from hoptick.solving.finishing import functions_in, goals_named_by, is_a_goal
from hoptick.solving.problem import Area, middle
from hoptick.world import Entity, Level, World
from hoptick.world.loading.room_terrain import edges

_NEAR_PX = 16


class Leg(NamedTuple):
    """A waypoint in one world."""

    is_reached: Callable[[], object]
    target: Callable[[], Area | None] = lambda: None
    """Gives the place to head for, if that is known."""
    far_target: Callable[[], Area | None] = lambda: None
    """Looks for that place in the rooms that the hero is not in, which is slow."""
    gathered: Callable[[], int] = lambda: 0
    """Counts the targets that are gone, for a level that ends with the last coin or enemy."""


def leg_to(waypoint: Any, world: World) -> Leg:
    """Read a waypoint. Raises `GameError` if it is of no known kind, or names no room."""
    match waypoint:
        case [int() | float() as x, int() | float() as y] if math.isfinite(x + y):
            near = x - _NEAR_PX, y - _NEAR_PX, x + _NEAR_PX, y + _NEAR_PX
            return Leg(lambda: _hero_meets(world, near), lambda: (x, y, x, y))
        case [place, test] if callable(test):
            return leg_to(place, world)._replace(is_reached=leg_to(test, world).is_reached)
        case str():
            if waypoint not in world.rooms:
                raise unknown("room", waypoint, world.rooms)
            inside = edges(world.rooms[waypoint], -_NEAR_PX)
            return Leg(lambda: world.room and world.room.name == waypoint, lambda: inside)
        case Entity():
            return _leg_to_any(world, lambda: [] if waypoint._has_ended else [waypoint])
        case type() if issubclass(waypoint, Entity):
            far_target = _leg_to_kind(world, lambda kind: issubclass(kind, waypoint)).far_target
            leg = _leg_to_any(world, lambda: world.find_all(waypoint))
            return leg._replace(far_target=far_target)
        case _ if callable(waypoint) and not inspect.iscoroutinefunction(waypoint):
            return Leg(functools.partial(cast(Callable[[World], object], waypoint), world))
        case bool():
            raise MistakeError(
                f"the goal is just {waypoint}, since it was tested once and for all: "
                "put `lambda:` before it"
            )
    raise MistakeError(
        "a goal or a waypoint is a point (x, y), a room's name, an entity class or a plain "
        f"function of the world, not {waypoint!r}"
    )


def leg_to_the_finish(world: World, level: Level) -> Leg:
    """Head for an entity that finishes the level, or else for one that the finishing code names."""
    sources = {*map(type, world.entities.values()), *functions_in([world.game.setup, level.setup])}
    named = tuple(each for source in sources for each in goals_named_by(source))
    own = _leg_to_kind(world, is_a_goal)
    other = _leg_to_kind(world, lambda kind: issubclass(kind, named))
    first = [] if world.rooms else [it for it in world.entities.values() if isinstance(it, named)]
    return Leg(
        lambda: world.finished.value,
        lambda: own.target() or other.target(),
        lambda: own.far_target() or other.far_target(),
        lambda: sum(each._has_ended for each in first),
    )


def _leg_to_any(world: World, find: Callable[[], list[Entity]]) -> Leg:
    known = find()

    def is_reached() -> bool:
        # A pickup ends on the tick of the touch, so test those that were there before that tick.
        nonlocal known
        before, known = known, find()
        return any(_hero_touches(world, each) for each in before)

    return Leg(is_reached, lambda: nearest(world, map(box_of, find())))


def _leg_to_kind(world: World, fits: Callable[[Any], bool]) -> Leg:
    def target() -> Area | None:
        found = [each for each in world.entities.values() if fits(type(each))]
        return nearest(world, [box_of(each) for each in found if is_a_place(each)])

    def far_target() -> Area | None:
        found = []
        for room in world.rooms.values():
            assert world._rooms is not None
            for spawn in world._rooms._maps.classified(room).spawns:
                kind = getattr(spawn.make, "func", spawn.make)
                if isinstance(kind, type) and kind is not world.hero_type and fits(kind):
                    left, top, width, height = spawn.object.bounds
                    found.append((left, top, left + width, top + height))
        return nearest(world, found)

    return Leg(lambda: False, target, far_target)


def is_a_place(entity: Entity) -> bool:
    """Return whether an entity is somewhere to head for, unlike the hero or a score keeper."""
    return entity is not entity.world.hero and box_of(entity) != (0, 0, 0, 0)


def box_of(entity: Entity) -> Area:
    box = entity._anchor
    across, down = box.width / 2, box.height / 2
    return box.x - across, box.y - down, box.x + across, box.y + down


def nearest(world: World, areas: Iterable[Area]) -> Area | None:
    hero = world.hero or world.root
    return min(areas, key=lambda area: math.dist(middle(area), (hero.x, hero.y)), default=None)


def _hero_touches(world: World, entity: Entity) -> bool:
    """A solid body can only be stood against, while any other must be overlapped."""
    is_solid = getattr(entity._anchor, "solid", False) or getattr(entity._anchor, "one_way", False)
    return _hero_meets(world, box_of(entity), 0.01 if is_solid else -0.01)


def _hero_meets(world: World, area: Area, gap: float = 0) -> bool:
    if world.hero is None:
        return False
    left, top, right, bottom = box_of(world.hero)
    return max(left - area[2], area[0] - right, top - area[3], area[1] - bottom) <= gap
