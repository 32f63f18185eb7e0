"""What a search is asked: where to start, where to go and which actions it may press."""

from __future__ import annotations

import functools
import inspect
import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from hoptick.errors import MistakeError, unknown
from hoptick.input import Snapshot
from hoptick.input.queue import Held
from hoptick.replay import Playthrough
from hoptick.world import Entity, World

Point = tuple[float, float]
Inputs = tuple[int, ...]
"""The input of each tick, with one bit for each of a problem's actions."""

_GOAL_NAMES = re.compile("(Goal|Finish|Exit)$")
_NEAR_PX = 16


@dataclass(frozen=True)
class Problem:
    """A level and a goal. Each worker process makes its own, equal one."""

    load: Callable[[], Playthrough]
    actions: tuple[str, ...]
    waypoints: Sequence[object] = ()
    goal: object = None
    """A waypoint to end at. With None, the level must be finished."""
    progress: Callable[..., float] | None = None
    before: Sequence[Snapshot] = ()
    """The input that is played before the search takes over."""
    bind: Callable[[Any, Playthrough], Any] = lambda given, run: given
    """Turns a waypoint or `progress` into one that is about the given run."""

    def begin(self, *, hashing: bool = False) -> Playthrough:
        """Load the level, and play it up to where the search takes over."""
        run = self.load()
        run._hashing = run._records_checksums = hashing
        for snapshot in self.before:
            run._advance(snapshot)
        return run

    def snapshot(self, bits: int) -> Snapshot:
        return _snapshot(self.actions, bits)

    def bits(self, actions: Iterable[str]) -> int:
        return sum(1 << self.actions.index(each) for each in set(actions) if each in self.actions)


@functools.lru_cache(4096)
def _snapshot(actions: tuple[str, ...], bits: int) -> Snapshot:
    return Snapshot(tuple(sorted(Held(0, each) for n, each in enumerate(actions) if bits >> n & 1)))


class Leg(NamedTuple):
    """A waypoint in one world: where to head for, if that is known, and whether it is reached."""

    place: Callable[[], Point | None]
    is_reached: Callable[[], object]


def leg_to(waypoint: Any, world: World) -> Leg:
    """Read a waypoint. Raises `GameError` if it is of no known kind, or names no room."""
    match waypoint:
        case None:
            return Leg(lambda: _nearest(world, _finishers(world)), lambda: world.finished.value)
        case (int() | float() as x, int() | float() as y):
            return Leg(lambda: (x, y), lambda: _hero_meets(world, x, y, _NEAR_PX, _NEAR_PX))
        case (place, test) if callable(test):
            return Leg(leg_to(place, world).place, leg_to(test, world).is_reached)
        case str():
            if waypoint not in world.rooms:
                raise unknown("room", waypoint, world.rooms)
            room = world.rooms[waypoint]
            x, y = room.bounds.center
            return Leg(lambda: (x, y), lambda: world.room and world.room.name == waypoint)
        case Entity():
            return _leg_to_any(world, lambda: [waypoint])
        case type() if issubclass(waypoint, Entity):
            return _leg_to_any(world, lambda: world.find_all(waypoint))
        case _ if callable(waypoint) and not inspect.iscoroutinefunction(waypoint):
            return Leg(lambda: None, lambda: waypoint(world))
    raise MistakeError(
        "a goal or a waypoint is a point (x, y), a room's name, an entity class or a plain "
        f"function of the world, not {waypoint!r}"
    )


def _leg_to_any(world: World, find: Callable[[], list[Entity]]) -> Leg:
    known = find()

    def is_reached() -> bool:
        # A pickup ends on the tick of the touch, so test those that were there before that tick.
        nonlocal known
        before, known = known, find()
        boxes = [each._anchor for each in before]
        return any(_hero_meets(world, b.x, b.y, b.width / 2 + 1, b.height / 2 + 1) for b in boxes)

    return Leg(lambda: _nearest(world, find()), is_reached)


def _hero_meets(world: World, x: float, y: float, reach_x: float, reach_y: float) -> bool:
    if world.hero is None:
        return False
    box = world.hero._anchor
    return abs(box.x - x) <= box.width / 2 + reach_x and abs(box.y - y) <= box.height / 2 + reach_y


def _nearest(world: World, entities: Iterable[Entity]) -> Point | None:
    hero = world.hero or world.root
    places = [(each.x, each.y) for each in entities]
    return min(places, key=lambda place: math.dist(place, (hero.x, hero.y)), default=None)


def _finishers(world: World) -> list[Entity]:
    others = [each for each in world.entities.values() if each is not world.hero]
    return [each for each in others if _may_finish(type(each))]  # type: ignore[arg-type]


@functools.lru_cache(256)
def _may_finish(kind: type[Entity]) -> bool:
    """Guess whether a class is a goal: it is named like one, or its code mentions `finished`."""
    own = [base for base in kind.__mro__ if base not in Entity.__mro__]
    members = [*kind.behaviours, *(each for base in own for each in vars(base).values())]
    functions = [each for each in members if inspect.isfunction(each)]
    return bool(_GOAL_NAMES.search(kind.__name__)) or any(
        "finished" in each.__code__.co_names for each in functions
    )
