"""Where the hero is and where it starts: doors and checkpoints, in a level that has no rooms.

`loading/rooms.py` extends this for a level that has them.
"""

from __future__ import annotations

import math
from pathlib import Path
from typing import TYPE_CHECKING

from hoptick.art import composed
from hoptick.errors import GameError, MistakeError, unknown
from hoptick.levels import MapObject, ObjectRef, Point, Room
from hoptick.waits import Signal, Wait
from hoptick.world.core.entity import Entity

if TYPE_CHECKING:
    from hoptick.world.core.world import World

Place = Entity | ObjectRef | MapObject | str | tuple[float, float]
"""An entity, an object of a map, a reference to one, its name, or a point."""


class Places:
    """Carries out a world's `go_to`, `set_checkpoint` and `enters`."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.rooms: dict[str, Room] = {}
        self.room: Room | None = None
        self.entered = Signal[Room]("entering a room")
        self.marked: list[MapObject] = []
        """The objects that became entities, among which are those that stand for cells."""
        self._starts: list[Entity] = []

    @property
    def starts(self) -> list[Entity]:
        """The players' start points."""
        return [start for start in self._starts if not start._has_ended]

    def add_start(self, start: Entity) -> None:
        self._starts = [*self.starts, start]

    def named(self, name: str) -> Room:
        if not self.rooms:
            raise MistakeError("this level has no rooms: give its Level `rooms=`")
        if not isinstance(name, str):
            raise MistakeError(f"a room is given by its name, such as `room.name`, not {name!r}")
        if name not in self.rooms:
            raise unknown("room", name, self.rooms)
        return self.rooms[name]

    def enters(self, name: str | None) -> Wait[Room]:
        wanted = None if name is None and self.rooms else self.named("" if name is None else name)
        return self.entered.where(lambda room: wanted is None or room is wanted)

    def go_to(self, place: Place, room_name: str | Path | None) -> None:
        if isinstance(room_name, Path):  # Tiled's way to point at another map.
            room_name = composed(room_name.stem)
        if isinstance(place, ObjectRef):
            room_name = place.level or room_name
        room = None if room_name is None else self.named(room_name)
        feet = self._feet_of(place, room)
        hero = self.world.hero
        if hero is None:  # It is about to be spawned.
            self.move_starts(feet, room)
        elif not hero._has_ended:
            self.prepare_for(feet, room)
            put_feet(hero, feet)
            self.world.camera.cut()

    def set_checkpoint(self, entity: Entity) -> None:
        if not isinstance(entity, Entity):
            raise MistakeError(f"`set_checkpoint` takes an entity, such as a flag, not {entity!r}")
        x, y = feet = entity._anchor.feet
        room, journey = self.room_for(feet, self.room), self.world._journey
        self.move_starts(feet, room)
        left, top = room.bounds[:2] if room else (0, 0)
        journey.checkpoint = room.name if room else "", float(x - left), float(y - top)
        journey.checkpoint_level = self.world.name

    def checkpoint(self) -> tuple[Point, Room | None] | None:
        """Return the feet and the room of the journey's checkpoint, if this level has it."""
        journey = self.world._journey
        if journey.checkpoint is None or journey.checkpoint_level not in ("", self.world.name):
            return None
        name, x, y = journey.checkpoint
        if name in self.rooms:
            left, top, _, _ = self.rooms[name].bounds
            return Point(left + x, top + y), self.rooms[name]
        return None if name or self.rooms else (Point(x, y), None)

    def resume(self) -> None:
        """Start from the journey's checkpoint. This runs after the level's `setup`."""
        if found := self.checkpoint():
            self.move_starts(*found)

    def move_starts(self, feet: tuple[float, float], room: Room | None) -> None:
        for start in self.starts:
            start._anchor.teleport(*feet)
        if not self.world.tick and self.world.hero is not None and not self.starts:
            put_feet(self.world.hero, feet)  # The map or the setup has spawned it directly.

    def room_for(self, feet: tuple[float, float], likely: Room | None) -> Room | None:
        """Return the room in which these feet stand."""
        return None

    def prepare_for(self, feet: tuple[float, float], room: Room | None) -> None:
        """The hero is about to be put somewhere else."""

    def begin_life(self, start: Entity) -> None:
        """The first player's start is about to spawn a hero."""

    def catches(self, hero: Entity) -> bool:
        """Return whether a hero that is past a death line is in a room, or on its way to one."""
        return False

    def objects_in(self, room: Room | None) -> list[MapObject]:
        return [*self.marked, *(self.world.map.objects if self.world.map else ())]

    def _feet_of(self, place: Place, room: Room | None) -> tuple[float, float]:
        if isinstance(place, ObjectRef | str):
            place = self._find(place.id if isinstance(place, ObjectRef) else place, room)
        if isinstance(place, Entity):
            return place._anchor.feet
        if isinstance(place, MapObject):
            return place.bounds.centre.x, place.bounds.top + place.bounds.height
        try:
            x, y = place
            if math.isfinite(x + y):
                return x, y
        except (TypeError, ValueError):
            pass
        raise MistakeError(
            f"`go_to` takes an entity, a map object, a name, a reference or (x, y), not {place!r}"
        )

    def _find(self, name: int | str, room: Room | None) -> MapObject:
        objects = self.objects_in(room)
        for field in ("id", "name", "class_name"):
            for each in objects:
                if getattr(each, field) == name:
                    return each
        known = dict.fromkeys(filter(None, (each.name or each.class_name for each in objects)))
        problem = str(unknown("object", str(name), known))
        if name in self.rooms:
            problem = f"{name!r} is a room: name an object in it, as in `go_to('door', {name!r})`"
        where = room or self.room
        raise GameError(f"in the room {where.name!r}: {problem}" if where else problem)


def put_feet(entity: Entity, feet: tuple[float, float]) -> None:
    entity._anchor.teleport(feet[0], feet[1] - entity._anchor.height / 2)
