"""The rooms of a level as data: where each lies, and how to read and classify its map."""

from collections.abc import Callable, Iterator
from functools import partial

from hoptick.errors import GameError
from hoptick.levels import Map, Room, limits
from hoptick.levels.reading import find_level
from hoptick.levels.rooms import Listing
from hoptick.world.drop_in import DropIn
from hoptick.world.loading import names
from hoptick.world.loading.classify import ClassifiedMap, Spawn
from hoptick.world.loading.guessing import guess_for_rooms
from hoptick.world.loading.legend import Legend
from hoptick.world.rules.player import Player


class RoomMaps:
    """Knows every room's place, but reads a room's map only when it is asked for.

    `where` is the level's name or file, for messages, and `part` names the room to start in.
    """

    def __init__(
        self,
        where: object,
        listings: dict[str, Listing],
        legend: Legend,
        drop_in: DropIn | None,
        part: str | None,
        hero_type: object,
    ) -> None:
        if len(listings) > limits.MAX_ROOMS:
            raise GameError(f"{where}: has more than the limit of {limits.MAX_ROOMS:,} rooms")
        self._listings, self._hero_type = listings, hero_type
        self.legend, self.is_foreign = legend, drop_in is not None
        self.rooms = {name: listing.describe() for name, listing in listings.items()}
        self._classify: Callable[[Map], ClassifiedMap] = partial(ClassifiedMap, legend=legend)
        if drop_in is not None:
            self._classify = guess_for_rooms(self._maps, legend, drop_in)
        self.chosen = None if part is None else self.rooms[find_level(where, part, listings)]
        self.home = self._find_home()
        """The room that has the start, or else the chosen room, or else the first."""

    def classified(self, room: Room) -> ClassifiedMap:
        return self._classify(self._listings[room.name].read_in_place())

    def is_start(self, spawn: Spawn) -> bool:
        """Return whether a spawn makes a start point or the hero, which belong to no room."""
        make = getattr(spawn.make, "func", spawn.make)
        return make is self._hero_type or (isinstance(make, type) and issubclass(make, Player))

    def _maps(self) -> Iterator[Map]:
        return (listing.read() for listing in self._listings.values())

    def _find_home(self) -> ClassifiedMap:
        """Stop at the first sure start. A name such as "spawn" counts only if there is none."""
        first = likely = None
        for room in sorted(self.rooms.values(), key=lambda room: room is not self.chosen):
            classified = self.classified(room)
            first = first or classified
            for spawn in filter(self.is_start, classified.spawns):
                is_named = names.normalize(spawn.match.name).startswith(("player", "hero"))
                if is_named or not spawn.match.is_usual or room is self.chosen:
                    return classified
                likely = likely or classified
        assert first is not None
        return likely or first
